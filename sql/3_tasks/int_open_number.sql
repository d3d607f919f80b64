-- One row per number that the floor set catalog may make a benchmark of, as no general recipe does.
--
-- name: Its task. RULER's metrics are lengths of context, and each length is a task of its own.
-- scored_group: The group whose score in the same run covers it.
-- is_suite: Whether it is a group of unlike benchmarks, such as openllm, and not of one benchmark's languages.
with families as (
    select own.task, coalesce(own.family, above.family, own.parent) as family
    from int_catalog_task as own
    left join int_catalog_task as above on above.task = own.parent
),

suites as (
    select written
    from (
        select lower(unnest([parent, root])) as written, spelling_id
        from (select distinct parent, root, spelling_id from int_measurement where parent is not null)
    )
    inner join (from int_spelling where is_listed) using (spelling_id)
    left join families using (task)
    where written is not null
    group by written
    having count(distinct family) <> 1 or bool_or(family is null or is_in_general_recipe)
),

spellings as (
    select
        *,
        not is_listed and is_group and lower(written_task) in (from suites) as is_suite,
        -- GLUE's tasks are in a recipe, but people also run them alone.
        may_be_extra and (
            has_floor or not is_in_general_recipe
            or (may_be_member and task in (select task from int_catalog_task where parent is null))
        ) as is_open
    from int_spelling
    inner join (select spelling_id, written_task from dim_spelling) using (spelling_id)
    where exists (from dim_board where takes_catalog)
),

groups as (
    select distinct run_id, lower(written_task) as written, spellings.task, is_open
    from (select run_id, spelling_id from int_measurement where n_leaves is not null)
    inner join spellings using (spelling_id)
    where not is_suite
)

select
    entry_id, numbers.run_id, position, spellings.task, spellings.metric, spellings.filter, unit, metric_order,
    metric_choice, filter_choice,
    value * percent_scale(unit, is_typed, is_fraction) as score,
    n_samples, n_choices, n_labels, is_group, is_suite, is_translated as is_other_tool,
    if(is_listed and regexp_full_match(spellings.metric, '\d+'), '_' || spellings.metric, '') as length,
    spellings.task || length as name,
    coalesce(top.task, above.task) as scored_group,
    is_falling or is_said_to_fall as is_falling
from int_measurement as numbers
inner join (from spellings where is_open) as spellings using (spelling_id)
inner join (select run_id, entry_id from dim_run) using (run_id)
left join groups as above on above.run_id = numbers.run_id and above.written = lower(parent)
left join groups as top on top.run_id = numbers.run_id and top.written = lower(root)
where value is distinct from placeholder
    and (has_floor or coalesce(top.is_open, above.is_open, true))

-- One row per way of writing a task, metric and filter, with today's names for them and what the metric is.
with written as (
    select distinct on (spelling_id) spelling_id, task, root, metric, filter, n_leaves is not null as is_group
    from int_written
),

-- Tables print aliases: " - anatomy" under mmlu is mmlu_anatomy.
unaliased as (
    select
        written.*,
        translate(lower(regexp_replace(written.task, '^\s*- ', '')), ' :', '__') as plain_task,
        coalesce(prefixed.task, plain_task) as full_task
    from written
    left join int_known_task as prefixed
        on prefixed.task = lower(written.root || '_' || replace(regexp_replace(written.task, '^\s*- ', ''), ' ', '_'))
),

renamed as (
    select
        spelling_id,
        unaliased.task as written_task,
        unaliased.root,
        unaliased.metric as written_metric,
        unaliased.filter as written_filter,
        unaliased.is_group,
        coalesce(
            nullif(replace(old.task, '*', full_task[length(old.old_task):]), ''), nullif(full_task, ''), unaliased.task
        ) as task,
        coalesce(old.metric, nullif(lower(unaliased.metric), '')) as metric,
        coalesce(old.filter, nullif(lower(unaliased.filter), '')) as filter
    from unaliased
    left join ref_task_aliases as old
        on full_task glob old.old_task
        and not unaliased.is_group
        and coalesce(old.old_metric = lower(unaliased.metric), true)
        and coalesce(old.old_filter = lower(unaliased.filter) or unaliased.filter = '', true)
    qualify row_number() over (partition by spelling_id order by old.line) = 1
),

-- A task's own alias settles its name; the metric may still have an old name that all tasks shared.
current as (
    select renamed.* replace (coalesce(shared.metric, renamed.metric) as metric)
    from renamed
    left join ref_task_aliases as shared
        on shared.old_task = '*' and shared.old_metric = renamed.metric and shared.old_filter is null
)

select
    current.*,
    case
        when kinds.kind in ('binary', 'share') then 'percent'
        when kinds.kind = 'perplexity' then 'perplexity'
        when current.metric is null then coalesce(ref_benchmarks.unit, 'percent')
        else 'other'
    end as unit,
    -- truthfulqa_mc2's "acc" is a share of probability, not a count of items.
    coalesce(kinds.kind, recipe_kind.kind) = 'binary' and current.task not like '%mc2%' as is_binary,
    coalesce(kinds.line, 1000000) as preference,
    known.task is not null as is_known,
    known.n_items,
    coalesce(known.is_group, false) as is_known_group
from current
left join ref_metrics as kinds using (metric)
left join ref_benchmarks on ref_benchmarks.benchmark = current.task
left join int_known_task as known using (task)
left join (
    select task, arg_min(kind, ref_recipes.line) as kind
    from ref_recipes
    inner join ref_metrics using (metric)
    group by task
) as recipe_kind on recipe_kind.task = current.task and current.metric is null

-- One row per way of writing a task, metric and filter, with today's names for them.
--
-- key: spelling_id
-- written_task: The task as the file spells it. Console tables print aliases.
-- written_metric: The metric as written.
-- written_filter: The filter as written.
-- root: The topmost group that the task is in.
with spellings as (
    select distinct on (spelling_id)
        spelling_id, written_task as task, root, written_metric as metric, written_filter as filter,
        n_leaves is not null as is_group, decimals is not null and not is_typed as is_printed
    from int_measurement
    anti join int_translated using (spelling_id)
),

written as (
    select
        *,
        translate(lower(regexp_replace(task, '^\s*- ', '')), ' :', '__') as plain_task,
        replace(lower(root), ' ', '_') as plain_root
    from spellings
),

subjects as (
    select task[length(benchmark) + 2:] as plain_task, metric, filter, min(task) as task
    from ref_recipes
    where role = 'member' and is_general_set(floor_set) and starts_with(task, benchmark || '_')
    group by all
),

-- Tables print aliases: " - anatomy" under mmlu or stem is mmlu_anatomy. With no group above it, it is taken for that
-- only if it has mmlu's metric and filter.
unaliased as (
    select
        written.*,
        coalesce(
            prefixed.task, subjects.task, own.subgroup_of || '_' || written.plain_task, titled.task, written.plain_task
        ) as full_task
    from written
    left join ref_tasks as above on above.task = plain_root
    left join (select distinct task from ref_recipes) as prefixed
        on prefixed.task = coalesce(above.subgroup_of, plain_root) || '_' || written.plain_task
    left join subjects
        on if(is_printed and root is null, (written.plain_task, written.metric, written.filter), null)
            = (subjects.plain_task, subjects.metric, subjects.filter)
    left join ref_tasks as own on own.task = if(written.is_group and root is null, written.plain_task, null)
    left join (select alias, task from ref_catalog where alias is not null) as titled on alias = written.plain_task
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
)

-- Some old metric names were shared by all tasks, so those are renamed last.
select renamed.* replace (coalesce(shared.metric, renamed.metric) as metric)
from renamed
left join ref_task_aliases as shared
    on shared.old_task = '*' and shared.old_metric = renamed.metric and shared.old_filter is null
union all
select distinct spelling_id, task, parent, metric, filter, role = 'aggregate', our_task, our_metric, filter
from int_translated
order by task, metric, filter, spelling_id

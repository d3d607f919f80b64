-- One row per way of writing a task, metric and filter, with today's names for them.
--
-- key: spelling_id
-- written_task: The task as the file spells it. Console tables print aliases.
-- written_metric: The metric as written.
-- written_filter: The filter as written.
-- root: The topmost group that the task is in.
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
)

-- A task's own alias settles its name; the metric may still have an old name that all tasks shared.
select renamed.* replace (coalesce(shared.metric, renamed.metric) as metric)
from renamed
left join ref_task_aliases as shared
    on shared.old_task = '*' and shared.old_metric = renamed.metric and shared.old_filter is null
order by task, metric, filter, spelling_id

-- One row per number of another tool that may be scored: for each run, task and metric of ours, the best that it has.
--
-- needs: stg_tool_number
-- key: run_id, position
-- prompt_hash: OpenCompass's hash of the prompt's settings.
with numbers as (
    select
        written.* exclude (is_partial, n_choices), spellings.task as own_task, spellings.metric as own_metric,
        task_line, metric_line, is_listed, is_named,
        -- Inspect gives the size of a slice as its data set's, so only other runs show that of a task we don't know.
        max(greatest(n_samples, n_available)) over (partition by written.tool, spellings.task) as n_most,
        written.is_partial or spellings.is_partial is true
            or (not is_listed and n_items is null and n_samples < 0.9 * n_most) is true as is_partial,
        if(is_written, 1, n_choices) as n_choices
    from int_tool_written as written
    inner join int_tool_spelling as spellings using (spelling_id)
    where written.role <> 'aside'
),

parts as (
    select
        run_id, parent as task, count(distinct own_task) as n_leaves, bool_or(is_listed) as has_listed_part,
        bool_or(is_partial) as has_partial_part
    from numbers
    where role = 'score'
    group by run_id, parent
),

errors as (  -- an aggregate's own is a mean of errors
    select run_id, parent as task, metric, error_of_mean(stderr, count(*)) as parts_stderr
    from numbers
    where role = 'score'
    group by run_id, parent, metric
),

-- A tool's aggregates are plain means, perhaps of unlike things. OpenCompass may print nothing else, so one
-- of its own is a benchmark if tool_tasks.csv names it. Any other serves only as the group of tasks that we don't
-- know, or as a column that has no floor.
kept as (
    select numbers.*, if(is_listed, null, n_leaves) as n_leaves, has_partial_part, parts_stderr
    from numbers
    left join parts using (run_id, task)
    left join errors using (run_id, task, metric)
    where role = 'score'
        or if(is_listed, is_named and tool = 'opencompass', has_listed_part is not true and parent is null)
)

select
    run_id, source_file, tool, spelling_id, task, metric, value, n_shot, n_available, n_choices, n_leaves,
    row_number() over (partition by run_id order by source_file, position) as position,
    n_leaves as n_members,
    if(role = 'score', stderr, parts_stderr) as stderr,
    if(is_partial and n_samples >= n_available, null, n_samples) as n_samples,
    is_partial or has_partial_part is true as is_partial,
    if((run_id, parent) in (select (run_id, task) from kept where n_leaves is not null), parent, null) as parent,
    if(is_falling, own_metric, null) as falling_metrics,
    decimals + 2 as decimals,  -- of the fraction, as for the harness's numbers
    if(tool = 'opencompass', version, null) as prompt_hash
from (
    from kept
    qualify row_number() over (
        partition by run_id, own_task, own_metric, n_shot
        order by is_partial, task_line, metric_line, decimals nulls first, source_file desc, position
    ) = 1
)

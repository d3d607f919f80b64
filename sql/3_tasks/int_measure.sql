-- One row per open task: the one metric and filter that its column holds, whatever the entry.
-- They are the catalogue's, or else those that most entries have. The harness's come before another tool's.
--
-- needs: int_open_number
-- key: name
-- measures_harm: Whether any of its metrics is of bias or toxicity.
with numbers as (
    select
        *,
        fails_format(
            max(score) filter (not is_lenient(filter)) over in_run, max(score) filter (is_lenient(filter)) over in_run
        ) as is_failed
    from int_open_number
    window in_run as (partition by run_id, name, metric)
),

measures as (
    select
        name, task, length, metric, filter, min(unit) as unit, min(metric_order) as metric_order,
        min(position) as position, count(distinct entry_id) as n_entries, bool_or(is_failed) as is_failed,
        bool_or(is_falling) as is_falling, bool_or(is_group) as is_group, bool_or(is_suite) as is_suite,
        min(scored_group) as scored_group, exact_mean(score) as mean_score, max(n_samples) as n_samples,
        bool_and(is_other_tool) as is_other_tool,
        -- Among fixed labels, such as yes and maybe, dividing by length only favours the longest.
        metric = 'acc_norm' and count(n_labels) > 0 as favours_long_label
    from numbers
    group by name, task, length, metric, filter
)

select
    measures.* exclude (metric_order, position, is_failed, favours_long_label),
    bool_or(regexp_matches(measures.metric, '(^|_)(bias|toxic)')) over (partition by name) as measures_harm
from measures
left join int_catalog_task as listed on listed.task = unversioned(measures.task)
qualify row_number() over (
    partition by name
    order by
        is_other_tool, (measures.metric = listed.metric) is not true, measures.metric is null,
        unit = 'other' and not is_falling and not is_other_tool,  -- whose main metric may be a jury's marks
        (measures.filter = listed.filter) is not true, n_entries desc,
        metric_order + if(favours_long_label, 1.5, 0),  -- just after acc
        is_lenient(measures.filter) <> (is_failed is true), measures.filter not in ('none', 'strict-match'),
        position, measures.metric, measures.filter
) = 1

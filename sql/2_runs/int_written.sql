-- One row per number of a run, whether a tool wrote it or a submitter typed it.
--
-- built_as: view
with numbers as (
    select
        run_id, source_file, position, task, metric, filter, value, stderr, n_shot as written_shots,
        n_shot_used as n_shot, n_samples, n_available, version, test_split,
        tags, parent, root, n_members, n_leaves, decimals, n_choices, n_labels, falling_metrics, false as is_typed
    from stg_metric
    union all by name
    select
        run_id, source_file, position, task, score as value, stderr, shots as n_shot, true as is_typed,
        coalesce(metric, '') as metric,
        coalesce(filter, '') as filter,
        decimals + 2 as decimals  -- of the fraction, as for the harness's numbers
    from stg_typed_score
)

-- Names are looked up once for each spelling, not once for each number.
select *, hash(task, root, metric, filter, n_leaves is null, decimals is null) as spelling_id, 'lm_eval' as tool
from numbers
union all by name
select *, parent as root, 'none' as filter, false as is_typed from int_tool_number

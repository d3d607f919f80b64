-- One row per number of a run, whether the harness wrote it or a submitter typed it.
--
-- built_as: view
with numbers as (
    select * exclude (source_file), false as is_typed
    from stg_metric
    union all by name
    select
        run_id,
        0 as position,
        task,
        coalesce(metric, '') as metric,
        coalesce(filter, '') as filter,
        score as value,
        stderr,
        shots as n_shot_used,
        decimals + 2 as decimals,  -- of the fraction, as for the harness's numbers
        true as is_typed
    from stg_typed_score
)

select *, hash(task || chr(10) || coalesce(root, ''), metric || ',' || filter, n_leaves is null) as spelling_id
from numbers

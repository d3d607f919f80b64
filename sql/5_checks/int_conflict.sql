-- One row per run's score whose entry has runs on that same protocol which are over three standard errors apart.
with scores as (
    select
        run_id, entry_id, floor_set, benchmark, score, stderr_used,
        -- Results that record no shots ran with the task's default.
        concat_ws(' ', task, metric, filter, coalesce(shots_used, protocol_shots), has_chat_template is true)
            as protocol
    from int_benchmark_score
    inner join dim_run using (run_id)
    where is_complete_run(n_found, n_parts, is_cut)
),

extremes as (
    select
        entry_id, floor_set, benchmark, protocol,
        max({'score': score, 'stderr': stderr_used}) as highest,
        min({'score': score, 'stderr': stderr_used}) as lowest
    from scores
    where stderr_used is not null
    group by entry_id, floor_set, benchmark, protocol
)

select run_id, entry_id, floor_set, benchmark
from scores
inner join extremes using (entry_id, floor_set, benchmark, protocol)
where highest.score - lowest.score > 3 * sqrt(highest.stderr ** 2 + lowest.stderr ** 2) + 1e-9

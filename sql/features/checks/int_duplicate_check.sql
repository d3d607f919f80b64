-- One row per run whose every score is the same as in a run of another model.
with fingerprints as (
    select run_id, sum(hash(task, metric, filter, value)) as fingerprint
    from (
        select *, if(value not in (0, 1) and not is_cut and coalesce(n_scored, 100) >= 100, hash(task, metric), null)
            as telling
        from int_task_score
    )
    group by run_id
    -- One score, or scores on a few items, are often equal by chance.
    having min(telling) <> max(telling)
),

-- Models may share their first weights, and a variant need not change a score.
twins as (
    select
        run_id, weights as base,
        min((base, model)) over same as first_twin, max((base, model)) over same as last_twin
    from fingerprints
    inner join int_run using (run_id)
    inner join int_entry using (entry_id, model)
    where coalesce(step, tokens, 2) > 1
    window same as (partition by fingerprint)
)

select
    run_id,
    'integrity_duplicate' as code,
    'every score is the same as in a run of ' || if(base = first_twin[1], last_twin, first_twin)[2] as seen
from twins
where first_twin[1] <> last_twin[1]

-- One row per run whose every score is the same as in a run of another model.
with fingerprints as (
    select run_id, sum(hash(task, metric, filter, value)) as fingerprint
    from int_task_score
    group by run_id
    -- One score, or scores on a few items, are often equal by chance.
    having count(*) filter (value not in (0, 1) and not is_cut and coalesce(n_scored, 100) >= 100) >= 2
),

twins as (
    select run_id, model, min(model) over same as first_model, max(model) over same as last_model
    from fingerprints
    inner join int_run using (run_id)
    window same as (partition by fingerprint)
)

select
    run_id,
    'integrity_duplicate' as code,
    'every score is the same as in a run of ' || if(model = first_model, last_model, first_model) as seen
from twins
where first_model <> last_model

-- One row per run whose every score is the same as in a run of another model.
-- Models may share their first weights, and a variant need not change a score.
with twins as (
    select
        run_id, weights as base,
        min((base, model)) over same as first_twin, max((base, model)) over same as last_twin
    from int_fingerprint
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

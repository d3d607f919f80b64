-- One row per run and integrity check that it fails. A check reports what it saw, and does not guess at the cause.
select run_id, code, min(seen) as seen, count(distinct seen) as n_seen
from (
    from int_count_check
    union all from int_group_check
    union all from int_duplicate_check
    union all from int_samples_check
)
group by run_id, code

-- One row per run whose scores are enough to know it by: a hash of them all.
--
-- per: entry
select run_id, sum(hash(task, metric, filter, value)) as fingerprint
from (
    select *, if(value not in (0, 1) and not is_cut and coalesce(n_scored, 100) >= 100, hash(task, metric), null)
        as telling
    from int_task_score
)
group by run_id
-- One score, or scores on a few items, are often equal by chance.
having min(telling) <> max(telling)

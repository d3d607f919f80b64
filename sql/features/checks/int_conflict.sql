-- One row per run's score whose entry has two runs on that same protocol which are over three standard errors apart.
--
-- needs: int_rival
with scores as (
    select distinct contest, score, stderr_used from int_rival where is_complete and stderr_used is not null
)

select run_id, entry_id, floor_set, benchmark
from int_rival
where contest in (
    select contest
    from scores as high
    inner join scores as low using (contest)
    where high.score - low.score > 3 * sqrt(high.stderr_used ** 2 + low.stderr_used ** 2) + 1e-9
)

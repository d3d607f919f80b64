-- One row per run's score whose entry has two runs on that same protocol which are over three standard errors apart.
-- Seeds may differ by more than their items' error, and their spread is shown.
--
-- per: entry
-- needs: int_rival
with scores as (
    select distinct contest, score, stderr_used, protocol_id, coalesce(seeds, '') as seeds
    from int_rival
    inner join (select run_id, seeds from int_run) using (run_id)
    where is_complete and stderr_used is not null
),

apart as (
    select distinct contest, high.protocol_id as high_id, low.protocol_id as low_id
    from scores as high
    inner join scores as low using (contest)
    where high.score - low.score > 3 * sqrt(high.stderr_used ** 2 + low.stderr_used ** 2) + 1e-9
        and (high.seeds = low.seeds or '' in (high.seeds, low.seeds))
)

select score_id
from int_rival
where contest in (
    select contest
    from apart
    inner join int_protocol as high on high.protocol_id = high_id
    inner join int_protocol as low on low.protocol_id = low_id
    where differing(high.protocol, low.protocol) = []
)

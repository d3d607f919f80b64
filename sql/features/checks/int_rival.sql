-- One row per run's score whose entry has another run with the same main settings. Only one can be used.
--
-- per: entry
with scores as not materialized (
    select *, contest_of(entry_id, floor_set, benchmark, way, extent) as contest
    from int_benchmark_score
    inner join (select protocol_id, way from int_protocol) using (protocol_id)
)

select contest, score_id, run_id, entry_id, floor_set, benchmark, score, stderr_used, is_complete, protocol_id
from scores
where has_all and not is_refiltered and contest in (select contest from scores group by contest having count(*) > 1)

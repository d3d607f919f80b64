-- The scores of the entries in `earlier`, each on its board. $1 has the scores that failed answers hold down.
select
    board || '-' || entry_id as anchor,
    to_json({
        benchmark: benchmark, counted: counted, reason: reason, label: label, metric: metric, filter: filter,
        shots: shots, combination: combination, protocol_codes: protocol_codes, is_complete: is_complete,
        is_conflicting: is_conflicting, tool: tool, source_kind: source_kind,
        used_score_id: if(used_score_id in (select unnest($1::ubigint[])), used_score_id, null)
    }) as about,
    score, stderr_used
from mart_benchmark
where anchor in (select anchor from earlier)
order by rowid

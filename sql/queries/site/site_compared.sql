-- The rows of compared_scores, in a board's order, with what is marked beside a score.
-- $1 has the scores that failed answers hold down.
select
    entry_id,
    to_json({
        benchmark: benchmark, name: name, unit: unit, lower_is_better: lower_is_better, preference: preference,
        can_count: can_count, part: part, slope: normalize_points(1, chance), is_undirected: has_direction is false,
        is_subtask: is_subtask, is_complete: is_complete, extent: extent, n_items: n_items, tasks: tasks,
        protocol: protocol, versions: versions, tool: tool, tool_version: tool_version, harness_commit: harness_commit,
        source_kind: source_kind, is_verified: is_verified, metric: metric, is_run: run_id is not null,
        seed_scores: seed_scores, label: label, shots: protocol['shots'], protocol_codes: coalesce(protocol_codes, []),
        combination: combination, is_conflicting: is_conflicting,
        used_score_id: if(score_id in (select unnest($1::ubigint[])), score_id, null)
    }) as about,
    score, stderr, normalized
from compared_scores
left join (select score_id, label, protocol_codes, combination, is_conflicting from fct_score) using (score_id)
order by entry_id, position, benchmark, preference

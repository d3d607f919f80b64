-- The scores of the entries in `shown` on the board $1, with what a browser needs to rank again on some benchmarks.
-- $2 has the scores that failed answers hold down. It needs the table shown_protocols.
--
-- about: All but the numbers. In it, counts_if_picked is whether the score counts once its benchmark is asked for,
--     unless the whole that it is part of is too, and why_no_rank is why a rank may not rest on it.
-- seeds: The standard deviation over seeds, raw and normalised, and the 95% margin that it adds to the latter.
with odd as (
    select benchmark, unnest(it[2]) as entry_id, it[1] as changes
    from (select benchmark, unnest(odd) as it from shown_protocols)
)

select
    entry_id,
    to_json({
        benchmark: benchmark, part_of: part_of, chance: chance, normalization: normalization, counted: counted,
        reason: reason, label: label, metric: metric, filter: filter, shots: shots, combination: combination,
        protocol_codes: protocol_codes, is_complete: is_complete, is_conflicting: is_conflicting, tool: tool,
        source_kind: source_kind, changes: coalesce(changes, []), lacks_shots: shots is null and has_shots,
        counts_if_picked: (counted or reason_code in ('subtask', 'not_reproducible')) is true,
        why_no_rank: if(needs_command and not is_reproducible, coalesce(not_reproducible, 'not reproducible'), null),
        used_score_id: if(used_score_id in (select unnest($2::ubigint[])), used_score_id, null)
    }) as about,
    score, stderr_used, normalized, normalized_stderr,
    if(seed_stddev is null, null, [
        seed_stddev, normalize_points(seed_stddev, chance), seed_margin(normalize_points(seed_stddev, chance), n_seeds)
    ]) as seeds
from mart_benchmark
semi join shown using (entry_id)
inner join dim_board using (board)
inner join (select board, benchmark, recipe_set, position as column_no from dim_board_benchmark) using (board, benchmark)
inner join (select benchmark, usual['shots'] is not null as has_shots from shown_protocols) using (benchmark)
left join odd using (entry_id, benchmark)
left join (select run_id, not_reproducible from dim_run) using (run_id)
left join (select floor_set as recipe_set, benchmark, min(part_of) as part_of from fct_score group by all)
    using (recipe_set, benchmark)
where board = $1
order by entry_id, column_no

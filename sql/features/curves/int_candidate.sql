-- One row per score, chosen or not, of the entries in int_compared_entry, with how it was measured.
-- Curves and comparisons choose among these, as they need scores that are alike more than each one's best.
--
-- needs: int_compared_entry
-- can_count: Whether it may be averaged with others, given that those it is set against have the same extent.
-- part: The benchmarks with one value here are averaged first, and then the parts.
with cells as (
    select board, entry_id, benchmark, reason_code from int_counted semi join int_compared_entry using (board, entry_id)
)

select
    board, scores.entry_id, scores.benchmark, score_id, preference, scores.floor_set, run_id, scores.source_file,
    scores.date, item_limit, name, shown.position, scores.unit, lower_is_better, n_shot, metric, filter,
    n_samples, incomplete, is_verified, stderr_used, is_whole as is_complete, tool_version, harness_commit,
    source_kind, tool, n_seeds, asked_as, is_contradicted, protocol, extent, seed_scores, is_refiltered,
    whole_task, other_files, floor_of(column_chance, own_chance) as chance, direction_source is not null as has_direction,
    raw_score(score, own_normalized, chance) as score,
    normalized_score(own_normalized, scores.unit, score, chance, clamp) as normalized,
    normalized_error(own_stderr, scores.unit, stderr_used, chance) as normalized_stderr,
    if('variant' in protocol_codes, label, null) as variant,
    reason_code is not distinct from 'subtask' or (not is_whole and has_group is true) as is_subtask,
    normalized is not null and not lower_is_better and not is_subtask
        and coalesce(reason_code not in ('not_reproducible', 'contradicted', 'second_measure'), true)
        and (avg_of = [] or scores.benchmark in avg_of) as can_count,
    averaged_part(averaged_over, category) as part
from fct_score as scores
inner join cells using (entry_id, benchmark)
left join (select entry_id, benchmark as part_of, true as has_group from cells) using (entry_id, part_of)
inner join (select * rename (chance as column_chance) from dim_board_benchmark) as shown using (board, benchmark)
inner join dim_board using (board)
inner join (select benchmark, name, lower_is_better, direction_source from dim_benchmark) using (benchmark)
left join (select run_id, item_limit, tool_version, harness_commit from dim_run) using (run_id)
cross join (select request.avg_of, request.curve_shots from request)
where scores.floor_set = recipe_set and not is_in_mean and if(run_id is null, takes_reported, takes_runs)
    and (fixed_shots is null or n_shot = fixed_shots) and (curve_shots is null or n_shot = curve_shots)
    and raw_score(scores.score, own_normalized, chance) is not null

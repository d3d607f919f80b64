-- One row per board, entry and benchmark: the chosen score, and whether it counts.
--
-- key: board, entry_id, benchmark
-- references: entry_id -> dim_entry, board -> dim_board, benchmark -> dim_benchmark
-- reason: Why it does not count.
-- is_conflicting: Whether runs of this entry on one protocol are over three standard errors apart.
-- normalization: What gave normalized: formula, clamped (the formula, raised to 0), members or source.
-- floor_basis: Why the floor is what it is.
with conflicts as (
    select distinct entry_id, floor_set, benchmark, true as has_conflict from fct_score where is_conflicting
)

select
    board, entry_id, scores.model, scores.checkpoint, cells.benchmark,
    raw_score(score, own_normalized, cells.chance) as score,
    stderr, cells.chance, normalized, counted,
    nullif(concat_ws('; ', incomplete, case reason_code
        when 'lower_is_better' then 'lower is better: shown, never counted'
        when 'no_floor' then coalesce(if(shown.floor_set = 'catalog', 'no chance floor: ' || basis, null),
            'no chance floor on this board')
        when 'not_percent' then 'not a percentage'
        when 'contradicted' then 'its samples give another score'
        when 'subtask' then 'a subtask of ' || part_of
        when 'not_reproducible' then 'not reproducible: ' || not_reproducible
    end), '') as reason,
    unit, label, metric, filter, n_shot, shots, on_protocol, protocol_note, stderr_used, normalized_stderr,
    is_whole as is_complete, scores.is_reproducible, is_verified,
    has_conflict is not null and scores.run_id is not null as is_conflicting,
    source_kind, scores.source_file, scores.source_url, scores.run_id, command, harness_commit,
    reason_code, protocol_codes,
    case
        when own_normalized is not null then if(scores.run_id is null, 'source', 'members')
        when normalized is not null then if(normalized = normalize(scores.score, cells.chance), 'formula', 'clamped')
    end as normalization,
    combination, member_min, member_max, member_stddev, basis as floor_basis, cells.category, tool, prompt_hash,
    asked_as, n_seeds
from int_counted as cells
inner join fct_score as scores using (entry_id, floor_set, benchmark, preference)
left join conflicts using (entry_id, floor_set, benchmark)
inner join dim_board using (board)
inner join dim_board_benchmark as shown using (board, benchmark)
left join (select floor_set, benchmark, basis from dim_chance_floor) as floors
    on floors.floor_set = shown.floor_set and floors.benchmark = shown.benchmark
left join (select run_id, command, harness_commit, not_reproducible from dim_run) as runs on runs.run_id = scores.run_id
order by dim_board.position, scores.model, scores.checkpoint, shown.position

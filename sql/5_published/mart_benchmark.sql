-- One row per board, entry and benchmark: the chosen score, and whether it counts.
--
-- key: board, entry_id, benchmark
-- references: entry_id -> dim_entry, board -> dim_board, benchmark -> dim_benchmark
-- reason: Why it does not count.
-- is_conflicting: Whether runs of this entry on one protocol are over three standard errors apart.
-- normalization: What gave normalized: formula, clamped (the formula, raised to 0), members or source.
-- floor_basis: Why the floor is what it is.
-- used_score_id: The score, as fct_score.score_id.
-- in_raw_avg: Whether it is in mart_bracket.raw_avg.
-- on_column: Whether it has its column's protocol.
-- seed_stddev: The standard deviation of the seeds' scores; null where it is one run's.
-- parent_benchmark: The group that this benchmark is a subtask of.
with conflicts as (
    select distinct entry_id, floor_set, benchmark, true as has_conflict from fct_score where is_conflicting
),

-- An entry's second variant, split, pass@k or length of context is shown beside its benchmark.
second_measures as (
    select cells.* replace (
        beside_as as benchmark, scores.preference as preference, false as counted, false as in_raw_avg,
        'second_measure' as reason_code, floor_of(chance, own_chance) as chance,
        normalized_score(own_normalized, unit, scores.score, floor_of(chance, own_chance), false) as normalized,
        normalized_error(own_stderr, unit, scores.stderr_used, floor_of(chance, own_chance)) as normalized_stderr
    ), benchmark as beside
    from (from fct_score where beside_as is not null) as scores
    inner join int_counted as cells using (entry_id, floor_set, benchmark)
    semi join (select board, benchmark as beside_as, beside as benchmark from dim_board_benchmark)
        using (board, beside_as, benchmark)
    qualify row_number() over (partition by board, entry_id, beside_as order by scores.preference) = 1
),

cells as (
    select * exclude (score, stderr_used), coalesce(beside, benchmark) as home
    from (from int_counted union all by name from second_measures)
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
        when 'other_measure' then 'of something else than its column: ' || coalesce(protocol_note, 'pass@1')
        when 'second_measure' then coalesce(cells.beside, 'each task') || ' counts once'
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
    combination, member_min, member_max, member_stddev,
    if(cells.chance <> shown.chance, 'that of ' || coalesce(label, home) || ', whose items differ', basis) as floor_basis,
    cells.category, tool, prompt_hash,
    asked_as, n_seeds, if(n_seeds is null, null, member_stddev) as seed_stddev,
    if(needs_command, on_protocol is not false, column_changes = []) as on_column, cells.beside,
    score_id as used_score_id, scores.seed_scores, in_raw_avg, parent_benchmark
from (select * rename (benchmark as home) from fct_score) as scores
inner join cells using (entry_id, floor_set, home, preference)
left join conflicts using (entry_id, floor_set, benchmark)
inner join dim_board using (board)
inner join dim_board_benchmark as shown using (board, benchmark)
left join (select floor_set, benchmark, basis from dim_chance_floor) as floors
    on floors.floor_set = shown.floor_set and floors.benchmark = home
left join (select run_id, command, harness_commit, not_reproducible from dim_run) as runs on runs.run_id = scores.run_id
order by dim_board.position, scores.model, scores.checkpoint, shown.position

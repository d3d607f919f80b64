-- One row per board, entry and benchmark: the chosen score, and whether it counts.
--
-- key: board, entry_id, benchmark
-- references: entry_id -> dim_entry, board -> dim_board, benchmark -> dim_benchmark
-- normalized_stderr: stderr_used, carried through the normalisation.
-- counted: Whether the score is in the entry's avg.
-- reason: Why it does not count.
-- is_complete: Whether the score is on all of the benchmark: no task missing, and no --limit.
-- is_conflicting: Whether runs of this entry on one protocol are over three standard errors apart.
with on_board as (
    select
        dim_board.position as board_no, shown.position, needs_command, min_benchmarks, chance, clamp,
        score_id, entry_id, recipe_set as floor_set, benchmark, part_of, unit, incomplete, is_reproducible,
        preference, sources like '%,%' as is_mixed
    from dim_board
    inner join dim_board_benchmark as shown using (board)
    inner join fct_score as scores using (benchmark)
    where scores.floor_set = recipe_set
        and is_chosen
        and contains(sources, if(run_id is null, 'reported', 'runs'))
        and entry_id in (select entry_id from dim_entry)
),

-- Only a board that takes runs and published numbers alike has two to choose from.
chosen as (
    from on_board where not is_mixed
    union all
    (from on_board where is_mixed qualify row_number() over (partition by board_no, entry_id,
        benchmark order by preference) = 1)
),

judged as (
    select
        chosen.*,
        case
            when chosen.unit = 'perplexity' then 'lower is better: shown, never counted'
            when chosen.chance is null then 'no chance floor on this board'
            when chosen.unit <> 'percent' then 'not a percentage'
            when chosen.incomplete is not null then chosen.incomplete
            when whole.benchmark is not null then 'a subtask of ' || whole.benchmark
        end as uncountable
    from chosen
    left join (select board_no, entry_id, benchmark from chosen where chance is not null and incomplete is null)
        as whole
        on whole.board_no = chosen.board_no and whole.entry_id = chosen.entry_id and whole.benchmark = chosen.part_of
),

-- Where enough scores are reproducible to rank the entry, the others stay out of its average.
rankable as (
    select board_no, entry_id, true as is_rankable
    from judged
    where needs_command and uncountable is null and is_reproducible
    group by board_no, entry_id
    having count(*) >= max(min_benchmarks)
),

conflicts as (
    select distinct entry_id, floor_set, benchmark, true as has_conflict from fct_score where is_conflicting
),

cells as (
    select board_no, position, score_id, chance, clamp, uncountable, is_rankable, has_conflict
    from judged
    left join rankable using (board_no, entry_id)
    left join conflicts using (entry_id, floor_set, benchmark)
)

select
    board, scores.entry_id, scores.model, scores.checkpoint, benchmark,
    coalesce(score, denormalize(own_normalized, chance)) as score,
    stderr,
    chance,
    coalesce(own_normalized, if(unit = 'percent', clamp_if(clamp, normalize(score, chance)), null)) as normalized,
    uncountable is null and (is_rankable is null or scores.is_reproducible) as counted,
    if(counted, null, coalesce(uncountable, 'not reproducible: ' || not_reproducible)) as reason,
    unit, label, metric, filter, n_shot, shots, on_protocol, protocol_note, stderr_used,
    if(unit = 'percent', coalesce(own_stderr, normalize_points(stderr_used, chance)), null) as normalized_stderr,
    incomplete is null as is_complete,
    scores.is_reproducible,
    is_verified,
    has_conflict is not null and run_id is not null as is_conflicting,
    source_kind, scores.source_file, scores.source_url, run_id, command, harness_commit
from cells
inner join dim_board on dim_board.position = board_no
inner join fct_score as scores using (score_id)
left join dim_run using (run_id)
order by board_no, scores.model, scores.checkpoint, cells.position

-- One row per board, entry and benchmark: the chosen score, and whether it counts.
--
-- key: board, entry_id, benchmark
-- references: entry_id -> dim_entry, board -> dim_board, benchmark -> dim_benchmark
-- normalized_stderr: stderr_used, carried through the normalisation.
-- counted: Whether the score is in the entry's avg.
-- reason: Why it does not count.
-- is_complete: Whether the score is on all of the benchmark: no task missing, and no --limit.
-- not_reproducible: What is missing, where it is not reproducible.
-- is_conflicting: Whether runs of this entry on one protocol are over three standard errors apart.
with on_board as (
    select
        board, needs_command, min_benchmarks, dim_board.position as board_no, shown.position, chance, clamp,
        scores.*
    from dim_board
    inner join dim_board_benchmark as shown using (board)
    inner join fct_score as scores on scores.floor_set = shown.recipe_set and scores.benchmark = shown.benchmark
    where is_chosen
        and contains(sources, if(run_id is null, 'reported', 'runs'))
        and entry_id in (select entry_id from dim_entry)
),

-- Only a board that takes runs and published numbers alike has two to choose from.
chosen as (
    from on_board where board in (select board from dim_board where sources not like '%,%')
    union all
    (
        from on_board
        where board in (select board from dim_board where sources like '%,%')
        qualify row_number() over (partition by board, entry_id, benchmark order by preference) = 1
    )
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
    left join (select board, entry_id, benchmark from chosen where chance is not null and incomplete is null) as whole
        on whole.board = chosen.board and whole.entry_id = chosen.entry_id and whole.benchmark = chosen.part_of
),

-- Where enough scores are reproducible to rank the entry, the others stay out of its average.
rankable as (
    select board, entry_id
    from judged
    where needs_command and uncountable is null and is_reproducible
    group by board, entry_id
    having count(*) >= max(min_benchmarks)
),

final as (
    select
        judged.*,
        coalesce(uncountable, if(rankable.board is null, null, 'not reproducible: ' || not_reproducible)) as not_counted,
        chance is not null and unit = 'percent' as has_floor,
        conflicts.benchmark is not null and run_id is not null as has_conflict
    from judged
    left join rankable using (board, entry_id)
    left join (select distinct entry_id, floor_set, benchmark from fct_score where is_conflicting) as conflicts
        using (entry_id, floor_set, benchmark)
)

select
    board, entry_id, model, checkpoint, benchmark,
    coalesce(score, denormalize(own_normalized, chance)) as score,
    stderr,
    chance,
    coalesce(own_normalized, if(has_floor, clamp_if(clamp, normalize(score, chance)), null)) as normalized,
    not_counted is null as counted,
    not_counted as reason,
    unit, label, metric, filter, n_shot, shots, on_protocol, protocol_note, stderr_used,
    if(has_floor, coalesce(own_stderr, stderr_used * 100 / (100 - chance)), null) as normalized_stderr,
    incomplete is null as is_complete,
    is_reproducible, not_reproducible, is_verified,
    has_conflict as is_conflicting,
    source_kind, source_file, source_url, run_id, command, harness_commit
from final
order by board_no, model, checkpoint, position

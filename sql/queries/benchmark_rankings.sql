-- Each benchmark's complete scores, ranked: once for each kind of board (of runs, of published numbers or of both),
-- from the one that has the most.
with cells as (
    select
        board, entry_id, model, checkpoint, benchmark, score, stderr_used, label, metric, filter, shots, combination,
        protocol_codes, protocol_note, is_complete, is_conflicting, is_verified, tool, source_kind, source_file,
        source_url, run_id, used_score_id, status <> 'ineligible' as is_on_board
    from mart_benchmark
    inner join (select board, entry_id, status from mart_bracket) using (board, entry_id)
    where is_complete and score is not null
),

fullest as (
    select benchmark, board
    from cells
    inner join dim_board using (board)
    group by benchmark, board, takes_runs, takes_reported, position
    qualify row_number() over (
        partition by benchmark, takes_runs, takes_reported order by count(*) desc, count_if(is_on_board) desc, position
    ) = 1
)

select
    cells.*,
    if(direction_source is null, null,
        rank() over (partition by benchmark, board order by round(score, 9) * if(lower_is_better, 1, -1))) as rank
from cells
semi join fullest using (benchmark, board)
inner join (select benchmark, lower_is_better, direction_source from dim_benchmark) using (benchmark)
inner join (select board, takes_reported from dim_board) using (board)
order by benchmark, takes_reported, board, rank, model, checkpoint

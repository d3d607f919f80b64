-- The complete scores on the benchmark $1, ranked: once for runs and once for published numbers, each from the board
-- that has the most. $2 is whether lower is better.
with cells as (
    from mart_benchmark where benchmark = $1 and is_complete and score is not null
),

fullest as (
    select board
    from cells
    inner join dim_board using (board)
    group by board, takes_runs, takes_reported, position
    qualify row_number() over (partition by takes_runs, takes_reported order by count(*) desc, position) = 1
)

select *, rank() over (partition by board order by round(score, 9) * if($2, 1, -1)) as rank
from cells
semi join fullest using (board)
order by run_id is null, board, rank, model, checkpoint

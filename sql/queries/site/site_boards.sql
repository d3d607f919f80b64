-- The boards, led by $1, with how many rows each shows and ranks.
select dim_board.*, coalesce(n_rows, 0) as n_rows, coalesce(n_ranked, 0) as n_ranked
from dim_board
left join (
    select board, count(*) as n_rows, count(rank) as n_ranked from mart_bracket where status <> 'ineligible' group by board
) using (board)
order by board <> $1, not is_default, position

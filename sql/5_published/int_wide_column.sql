-- One row per board and benchmark, with whether it has a column in the board's wide view.
-- DuckDB's cost for a view grows with the square of its columns, so the rarest extra benchmarks are left out.
with sizes as (
    select board, benchmark, count(*) as n_entries from int_counted group by board, benchmark
)

select
    board,
    benchmark,
    position,
    row_number() over (partition by board order by floor_set is null, n_entries desc nulls last, position) <= 2500
        as is_shown
from dim_board_benchmark
left join sizes using (board, benchmark)

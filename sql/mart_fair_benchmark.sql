-- One row per board and benchmark that has enough data to be in fair_avg.
--
-- key: board, benchmark
-- references: board -> dim_board
-- n_entries: How many entries with another such benchmark have a counted score on it.
select board, benchmark, n_entries
from int_fair_benchmark
inner join dim_board on dim_board.position = board_no
inner join dim_board_benchmark as shown using (board)
where shown.position = benchmark_no
order by board_no, benchmark_no

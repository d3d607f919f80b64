-- One row per board and benchmark that has enough data to be in fair_avg.
--
-- key: board, benchmark
-- references: board -> dim_board
-- n_entries: How many entries with another such benchmark have a counted score on it.
select board, benchmark, n_entries
from int_fair_benchmark
inner join dim_board using (board)
inner join dim_board_benchmark as shown using (board, benchmark)
order by dim_board.position, shown.position

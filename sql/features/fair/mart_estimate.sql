-- One row per board, entry and benchmark that the entry lacks: an estimate, never a score.
--
-- needs: int_fair_input
-- key: board, entry_id, benchmark
-- references: entry_id -> dim_entry
-- estimate: The score that the entry's other scores suggest, in percent.
-- low: The lower end of its 95% interval.
-- high: The upper end.
-- normalized_estimate: The estimate, normalised as a score would be.
select
    board, entry_id, model, checkpoint, benchmark, estimate, low, high,
    clamp_if(clamp, normalize(estimate, chance)) as normalized_estimate
from int_fair_cell
inner join dim_board using (board)
inner join dim_board_benchmark as shown using (board, benchmark)
inner join dim_entry using (entry_id)
order by dim_board.position, model, checkpoint, shown.position

-- One row per board, entry and benchmark that the entry lacks: an estimate, never a score.
--
-- key: board, entry_id, benchmark
-- references: entry_id -> dim_entry
-- estimate: The score that the entry's other scores suggest, in percent.
-- low: The lower end of its 95% interval.
-- high: The upper end.
-- normalized_estimate: The estimate, normalised as a score would be.
select
    board, entry_id, model, checkpoint, benchmark, estimate, low, high,
    clamp_if(clamp, normalize(estimate, chance)) as normalized_estimate
from int_fair_cell as cells
inner join (select distinct board, board_no, entry_id, entry_no from int_fair_input) using (board_no, entry_no)
inner join dim_board_benchmark using (board)
inner join dim_entry using (entry_id)
where position = benchmark_no
order by board_no, model, checkpoint, position

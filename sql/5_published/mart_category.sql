-- One row per board, entry and category in which it has a counted score.
--
-- key: board, entry_id, category
-- references: entry_id -> dim_entry, board -> dim_board
-- avg: The mean of its counted normalised scores in the category, even if there is only one.
select
    board, entry_id, model, checkpoint, category,
    exact_sum(normalized) / count(*) as avg,
    error_of_mean(normalized_stderr, count(*)) as avg_stderr,
    count(*) as n_benchmarks
from int_counted
inner join dim_board using (board)
inner join dim_entry using (entry_id)
where counted
group by board, position, entry_id, model, checkpoint, category
order by position, model, checkpoint, category

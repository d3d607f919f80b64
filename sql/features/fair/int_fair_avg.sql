-- One row per board and entry that shares a benchmark with another: its average over scores and estimates together.
--
-- needs: int_fair_input
with cells as (
    select board, entry_id, benchmark, normalized, false as is_estimate
    from int_counted
    semi join mart_fair_benchmark using (board, benchmark)
    where counted
    union all
    select board, entry_id, benchmark, normalized_estimate, true from mart_estimate
),

parts as (
    select board, entry_id, exact_sum(normalized) / count(*) as mean, count(*) filter (is_estimate) as n_estimated
    from cells
    inner join dim_board_benchmark using (board, benchmark)
    inner join dim_board using (board)
    group by board, entry_id, averaged_part(averaged_over, category)
)

select
    board,
    entry_id,
    exact_mean(mean) as fair_avg,
    floor((fair_avg - margin) * 1e6) / 1e6 as fair_low,
    ceil((fair_avg + margin) * 1e6) / 1e6 as fair_high,
    sum(n_estimated)::bigint as n_estimated,
    fair_group
from parts
inner join int_fair_entry using (board, entry_id)
group by board, entry_id, margin, fair_group

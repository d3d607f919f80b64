-- One row per board and entry that the model covers: its average over real scores and estimates together.
with cells as (
    select board, entry_id, normalized, false as is_estimate
    from int_counted
    semi join mart_fair_benchmark using (board, benchmark)
    where counted
    union all
    select board, entry_id, normalized_estimate, true from mart_estimate
),

averages as (
    select board, entry_id, exact_sum(normalized) / count(*) as fair_avg, count(*) filter (is_estimate) as n_estimated
    from cells
    group by board, entry_id
)

select
    board,
    entry_id,
    fair_avg,
    floor((fair_avg - margin) * 1e6) / 1e6 as fair_low,
    ceil((fair_avg + margin) * 1e6) / 1e6 as fair_high,
    n_estimated
from int_fair_entry
inner join averages using (board, entry_id)

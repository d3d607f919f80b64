-- One row per board and entry that has all the benchmarks which its bracket's ranked rows share, if two or more.
with ranked as (
    select board, race, entry_id, count(*) over (partition by race) as n_ranked
    from int_rank
    where status = 'ranked'
),

shared as (
    select board, race, benchmark, count(*) over (partition by race) as n_shared
    from ranked
    inner join (from int_counted where counted) using (board, entry_id)
    group by board, race, benchmark, n_ranked
    having count(*) = n_ranked
),

parts as (
    select board, entry_id, n_shared, count(*) as n_counted, exact_sum(normalized) / count(*) as mean
    from int_counted
    inner join int_rank using (board, entry_id)
    inner join shared using (board, race, benchmark)
    inner join dim_board using (board)
    where counted
    group by board, entry_id, n_shared, averaged_part(averaged_over, category)
)

select board, entry_id, exact_mean(mean) as common_avg
from parts
group by board, entry_id, n_shared
having n_shared >= 2 and sum(n_counted) = n_shared

-- One row per board and entry that has all the benchmarks which its bracket's ranked rows share, if two or more.
with counted as (
    select board, bracket, entry_id, status, benchmark, normalized
    from mart_benchmark
    inner join int_standing using (board, entry_id)
    where counted
),

sizes as (
    select board, bracket, count(*) as n_ranked from int_standing where status = 'ranked' group by all
),

shared as (
    select board, bracket, benchmark, count(*) over (partition by board, bracket) as n_shared
    from counted
    inner join sizes using (board, bracket)
    where status = 'ranked'
    group by board, bracket, benchmark
    having count(*) = max(n_ranked)
)

select board, entry_id, exact_sum(normalized) / count(*) as common_avg
from counted
inner join shared using (board, bracket, benchmark)
group by board, entry_id
having count(*) >= 2 and count(*) = max(n_shared)

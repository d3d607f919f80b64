-- One row per board and entry that has all the benchmarks which its bracket's ranked rows share, if two or more.
select board, entry_id, exact_sum(normalized) / count(*) as common_avg
from int_counted
inner join int_rank using (board, entry_id)
inner join int_shared_benchmark using (board, bracket, benchmark)
where counted
group by board, entry_id, n_shared
having count(*) >= 2 and count(*) = n_shared

-- The benchmark that counts for the most entries of the board $1, in raw_avg if $2.
select benchmark, count(*) as n_entries
from mart_benchmark
inner join dim_board_benchmark using (board, benchmark)
where board = $1 and if($2, in_raw_avg, counted)
group by benchmark, position
order by n_entries desc, position
limit 1

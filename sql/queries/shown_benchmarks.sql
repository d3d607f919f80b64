-- The benchmarks of the board $1 on which an entry in `shown` has a score.
select benchmark, name, unit, lower_is_better, chance, floor_set
from dim_board_benchmark
inner join dim_benchmark using (benchmark)
where board = $1
    and benchmark in (select benchmark from mart_benchmark semi join shown using (entry_id) where board = $1)
order by position

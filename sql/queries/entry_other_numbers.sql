-- The numbers that stand in a file beside those used for the entry $2 on the board $1.
select benchmark, numbers.metric, numbers.filter, value
from mart_benchmark as cells
inner join fct_metric as numbers on numbers.run_id = cells.run_id and numbers.task = cells.benchmark
where board = $1 and entry_id = $2 and not (numbers.metric = cells.metric and numbers.filter = cells.filter)
order by benchmark, numbers.metric, numbers.filter

-- One row per entry and benchmark, over all boards. A run is preferred to a published number.
select distinct on (entry_id, benchmark) entry_id, name, lower_is_better, score, label, shots, source_kind, run_id
from mart_benchmark
inner join dim_benchmark using (benchmark)
inner join dim_board using (board)
where is_complete and score is not null
order by entry_id, benchmark, run_id is null, position

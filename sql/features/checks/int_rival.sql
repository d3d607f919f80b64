-- One row per run's score whose entry has another run that measures the very same thing. Only one can be used.
select contest, run_id, entry_id, floor_set, benchmark, score, stderr_used, is_complete
from int_benchmark_score
where n_found >= n_parts and contest in (select contest from int_benchmark_score group by contest having count(*) > 1)

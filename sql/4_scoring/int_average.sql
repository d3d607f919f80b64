-- One row per board and entry: the mean of its counted scores. A missing score is missing, never zero.
--
-- key: board, entry_id
select
    board,
    entry_id,
    count(*) filter (counted) as n_benchmarks,
    count(*) filter (counted and is_reproducible) as n_reproducible,
    bool_or(run_id is not null and not is_reproducible) as has_unreproducible_run,
    -- An average needs two scores. Only `--benchmarks` with one name asks for fewer.
    if(n_benchmarks >= least(2, min_benchmarks), exact_sum(if(counted, normalized, null)) / n_benchmarks, null) as avg,
    if(avg is not null and count(normalized_stderr) filter (counted) = n_benchmarks,
        sqrt(exact_sum(if(counted, normalized_stderr ** 2, null))) / n_benchmarks, null) as avg_stderr
from int_counted
inner join dim_board using (board)
group by board, entry_id, min_benchmarks

-- One row per board and entry: the mean of its counted scores, or of its categories' means, and the plain mean of its
-- raw percentages. A missing score is missing, never zero.
with parts as (
    select
        board, entry_id, min_benchmarks,
        count(*) filter (counted) as n_counted,
        count(*) filter (counted and is_reproducible) as n_reproducible,
        bool_or(run_id is not null and not is_reproducible) as has_unreproducible_run,
        exact_sum(if(counted, normalized, null)) / n_counted as mean,
        error_of_mean(if(counted, normalized_stderr, null), n_counted) as error,
        count(*) filter (in_raw_avg) as n_raw, exact_sum(if(in_raw_avg, score, null)) as raw_sum,
        n_raw * error_of_mean(if(in_raw_avg, stderr_used, null), n_raw) as raw_error
    from int_counted
    inner join (select board, averaged_over from dim_board) using (board)
    group by board, entry_id, min_benchmarks, averaged_part(averaged_over, category)
)

select
    board, entry_id, min_benchmarks,
    sum(n_counted)::bigint as n_benchmarks, sum(n_raw)::bigint as n_raw_benchmarks,
    sum(n_reproducible)::bigint as n_reproducible,
    bool_or(has_unreproducible_run) as has_unreproducible_run,
    -- An average needs two scores. Only a ranking on one benchmark asks for fewer.
    if(n_benchmarks >= least(2, min_benchmarks), exact_mean(mean), null) as avg,
    if(avg is null, null, if(count(mean) = 1, min(error), error_of_mean(error, count(mean)))) as avg_stderr,
    if(n_raw_benchmarks >= least(2, min_benchmarks), exact_sum(raw_sum) / n_raw_benchmarks, null) as raw_avg,
    if(raw_avg is null, null, error_of_mean(raw_error, count(raw_sum)) * count(raw_sum) / n_raw_benchmarks)
        as raw_avg_stderr
from parts
group by board, entry_id, min_benchmarks

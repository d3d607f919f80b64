-- One row per mean over whole runs of one contest that differ only in their seed. It takes the latest run's place.
-- A seed that was run twice counts once. Seeds share their items, so more of them don't make the error smaller.
with repeats as (
    select scores.*, conditions, recency(date, source_file, run_no) as age
    from int_benchmark_score as scores
    inner join (select run_id, seeds, conditions from int_run where seeds is not null) using (run_id)
    where is_complete
    qualify row_number() over (partition by contest, conditions, n_samples, seeds order by age) = 1
)

select
    arg_min(run_id, age) as run_id, floor_set, benchmark, contest, count(*) as n_seeds, exact_mean(score) as score,
    mean_of_all(stderr) as stderr, mean_of_all(stderr_used) as stderr_used,
    mean_of_all(own_normalized) as own_normalized, mean_of_all(own_stderr) as own_stderr,
    list_sort(list(score)) as member_scores, list(run_id order by age)[2:] as other_run_ids
from repeats
group by floor_set, benchmark, contest, conditions, n_samples
having count(*) > 1

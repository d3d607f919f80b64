-- One row per score that stands for several runs of another tool which differ only in their seed: the latest, with
-- their mean. Seeds are repeats, as Inspect's epochs are. A seed that was run twice counts once, with its later run.
--
-- needs: int_rival
-- key: run_id, floor_set, benchmark
-- contest: What its runs share, as in int_rival.
-- other_run_ids: The runs that it is the mean of, other than the latest.
-- other_files: Their files.
-- scores: The scores of all its runs, in order of size.
-- stderr_used: The mean of their errors. They have the same items, so more seeds don't make that error smaller.
with repeats as (
    select
        run_id, floor_set, benchmark, contest, seeds, conditions, n_samples, source_file, score, stderr,
        stderr_used, own_normalized, own_stderr,
        row_number() over (order by date desc nulls last, source_file, run_no desc) as recency
    from (select run_id, floor_set, benchmark, contest from int_rival where is_complete)
    inner join (from int_run where seeds is not null) using (run_id)
    inner join int_benchmark_score using (run_id, floor_set, benchmark)
)

select
    arg_min(run_id, recency) as run_id, floor_set, benchmark, contest, count(*) as n_seeds,
    list(run_id order by recency)[2:] as other_run_ids, list(source_file order by recency)[2:] as other_files,
    list_sort(list(score)) as scores, exact_mean(score) as score,
    mean_of_all(stderr) as stderr, mean_of_all(stderr_used) as stderr_used,
    mean_of_all(own_normalized) as own_normalized, mean_of_all(own_stderr) as own_stderr
from (
    from repeats
    qualify row_number() over (partition by contest, conditions, n_samples, seeds order by recency) = 1
)
group by floor_set, benchmark, contest, conditions, n_samples
having count(*) > 1

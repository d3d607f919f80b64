-- One row per mean over runs that differ only in their seed. It takes the latest run's place.
-- A seed that was run twice counts once. Seeds share their items, so the items' error doesn't shrink.
--
-- per: entry
with repeats as (
    select
        scores.*, seeds, recency(date, source_file, run_no) as age,
        hash(contest_of(entry_id, floor_set, benchmark, way, extent), protocol, conditions,
            n_samples, is_reproducible) as alike
    from int_benchmark_score as scores
    inner join (select run_id, seeds, conditions from int_run where seeds is not null) using (run_id)
    inner join (select protocol_id, protocol, way from int_protocol) using (protocol_id)
    where has_all and not is_contradicted
    qualify row_number() over (partition by alike, seeds order by age) = 1
)

select
    unnest(struct_update(
        arg_min(repeats, age), score := exact_mean(score), member_scores := list_sort(list(score)),
        stderr := mean_of_all(stderr), stderr_used := mean_of_all(stderr_used),
        own_normalized := mean_of_all(own_normalized), own_stderr := mean_of_all(own_stderr)
    )),
    count(*) as n_seeds, list(run_id order by age)[2:] as other_run_ids, list(score_id order by age)[2:] as other_ids,
    list({seed: seeds, score: score} order by seeds) as seed_scores
from repeats
group by alike
having count(*) > 1

-- One row per checkpoint and shot count: its average over the benchmarks that all of that curve's checkpoints have.
-- A model that has each benchmark at one shot count, as most suites do, gets one average over them all.
-- Scores that are all cut short in one way are averaged only for want of two complete ones.
--
-- needs: int_candidate
with points as (
    select
        *,
        count(distinct benchmark) over own = count(distinct (benchmark, n_shot)) over own as is_one_suite,
        if(is_one_suite, null, n_shot) as setting
    from int_curve_point
    where can_count and is_alike
    window own as (partition by model)
),

shared as (
    from points
    qualify count(*) over (partition by model, setting, benchmark)
        = count(distinct entry_id) over (partition by model, setting)
),

used as (from shared qualify is_complete or count(*) filter (is_complete) over (partition by entry_id, setting) < 2),

terms as (
    select {entry_id: entry_id, setting: setting} as key, seed_scores, part, normalize_points(1, chance) as slope
    from used
    where entry_id in (select entry_id from used where seed_scores is not null)
),

parts as (
    select
        entry_id, setting, exact_mean(normalized) as mean, error_of_mean(normalized_stderr, count(*)) as error,
        list(benchmark) as benchmarks, list(score_id) as ids, list(n_shot) as shots,
        bool_and(is_complete) as is_complete
    from used
    group by entry_id, setting, part
),

averages as (
    select
        entry_id, setting, exact_mean(mean) as avg, error_of_mean(error, count(*)) as avg_stderr,
        list_sort(flatten(list(benchmarks))) as benchmarks, flatten(list(shots)) as all_shots,
        flatten(list(ids)) as score_ids, bool_and(is_complete) as is_complete
    from parts
    group by entry_id, setting
)

select * exclude (all_shots, setting, key), if(len(list_distinct(all_shots)) = 1, list_max(all_shots), null) as n_shot
from averages
left join seed_spread(terms) on (key.entry_id, key.setting) is not distinct from (entry_id, setting)
where len(benchmarks) >= 2

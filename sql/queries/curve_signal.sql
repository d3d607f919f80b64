-- One row per benchmark of `curves`, at the shots that most of its points have: whether it is worth watching.
-- If $1, there is one for each size of model instead.
-- Signal and noise are those of Heineman et al., arXiv 2508.13144.
--
-- size: The models' parameters, to two digits. The row that has `is_overall` is over all sizes.
-- watch_from: The size from which it is worth watching at every size, where that is not so of the smallest.
-- sizes: Each size, with its standard errors above chance.
with points as (
    select
        *,
        row_number() over (partition by model, benchmark, n_shot order by lateness desc) as from_last,
        -- Ties share their ranks.
        rank() over (partition by model, benchmark, n_shot order by score)
            + count(*) over (partition by model, benchmark, n_shot, score) / 2 as score_rank
    from curves
    where benchmark <> 'avg' and is_alike
),

models as (
    select
        model, benchmark, n_shot, any_value(lower_is_better) as lower_is_better, count(*) as n_points,
        any_value(round(params, 1 - floor(log10(params))::int)) as size,
        any_value(chance) as chance, arg_min(score, from_last) as final_score, arg_min(step, from_last) as last_step,
        max((score - chance) / nullif(stderr, 0)) filter (from_last = 1 and not lower_is_better) as above_chance,
        case
            when count(*) < 3 then null
            when min(score) = max(score) then 0
            else corr(score_rank, -from_last order by from_last)
        end as monotonicity,
        list(score order by from_last)[:5] as last_five,
        if(count(*) < 5, null, list_stddev_samp(last_five) / nullif(abs(list_avg(last_five)), 0)) as noise
    from points
    inner join (select model, params from dim_model) using (model)
    group by model, benchmark, n_shot
    -- The last score of a run that has barely begun is no final score.
    qualify count(*) >= least(max(count(*)) over (partition by benchmark, n_shot), 5)
),

usual as (
    select benchmark, n_shot
    from models
    group by benchmark, n_shot
    qualify row_number() over (partition by benchmark order by sum(n_points) desc, n_shot) = 1
),

figures as (
    select
        benchmark, size, grouping(size) = 1 as is_overall,
        exact_mean(above_chance) as above_chance, exact_mean(monotonicity) as monotonicity, exact_mean(noise) as noise,
        if(count(*) < 2, null, (max(final_score) - min(final_score)) / nullif(abs(exact_mean(final_score)), 0))
            as signal,
        any_value(n_shot) as n_shot, count(*) as n_models, max(n_points) as n_checkpoints,
        any_value(lower_is_better) as lower_is_better, any_value(chance) as chance, min(last_step) as earliest_end,
        max(last_step) as latest_end
    from models
    semi join usual on usual.benchmark = models.benchmark and usual.n_shot is not distinct from models.n_shot
    group by grouping sets ((benchmark, size), (benchmark))
),

judged as (
    select
        *,
        signal / nullif(noise, 0) as snr,
        case
            when above_chance < 3 then 'near_chance'
            when monotonicity is null then 'too_few'
            when monotonicity * if(lower_is_better, -1, 1) < 0.5 then 'erratic'
        end as fault
    from figures
),

-- A benchmark is as good as it is at the largest size, or for the models of unknown size.
-- A size with too few checkpoints says nothing of the smaller ones.
over_sizes as (
    select
        benchmark,
        if(bool_or(size is null and fault is null), null,
            arg_max_null(fault, (fault is distinct from 'too_few', coalesce(size, 0)))) as last_fault,
        min(size) filter (fault is null and size > last_failure) as watch_from,
        list({size: size, above_chance: above_chance} order by size) as sizes
    from (
        select *, max(size) filter (fault <> 'too_few') over (partition by benchmark) as last_failure
        from judged
        where not is_overall
    )
    group by benchmark
    having count(*) > 1
)

select
    benchmark, above_chance, monotonicity, noise, signal, snr,
    coalesce(if(is_overall and sizes is not null, last_fault, fault), if(snr < 3, 'tracks', 'good')) as verdict_code,
    n_shot, n_models, n_checkpoints, lower_is_better, earliest_end, latest_end, size,
    if(is_overall, watch_from, null) as watch_from, if(is_overall, sizes, null) as sizes
from judged
left join over_sizes using (benchmark)
where is_overall <> $1
order by
    chance is null, if($1, benchmark, null), size,
    list_position(['good', 'tracks', 'too_few', 'erratic', 'near_chance'], verdict_code), watch_from nulls first,
    if(verdict_code = 'near_chance', null, snr) desc nulls last, above_chance desc nulls last, benchmark

-- One row per ranked row whose standard error is known: the ranks and the fair ranks that it could hold.
-- A row is surely behind another when their 95% intervals do not overlap. Counting those takes one sort.
with rivals as (
    select
        board, race, entry_id, false as is_fair, null as fair_group, standing, by_raw,
        if(by_raw, raw_avg_stderr, avg_stderr) as error, 0 as guess_margin
    from int_rank
    where status = 'ranked'
    union all
    select board, race, entry_id, true, fair_group, standing, false, avg_stderr, guess_margin from int_fair_rank
),

ranked as (
    select
        *,
        -- An unknown error is not zero: to its rivals, the row is as uncertain as the most uncertain of them.
        standing_margin(
            coalesce(error, max(error) over in_race), guess_margin, if(by_raw, raw_avg_stddev, avg_stddev), n_seeds
        ) + 1e-9 as margin,
        count(*) over in_race as n_ranked
    from rivals
    left join int_seed_spread using (board, entry_id)
    window in_race as (partition by race, is_fair, fair_group)
),

ends as (
    select *, false as is_top, standing - margin as height from ranked
    union all
    select *, true, standing + margin from ranked
),

swept as (
    select
        *,
        (1 + n_ranked - sum((not is_top)::integer) over upwards)::bigint as best_rank,
        (n_ranked - sum(is_top::integer) over upwards)::bigint as worst_rank
    from ends
    window upwards as (
        partition by race, is_fair, fair_group order by height, is_top, entry_id rows unbounded preceding
    )
)

select
    board,
    entry_id,
    max(best_rank) filter (is_top and not is_fair) as rank_low,
    max(worst_rank) filter (not is_top and not is_fair) as rank_high,
    max(best_rank) filter (is_top and is_fair) as fair_rank_low,
    max(worst_rank) filter (not is_top and is_fair) as fair_rank_high
from swept
where error is not null
group by board, entry_id

-- One row per ranked row whose standard error is known: the ranks that it could hold.
-- A row is surely behind another when their 95% intervals do not overlap. Counting those takes one sort.
with ranked as (
    select
        board, bracket, entry_id, avg, avg_stderr,
        -- An unknown error is not zero: to its rivals, the row is as uncertain as the most uncertain of them.
        z_95() * coalesce(avg_stderr, max(avg_stderr) over in_bracket) + 1e-9 as margin,
        count(*) over in_bracket as n_ranked
    from int_rank
    where status = 'ranked'
    window in_bracket as (partition by board, bracket)
),

ends as (
    select *, false as is_top, avg - margin as height from ranked
    union all
    select *, true, avg + margin from ranked
),

swept as (
    select
        *,
        sum(is_top::integer) over upwards as n_tops_so_far,
        sum((not is_top)::integer) over upwards as n_bottoms_so_far
    from ends
    window upwards as (partition by board, bracket order by height, is_top, entry_id rows unbounded preceding)
)

select
    board,
    entry_id,
    (1 + max(n_ranked - n_bottoms_so_far) filter (is_top))::bigint as rank_low,
    max(n_ranked - n_tops_so_far) filter (not is_top)::bigint as rank_high
from swept
where avg_stderr is not null
group by board, entry_id

-- The rows of the board $1: in the bracket $2 if given, and the first $3 of each kind there if given.
-- They are in the order $4 (avg, raw or fair), and `place` and `mean` are the rank and the average that go with it.
--
-- kind: The status, but `unplaced` for a ranked row that has no place in fair order.
with listed as (
    select
        listed_at, if($4 = 'fair' and fair_rank_reason is not null, 'unplaced', status) as kind,
        if($4 = 'fair', fair_listed_at, listed_at) as shown_at, count(*) over same as n_like
    from mart_bracket
    where board = $1 and status <> 'ineligible' and coalesce(bracket = $2, true)
    window same as (partition by bracket, kind)
    qualify coalesce(row_number() over (same order by shown_at) <= $3, true)
)

select
    mart_bracket.*, kind,
    if($4 = 'fair', fair_rank, rank) as place,
    if($4 = 'fair', fair_rank_low, rank_low) as place_low,
    if($4 = 'fair', fair_rank_high, rank_high) as place_high,
    shown_at,
    if($4 = 'raw', raw_avg, avg) as mean,
    if($4 = 'raw', raw_avg_stderr, avg_stderr) as mean_stderr,
    if($4 = 'raw', raw_avg_stddev, avg_stddev) as mean_stddev,
    if($4 = 'raw', n_raw_benchmarks, n_benchmarks) as n_averaged,
    n_like
from mart_bracket
inner join listed using (listed_at)
order by shown_at

-- One row per entry in `baselines` and benchmark that it shares with its baseline on the board $1, on the same items.
-- The row with no benchmark is of the average, which is raw_avg if $2, over the benchmarks that count for both.
--
-- gap: The entry's score less the baseline's, which is normalised if $3.
-- slope: What a raw point is on that scale.
-- weight: What a raw point of the benchmark adds to the gap in the average.
-- is_whole: Whether that gap is over all of the benchmarks of both, so that it is the difference of their averages.
with cells as (
    select
        entry_id, benchmark, unit, extent, used_score_id, chance, if($2, in_raw_avg, counted) as is_averaged,
        if($3 and unit = 'percent', normalized, score) as value, if($2, score, normalized) as points,
        if($2, '', coalesce(averaged_part(averaged_over, category), '')) as part,
        count(*) filter (is_averaged) over (partition by entry_id) as n_averaged
    from (from mart_benchmark where board = $1)
    inner join (select score_id, extent from fct_score) on score_id = used_score_id
    inner join (select board, averaged_over from dim_board) using (board)
),

gaps as (
    select
        own.entry_id, baseline_id, own.benchmark, own.value - base.value as gap, own.points - base.points as points,
        own.used_score_id as score_id, base.used_score_id as baseline_score_id,
        own.is_averaged and base.is_averaged as is_shared, greatest(own.n_averaged, base.n_averaged) as n_averaged,
        if(is_shared, 1 / count(*) filter (is_shared) over (partition by own.entry_id, own.part), null)
            / count(distinct own.part) filter (is_shared) over (partition by own.entry_id) as share,
        if($2, share, normalize_points(share, own.chance)) as weight,
        if($3 and own.unit = 'percent', normalize_points(1, own.chance), 1) as slope
    from cells as own
    inner join baselines using (entry_id)
    inner join cells as base on (base.entry_id, base.benchmark, base.unit) = (baseline_id, own.benchmark, own.unit)
    where own.extent is not distinct from base.extent
)

select entry_id, baseline_id, benchmark, gap, score_id, baseline_score_id, weight, slope, true as is_whole
from gaps
union all by name
select entry_id, baseline_id, exact_sum(share * points) as gap, 1 as slope, count(*) = max(n_averaged) as is_whole
from gaps
where is_shared
group by entry_id, baseline_id
having is_whole or count(*) >= 2
order by entry_id, benchmark

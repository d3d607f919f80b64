-- One row per board and entry whose averages have means over seeds: how many, and those averages' standard deviations.
with cells as (
    from int_counted
    inner join (select board, averaged_over from dim_board) using (board)
    where entry_id in (select entry_id from int_counted where seed_scores is not null)
),

terms as (
    select
        {board: board, entry_id: entry_id, is_raw: false} as key, seed_scores,
        averaged_part(averaged_over, category) as part, normalize_points(1, chance) as slope
    from cells
    where counted
    union all
    select {board: board, entry_id: entry_id, is_raw: true} as key, seed_scores, null, 1
    from cells
    where in_raw_avg
)

select
    key.board, key.entry_id, max(n_seeds) as n_seeds, max(stddev) filter (not key.is_raw) as avg_stddev,
    max(stddev) filter (key.is_raw) as raw_avg_stddev
from seed_spread(terms)
group by all

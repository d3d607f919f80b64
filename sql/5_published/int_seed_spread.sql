-- One row per board and entry whose averages have means over seeds: how many, and those averages' standard deviations.
with cells as (
    from int_counted
    inner join (select board, averaged_over from dim_board) using (board)
    where entry_id in (select entry_id from int_counted where seed_scores is not null)
),

terms as (
    select
        {board: board, entry_id: entry_id, is_raw: false} as key, seed_scores,
        normalize_points(1, chance) / count(*) over (partition by key, averaged_part(averaged_over, category))
            / count(distinct coalesce(averaged_part(averaged_over, category), '')) over (partition by key) as weight
    from cells
    where counted
    union all
    select {board: board, entry_id: entry_id, is_raw: true} as key, seed_scores, 1 / count(*) over (partition by key)
    from cells
    where in_raw_avg
)

select
    key.board, key.entry_id, max(n_seeds) as n_seeds, max(stddev) filter (not key.is_raw) as avg_stddev,
    max(stddev) filter (key.is_raw) as raw_avg_stddev
from seed_spread(terms)
group by all

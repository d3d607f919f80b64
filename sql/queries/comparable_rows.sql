-- One row: how the entries in `shown` on the board $1 can be ranked among themselves, though their scores don't count.
--
-- is_cut_alike: Whether every row was cut short, and two of them to the same items.
-- item_limits: The limits that did it, where the files say.
-- floorless: The percentages with no known floor that over half of the rows have.
with cells as (
    select entry_id, benchmark, unit, chance, in_raw_avg, floor_basis, extent, has_all, item_limit, n_samples
    from (from mart_benchmark semi join shown using (entry_id) where board = $1 and beside is null)
    inner join (select score_id, extent, has_all, n_samples from fct_score) on score_id = used_score_id
    left join (select run_id, item_limit from dim_run) using (run_id)
),

n_rows as (select count(distinct entry_id) from cells),

cut as (from cells where extent is not null and has_all and unit = 'percent'),

shared as (
    select benchmark, min(item_limit) as item_limit
    from cut
    group by benchmark, extent
    having count(*) > 1
    qualify row_number() over (partition by benchmark order by count(*) desc, max(n_samples) desc, extent) = 1
),

floorless as (
    select benchmark
    from cells
    where in_raw_avg and chance is null and floor_basis is null
    group by benchmark
    having 2 * count(*) > (from n_rows)
)

select
    (select count(distinct entry_id) from cut) = (from n_rows) and exists (from shared) as is_cut_alike,
    (select list(distinct item_limit order by item_limit) from shared where item_limit is not null) as item_limits,
    if((from n_rows) > 1, (select list(benchmark order by benchmark) from floorless), null) as floorless

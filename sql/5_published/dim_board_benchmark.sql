-- One row per board and benchmark that it can show. A benchmark appears once: the board's first set wins.
--
-- key: board, benchmark
-- references: board -> dim_board
-- floor_set: The set that gives the floor; null for an extra benchmark.
-- recipe_set: The set whose recipe makes the score, as fct_score.floor_set.
with scored as (
    select board, floor_set, benchmark
    from (select distinct floor_set, benchmark, run_id is null as is_published from fct_score)
    inner join dim_board on if(is_published, takes_reported, takes_runs)
),

shown as (
    from int_board_benchmark
    where floor_set <> 'catalog' or (board, recipe_set, benchmark) in (select (board, floor_set, benchmark) from scored)
),

second_measures as (
    select shown.* replace (beside_as as benchmark), benchmark as beside
    from (
        select distinct floor_set as recipe_set, benchmark, beside_as from fct_score
        where beside_as is not null and not is_chosen
    )
    inner join shown using (recipe_set, benchmark)
    where board in (select board from dim_board where takes_runs and show_extras)
        and (board, beside_as) not in (select (board, benchmark) from shown)
    qualify row_number() over (partition by board, beside_as order by shown.benchmark) = 1
)

select
    board, benchmark, floor_set, recipe_set, chance, clamp,
    row_number() over (
        partition by board
        order by set_no nulls last, own.position, coalesce(beside, benchmark), beside nulls first,
            in_number_order(benchmark)
    ) as position,
    category, is_falling, counts_only_alone, beside
from (from shown union all by name from second_measures) as own
order by board, position

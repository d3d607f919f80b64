-- One row per board and benchmark that it can show. A benchmark appears once: the board's first set wins.
--
-- key: board, benchmark
-- references: board -> dim_board
-- floor_set: The set that gives the floor; null for an extra benchmark.
-- recipe_set: The set whose recipe makes the score, as fct_score.floor_set.
with scored as (
    select board, floor_set, benchmark
    from (select distinct floor_set, benchmark, run_id is null as is_published from int_choice)
    inner join dim_board on if(is_published, takes_reported, takes_runs)
)

select
    board, benchmark, floor_set, recipe_set, chance, clamp,
    row_number() over (partition by board order by set_no nulls last, shown.position, benchmark) as position,
    category, is_falling, counts_only_alone
from int_board_benchmark as shown
where floor_set <> 'catalog' or (board, recipe_set, benchmark) in (select (board, floor_set, benchmark) from scored)
order by board, position

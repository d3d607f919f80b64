-- One row per board and benchmark that it can show. A benchmark appears once: the board's first set wins.
--
-- key: board, benchmark
-- references: board -> dim_board
-- floor_set: The set that gives the floor; null for an extra benchmark.
-- recipe_set: The set whose recipe makes the score, as fct_score.floor_set.
with scored as (
    select board, benchmark
    from (select distinct benchmark, run_id is null as is_published from int_choice where is_general_set(floor_set))
    inner join dim_board on if(is_published, takes_reported, takes_runs)
)

select
    board, benchmark, floor_set, recipe_set, chance, clamp,
    row_number() over (partition by board order by set_no nulls last, shown.position, benchmark) as position
from int_board_benchmark as shown
where floor_set is not null or (board, benchmark) in (select (board, benchmark) from scored)
order by board, position

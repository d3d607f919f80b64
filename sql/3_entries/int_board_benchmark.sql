-- One row per board and benchmark that it would show, given a score. A benchmark appears once: the first set wins.
--
-- floor_set: The set that gives the floor; null for an extra benchmark.
-- recipe_set: The set whose recipe makes the score.
-- set_no: That floor set's place among the board's.
with floors as (
    select
        board, benchmark, floor_set, recipe_from as recipe_set, chance, coalesce(own.clamp, false) as clamp, set_no,
        floors.position
    from dim_board, unnest(floor_set_list) with ordinality as listed (floor_set, set_no)
    inner join dim_chance_floor as floors using (floor_set)
    left join int_protocol as own using (floor_set, benchmark)
),

extras as (
    select board, benchmark, coalesce(general.floor_set, 'extra') as recipe_set, false as clamp
    from (
        select benchmark from int_protocol
        union select task from int_spelling
        union select benchmark from mart_reported
    )
    left join (from int_protocol where is_default) as general using (benchmark)
    inner join dim_board on show_extras
)

select board, benchmark, floor_set, recipe_set, chance, clamp, set_no, position
from (from floors union all by name from extras)
qualify row_number() over (partition by board, benchmark order by set_no nulls last) = 1

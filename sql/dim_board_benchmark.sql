-- One row per board and benchmark that it can show. A benchmark appears once: the board's first set wins.
--
-- key: board, benchmark
-- references: board -> dim_board
-- floor_set: The set that gives the floor; null for an extra benchmark.
-- recipe_set: The set whose recipe makes the score, as fct_score.floor_set.
with sets as (
    select board, floor_set, set_no
    from dim_board, unnest(string_split(floor_sets, ', ')) with ordinality as listed (floor_set, set_no)
),

recipes as (
    select floor_set, benchmark, bool_and(clamp) as clamp from dim_recipe group by all
),

general as (
    select benchmark, min(floor_set) as floor_set from recipes where floor_set in ('core', 'extended') group by all
),

-- A floor without a recipe in its own set borrows the general one, or is simply the task of that name.
floors as (
    select
        board, floors.benchmark, floors.floor_set, chance, set_no, floors.position,
        coalesce(own.floor_set, general.floor_set, 'extra') as recipe_set,
        coalesce(own.clamp, false) as clamp
    from sets
    inner join dim_chance_floor as floors using (floor_set)
    left join recipes as own using (floor_set, benchmark)
    left join general using (benchmark)
),

extras as (
    select board, benchmark, coalesce(general.floor_set, 'extra') as recipe_set, false as clamp
    from (
        select distinct benchmark, source_kind in ('official_card', 'unconfirmed') as is_published
        from fct_score
        where floor_set in ('core', 'extended', 'extra')
    )
    left join general using (benchmark)
    inner join dim_board on show_extras and contains(sources, if(is_published, 'reported', 'runs'))
),

firsts as (
    select *
    from (select * from floors union all by name select * from extras)
    qualify row_number() over (partition by board, benchmark order by set_no nulls last) = 1
)

select
    board, benchmark, floor_set, recipe_set, chance, clamp,
    row_number() over (partition by board order by set_no nulls last, position, benchmark) as position
from firsts
order by board, position

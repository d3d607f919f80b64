-- One row per floor set and benchmark: the score that guessing earns. The set catalog has the benchmarks in use.
--
-- key: floor_set, benchmark
-- basis: Why the floor is what it is, or why there is none.
-- recipe_from: The set whose recipe makes the score: its own, else a general one, else extra for the task of that name.
-- floor_source: chance_floors.csv, catalog, or for a task that nobody has listed: samples, configs, members or assumed.
with settled as (  -- by the other sets of every board that lists the catalogue
    select benchmark
    from int_listed_floor
    inner join dim_board on takes_catalog and list_contains(floor_set_list, floor_set)
    group by benchmark
    having count(distinct board) = (select count(*) from dim_board where takes_catalog)
),

catalogued as (
    select benchmark, floor as chance, basis, evidence, category, recipe_no from int_catalog_recipe where line is null
    union all
    select benchmark, chance, basis, 'catalog', category, 0
    from int_catalog_task
    where task = benchmark and exists (from dim_board where takes_catalog)
        and benchmark in (select benchmark from int_listed_recipe where is_general)
),

floors as (
    select floor_set, benchmark, chance, basis, category, line, 'chance_floors.csv' as floor_source
    from int_listed_floor
    union all
    select 'catalog', benchmark, chance, basis, category, null, evidence
    from (from catalogued qualify row_number() over (partition by benchmark order by recipe_no) = 1)
    anti join settled using (benchmark)
    where basis is not null
)

select
    floors.floor_set, floors.benchmark, floors.chance, floors.basis,
    row_number() over (order by line nulls last, in_number_order(floors.benchmark)) as position,
    coalesce(own.floor_set, borrowed.floor_set, 'extra') as recipe_from,
    coalesce(floors.category, listed.category, 'other') as category,
    floor_source
from floors
left join int_recipe as own using (floor_set, benchmark)
left join int_recipe as borrowed on borrowed.benchmark = floors.benchmark and borrowed.is_default
left join (select task, category from int_catalog_task) as listed on listed.task = floors.benchmark
order by position

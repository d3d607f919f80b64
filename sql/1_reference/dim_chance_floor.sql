-- One row per floor set and benchmark: the score that guessing earns.
--
-- key: floor_set, benchmark
-- basis: Why the floor is what it is.
-- recipe_from: The set whose recipe makes the score: its own, else a general one, else extra for the task of that name.
select
    floors.floor_set, floors.benchmark, chance, basis,
    row_number() over (order by line) as position,
    coalesce(own.floor_set, borrowed.floor_set, 'extra') as recipe_from
from ref_chance_floors as floors
left join int_protocol as own using (floor_set, benchmark)
left join int_protocol as borrowed on borrowed.benchmark = floors.benchmark and borrowed.is_default
order by line

-- One row per floor set and benchmark: the score that guessing earns.
--
-- key: floor_set, benchmark
-- basis: Why the floor is what it is.
select floor_set, benchmark, chance, basis, row_number() over (order by line) as position
from ref_chance_floors
order by position

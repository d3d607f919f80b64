-- One row per line of chance_floors.csv, and per floor of the request, which takes the place of a general set's.
with given as (select unnest(request.floors, recursive := true) from request)

from ref_chance_floors
where not (is_general_set(floor_set) and benchmark in (select benchmark from given))
union all by name
select *, '--floor' as source_file, 0 as line, 'core' as floor_set, 'given with --floor' as basis from given

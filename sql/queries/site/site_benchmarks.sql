-- Every benchmark, with how many entries have a complete score on it, its first floor and what it is a part of.
--
-- has_page: Whether there is anything to say of it.
select
    dim_benchmark.*, coalesce(n_entries, 0) as n_entries, chance, category, part_of,
    n_entries is not null or description is not null or basis is not null as has_page
from dim_benchmark
left join (
    select benchmark, count(distinct entry_id) filter (is_complete and score is not null) as n_entries
    from mart_benchmark
    group by benchmark
) using (benchmark)
left join (
    select distinct on (benchmark) benchmark, chance, category, basis
    from dim_chance_floor
    order by benchmark, floor_set not in ('core', 'extended', 'catalog'), floor_set = 'catalog', position
) using (benchmark)
left join (select benchmark, min(part_of) as part_of from fct_score group by benchmark) using (benchmark)
order by part_of is not null, n_entries desc, benchmark

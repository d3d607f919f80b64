-- One row per entry and factor that its runs have, of those that make rows and those that $1 names.
-- A seed is no factor of a row, unless it was asked to make rows.
--
-- value: Its value, or its values where the runs differ in it.
-- makes_rows: Whether it is a part of some row's name, besides the model and the checkpoint.
-- is_from_paths: Whether the owner named it in a pattern.
with naming as (
    select factor, bool_or(source = 'paths') and factor <> 'variant' as is_from_paths
    from dim_factor
    where role = 'name' and (label is not null or source = 'paths') and factor not in ('model', 'checkpoint')
    group by factor
)

select
    factor, entry_id, array_to_string(list_sort(list_distinct(list(value))), ', ') as value,
    is_from_paths is not null as makes_rows, is_from_paths
from (from dim_factor where role <> 'repeat')
left join naming using (factor)
inner join (select run_id, entry_id from dim_run) using (run_id)
where is_from_paths is not null or list_contains($1::varchar[], lower(factor))
group by all
order by factor, entry_id

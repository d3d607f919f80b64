-- One row per published benchmark and variant that is a task of the catalogue, and that no general recipe takes.
--
-- needs: stg_reported
-- key: benchmark, variant_name
select benchmark, variant_name, listed.task
from (select distinct benchmark, coalesce(variant, '') as variant_name from mart_reported) as published
inner join (select task from int_catalog_task) as listed on letters(listed.task) in (variant_name, letters(benchmark))
where exists (from dim_board where takes_catalog)
    and benchmark not in (select benchmark from int_listed_recipe where is_general)
qualify row_number() over (
    partition by benchmark, variant_name
    order by letters(listed.task) <> variant_name, listed.task <> benchmark, listed.task
) = 1

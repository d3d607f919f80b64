-- One row per task that recipes.csv names.
with recipes as (
    select *, role <> 'member' and bool_or(role = 'member') over (partition by floor_set, benchmark) as is_group
    from int_listed_recipe
)

select
    task,
    arg_min(benchmark, (not is_general, line)) as benchmark,
    arg_min(n_items, line) as n_items,
    arg_min(shots, line) filter (is_general) as default_shots,
    arg_min(kind, line) as metric_kind,
    bool_or(is_general) as is_general,
    bool_or(is_group) as is_group,
    bool_and(role = 'member') as is_member
from recipes
left join (select metric, kind from ref_metrics) using (metric)
group by task

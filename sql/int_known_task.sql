-- One row per task that some recipe names. The core and extended sets describe tasks as the harness runs them.
with recipes as (
    select
        *,
        floor_set in ('core', 'extended') as is_general,
        role <> 'member' and bool_or(role = 'member') over (partition by floor_set, benchmark) as is_group
    from ref_recipes
)

select
    task,
    arg_min(benchmark, (not is_general, line)) as benchmark,
    arg_min(n_items, line) as n_items,
    arg_min(shots, line) filter (is_general) as default_shots,
    bool_or(is_general) as is_general,
    bool_or(is_group) as is_group,
    bool_and(role = 'member') as is_member
from recipes
group by task

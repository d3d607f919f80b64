-- One row per task that can supply a benchmark. Besides the recipes' own rows, a score under the benchmark's
-- very name serves: always if typed, and off protocol if a run of the core or extended sets has nothing better.
with stated as (
    select
        floor_set, benchmark, task, role, metric, filter, shots, n_items, weight, chance, clamp, line,
        false as is_typed_only
    from ref_recipes
),

by_name as (
    select
        floor_set,
        benchmark,
        benchmark as task,
        'fallback' as role,
        arg_min(metric, line) as metric,
        arg_min(filter, line) as filter,
        arg_min(shots, line) as shots,
        bool_and(clamp) as clamp,
        max(line) + 1 as line,
        floor_set not in ('core', 'extended') as is_typed_only
    from stated
    group by floor_set, benchmark
    having not bool_or(task = benchmark)
),

recipes as (
    select * from stated
    union all by name
    select * from by_name
)

select
    recipes.*,
    if(role = 'member', count(*) over (partition by floor_set, benchmark, role), 1) as n_parts,
    -- Where a recipe averages two metrics of one task, neither can stand in for the other.
    kinds.kind in ('binary', 'share') and count(*) over (partition by floor_set, benchmark, task) = 1
        as takes_other_metric
from recipes
left join ref_metrics as kinds using (metric)

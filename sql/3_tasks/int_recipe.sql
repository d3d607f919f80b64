-- One row per task that can supply a benchmark. Besides the recipes' own rows, a score under the benchmark's
-- very name serves: always if it is typed, and off protocol if a run of a general set has nothing better.
--
-- key: floor_set, benchmark, task, metric
-- role: whole, member or fallback.
-- n_items: The task's full size.
-- fixed_weight: The member's weight; null where it is the number of items.
-- is_typed_only: Whether only a typed score may use this row.
-- variant: The task or group that stands in for the benchmark, where this is it or one of its members.
-- variant_no: That variant's place among the benchmark's.
-- n_parts: How many members make the benchmark; 1 for a whole or a fallback.
-- takes_other_metric: Whether another metric that counts items may stand in, off protocol.
-- takes_other_tool: Whether another tool's own measure of the task may.
with recipes as (
    select
        floor_set, benchmark, task, role, metric, filter, n_shot, n_items, fixed_weight, chance, clamp,
        recipe_no as position, false as is_typed_only, combine, stand_in as variant, subtask_of as part_of,
        recipe_line is not null as is_listed
    from dim_recipe
    union all by name
    select
        floor_set, benchmark, benchmark as task, 'fallback' as role, metric, filter, n_shot, 1 as fixed_weight, clamp,
        position + (select max(recipe_no) from dim_recipe) as position,
        not (is_general or floor_set = 'catalog') as is_typed_only, part_of,
        floor_set <> 'catalog' as is_listed
    from int_protocol
    anti join (select floor_set, benchmark from dim_recipe where task = benchmark) using (floor_set, benchmark)
)

select
    floor_set, benchmark, task, role, metric, filter, n_shot, n_items, fixed_weight, chance, clamp, position,
    is_typed_only, combine, variant, part_of,
    if(variant is null, null, min(position) over (partition by floor_set, benchmark, variant)) as variant_no,
    if(role = 'member', count(*) over (partition by floor_set, benchmark, role, variant), 1) as n_parts,
    -- Where a recipe averages two metrics of one task, neither can stand in for the other.
    is_listed and kinds.kind in ('binary', 'share') and count(*) over (partition by floor_set, benchmark, task) = 1
        as takes_other_metric,
    coalesce(kinds.kind, 'share') in ('binary', 'share') and count(*) over (partition by floor_set, benchmark, task) = 1
        as takes_other_tool,
    exists (from ref_tasks where allows_chat_template and recipes.task glob ref_tasks.task) as allows_chat_template
from recipes
left join (select metric, kind from ref_metrics) as kinds using (metric)

-- One row per floor set and benchmark that has a recipe: its protocol and its size. The protocol is its first line's.
--
-- n_items: The number of items in the whole benchmark.
-- is_pooled: Whether the score is a share of those items, and not a mean of tasks.
-- is_part: Whether it is one task of the group part_of.
-- is_general: Whether the set describes tasks as the harness runs them by default.
-- is_default: Whether this is the recipe that a set without one of its own borrows.
select
    floor_set,
    benchmark,
    arg_min(metric, recipe_no) as metric,
    arg_min(filter, recipe_no) as filter,
    arg_min(n_shot, recipe_no) as n_shot,
    bool_and(clamp) as clamp,
    bool_or(is_falling) as is_falling,
    min(subtask_of) as part_of,
    arg_min(role, recipe_no) = 'whole' and part_of is not null as is_part,
    coalesce(
        arg_min(n_items, recipe_no) filter (role = 'whole'), sum(n_items) filter (role = 'member' and stand_in is null)
    )::bigint as n_items,
    bool_or(role = 'whole' and n_items is not null) or bool_or(fixed_weight is null and stand_in is null) as is_pooled,
    min(recipe_no) as position,
    is_general,
    is_general and floor_set = min(floor_set) filter (is_general) over (partition by benchmark) as is_default
from dim_recipe
group by floor_set, benchmark, is_general

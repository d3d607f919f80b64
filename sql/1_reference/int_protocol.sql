-- One row per floor set and benchmark that has a recipe: its protocol and its size. Its first line speaks for it.
--
-- key: floor_set, benchmark
-- n_items: The number of items in the whole benchmark.
-- is_pooled: Whether the score is a share of those items, and not a mean of tasks.
-- is_general: Whether the set describes tasks as the harness runs them by default.
-- is_default: Whether this is the recipe that a set without one of its own borrows.
select
    floor_set,
    benchmark,
    arg_min(metric, recipe_line) as metric,
    arg_min(filter, recipe_line) as filter,
    arg_min(n_shot, recipe_line) as n_shot,
    bool_and(clamp) as clamp,
    coalesce(arg_min(n_items, recipe_line) filter (role = 'whole'), sum(n_items) filter (role = 'member'))::bigint
        as n_items,
    bool_or(role = 'whole' and n_items is not null) or bool_or(fixed_weight is null) as is_pooled,
    min(recipe_line) as position,
    is_general,
    is_general and floor_set = min(floor_set) filter (is_general) over (partition by benchmark) as is_default
from dim_recipe
group by floor_set, benchmark, is_general

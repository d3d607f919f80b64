-- One row per floor set, benchmark, task and metric: how a benchmark is made of harness tasks.
--
-- key: floor_set, benchmark, task, metric
-- role: whole (the task is the benchmark), member (one part of it) or fallback (stands in, off protocol).
-- n_shot: The protocol's number of shots; null where any will do.
-- n_items: The task's full size.
-- weight: How a member is weighted: equal, items or a number.
-- chance: A member's own floor, where members are normalised before they are averaged.
-- fixed_weight: The weight as a number; null where it is the number of items.
-- recipe_line: Its line in recipes.csv.
-- is_general: Whether the set describes tasks as the harness runs them by default, as core and extended do.
select
    floor_set, benchmark, task, role, metric, filter, shots as n_shot, n_items, weight, chance, clamp,
    case weight when 'items' then null when 'equal' then 1 else weight::double end as fixed_weight,
    is_general_set(floor_set) as is_general,
    line as recipe_line
from ref_recipes
order by line

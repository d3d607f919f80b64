-- One row per run, floor set, benchmark and way of making that benchmark from the run's numbers.
with matches as (
    select
        spelling_id, floor_set, benchmark, role, line, n_parts, is_typed_only, clamp, preference, unit,
        spelling.metric,
        spelling.filter,
        if(role = 'member', null, task) as whole_task,
        nullif(spelling.metric, recipes.metric) as other_metric,
        nullif(spelling.filter, recipes.filter) as other_filter,
        recipes.metric as protocol_metric,
        recipes.filter as protocol_filter,
        recipes.shots as protocol_shots,
        recipes.n_items as recipe_items,
        if(weight = 'items', null, coalesce(try_cast(weight as double), 1)) as fixed_weight,
        recipes.chance as own_chance,
        -- A group is made from one metric and one filter, never from a mix.
        dense_rank() over (order by floor_set, benchmark, role, whole_task, other_metric, other_filter) as way_no
    from int_spelling as spelling
    inner join int_recipe as recipes using (task)
    where coalesce(spelling.metric = recipes.metric, true) or (takes_other_metric and is_binary)
),

parts as (
    select *, coalesce(fixed_weight, n_samples, recipe_items) as weight
    from int_task_score
    inner join matches using (spelling_id)
    where fault is null and (is_typed or not is_typed_only)
),

totals as (
    select
        run_id,
        way_no,
        n_shot,
        count(*) as n_found,
        arg_min(spelling_id, line) as spelling_id,
        min(line) as line,
        max(decimals) as decimals,
        bool_or(is_typed) as is_typed,
        bool_or(is_cut) as is_cut,
        bool_and(coalesce(is_verified, false)) as is_verified,
        sum(n_scored)::bigint as n_samples,
        exact_sum(weight) as total_weight,
        if(count(*) = 1, min(score), exact_sum(weight * score) / total_weight) as score,
        count(stderr) = count(*) as has_stderr,
        case
            when count(*) = 1 then min(stderr_used)
            when count(stderr_used) = count(*) then sqrt(exact_sum((weight * stderr_used) ** 2)) / total_weight
        end as stderr_used,
        exact_sum(weight * clamp_if(clamp, normalize(score, own_chance))) / total_weight as own_normalized,
        sqrt(exact_sum(normalize_points(weight * stderr_used, own_chance) ** 2)) / total_weight as own_stderr
    from parts
    group by run_id, way_no, n_shot
)

select
    totals.* exclude (way_no, spelling_id, is_typed, total_weight, has_stderr, own_stderr),
    if(has_stderr, stderr_used, null) as stderr,
    if(stderr_used is null, null, own_stderr) as own_stderr,
    if(is_typed and whole_task = benchmark, 'whole', role) as role,
    floor_set, benchmark, whole_task, n_parts, preference, unit, metric, filter, other_metric, other_filter,
    protocol_metric, protocol_filter, protocol_shots
from totals
inner join matches using (way_no, spelling_id, line)

-- One row per run, floor set, benchmark and way of making that benchmark from the run's numbers.
with parts as (
    select
        scores.*,
        recipes.floor_set,
        recipes.benchmark,
        if(is_typed and scores.task = recipes.benchmark and role = 'fallback', 'whole', role) as role,
        if(role = 'member', null, scores.task) as whole_task,
        recipes.line,
        recipes.n_parts,
        recipes.shots as protocol_shots,
        recipes.metric as protocol_metric,
        recipes.filter as protocol_filter,
        nullif(scores.metric, recipes.metric) as other_metric,
        nullif(scores.filter, recipes.filter) as other_filter,
        case recipes.weight
            when 'items' then coalesce(n_samples, recipes.n_items)
            else coalesce(try_cast(recipes.weight as double), 1)
        end as weight,
        recipes.chance as own_chance,
        recipes.clamp
    from int_task_score as scores
    inner join int_recipe as recipes using (task)
    where fault is null
        and (is_typed or not is_typed_only)
        and (coalesce(scores.metric = recipes.metric, true) or (takes_other_metric and is_binary))
),

totals as (
    select
        run_id, floor_set, benchmark, role, whole_task, other_metric, other_filter, n_shot,
        count(*) as n_found,
        max(n_parts) as n_parts,
        min(line) as line,
        min(preference) as preference,
        min(unit) as unit,
        min(metric) as metric,
        min(filter) as filter,
        min(protocol_metric) as protocol_metric,
        min(protocol_filter) as protocol_filter,
        min(protocol_shots) as protocol_shots,
        max(decimals) as decimals,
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
        sqrt(exact_sum((weight * stderr_used * 100 / (100 - own_chance)) ** 2)) / total_weight as own_stderr
    from parts
    group by run_id, floor_set, benchmark, role, whole_task, other_metric, other_filter, n_shot
)

select
    * exclude (total_weight, has_stderr, own_stderr),
    if(has_stderr, stderr_used, null) as stderr,
    if(stderr_used is null, null, own_stderr) as own_stderr
from totals

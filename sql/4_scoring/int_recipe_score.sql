-- One row per run and way of making a benchmark: from one task, or from alike members.
--
-- per: entry
with lines as (select unnest(recipes, max_depth := 2) from int_task),

scores as (
    select *, run_id as for_run, null as for_set from int_task_score
    union all
    select lent.*, borrower_id, floor_set from int_task_score as lent inner join int_borrowed using (run_id, position)
),

parts as (
    select
        *, member_weight(fixed_weight, coalesce(n_samples, recipe_items)) as weight,
        clamp_if(clamp, normalize(score, chance)) as normalized  -- where members have floors of their own
    from scores
    inner join lines using (spelling_id)
    where fault_code is null and (for_set is null or (for_set = floor_set and role = 'member'))
        and (is_typed or not is_typed_only) and (is_extra or floor_set <> 'extra' or benchmark <> task)
),

means as (
    select
        for_run as run_id, n_shot, min(line_no) as line_no, count(*) as n_found, min(position) as position,
        {
            score: weighted_mean(score, weight), stderr_used: weighted_error(stderr_used, weight, task),
            own_normalized: exact_sum(weight * normalized) / exact_sum(weight),
            own_stderr: summed_error(normalize_points(weight * stderr_used, chance), task) / exact_sum(weight)
        } as mean,
        list_sort(list((score, stderr_used, normalized, chance)) filter (combine is not null)) as members,
        if(count(n_scored) = count(*), sum(n_scored)::bigint, null) as n_samples,
        count(stderr) = count(*) as has_stderr, max(decimals) as decimals, arg_min(setup, task) as setup,
        joint_hash(prompt_hash) as prompt_hash,
        bool_or(columns(['is_cut', 'is_outdated', 'is_contradicted', 'is_typed'])),
        bool_or(parts.run_id <> for_run) as has_borrowed, bool_and(is_verified) as is_logged
    from parts
    group by for_run, way_no, n_shot
)

select  -- a recipe's `combine` may pick the best, the worst or the median member in place of the mean
    hash(run_id, way_no, n_shot) as way_id,
    * exclude (mean, members, is_logged, recipe, fixed_weight, chance, clamp, recipe_items, spelling_id, way_no)
        replace (if(is_typed and whole_task = benchmark, 'whole', role) as role),
    unnest(if(coalesce(combine, 'mean') = 'mean', mean, mean_of_members(picked(combine, members)))),
    is_logged and coalesce(combine, 'mean') = 'mean' as is_verified,
    n_found >= n_parts as has_all, [member[1] for member in members] as member_scores
from means
inner join lines using (line_no)
inner join (select spelling_id, unit, metric, filter, is_falling, filter_choice from int_task) using (spelling_id)

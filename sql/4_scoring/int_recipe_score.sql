-- One row per run and way of making a benchmark: from one task, or from members that share shots, metric and filter.
with lines as (select unnest(recipes, max_depth := 2) from int_task),

scores as (
    select *, run_id as for_run, null as for_set from int_task_score
    union all
    select scores.*, borrower_id, floor_set from int_task_score as scores inner join int_borrowed using (run_id, position)
),

parts as (
    select
        *, member_weight(fixed_weight, coalesce(n_samples, recipe_items)) as weight,
        clamp_if(clamp, normalize(score, chance)) as normalized  -- where members have floors of their own
    from scores
    inner join lines using (spelling_id)
    where fault_code is null and (for_set is null or (for_set = floor_set and role = 'member'))
        and (is_typed or not is_typed_only) and (is_extra or floor_set <> 'extra')
),

means as (
    select
        for_run as run_id, n_shot, min(line_no) as line_no, count(*) as n_found, min(position) as position,
        weighted_mean(score, weight) as score, weighted_error(stderr_used, weight, task) as stderr_used,
        exact_sum(weight * normalized) / exact_sum(weight) as own_normalized,
        summed_error(normalize_points(weight * stderr_used, chance), task) / exact_sum(weight) as own_stderr,
        count(stderr) = count(*) as has_stderr, if(count(n_scored) = count(*), sum(n_scored)::bigint, null) as n_samples,
        bool_or(columns(['is_cut', 'is_outdated', 'is_contradicted', 'is_typed'])),
        bool_or(parts.run_id <> for_run) as has_borrowed, bool_and(is_verified) and not has_borrowed as is_verified,
        max(decimals) as decimals, min(prompt_hash) as prompt_hash,
        list_sort(list({score: score, error: stderr_used, normalized: normalized, chance: chance})
            filter (combine is not null)) as members
    from parts
    group by for_run, way_no, n_shot
)

select  -- a recipe's `combine` may pick the best, the worst or the median member in place of the mean
    * exclude (members, picks) replace (
        if(picks is null, score, list_avg([pick.score for pick in picks])) as score,
        if(picks is null, stderr_used, list_avg([pick.error for pick in picks])) as stderr_used,
        if(picks is null, own_normalized, list_avg([pick.normalized for pick in picks])) as own_normalized,
        if(picks is null, own_stderr, list_avg([normalize_points(it.error, it.chance) for it in picks])) as own_stderr,
        is_verified and picks is null as is_verified, if(is_typed and whole_task = benchmark, 'whole', role) as role
    ),
    [member.score for member in members] as member_scores
from (select *, picked(combine, members) as picks from means inner join lines using (line_no))
inner join (select spelling_id, unit, metric, filter from int_task) using (spelling_id)

-- One row per group of the harness whose score is not the mean of its members'.
--
-- per: entry
with recursive member_means as (
    -- A file that lists a group's members: the harness weights them by items, or all alike, at either level.
    select
        run_id, lower(parent) as task, metric, filter,
        count(*) as n_members,
        count(*) = count(n_samples) as has_sizes,
        exact_sum(value * n_samples) / sum(n_samples) as by_items,
        [by_items, avg(value), sum(value * coalesce(n_leaves, 1)) / sum(coalesce(n_leaves, 1))] as means
    from int_task_score
    where parent is not null and is_binary
    group by run_id, lower(parent), metric, filter
),

suspects as (
    select run_id, task as name, metric, filter, score, value as stated, by_items
    from (from int_task_score where n_members is not null)
    inner join member_means using (run_id, task, metric, filter, n_members)
    where has_sizes and list_min([abs(mean - value) for mean in means]) > 1e-6
),

-- A group of groups is a mean of the tasks at the bottom, which its subgroups may have weighted in the other way.
below as (
    select run_id, name, metric, filter, stated, name as task, true as is_group, stated as value, 0::bigint as n_samples
    from suspects
    union
    select run_id, name, metric, filter, stated, own.task, own.is_group, own.value, own.n_samples
    from int_task_score as own
    inner join below using (run_id, metric, filter)
    where lower(own.parent) = below.task and below.is_group
),

explained as (
    select run_id, name, metric, filter
    from below
    where not is_group
    group by run_id, name, metric, filter, stated
    having least(abs(avg(value) - stated), abs(weighted_avg(value, n_samples) - stated)) <= 1e-6
),

differing as (
    select run_id, name, metric, score, if(score = stated and stated <> 0, 1, 100) * by_items as members_score
    from suspects
    anti join explained using (run_id, name, metric, filter)
    union all
    -- Any other file: a recipe knows the members.
    select run_id, benchmark, metric, whole.score, members.score
    from (from int_recipe_score where role = 'whole') as whole
    inner join (from int_recipe_score where role = 'member') as members
        using (run_id, floor_set, benchmark, metric, filter)
    where members.n_found = members.n_parts and floor_set <> 'catalog' and coalesce(members.combine, 'mean') = 'mean'
        and not members.is_cut and not members.has_borrowed
        and abs(whole.score - members.score) > coalesce(200 * 10 ** -whole.decimals, 1e-4)
        -- A table without its header may be of a limited run, whose members have other sizes.
        and (whole.decimals is null or whole.has_stderr)
)

select
    run_id,
    'integrity_group' as code,
    format('{} {} is {:.6g}, but its members give {:.6g}', name, metric, score, members_score) as seen
from differing
semi join (from dim_run where tool = 'lm_eval') using (run_id)

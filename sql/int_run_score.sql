-- One row per run, floor set and benchmark: the best that the run has for it.
-- Tasks that no core or extended recipe uses are extra benchmarks, in the floor set "extra".
with members as (
    select
        run_id,
        floor_set,
        benchmark,
        max(n_shot) as member_shots,
        bool_or(is_cut) as has_cut_member,
        bool_or(is_verified and n_found = n_parts and other_metric is null) as has_verified_members
    from int_recipe_score
    where role = 'member'
    group by all
),

-- Only a group's members record its shots, its size and its items truly.
ways as (
    select
        int_recipe_score.* replace (
            if(role = 'whole', coalesce(member_shots, n_shot), n_shot) as n_shot,
            is_verified or (role = 'whole' and coalesce(has_verified_members, false)) as is_verified
        ),
        is_cut or coalesce(has_cut_member and role = 'whole' and n_samples is null, false) as is_limited
    from int_recipe_score
    left join members using (run_id, floor_set, benchmark)
),

from_recipes as (
    select
        run_id, floor_set, benchmark, whole_task as task, unit, score, stderr, stderr_used, own_normalized, own_stderr,
        metric, filter, n_shot, protocol_shots, n_samples, is_verified,
        case
            when n_found < n_parts then format('incomplete: {} of {} tasks', n_found, n_parts)
            when is_limited then 'partial run: cut by --limit'
        end as incomplete,
        nullif(concat_ws(
            ', ',
            if(role = 'fallback', 'the row ' || whole_task || ' in place of the recipe''s tasks', null),
            other_metric || ' in place of ' || protocol_metric,
            other_filter || ' in place of ' || protocol_filter
        ), '') as departure
    from ways
    qualify row_number() over (
        partition by run_id, floor_set, benchmark
        order by
            role = 'fallback', n_found < n_parts, other_metric is not null, other_filter is not null,
            n_shot is distinct from protocol_shots, role = 'member', n_found desc, preference, line, filter, n_shot
    ) = 1
),

floored as (
    select distinct benchmark as task from dim_chance_floor
    where benchmark not in (select benchmark from int_recipe where floor_set in ('core', 'extended'))
),

scored_groups as (
    select distinct run_id, task as parent from int_task_score where is_group
),

-- A subtask is not listed beside its group, unless someone has given it a floor.
extra_tasks as (
    select scores.*, coalesce(if(known.is_general, known.benchmark, null), lower(root)) as part_of
    from int_task_score as scores
    left join int_known_task as known using (task)
    left join scored_groups on scored_groups.run_id = scores.run_id and scored_groups.parent = lower(scores.parent)
    where fault is null
        and task not in (select benchmark from int_recipe where floor_set in ('core', 'extended'))
        and (
            task in (from floored)
            or not (coalesce(known.is_general, false)
                or (scored_groups.parent is not null and coalesce(known.is_member, true)))
        )
),

extras as (
    select
        run_id, 'extra' as floor_set, task as benchmark, task, unit, score, stderr, stderr_used, metric, filter, n_shot,
        n_scored as n_samples, coalesce(is_verified, false) as is_verified, part_of,
        if(is_cut, 'partial run: cut by --limit', null) as incomplete
    from extra_tasks
    qualify row_number() over (
        partition by run_id, task order by preference, filter not in ('none', 'strict-match'), position
    ) = 1
)

select * from from_recipes
union all by name
select * from extras

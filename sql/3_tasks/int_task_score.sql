-- One row per number of a run: in percent, with its error, whether it is cut, and all else that scoring needs to know.
--
-- per: entry
-- n_shot: The shots that it ran with, else those of the command.
with verified as (
    select run_id, task, scored_as as metric, filter, bool_and(is_verified) as is_verified
    from fct_item_total
    group by run_id, task, scored_as, filter
),

member_errors as (  -- about what a group's error should be, where the file doesn't list its members
    select
        run_id, lower(parent) as task, sqrt(exact_mean(stderr ** 2) / count(distinct written_task)) as members_stderr
    from int_measurement
    where parent is not null and stderr < 1e9
        and run_id in (select run_id from int_measurement where n_leaves is not null and n_members is null)
    group by all
),

scored_groups as (
    select distinct run_id, lower(written_task) as group_task from int_measurement where n_leaves is not null
),

described as (
    select
        numbers.run_id, position, spelling_id, task, metric, filter, unit, value, stderr,
        percent_scale(unit, is_typed, is_fraction) as scale,
        coalesce(n_shot, command_shots) as n_shot,
        is_partial, n_samples, n_available, n_most, is_piece,
        -- A run with more items than its tool's usual split is on the harness's.
        if(numbers.n_samples > n_items, greatest(n_items, n_recipe_items), n_items) as n_items,
        item_limit, is_typed, is_binary, is_known, is_group, is_known_group, n_members, members_stderr,
        case
            when value = placeholder then 'placeholder'
            when unlabelled_split is not null and starts_with(setup ->> 'split', unlabelled_split) then 'unlabelled_split'
            when scale = 100 and value > 1 and value <= 100 then 'not_a_fraction'
            when unit = 'percent' and value * scale not between 0 and 100 then 'out_of_range'
            when is_typed and not is_percent and has_high_floor and value > 0 and value < 1 then 'not_a_percentage'
        end as fault_code,
        try_cast(version as double) < min_version as is_outdated,
        fitted.task is not null as looks_cut,
        n_fitted,
        coalesce(is_verified, false) as is_verified,
        verified.is_verified is false as is_contradicted,
        -- A subtask is not listed beside its group, unless it has a floor.
        may_be_extra and (has_floor or not (is_in_general_recipe or (may_be_member and group_task is not null)))
            as is_extra,
        part_of, metric_order, decimals, parent, n_leaves, version, numbers.tool, prompt_hash, setup,
        is_falling or is_said_to_fall as is_falling
    from int_measurement as numbers
    inner join int_task using (spelling_id)
    inner join dim_run using (run_id)
    left join verified using (run_id, task, metric, filter)
    left join int_fitted_size as fitted using (run_id, task)
    left join member_errors using (run_id, task)
    left join scored_groups on scored_groups.run_id = numbers.run_id and group_task = lower(parent)
),

scaled as (
    select
        * exclude (stderr), value * scale as score, stderr * scale as written_stderr,
        case
            when is_partial or looks_cut or n_samples < n_available then true  -- as the run itself shows
            when falls_short(n_samples, coalesce(n_items, n_most)) then true  -- under 99% of the items
            when item_limit is null or (is_group and n_samples = n_available) then false
            else not coalesce(item_limit >= coalesce(n_available, n_items), false)  -- by --limit
        end as is_cut,
        coalesce(n_samples, n_fitted, if(is_cut, null, n_items)) as n_scored
    from described
)

select
    * exclude (scale, item_limit, n_fitted, n_most, is_partial, members_stderr),
    case
        when written_stderr = 0 and score > 0 and score < 100 then null
        when (is_group or is_known_group) and written_stderr > 5 * expected_stderr then null  -- as old versions gave
        when is_group and n_members is null and expected_stderr is null
            and (written_stderr <= 2 * scale * members_stderr) is not true then null
        else written_stderr
    end as stderr,
    coalesce(stderr, expected_stderr) as stderr_used
from (select *, if(is_binary, derived_stderr(score, n_scored), null) as expected_stderr from scaled)

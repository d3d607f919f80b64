-- One row per number of a run: in percent, with whether it can be used and how uncertain it is.
--
-- key: run_id, position
with scaled as (
    select
        int_number.*,
        percent_scale(unit, is_typed, is_fraction) as scale,
        value * scale as score,
        stderr * scale as written_stderr,
        case
            when n_samples < n_available or looks_cut or is_partial then true
            when falls_short(n_samples, coalesce(n_items, n_most)) then true
            when item_limit is null or (is_group and n_samples = n_available) then false
            else not coalesce(item_limit >= 1 and item_limit >= coalesce(n_available, n_items), false)
        end as is_cut,
        coalesce(n_samples, n_fitted, if(is_cut, null, n_items)) as n_scored,
        if(is_binary, derived_stderr(score, n_scored), null) as expected_stderr,
        case
            when written_stderr = 0 and score > 0 and score < 100 then null
            -- Harness 0.4.0 and 0.4.1 give groups errors that are many times too large.
            when (is_group or is_known_group) and written_stderr > 5 * expected_stderr then null
            when is_group and n_members is null and expected_stderr is null and not is_typed then null
            else written_stderr
        end as trusted_stderr
    from int_number
)

select
    run_id, position, task, metric, filter, unit, n_shot, score, is_cut, n_scored,
    trusted_stderr as stderr,
    coalesce(trusted_stderr, expected_stderr) as stderr_used,
    case
        when is_placeholder then 'placeholder'
        when is_unlabelled then 'unlabelled_split'
        when scale = 100 and value > 1 and value <= 100 then 'not_a_fraction'
        when unit = 'percent' and score not between 0 and 100 then 'out_of_range'
        when is_typed and has_high_floor and score > 0 and score < 1 then 'not_a_percentage'
    end as fault_code,
    value, written_stderr, n_samples, n_available, n_items, is_typed, is_binary, is_known, is_group, is_known_group,
    is_verified, is_outdated, looks_cut, is_extra, part_of, metric_order, decimals, parent, n_members, n_leaves, version,
    tool, may_stand_in, prompt_hash, is_contradicted, is_falling
from scaled

-- One row per number of a run, in percent, with whether it can be trusted and how uncertain it is.
with scaled as (
    select
        int_number.* exclude (n_shot, written_task, written_metric, written_filter, tags, test_split, stderr),
        coalesce(n_shot, command_shots) as n_shot,
        -- Some tasks write exact_match or f1 out of 100 already.
        if(unit = 'percent' and not is_typed and value <= 1, 100, 1) as scale,
        value * scale as score,
        stderr * scale as written_stderr,
        case
            when n_samples < n_available then true
            when item_limit is null or (is_group and n_samples = n_available) then false
            else not coalesce(item_limit >= 1 and item_limit >= coalesce(n_available, n_items), false)
        end as is_cut,
        coalesce(n_samples, if(is_cut, null, n_items)) as n_scored,
        case
            when task in ('qqp', 'mnli_mismatch') and test_split like 'test%'
                then 'is invalid: harness 0.4.0 scored it on a test split that has no labels. Run it again'
            when unit = 'percent' and score not between 0 and 100
                then format('is {}, expected 0 to 100. Check the number and its metric', value)
            when unit = 'percent' and is_known and not is_typed and value > 1
                then format('is {}, expected 0 to 1. Is it a percentage?', value)
            when is_typed and score > 0 and score < 1
                and task in (select benchmark from dim_chance_floor where chance >= 20)
                then format('is {}, which looks like a fraction. Type it in percent', value)
        end as fault
    from int_number
    inner join dim_run using (run_id)
),

verified as (
    select run_id, task, metric, filter, bool_and(is_verified) as is_verified
    from fct_item_total
    group by all
),

checked as (
    select
        *,
        if(is_binary, derived_stderr(score, n_scored), null) as expected_stderr,
        case
            when written_stderr = 0 and score > 0 and score < 100 then null
            -- Harness 0.4.0 and 0.4.1 give groups errors that are many times too large.
            when (is_group or is_known_group) and written_stderr > 5 * expected_stderr then null
            when is_group and n_members is null and expected_stderr is null and not is_typed then null
            else written_stderr
        end as stderr
    from scaled
    left join verified using (run_id, task, metric, filter)
)

select * exclude (expected_stderr), coalesce(stderr, expected_stderr) as stderr_used
from checked

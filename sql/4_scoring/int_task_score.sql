-- One row per number of a run: in percent, with its error and whether it is cut.
with scaled as (
    select
        * exclude (stderr), value * scale as score, stderr * scale as written_stderr,
        case
            when is_partial or looks_cut or n_samples < n_available then true  -- as the run itself shows
            when falls_short(n_samples, coalesce(n_items, n_most)) then true  -- under 99% of the items
            when item_limit is null or (is_group and n_samples = n_available) then false
            else not coalesce(item_limit >= coalesce(n_available, n_items), false)  -- by --limit
        end as is_cut,
        coalesce(n_samples, n_fitted, if(is_cut, null, n_items)) as n_scored
    from int_number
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

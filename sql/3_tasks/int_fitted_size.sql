-- One row per task that was cut short in a run which records neither a limit nor item counts, as a table without its
-- header line does. A share p of n items has the standard error sqrt(p (1 - p) / (n - 1)), which gives n away.
--
-- per: entry
-- n_fitted: The roundest count that fits; null for a group whose members the file lists.
-- n_limit: The run's limit, as its tasks show it.
with numbers as (
    select
        run_id, task, n_items, is_group, is_known_group, value / out_of as p, stderr / out_of as se,
        coalesce(0.5 * 10 ** -decimals, 1e-7) as slack,
        is_binary and p > 0 and p < 1 and se > 2 * slack and se < 1 as tells,
        if(tells, greatest(p * (1 - p) - slack, 0) / (se + slack) ** 2 + 1, null) as lowest,
        if(tells, (p * (1 - p) + slack) / (se - slack) ** 2 + 1, null) as highest
    from (select *, if(is_typed, 100, 1) as out_of from int_measurement)
    inner join int_task using (spelling_id)
    where run_id in (select run_id from dim_run inner join int_run using (run_id)
        where not records_limit and dim_run.item_limit is null)
        and n_samples is null
        and (not is_typed or (is_percent and decimals > 6))  -- what a table gives after ± may be the spread over seeds
),

tasks as (
    select
        run_id, task, min(n_items) as n_items, bool_or(is_group) as has_members, bool_or(is_known_group) as is_mean,
        max(lowest) as n_from, min(highest) as n_to, list((p, slack)) filter (tells) as shares
    from numbers
    group by run_id, task
),

fits as (
    select
        run_id, task, n_items, has_members, is_mean, n_from, n_to,
        case
            when has_members or not falls_short(n_to, n_items) then null
            -- A group's pooled error is a little smaller than that of one share, and some versions' is far too large.
            when is_mean then if(n_from > 250 and n_to < 0.6 * n_items, round((n_from + n_to) / 2, -2)::bigint, null)
            else list_min([
                (length(rtrim(n::varchar, '0')), abs(2 * n - n_from - n_to), n)
                for n in range(ceil(n_from)::bigint, least(floor(n_to), n_from + 5000)::bigint + 1)
                if list_bool_and([abs(share[1] * n - round(share[1] * n)) <= share[2] * n for share in shares])
            ])[3]
        end as n_own,
        max(n_items) filter (not has_members and n_items between n_from and n_to) over (partition by run_id)
            as largest_whole
    from tasks
),

-- A limit would also have cut every larger task. So where a larger task is whole, a slightly short count isn't one.
limits as (
    select
        *,
        if(n_own < largest_whole and 2 * n_own > n_items, null, n_own) as n_short,
        max(n_own) filter (not is_mean and n_own >= coalesce(largest_whole, 0)) over (partition by run_id) as n_limit
    from fits
)

select run_id, task, coalesce(n_short, if(has_members or is_mean, null, n_limit)) as n_fitted, n_limit
from limits
where n_short is not null
    -- That limit also cut the tasks whose numbers can't show it, such as a perplexity.
    or (coalesce(n_items > n_limit, n_limit is not null)
        and (has_members or is_mean or coalesce(n_limit between n_from and n_to, true)))

-- One row per score hidden in round $1 and method of guessing it.
with plain as (
    select entry_id, avg(normalized) as kept_avg, sum(normalized) as kept_sum, count(*) as n_kept
    from backtest_split
    where not is_hidden
    group by entry_id
),

guessed as (
    select
        'plain mean' as method, entry_id, benchmark, denormalize(kept_avg, chance) as guess, null as low, null as high
    from backtest_split
    inner join plain using (entry_id)
    union all
    select 'H-Score inference', entry_id, benchmark, score, null, null from mart_hscore_input where status = 'inferred'
    union all
    select 'fair estimate', entry_id, benchmark, estimate, low, high from mart_estimate
)

select
    method, $1 as round, entry_id, kept_sum, n_kept, normalized,
    normalize(guess, chance) as guess_normalized,
    abs(guess - score) as error,
    score between low and high as is_covered
from backtest_split
inner join plain using (entry_id)
cross join (select unnest(['plain mean', 'H-Score inference', 'fair estimate']) as method)
left join guessed using (method, entry_id, benchmark)
where is_hidden

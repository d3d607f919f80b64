-- One row per method of guessing: its errors over all the rounds.
with averages as (
    select method, abs(
        (min(kept_sum) + coalesce(sum(guess_normalized), 0)) / (min(n_kept) + count(guess_normalized))
        - (min(kept_sum) + sum(normalized)) / (min(n_kept) + count(*))
    ) as error
    from backtest_guesses
    group by method, round, entry_id
)

select
    method,
    count(*) as n_hidden,
    count(error) as n_estimated,
    if(count(error) > 0, (select round(avg(error), 6) from averages where method = guesses.method), null) as avg_error,
    round(avg(error), 6) as mean_error,
    round(median(error), 6) as median_error,
    round(100 * avg(is_covered::integer), 6) as coverage
from backtest_guesses as guesses
group by method
order by method = 'fair estimate', method desc

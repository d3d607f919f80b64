-- One row per score that no whole number of items gives, or whose standard error or item count doesn't fit it.
-- Inspect's scorers may give part marks and its errors may be clustered, so only its items can check it.
--
-- per: entry
with leaves as (
    select
        run_id, task, metric, is_known, n_samples, is_typed,
        score / 100 as p,
        written_stderr / 100 as se,
        n_scored as n,
        -- A printed number is rounded, and a typed one may be cut off. The rest is single precision's error.
        coalesce(if(is_typed, 1, 0.5) * 10 ** -decimals, 0) + 1e-7 as slack,
        if(se > 0, p * (1 - p) / se ** 2 + 1, null) as implied_n
    from int_task_score
    where is_binary and not is_group and not is_known_group and fault_code is null
        and coalesce(metric, 'acc') in ('acc', 'acc_norm', 'exact_match')
        and n_scored > 1 and not looks_cut and tool <> 'inspect'
),

tested as (
    select
        *,
        abs(p * n - round(p * n)) <= slack * n as is_integer,
        coalesce(abs(se - binomial_stderr(p, n)) <= greatest(slack, if(is_typed, 1e-4, 0)) + 1e-4 * se, true) as fits,
        -- The count of right answers that would give this standard error.
        n * (1 - sqrt(greatest(1 - 4 * se ** 2 * (n - 1), 0))) / 2 as implied_right
    from leaves
),

suspects as (
    select
        tested.*,
        -- Where the file gives no item count, score and error may agree with each other on another one.
        n_samples is null and not fits and coalesce(if(
            slack > 1e-6,
            implied_n not between 0.8 * n and 1.25 * n and not records_limit,
            abs(implied_n - round(implied_n)) < 1e-4 and abs(p * round(implied_n) - round(p * round(implied_n))) < 1e-4
        ), false) as has_other_size,
        -- An unknown task may give part marks, unless its standard error shows that it doesn't.
        is_known or (se > 0 and implied_right >= 0.5 and abs(implied_right - round(implied_right)) < 1e-6)
            or se > binomial_stderr(p, n) * 1.001 + slack as is_zero_or_one,
        n_samples is not null or se is not null or records_limit or tool = 'opencompass'
            or (is_typed and submission_file is not null) as knows_size  -- an owner's table may hold means
    from tested
    inner join int_run using (run_id)
    where not is_integer or not fits
)

select
    run_id,
    if(has_other_size, 'integrity_size', code) as code,
    case
        when has_other_size then format(
            '{}: score and standard error fit about {:.0f} items, not {}', task, implied_n, n
        )
        when code = 'integrity_count' then format(
            '{} {} is {:.6g}, which is {:.2f} of {} items', task, coalesce(metric, 'score'), 100 * p, p * n, n
        )
        else format(
            '{} {} has a standard error of {:.4g}, where {:.6g} on {} items gives {:.4g}',
            task, coalesce(metric, 'score'), 100 * se, 100 * p, n, 100 * binomial_stderr(p, n)
        )
    end as seen
from suspects, unnest([if(is_integer, null, 'integrity_count'), if(fits, null, 'integrity_stderr')]) as failed (code)
where code is not null and is_zero_or_one and knows_size

union all

select run_id, 'integrity_size', format('{} has {} items here, but the benchmark has {}', task, n_available, n_items)
from int_task_score
where tool = 'lm_eval' and n_available <> n_items and not (is_cut and n_available < n_items)

-- One row per run and integrity check that it fails. Each says what was seen; none says why.
with leaves as (
    select
        run_id, task, metric, is_known, n_items, n_samples, n_available, is_cut, is_typed,
        score / 100 as p,
        written_stderr / 100 as se,
        n_scored as n,
        -- A printed number is rounded, and a typed one may be cut off. The rest is single precision's error.
        coalesce(if(is_typed, 1, 0.5) * 10 ** -decimals, 0) + 1e-7 as slack,
        if(se > 0, p * (1 - p) / se ** 2 + 1, null) as implied_n
    from int_task_score
    where is_binary and not is_group and not is_known_group and fault is null
        and coalesce(metric, 'acc') in ('acc', 'acc_norm', 'exact_match')
        and n_scored > 1
),

tested as (
    select
        *,
        abs(p * n - round(p * n)) <= slack * n as is_whole,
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
            implied_n not between 0.8 * n and 1.25 * n and settings not like '%"limit"%',
            abs(implied_n - round(implied_n)) < 1e-4 and abs(p * round(implied_n) - round(p * round(implied_n))) < 1e-4
        ), false) as has_other_size,
        -- An unknown task may give part marks, unless its standard error shows that it doesn't.
        is_known or (se > 0 and implied_right >= 0.5 and abs(implied_right - round(implied_right)) < 1e-6)
            or se > binomial_stderr(p, n) * 1.001 + slack as is_zero_or_one,
        n_samples is not null or se is not null or is_typed or settings like '%"limit"%' as knows_size
    from tested
    inner join int_run using (run_id)
    where not is_whole or not fits
),

counts as (
    select
        run_id,
        if(has_other_size, 'integrity_size', code) as code,
        case
            when has_other_size then format('{}: score and standard error fit about {:.0f} items, not {}', task,
                implied_n, n)
            when code = 'integrity_count'
                then format('{} {} is {:.6g}, which is {:.2f} of {} items', task, coalesce(metric, 'score'), 100 * p,
                    p * n, n)
            else format(
                '{} {} has a standard error of {:.4g}, where {:.6g} on {} items gives {:.4g}',
                task, coalesce(metric, 'score'), 100 * se, 100 * p, n, 100 * binomial_stderr(p, n)
            )
        end as seen
    from suspects, unnest([if(is_whole, null, 'integrity_count'), if(fits, null, 'integrity_stderr')]) as failed (code)
    where code is not null and is_zero_or_one and knows_size
),

sizes as (
    select run_id, 'integrity_size',
        format('{} has {} items here, but the benchmark has {}', task, n_available, n_items)
    from int_task_score
    where n_available <> n_items
),

-- A file that lists a group's members: the harness weights them by items, or all alike, at either level.
member_means as (
    select
        run_id,
        lower(parent) as task,
        metric,
        filter,
        count(*) as n_members,
        count(*) = count(n_samples) as has_sizes,
        exact_sum(value * n_samples) / sum(n_samples) as by_items,
        [by_items, avg(value), sum(value * coalesce(n_leaves, 1)) / sum(coalesce(n_leaves, 1))] as means
    from int_task_score
    where parent is not null and is_binary
    group by run_id, lower(parent), metric, filter
),

groups as (
    select
        run_id,
        'integrity_group',
        format('{} {} is {:.6g}, but its members give {:.6g}', task, metric, score, scale * by_items)
    from int_task_score
    inner join member_means using (run_id, task, metric, filter, n_members)
    where has_sizes and list_min([abs(mean - value) for mean in means]) > 1e-6
    union
    -- Any other file: a recipe knows the members.
    select
        run_id,
        'integrity_group',
        format('{} {} is {:.6g}, but its members give {:.6g}', benchmark, metric, whole.score, members.score)
    from (from int_recipe_score where role = 'whole') as whole
    inner join (from int_recipe_score where role = 'member')
        as members using (run_id, floor_set, benchmark, metric, filter)
    where members.n_found = members.n_parts
        and not members.is_cut
        and abs(whole.score - members.score) > coalesce(200 * 10 ** -whole.decimals, 1e-4)
        -- A table without its header may be of a limited run, whose members have other sizes.
        and (whole.decimals is null or whole.stderr is not null)
),

fingerprints as (
    select run_id, sum(hash(task, metric, filter, value)) as fingerprint
    from int_task_score
    group by run_id
    -- One score, or scores on a few items, are often equal by chance.
    having count(*) filter (value not in (0, 1) and not is_cut and coalesce(n_scored, 100) >= 100) >= 2
),

twins as (
    select run_id, model, min(model) over same as first_model, max(model) over same as last_model
    from fingerprints
    inner join int_run using (run_id)
    window same as (partition by fingerprint)
),

duplicates as (
    select
        run_id,
        'integrity_duplicate',
        'every score is the same as in a run of ' || if(model = first_model, last_model, first_model)
    from twins
    where first_model <> last_model
),

samples as (
    select
        run_id,
        'integrity_samples',
        format(
            '{} {} ({}) is {:.6g}{}, but {} gives {:.6g} on {} items',
            task, metric, filter, run_value, coalesce(' on ' || run_items || ' items', ''),
            parse_filename(source_file), value, n_items
        )
    from fct_item_total
    where not is_verified
)

select run_id, code, min(seen) as seen, count(distinct seen) as n_seen
from (
    from counts
    union all from sizes
    union all from groups
    union all from duplicates
    union all from samples
)
group by run_id, code

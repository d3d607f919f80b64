-- One row per run and integrity check that it fails. A check reports what it saw, and does not guess at the cause.
select run_id, code, min(seen) as seen, count(distinct seen) as n_seen
from (
    from int_count_check
    union all from int_group_check
    union all from int_duplicate_check
    union all
    select run_id, 'integrity_samples', format(
        '{} {} ({}) is {:.6g}{}, but {} gives {:.6g} on {} items', task, metric, filter, run_value,
        coalesce(' on ' || run_items || ' items', ''), parse_filename(source_file), value, n_items
    )
    from fct_item_total
    where not is_verified
)
group by run_id, code

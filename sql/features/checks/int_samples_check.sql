-- One row per score of a run that its samples log does not reproduce.
--
-- needs: stg_log
select
    run_id,
    'integrity_samples' as code,
    format(
        '{} {} ({}) is {:.6g}{}, but {} gives {:.6g} on {} items',
        task, metric, filter, run_value, coalesce(' on ' || run_items || ' items', ''),
        parse_filename(source_file), value, n_items
    ) as seen
from fct_item_total
where not is_verified

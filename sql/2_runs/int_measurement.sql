-- One row per number of a run that may be scored, whichever tool wrote it. Names are looked up once for each spelling.
--
-- built_as: view
select * exclude (n_shot_used) rename (
    task as written_task, metric as written_metric, filter as written_filter, n_shot as written_shots,
    is_falling as is_said_to_fall
), n_shot_used as n_shot
from (
    select *, hash(task, root, metric, filter, n_leaves is null, decimals is null) as spelling_id
    from (from stg_measurement where lookup_name is null)
    anti join (from int_submitted where excluded_by is not null) using (source_file)
    union all by name
    select *, parent as root from int_translated_best
)

-- One row per score that a submission types, as it is typed there.
--
-- key: run_id, task
-- references: run_id -> dim_run
-- task: The task or benchmark as typed.
-- metric: The metric as typed; null where none is.
-- filter: The filter as typed; null where none is.
-- value: The score as typed: in percent, or in the benchmark's own unit.
-- stderr: Its standard error as typed.
select
    run_id, written.source_file, written.task, nullif(written.metric, '') as metric, nullif(written.filter, '') as filter,
    value, stderr, n_shot,
    renamed.task as canonical_task, renamed.metric as canonical_metric, renamed.filter as canonical_filter
from int_written as written
inner join int_renamed as renamed using (spelling_id)
inner join int_run using (run_id)
where is_typed
order by written.source_file, position

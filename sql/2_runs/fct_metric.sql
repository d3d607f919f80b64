-- One row per number in a results file or console table, as written there.
--
-- built_as: view
-- references: run_id -> dim_run
-- task: The task as written. Console tables print aliases.
-- metric: The metric as written.
-- value: The number as written. Accuracies are fractions.
-- stderr: Its standard error as written; null where there is none.
-- n_shot: The shots as written. Old versions write 0 for every group.
-- n_shot_used: The shots that it ran with: a group's are its tasks'.
-- n_samples: How many items were scored.
-- n_available: How many items the task has.
-- version: The task's version.
-- parent: The group that the task is directly in.
select
    run_id, source_file, written.task, written.metric, written.filter, value, stderr, written_shots as n_shot,
    written.n_shot as n_shot_used, n_samples, n_available, version, parent,
    renamed.task as canonical_task, renamed.metric as canonical_metric, renamed.filter as canonical_filter
from int_written as written
inner join int_renamed as renamed using (spelling_id)
where not is_typed and run_id in (select run_id from int_run)

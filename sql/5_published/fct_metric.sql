-- One row per number in a results file or console table, as written there.
-- Each copy of an OpenCompass run keeps its numbers here, under the one run_id.
--
-- built_as: view
-- task: The task as written. Console tables print aliases.
-- metric: The metric as written.
-- value: The number as written. Accuracies are fractions, but OpenCompass writes percentages.
-- stderr: Its standard error as written; null where there is none.
-- n_shot: The shots as written. Old versions write 0 for every group.
-- n_shot_used: The shots that it ran with: a group's are its tasks'.
-- n_available: How many items the task has.
-- version: The task's version, or OpenCompass's hash of its prompt.
with runs as (select run_id from stg_run, request where request.tools = [] or tool in request.tools)

select
    run_id, source_file, written_task as task, written_metric as metric, written_filter as filter, value, stderr,
    written_shots as n_shot, written.n_shot as n_shot_used, n_samples, n_available, version, parent, spelling_id, tool
from int_measurement as written
where not is_typed and tool = 'lm_eval' and run_id in (from runs)
union all
select
    run_id, source_file, task, metric, filter, value, stderr, n_shot, n_shot_used, n_samples, n_available, version,
    parent, spelling_id, tool
from int_translated
where run_id in (from runs)

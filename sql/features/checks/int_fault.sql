-- One row per number of a run that is no usable score.
--
-- per: entry
select run_id, source_file, runs.tool, task, metric, value, fault_code
from (from int_task_score where fault_code is not null)
inner join dim_run as runs using (run_id)

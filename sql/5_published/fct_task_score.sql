-- One row per usable number of a run, on the scale of the boards. It has the subtasks and variants that no board shows.
--
-- per: entry
-- built_as: view
-- position: Its place in the run.
-- setup: The settings of its protocol that only some files record, as JSON.
select
    run_id, position, task, metric, filter, n_shot, unit, score, stderr_used, n_scored, is_cut, is_verified, is_falling,
    lower(parent) as parent, metric_order, prompt_hash, setup, is_contradicted, is_outdated
from int_task_score
where fault_code is null

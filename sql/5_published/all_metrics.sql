-- One row per number of every run, with whose it is and today's names for it. Most of these are on no board.
--
-- published_as: view
-- kind: results, console or typed.
-- value: The number as written. The harness writes accuracies as fractions; a typed one is in percent,
--     as are OpenCompass's.
-- stderr: Its standard error as written; null where there is none.
-- written_task: The task as the file spells it.
-- written_metric: The metric as the file spells it.
-- date: When it ran.
select
    entry_id, model, checkpoint, task, metric, filter, value, stderr, n_shot, n_samples, written_task, kind, date,
    run_id, source_file, tool, written_metric
from (
    select run_id, spelling_id, value, stderr, n_shot_used as n_shot, n_samples from fct_metric
    union all
    select run_id, spelling_id, value, stderr, n_shot, null from fct_typed_score
)
inner join dim_spelling using (spelling_id)
inner join dim_run using (run_id)

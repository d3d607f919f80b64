-- One row per number of a run that isn't excluded, under today's names.
select
    written.* exclude (task, metric, filter, n_shot, n_shot_used),
    written.task as written_task,
    written.n_shot_used as n_shot,
    spelling.* exclude (written_task, root)
from int_written as written
inner join int_spelling as spelling
    on spelling.written_task = written.task
    and spelling.root = coalesce(written.root, '')
    and spelling.written_metric = written.metric
    and spelling.written_filter = written.filter
    and spelling.is_group = (written.n_leaves is not null)
where written.run_id in (select run_id from int_run)
    and written.task <> 'all'  -- the Open LLM Leaderboard's mean of everything in the file

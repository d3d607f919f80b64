-- One row per file that should have given scores and can't be used, and per task that a run failed to score. `gate` and
-- `recovery` let no earlier run stand in for one of these.
--
-- run_id: The run, where the rest of the file is used.
-- task: Today's name for the task; null where the file doesn't say, so that it may be of any.
-- models: The models that go by the name in the file or its submission; null where neither gives one.
-- date: When it ran, where the file or its submission says.
-- local_time: The same by the clock of its own machine, where it is a log that says.
-- has_other_scores: Whether the run has another metric of the task, which is used.
with losses as (
    select * rename (task as written_task, model as written_model) from stg_loss
    union all by name
    select source_file, run_id, task as known_task from int_fault
    union all by name
    select source_file, task as known_task, name_stamp  -- the harness writes its results before its logs
    from (from dim_log where run_id is null)
    inner join (select source_file, name_stamp from stg_log where name_stamp is not null) using (source_file)
),

described as (
    select distinct
        losses.source_file, runs.run_id, runs.model, coalesce(runs.date, run_at) as date, local_time,
        coalesce(known_task, spellings.task, lower(written_task)) as task,
        coalesce(submitted.model, losses.written_model) as name
    from losses
    left join int_submitted as submitted using (source_file)
    left join (select distinct written_task, task from dim_spelling) as spellings using (written_task)
    left join dim_run as runs on runs.run_id = losses.run_id
    where excluded_by is null
        and (name_stamp is null or name_stamp not in (select name_stamp from int_run where name_stamp is not null))
),

names as (
    select lower(name) as name, list(distinct model order by model) as models
    from (select model, unnest([written_model, own_model]) as name from int_run where exists (from described))
    group by all
),

scored as (
    select distinct run_id, task, true as has_other_scores
    from fct_task_score
    where run_id in (select run_id from described)
)

select distinct
    source_file, run_id, task,
    case
        when run_id is not null then [model]
        when described.name is not null then coalesce(models, [described.name])
    end as models,
    date, local_time, has_other_scores is true as has_other_scores
from described
left join names on names.name = lower(described.name)
left join scored using (run_id, task)
order by all

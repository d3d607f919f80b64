-- One row per samples log or other tool's file of items, tied to its run and its task where they are here.
--
-- needs: stg_log
-- is_sole: Whether the run has the task only once. Under several shot counts, its items can't be told apart later.
with logs as (
    select source_file, task, stem, stg_log.model_source, name_stamp, tool, tie, owners.model, owners.checkpoint
    from stg_log
    inner join (select source_file, model, checkpoint from int_owner where run_id is null) as owners using (source_file)
),

runs as (
    select run_id, tool, source_file as run_file, name_stamp, model, checkpoint, tie, tie = run_id::varchar as is_named
    from (select *, unnest([folder_of(source_file), name_stamp, run_id::varchar]) as tie from int_run)
    semi join logs using (tool, tie)
    where kind = 'results'
),

run_tasks as (
    select *, count(*) over (partition by run_id, tie, task) = 1 as is_sole
    from (
        select distinct run_id, written_task, task
        from (select run_id, spelling_id from int_measurement semi join runs using (run_id))
        inner join dim_spelling using (spelling_id)
    )
    inner join runs using (run_id)
),

-- Before harness 0.4.3 a log's name has no timestamp, and the task ends it.
matches as (
    select logs.source_file, run_tasks.*, is_named or (logs.name_stamp = run_tasks.name_stamp) is true as is_sure
    from logs
    inner join run_tasks using (tool, tie)
    where coalesce(logs.name_stamp = run_tasks.name_stamp, true) and (
        alphanumeric(logs.task) = alphanumeric(written_task)  -- not every system allows | or : in a name
        or (model_source = 'file' and ends_with(stem, '_' || written_task))
    )
    qualify rank() over (
        partition by logs.source_file order by is_sure desc, length(written_task) desc, logs.task <> written_task
    ) = 1
),

-- Without a timestamp, a tie is only made where there is no other that it could be.
tied as (
    from matches
    qualify row_number() over (partition by source_file order by levenshtein(source_file, run_file), run_id) = 1
        and (is_sure or count(*) over (partition by source_file) * count(*) over (partition by run_id, task) = 1)
)

select
    source_file, run_id, logs.tool, written_task, is_sole,
    coalesce(tied.task, lower(logs.task)) as task,
    coalesce(tied.model, logs.model) as model,
    if(run_id is null, logs.checkpoint, tied.checkpoint) as checkpoint,
    entry_id_of(coalesce(tied.model, logs.model), if(run_id is null, logs.checkpoint, tied.checkpoint)) as entry_id
from logs
left join tied using (source_file)

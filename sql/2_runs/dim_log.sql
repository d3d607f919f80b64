-- One row per samples log or other tool's file of items, tied to its run where there is one.
--
-- needs: stg_log
-- key: source_file
-- references: entry_id -> dim_entry, run_id -> dim_run
-- run_id: The run that wrote the log; null where its results are not here.
with logs as (
    select
        source_file, task, stem, stg_log.model_source, name_stamp, tool,
        folder_of(source_file) as folder,
        owners.model as named_model,
        owners.checkpoint as named_checkpoint
    from stg_log
    inner join (select source_file, model, checkpoint from int_owner where run_id is null) as owners using (source_file)
),

run_tasks as (
    select distinct run_id, folder_of(source_file) as folder, name_stamp, written_task, task, model, checkpoint
    from int_named
    inner join (from int_run where kind = 'results' and folder_of(source_file) in (select folder from logs))
        using (run_id, tool)
    where tool = 'lm_eval'
),

-- A run's files share a folder and a timestamp. Before 0.4.3 there is no timestamp, and the task ends the name.
matches as (
    select logs.source_file, run_tasks.*, coalesce(logs.name_stamp = run_tasks.name_stamp, false) as is_stamped
    from logs
    inner join run_tasks using (folder)
    where logs.tool = 'lm_eval' and coalesce(logs.name_stamp = run_tasks.name_stamp, true)
        and (logs.task = written_task or (logs.model_source = 'file' and ends_with(stem, '_' || written_task)))
    qualify rank() over (partition by logs.source_file order by is_stamped desc, length(written_task) desc) = 1
),

-- Without a timestamp, a tie is only made where there is no other that it could be.
tied as (
    select *
    from matches
    qualify row_number() over (partition by source_file order by run_id) = 1
        and (is_stamped or count(*) over (partition by source_file) * count(*) over (partition by run_id, task) = 1)
),

named as (
    select
        source_file,
        run_id,
        coalesce(tied.task, lower(logs.task)) as task,
        coalesce(tied.model, named_model) as model,
        if(run_id is null, named_checkpoint, tied.checkpoint) as checkpoint,
        logs.tool
    from logs
    left join (from tied union all by name from int_tool_log) as tied using (source_file)
)

select source_file, run_id, task, entry_id_of(model, checkpoint) as entry_id, model, checkpoint, tool
from named
order by source_file

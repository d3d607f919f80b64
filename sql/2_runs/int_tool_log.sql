-- One row per file of another tool's items that has its run here.
--
-- needs: stg_tool_number
-- key: source_file
with tasks as (
    select
        run_id, tool, name_stamp, model, checkpoint, runs.source_file as run_file, written_task, task,
        -- A file may hold one task under several shot counts, whose items can't be told apart later.
        count(*) over (partition by run_id, task) = 1 as is_sole
    from (select distinct run_id, written_task, spellings.task from int_tool_written
        inner join int_tool_spelling as spellings using (spelling_id) where spellings.role = 'score')
    inner join int_run as runs using (run_id)
)

-- lighteval keeps its details in another folder, under the results' timestamp. Some systems can't have | in a name.
select source_file, tasks.run_id, tasks.task, tasks.model, tasks.checkpoint, written_task, is_sole
from (from stg_log where tool <> 'lm_eval') as logs
inner join tasks
    on tasks.tool = logs.tool
    and coalesce(logs.run_id::varchar, logs.name_stamp)
        = if(tasks.tool = 'lighteval', tasks.name_stamp, tasks.run_id::varchar)
    and regexp_replace(logs.task, '[^\pL\pN]', '', 'g') = regexp_replace(written_task, '[^\pL\pN]', '', 'g')
qualify row_number() over (
    partition by source_file order by levenshtein(source_file, run_file), run_file, written_task
) = 1

-- One row per samples log or other tool's file of items, tied to its run where there is one.
--
-- key: source_file
-- references: entry_id -> dim_entry, run_id -> dim_run
-- run_id: The run that wrote the log; null where its results are not here.
select source_file, run_id, task, entry_id, model, checkpoint, tool from int_log order by source_file

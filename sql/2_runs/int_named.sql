-- One row per number of a run, under today's names.
--
-- built_as: view
select written.* exclude (source_file, task, metric, filter), spelling.* exclude (spelling_id)
from int_written as written
inner join int_spelling as spelling using (spelling_id)
where written_task <> 'all'  -- the Open LLM Leaderboard's mean of everything in the file

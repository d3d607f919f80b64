-- The errors and warnings about the files of the entry $1.
from mart_problem
where severity <> 'info' and source_file in (
    select unnest([source_file, submission_file]) from dim_run where entry_id = $1
    union select source_file from dim_log where entry_id = $1
)
order by severity, source_file, code, message

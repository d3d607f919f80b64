-- One row per problem found.
--
-- severity: error (the file or value is not used), warning (it is used) or info.
-- code: The kind of problem.
-- message: The place, the cause and the fix.
select source_file, severity, code, message
from (
    select * from stg_problem
    where code = 'secret' or source_file not in (select source_file from int_submitted where excluded_by is not null)
    union select * from int_option_problem
    union select * from int_name_problem
    union select * from int_command_problem
    union select * from int_own_problem
    union select * from int_hscore_problem
    union select * from int_run_problem
    union select * from int_floor_problem
    union select * from int_reference_problem
)
order by list_position(['error', 'warning', 'info'], severity), source_file, code, message

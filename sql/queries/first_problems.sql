-- The first $2 problems of the severities $1.
from mart_problem
where list_contains($1, severity)
order by list_position($1, severity), source_file, code, message
limit $2

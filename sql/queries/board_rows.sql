-- The rows of the board $1: in the bracket $2 if given, and the first $3 of each status there if given.
select *, count(*) over same as n_like
from mart_bracket
where board = $1 and status <> 'ineligible' and coalesce(bracket = $2, true)
window same as (partition by bracket, status)
qualify coalesce(row_number() over (same order by listed_at) <= $3, true)
order by listed_at

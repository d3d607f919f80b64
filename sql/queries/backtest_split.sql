-- The counted scores of the board $1, with those that round $4 hides: the worst if $2, else at random by the seed $3.
-- A round hides a third of each entry's scores, and always leaves it two.
select
    *,
    count(*) over (partition by entry_id) as n_known,
    row_number() over (partition by entry_id order by if($2, normalized, 0), md5(entry_id || benchmark || $3)) as turn,
    n_known >= 3 and if($2, turn <= n_known // 3, turn % 3 = $4) as is_hidden
from mart_benchmark
where board = $1 and counted

-- One row: whether the averaged entries in `shown` differ in benchmarks on the board $1, and where they mix shots
-- or tools. The average is raw_avg if $2.
with averaged as (
    select (bracket, block) as race, entry_id, count(*) over (partition by bracket, block) as n_rows
    from mart_bracket
    inner join shown using (entry_id)
    where board = $1 and if($2, raw_avg, avg) is not null
),

by_benchmark as (
    select benchmark, count(*) < max(n_rows) as is_uneven, min(shots) <> max(shots) as mixes_shots,
        min(tool) <> max(tool) as mixes_tools
    from mart_benchmark
    inner join averaged using (entry_id)
    where board = $1 and if($2, in_raw_avg, counted)
    group by race, benchmark
)

select
    bool_or(is_uneven) as is_uneven, list_sort(list(distinct benchmark) filter (mixes_shots)) as mixed_shots,
    list_sort(list(distinct benchmark) filter (mixes_tools)) as mixed_tools
from by_benchmark

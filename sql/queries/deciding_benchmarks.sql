-- The benchmarks that alone put a leader in `shown` ahead on the board $1: without that one, and no other, another
-- ranked row is ahead of it on the benchmarks that the two share. The average is raw_avg if $2, and $3 is fair order.
with ranked as (
    select
        entry_id, (bracket, block, if($3, fair_group, null)) as race, if($3, fair_rank, rank) as place,
        row_number() over in_race = 1 as is_leader
    from mart_bracket
    inner join shown using (entry_id)
    where board = $1 and place is not null
    window in_race as (partition by race order by place, listed_at)
    qualify row_number() over in_race <= 20
),

cells as (
    select
        race, entry_id, is_leader, benchmark, if($2, score, normalized) as points,
        if($2, null, averaged_part(averaged_over, category)) as part
    from mart_benchmark
    inner join ranked using (entry_id)
    inner join (select board, averaged_over from dim_board) using (board)
    where board = $1 and if($2, in_raw_avg, counted)
),

gaps as (
    select
        leader.entry_id, rival.entry_id as rival_id, benchmark, leader.points - rival.points as gap,
        sum(gap) over in_part as total, count(*) over in_part as n
    from (from cells where is_leader) as leader
    inner join (from cells where not is_leader) as rival using (race, benchmark)
    window in_part as (partition by leader.entry_id, rival.entry_id, leader.part)
),

leads as (
    select
        entry_id, rival_id, benchmark, sum(gap / n) over (partition by entry_id, rival_id) as lead,
        lead - total / n + coalesce((total - gap) / nullif(n - 1, 0), 0) as lead_without
    from gaps
)

select entry_id, min(benchmark) as benchmark, arg_min(rival_id, (round(lead_without, 9), rival_id)) as rival_id
from leads
where lead > 0 and lead_without < -1e-9
group by entry_id
having count(distinct benchmark) = 1
order by entry_id

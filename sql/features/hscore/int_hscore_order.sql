-- One row per model with three benchmarks or more, in order of its share of head-to-head wins.
-- Two models meet once on each benchmark that both have, each at its latest checkpoint that has three.
with contenders as (
    select entry_id
    from (select entry_id, count(*) as n_settings from int_hscore_score group by entry_id)
    inner join dim_entry using (entry_id)
    qualify row_number() over (partition by model order by n_settings >= 3 desc, lateness desc) = 1
),

meetings as (
    select
        entry_id,
        setting,
        count(*) over (partition by setting) - 1 as n_rivals,
        -- A tie is half a win.
        rank() over (partition by setting order by round(score, 9)) - 1
            + (count(*) over (partition by setting, round(score, 9)) - 1) / 2 as n_wins
    from int_hscore_score
    semi join contenders using (entry_id)
)

select
    entry_id,
    list(setting) as settings,
    row_number() over (
        order by sum(n_wins) / nullif(sum(n_rivals), 0) desc nulls last, sum(n_rivals) desc, model, checkpoint
    ) as position
from meetings
inner join dim_entry using (entry_id)
group by entry_id, model, checkpoint
having count(*) >= 3

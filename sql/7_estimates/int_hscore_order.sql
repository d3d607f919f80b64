-- One row per entry with three benchmarks or more, in order of its share of head-to-head wins.
-- Two entries meet once on each benchmark that both have.
with meetings as (
    select
        entry_id,
        setting,
        count(*) over (partition by setting) - 1 as n_rivals,
        -- A tie is half a win.
        rank() over (partition by setting order by round(score, 9)) - 1
            + (count(*) over (partition by setting, round(score, 9)) - 1) / 2 as n_wins
    from int_hscore_score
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

-- One entry for each model on the board $1: its latest ranked checkpoint, or its latest if none is ranked.
--
-- others: The model's other entries there.
select arg_min(entry_id, place) as entry_id, list(entry_id order by place)[2:] as others
from (
    select entry_id, rows.model, (rank is null, -lateness) as place
    from mart_bracket as rows
    inner join dim_entry using (entry_id)
    where board = $1 and status <> 'ineligible'
)
group by model

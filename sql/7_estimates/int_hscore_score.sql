-- One row per public entry, percent benchmark and shot setting: its highest complete score from any source.
with scores as (
    select entry_id, benchmark, shots, score, source_file
    from fct_score
    where run_id is not null and is_general_set(floor_set)
        and unit = 'percent' and is_whole and part_of is null
    union all
    select entry_id, benchmark, shots, score, source_file
    from mart_reported
    where unit = 'percent' and not is_normalized and held_back is null
)

select
    entry_id,
    benchmark,
    shots,
    benchmark || coalesce(' (' || shots || ')', '') as setting,
    max(score) as score,
    max((score, source_file))[2] as source_file
from scores
where entry_id in (select entry_id from dim_entry inner join dim_model using (model) where public)
group by entry_id, benchmark, shots

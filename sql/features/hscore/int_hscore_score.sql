-- One row per public entry, percent benchmark and shot setting: its highest complete score from any source.
-- Another tool's run serves only where the harness has none of that benchmark.
with of_runs as not materialized (
    from fct_score
    where run_id is not null and unit = 'percent' and is_whole and part_of is null and not is_in_mean
        and floor_set in ('core', 'extended', if(exists (from dim_board where takes_catalog), 'catalog', 'extra'))
),

scores as (
    select entry_id, benchmark, shots, score, source_file
    from of_runs
    where tool = 'lm_eval' or (entry_id, benchmark) not in (select (entry_id, benchmark) from of_runs where tool = 'lm_eval')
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
where benchmark in (select benchmark from dim_benchmark where direction_source is not null and not lower_is_better)
    and entry_id in (select entry_id from dim_entry inner join dim_model using (model) where public)
group by entry_id, benchmark, shots

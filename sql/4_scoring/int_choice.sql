-- One row per score of a run or a published table, with its place in the order of preference.
with judged as (
    select
        *, differing(protocol, recipe) as departures,
        case
            when len(departures) > 0 then false
            when n_shot is not null or (recipe_shots is null and floor_set not in ('extra', 'catalog')) then true
        end as on_protocol  -- null where the shots are unknown
    from (
        from int_benchmark_score anti join int_seed_mean using (run_id, floor_set, benchmark)
        union all by name select * exclude (conditions, age) from int_seed_mean
        union all by name select * exclude (is_in_catalog) from int_published_score
    )
),

-- The shots that most of the entry's benchmarks use, where recipes name shots.
row_shots as (
    select entry_id, n_shot as row_shots
    from (select *, bool_or(on_protocol) over (partition by entry_id, floor_set, benchmark) as has_better from judged)
    where run_id is not null and n_shot is not null and (is_general_set(floor_set) or floor_set = 'catalog')
    group by entry_id, n_shot
    qualify row_number() over (
        partition by entry_id
        order by count(distinct benchmark) filter (recipe_shots is not null and (on_protocol or has_better is not true))
            desc, count(*) desc, n_shot
    ) = 1
),

ordered as (
    select
        judged.*,
        -- The order of preference. The first line on which two scores differ decides, and false or less wins.
        struct_concat({
            partial: not is_complete,
            samples: is_contradicted,  -- its own samples log gives another score
            reproducible: not is_reproducible,
            tool: 'tool' in departures,
            row_shots: (recipe_shots is null and run_id is not null and n_shot = row_shots) is not true,
            protocol: case on_protocol when true then 0 when false then 2 else 1 end,
            variant: coalesce(variant_no, 0),  -- the benchmark itself, and then its commonest variant
            seeds: n_seeds is null,
            items: if(is_complete, 0, -n_samples)
        }, recency(date, source_file, run_no)) as standing  -- then the latest, and then by path
    from judged
    left join row_shots using (entry_id)
)

select  -- boards take runs, published numbers or both, so each kind has its own winner
    *, row_number() over rivals as preference,
    if(run_id is null, count(reported_id) over rivals, count(run_id) over rivals) = 1 as is_chosen
from ordered
window rivals as (partition by entry_id, floor_set, benchmark order by standing rows unbounded preceding)

-- One row per score of a run or a published table, with its place in the order of preference.
--
-- per: entry
with scores as not materialized (
    from (from int_benchmark_score anti join int_seed_mean using (score_id))
    union all by name select * exclude (seeds, age, alike) from int_seed_mean
    union all by name from int_published_score
),

judged as not materialized (
    select
        scores.* exclude (protocol, recipe, line_no, asked_as, prompt, is_outdated, setup, other_filters, usual_score),
        column_changes, on_column, departures, settings, has_better_filter(better_filter, other_filters) as is_replaced,
        case
            when len(departures) > 0 then false
            when n_shot is not null or (recipe_shots is null and scores.floor_set not in ('extra', 'catalog')) then true
        end as on_protocol  -- null where the shots are unknown
    from scores
    inner join int_protocol using (protocol_id)
    where is_refiltered is not true or filter = better_filter
),

ordered as (  -- only the scores that have a rival
    select
        score_id, entry_id, floor_set, benchmark, run_id is null as is_published, departures, is_refiltered,
        -- The order of preference. The first line on which two scores differ decides, and false or less wins.
        {
            partial: not is_complete,
            samples: is_contradicted,  -- its own samples log gives another score
            measure: is_of_something_else(column_changes),
            reproducible: not is_reproducible,
            filter: is_replaced,
            copy: is_copy is true,
            "column": case when run_id is null or len(column_changes) > 0 then 2 when on_column then 0 else 1 end,
            tool: 'tool' in departures,
            protocol: case on_protocol when true then 0 when false then 2 else 1 end,
            variant: coalesce(variant_no, 0),  -- the benchmark itself, and then its commonest variant
            shots: if(run_id is null, null, n_shot),
            seeds: n_seeds is null,
            items: if(is_complete, 0, -n_samples),
            date: -epoch_us(date),
            settings: if(run_id is null, 0, settings),  -- so that a path decides only between alike runs
            path: source_file,
            place: -run_no
        } as standing
    from judged
    semi join (select entry_id, floor_set, benchmark from scores group by all having count(*) > 1)
        using (entry_id, floor_set, benchmark)
),

placed as (  -- boards take runs, published numbers or both, so each kind has its own winner
    select
        score_id, standing, row_number() over rivals as preference, first(standing) over of_its_kind as best,
        row_number() over of_its_kind = 1 as is_best,
        -- A board that needs a command keeps to the recipe, so that no submission can move another's score.
        row_number() over (partition by entry_id, floor_set, benchmark order by struct_update(
            standing, measure := is_of_something_else(departures), filter := is_refiltered is true, "column" := 0
        )) as recipe_preference
    from ordered
    window rivals as (partition by entry_id, floor_set, benchmark order by standing),
        of_its_kind as (partition by entry_id, floor_set, benchmark, is_published order by standing)
)

select
    judged.* exclude (settings), coalesce(preference, 1) as preference, is_best is not false as is_chosen,
    coalesce(recipe_preference, 1) as recipe_preference,
    if(not is_best, first_difference(standing, best), null) as lost_on
from judged
left join placed using (score_id)

-- One row per protocol on which a benchmark has a score, set against its recipe and against the protocol of its column.
-- This is all that a score takes from other entries.
--
-- way: Equal for protocols that have the same main settings.
-- settings: Equal for protocols that are the same in all their settings.
-- better_filter: The variant's other filter, where the usual one fails some run and this one fails none.
with protocols as (
    select *, protocol_key(protocol, recipe) as way
    from (
        select
            protocol_id, floor_set, benchmark, recipe, protocol_of(
                tool, n_shot || '-shot', metric, filter, asked_as, has_chat_template,
                prompt := prompt, is_early := is_outdated, setup := setup
            ) as protocol
        from (select distinct on (protocol_id) * from int_benchmark_score)
        inner join dim_run using (run_id)
        inner join (select own.line_no, own.recipe from (select unnest(recipes) as own from int_task)) using (line_no)
    )
),

better as (
    select floor_set, benchmark, variant, filter as better_filter
    from (
        select *, coalesce(asked_as, 'none') as variant from int_benchmark_score where is_refiltered
        qualify is_complete = max(is_complete) over (partition by floor_set, benchmark)
    )
    group by floor_set, benchmark, variant, filter
    having bool_or(fails_format(usual_score, score)) and not bool_or(fails_format(score, usual_score))
    qualify row_number() over (partition by floor_set, benchmark, variant order by exact_mean(score) desc, filter) = 1
),

of_runs as (from (select *, protocol.variant from protocols) left join better using (floor_set, benchmark, variant)),

uses as (
    select
        protocol_id, list(distinct entry_id) as entries, max(date) as date, bool_or(is_complete) as is_complete,
        any_value(n_shot) as n_shot, min(variant_no) as variant_no
    from int_benchmark_score
    inner join (select protocol_id, better_filter from of_runs) using (protocol_id)
    where if(is_refiltered, filter = better_filter, not has_better_filter(better_filter, other_filters))
    group by protocol_id
),

ways as (
    select
        floor_set, benchmark, way, protocol, list_unique(flatten(list(entries))) as n_own, max(date) as date,
        any_value(n_shot) as n_shot, min(variant_no) as variant_no, any_value(recipe) as recipe,
        list_unique(flatten(list(flatten(list(entries))) over alike)) as n_rows,
        bool_or(bool_or(is_complete)) over alike as has_whole, max(max(date)) over alike as latest
    from protocols
    inner join uses using (protocol_id)
    group by floor_set, benchmark, way, protocol
    window alike as (partition by floor_set, benchmark, way)
),

columns as (
    select floor_set, benchmark, way as usual_way, protocol as usual
    from (select *, len(differing(protocol, recipe)) > 0 as departs from ways)
    qualify row_number() over (
        partition by floor_set, benchmark
        order by
            not has_whole,
            departs and not (is_general_set(floor_set) or floor_set = 'catalog'),  -- a suite keeps its own rules
            n_rows desc,  -- the main settings that most rows have
            protocol.tool <> 'lm_eval', departs, variant_no nulls first,  -- in a tie, the recipe's
            n_shot, latest desc, way,  -- then the fewest shots, and then the latest
            coalesce(protocol.prompt, protocol.split) is null, n_own desc, date desc, protocol  -- and so the finer settings
    ) = 1
)

select
    *, len(column_changes) = 0 and way is not distinct from usual_way as on_column,
    differing(protocol, recipe) as departures, hash(protocol) as settings
from (
    select * replace (filled_in(recipe, usual) as recipe), differing(protocol, usual) as column_changes
    from of_runs
    inner join columns using (floor_set, benchmark)
    union all by name
    select distinct protocol_id, floor_set, benchmark, protocol, recipe, [] as column_changes from int_published_score
)

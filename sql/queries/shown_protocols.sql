-- One row per benchmark that an entry in `shown` has on the board $1, with its column's protocol.
-- Where no such entry has the board's protocol, a column has the one that most of them have.
--
-- changes: For each entry that differs from its column, how.
-- shotless: The entries whose shots are not known.
-- told: The column's settings that don't go without saying, as they are not the recipe's or others were run too.
with cells as (
    select entry_id, benchmark, on_protocol, on_column, protocol_codes, shots is null as lacks_shots, protocol
    from (from mart_benchmark semi join shown using (entry_id) where board = $1)
    inner join (select score_id, protocol from fct_score) on score_id = used_score_id
),

others as (
    select benchmark, list_distinct(flatten(list(distinct column_changes))) as settings
    from (from fct_score semi join shown using (entry_id) where len(column_changes) > 0 and beside_as is null)
    semi join (select recipe_set as floor_set, benchmark from dim_board_benchmark where board = $1)
        using (floor_set, benchmark)
    group by benchmark
),

usuals as (
    select benchmark, protocol as usual, min(protocol_codes) as departures
    from cells
    group by benchmark, protocol
    qualify row_number() over (
        partition by benchmark
        order by
            not bool_or(on_column), protocol.shots is null, protocol.metric is null, protocol.prompt is null,
            count(*) desc, count(*) filter (on_protocol) desc, protocol
    ) = 1
),

odd as (
    select
        benchmark, list(entry_id) filter (lacks_shots) as shotless,
        map_from_entries(list((entry_id, if(protocol = usual, [], differences(protocol, usual))))) as changes
    from cells
    inner join usuals using (benchmark)
    where lacks_shots or protocol <> usual
    group by benchmark
)

select
    benchmark, as_map(usuals.usual) as usual, coalesce(changes, map {}) as changes, coalesce(shotless, []) as shotless,
    [
        key for key in struct_keys(usuals.usual)
        if key in list_concat(departures, settings) or (key = 'variant' and 'task' in departures)
            or (key in ('context_length', 'pass_k') and as_map(usuals.usual)[key] <> '1')
    ] as told
from usuals
left join others using (benchmark)
left join odd using (benchmark)

-- One row per benchmark that an entry in `shown` has on the board $1, with its column's protocol.
-- Where no such entry has the board's protocol, a column has the one that most of them have.
--
-- odd: Each other protocol, with how it differs from its column's and the entries that have it.
-- shotless: The entries whose shots are not known.
-- told: The column's settings that don't go without saying, as they are not the recipe's or others were run too.
with protocols as (
    select
        benchmark, protocol, min(protocol_codes) as departures, bool_or(on_column) as on_column, count(*) as n_cells,
        count(*) filter (on_protocol) as n_on_protocol, list(entry_id) as entries
    from (select score_id, protocol from fct_score)
    inner join (from mart_benchmark semi join shown using (entry_id) where board = $1) on score_id = used_score_id
    group by benchmark, protocol
),

others as (
    select benchmark, list_distinct(flatten(list(distinct column_changes))) as settings
    from (from fct_score semi join shown using (entry_id) where len(column_changes) > 0 and beside_as is null)
    semi join (select recipe_set as floor_set, benchmark from dim_board_benchmark where board = $1)
        using (floor_set, benchmark)
    group by benchmark
),

usuals as (
    select benchmark, protocol as usual, departures
    from protocols
    qualify row_number() over (
        partition by benchmark
        order by
            not on_column, protocol.shots is null, protocol.metric is null, protocol.prompt is null, n_cells desc,
            n_on_protocol desc, protocol
    ) = 1
),

unusual as (
    select
        benchmark, flatten(list(entries) filter (protocol.shots is null)) as shotless,
        list((differences(protocol, usual), entries)) filter (protocol <> usual or protocol.shots is null) as odd
    from protocols
    inner join usuals using (benchmark)
    group by benchmark
)

select
    benchmark, as_map(usuals.usual) as usual, coalesce(odd, []) as odd, coalesce(shotless, []) as shotless,
    [
        key for key in struct_keys(usuals.usual)
        if key in list_concat(departures, settings) or (key = 'variant' and 'task' in departures)
            or (key in ('context_length', 'pass_k') and as_map(usuals.usual)[key] <> '1')
    ] as told
from usuals
left join others using (benchmark)
inner join unusual using (benchmark)

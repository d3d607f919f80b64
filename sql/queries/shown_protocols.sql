-- One row per score of an entry in `shown` on the board $1, with its column's protocol and how it differs from that.
-- A column has the settings that most of its scores have, or in a tie those that are on the benchmark's protocol.
with cells as (
    select entry_id, benchmark, cells.on_protocol, cells.shots is null as lacks_shots, protocol
    from (from mart_benchmark semi join shown using (entry_id) where board = $1) as cells
    inner join dim_board_benchmark using (board, benchmark)
    inner join fct_score as scores using (entry_id, benchmark, source_file)
    where scores.floor_set = recipe_set and scores.run_id is not distinct from cells.run_id
        and scores.n_shot is not distinct from cells.n_shot
    qualify row_number() over (partition by entry_id, benchmark order by preference) = 1
),

settings as (
    select benchmark, it.key, it.value
    from (select benchmark, on_protocol, unnest(map_entries(as_map(protocol))) as it from cells)
    where it.value is not null
    group by benchmark, it.key, it.value
    qualify row_number() over (
        partition by benchmark, it.key order by count(*) desc, count(*) filter (on_protocol) desc, it.value
    ) = 1
)

select entry_id, benchmark, usual, differences(protocol, usual) as changes, lacks_shots
from cells
inner join (select benchmark, map(list(key), list(value)) as usual from settings group by benchmark) using (benchmark)
order by entry_id, benchmark

-- Of possible_pairs, those of each entry's latest attempt, however it went. A gate ($1) has one for each protocol of
-- the baseline's, and takes the worst where the files don't say which attempt is the latest. A recovery has one for
-- each benchmark.
--
-- is_unordered: Whether other runs, with other scores, may be as late.
with pairs as (
    select
        *, len(protocol_changes) = 0 as is_alike, b.protocol::varchar as way,
        if(b.lower_is_better, a.score - b.score, b.score - a.score) as loss
    from possible_pairs
),

-- A score is an attempt at the baseline's scores that are most like it.
attempts as (
    from pairs
    qualify rank() over (partition by a.score_id order by len(protocol_changes)) = 1
),

latest as (
    from attempts
    window rivals as (partition by entry_id, b.score_id)
    qualify a.date < max(a.date) over rivals is not true
        and a.run_no < max(a.run_no) over (partition by entry_id, b.score_id, a.source_file) is not true
        and (is_alike or not bool_or(is_alike) over (partition by entry_id, b.score_id, a.source_file, a.run_id))
),

-- A gate holds a candidate to a whole score, if the baseline has one.
matched as (
    select *, max(loss) over tied - min(loss) over tied > 0.0051 as is_unordered
    from latest
    window tied as (partition by entry_id, benchmark, way, b.extent)
    qualify row_number() over (
        partition by a.score_id, benchmark, way
        order by $1 and not b.is_complete, not has_same_extent, not b.is_complete, if($1, -loss, 0), b.preference
    ) = 1
),

chosen as (
    from matched
    qualify row_number() over (
        partition by entry_id, benchmark, if($1, way, '')
        order by is_alike = $1, has_same_extent = $1, if($1, -loss, 0), b.preference, a.preference, a.source_file
    ) = 1
)

select
    row_number() over (order by entry_id, b.position, benchmark, b.n_shot, way) as pair_no,
    * exclude (is_alike, way, loss)
from chosen

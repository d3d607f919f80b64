-- One row per score of a run on the board $1, with what became of it: used, averaged, superseded or set aside.
-- A score is superseded by one on the same protocol, and set aside for one on another.
with cells as (
    select entry_id, used_score_id as score_id, benchmark, beside, reason
    from mart_benchmark
    where board = $1
),

scores as (
    select
        own.*, used_id, shown.position, cells.score_id is not null as is_shown, cells.reason as cell_reason
    from (select * exclude (protocol) from fct_score where run_id is not null) as own
    inner join dim_board_benchmark as shown on (board, recipe_set, shown.benchmark) = ($1, own.floor_set, own.benchmark)
    left join (select score_id, min(reason) as reason from cells group by score_id) as cells using (score_id)
    left join (select entry_id, benchmark, score_id as used_id from cells where beside is null) as used
        on (used.entry_id, used.benchmark) = (own.entry_id, own.benchmark)
),

pairs as (
    select own.protocol as own, used.protocol as used, list(own.score_id) as score_ids
    from fct_score as used
    inner join (
        fct_score as own inner join (from scores where not is_shown and has_all) as scores using (score_id)
    ) on used.score_id = used_id
    where own.protocol <> used.protocol
    group by all
),

changed as (select unnest(score_ids) as score_id, changes from (select *, differences(own, used) as changes from pairs)),

-- The seeds of a mean and the parts of a group are used through the score that holds them.
lent as (
    select distinct entry_id, benchmark, unnest(other_files) as source_file, n_seeds is not null as is_seed
    from scores
    where is_shown
),

judged as (
    select
        scores.*, coalesce(changed.changes, []) as changes,
        case
            when is_shown then if(n_seeds is null, 'used', 'averaged')
            when not is_seed and not has_all then 'used'
            when len(changed.changes) > 0 or used_id is null then 'set aside'
            when is_seed and is_in_mean then 'averaged'
            else 'superseded'
        end as status
    from scores
    left join changed using (score_id)
    left join (select entry_id, benchmark, source_file, bool_or(is_seed) as is_seed from lent group by all)
        using (entry_id, benchmark, source_file)
)

select
    score_id, run_id, entry_id, benchmark, position, score, status, incomplete, changes,
    case
        when status = 'used' then cell_reason
        when status <> 'averaged' then coalesce(if(lost_on = 'items', 'another run has more of its items', reason),
            'this board takes another of the row''s scores')
    end as reason
from judged

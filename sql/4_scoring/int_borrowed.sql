-- One row per member that a run takes from an alike run of its entry, to complete a benchmark.
-- The borrower is the least reproducible of them, so that no score gains by pooling.
--
-- per: entry
with members as not materialized (
    from int_task_score
    inner join (select unnest(recipes, max_depth := 2) from int_task) using (spelling_id)
    where is_poolable and fault_code is null and lower(parent) is distinct from coalesce(variant, benchmark)
),

offered as (
    select
        members.*, is_reproducible, recency(date, source_file, run_no) as age,
        protocol_of(runs.tool, n_shot, other_metric, null, variant, has_chat_template, is_early := is_outdated)
            as protocol,
        hash(entry_id, seeds, floor_set, benchmark, protocol_key(protocol, protocol)) as pool
    from members
    semi join (select run_id, way_no from members group by run_id, way_no, n_shot having count(*) < min(n_parts))
        using (run_id, way_no)
    inner join dim_run as runs using (run_id)
    inner join (select run_id, seeds from int_run) using (run_id)
),

best as (  -- some tools make a run of each member, and such pieces are pooled even where they fall short
    from offered
    where not is_cut or is_piece
    qualify row_number() over (partition by pool, task order by is_cut, not is_reproducible, age) = 1
)

select borrower_id, floor_set, benchmark, run_id, position
from (
    select *, arg_min(run_id, (is_reproducible, age)) over (partition by pool) as borrower_id
    from best
    qualify count(*) over (partition by pool) = n_parts or is_piece
)
anti join (select pool, task, run_id as borrower_id from offered) using (pool, task, borrower_id)

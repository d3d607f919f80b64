-- The rows of the board $1 that the files $2 have a run in, with the codes of what each lacks.
-- An entry that ranks on earlier runs doesn't make this submission reproducible.
with runs as (
    select
        entry_id,
        if(bool_or(is_reproducible), [], arg_max(fault_codes, source_file)) as own_fault_codes,
        arg_max(not_reproducible, source_file) as own_faults
    from dim_run
    where source_file in (select unnest($2::varchar[]))
    group by entry_id
)

select
    mart_bracket.*,
    own_faults,
    reason_codes || fault_codes || if(needs_command, own_fault_codes, []) as lacks
from mart_bracket
inner join dim_board using (board)
inner join runs using (entry_id)
where board = $1
order by rank, model, checkpoint

-- One row per board and entry: its average, its status and its rank.
with totals as (
    select
        board,
        entry_id,
        count(*) filter (counted) as n_benchmarks,
        count(*) filter (counted and is_reproducible) as n_reproducible,
        exact_sum(if(counted, normalized, null)) as total,
        if(count(normalized_stderr) filter (counted) = n_benchmarks,
            sqrt(exact_sum(if(counted, normalized_stderr ** 2, null))), null) as total_stderr,
        bool_or(run_id is not null) as has_run,
        bool_or(reason like 'incomplete:%' or reason like 'partial run:%') as has_partial,
        [
            if(bool_or(source_kind = 'typed'), 'typed', null),
            if(bool_or(source_kind = 'unconfirmed'), 'unconfirmed', null),
            if(bool_or(counted and not on_protocol), 'off_protocol', null),
            if(bool_or(is_conflicting), 'conflicting_runs', null),
            if(has_partial, 'partial', null)
        ] as score_flags
    from mart_benchmark
    group by board, entry_id
),

-- Of an entry's faults, the longest is the most particular.
faults as (
    select board, entry_id, max((counted, length(not_reproducible), not_reproducible))[3] as not_reproducible
    from mart_benchmark
    inner join (select run_id, not_reproducible from dim_run where not is_reproducible) using (run_id)
    where board in (select board from dim_board where needs_command)
    group by board, entry_id
),

placed as (
    select
        totals.*,
        dim_entry.* exclude (entry_id),
        coalesce(own.bracket, any_kind.bracket) as bracket,
        if(n_benchmarks >= least(2, min_benchmarks), total / n_benchmarks, null) as avg,
        if(avg is null, null, total_stderr / n_benchmarks) as avg_stderr,
        case
            when coalesce(own.bracket, any_kind.bracket) is null
                then coalesce('no bracket takes a ' || dim_entry.architecture, 'the architecture is unknown')
            when checkpoints = 'latest' and not is_latest then 'not the latest checkpoint'
            else nullif(concat_ws(
                '; ',
                if(n_benchmarks < min_benchmarks,
                    format('needs {} counted benchmarks, has {}', min_benchmarks, n_benchmarks), null),
                if(n_benchmarks < min_benchmarks and has_partial, 'partial scores do not count', null),
                if(needs_command and n_reproducible < min_benchmarks, not_reproducible, null)
            ), '')
        end as reason
    from totals
    inner join dim_board using (board)
    inner join dim_entry using (entry_id)
    left join faults using (board, entry_id)
    left join dim_bracket as own using (board, architecture)
    left join dim_bracket as any_kind on any_kind.board = totals.board and any_kind.architecture = '*'
)

select
    board, bracket, entry_id, model, checkpoint, architecture, params, avg, avg_stderr, n_benchmarks, reason,
    case when bracket is null then 'ineligible' when reason is null then 'ranked' else 'unranked' end as status,
    if(status = 'ranked', rank() over (partition by board, bracket, status order by round(avg, 9) desc), null) as rank,
    coalesce(array_to_string(score_flags || if(has_run, run_flags, []), ', '), '') as flags
from placed

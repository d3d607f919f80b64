-- One row per board and entry: its bracket, and its rank there or what it lacks for one.
--
-- standing: The average that it is ranked on, which is avg unless the request is for raw_avg.
-- race: The rows with one value here are ranked together: those of a bracket, or of a block that the request makes.
with placed as (
    select
        int_average.*, by_raw,
        if(by_raw, raw_avg, avg) as standing, if(by_raw, n_raw_benchmarks, n_benchmarks) as n_averaged,
        coalesce(bracket_of[architecture], bracket_of['*']) as bracket, hash(board, bracket, block) as race,
        case
            when bracket is null then [if(architecture is null, 'unknown_architecture', 'no_bracket')]
            when checkpoints = 'latest' and not is_latest then ['not_latest']
            else codes([
                if(n_averaged < min_benchmarks, 'too_few_benchmarks', null),
                if(needs_command and n_reproducible < min_benchmarks and has_unreproducible_run,
                    'not_reproducible', null)
            ])
        end as reason_codes
    from int_average
    inner join (select board, bracket_of, checkpoints, needs_command from dim_board) using (board)
    inner join int_entry using (entry_id)
    left join (
        select unnest(ids) as entry_id, block from request, unnest(request.blocks) with ordinality as own (ids, block)
    ) using (entry_id)
    cross join (select request.by_raw from request)
    where entry_id not in (select unnest(request.folded) from request)
)

select
    *,
    case when bracket is null then 'ineligible' when len(reason_codes) = 0 then 'ranked' else 'unranked' end as status,
    -- Averages that are equal to nine decimals share a rank: 1, 1, 3.
    if(status = 'ranked', rank() over (partition by race, status order by round(standing, 9) desc), null) as rank
from placed

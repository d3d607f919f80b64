-- One row per board and entry: its bracket, and its rank there or what it lacks for one.
with placed as (
    select
        int_average.*,
        coalesce(bracket_of[architecture], bracket_of['*']) as bracket,
        case
            when bracket is null then [if(architecture is null, 'unknown_architecture', 'no_bracket')]
            when checkpoints = 'latest' and not is_latest then ['not_latest']
            else codes([
                if(n_benchmarks < min_benchmarks, 'too_few_benchmarks', null),
                if(needs_command and n_reproducible < min_benchmarks and has_unreproducible_run,
                    'not_reproducible', null)
            ])
        end as reason_codes
    from int_average
    inner join (select board, bracket_of, checkpoints, needs_command from dim_board) using (board)
    inner join int_entry using (entry_id)
    where entry_id not in (select unnest(request.folded) from request)
)

select
    *,
    case when bracket is null then 'ineligible' when len(reason_codes) = 0 then 'ranked' else 'unranked' end as status,
    -- Averages that are equal to nine decimals share a rank: 1, 1, 3.
    if(status = 'ranked', rank() over (partition by board, bracket, status order by round(avg, 9) desc), null) as rank
from placed

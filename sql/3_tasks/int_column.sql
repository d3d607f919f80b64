-- One row per board and benchmark that it may show, with the board's rules, as the request has changed them.
--
-- may_count: Whether its scores may be in an average, as they may unless the request ranks on others alone.
select
    shown.board, benchmark, recipe_set, chance, clamp, category, is_falling,
    needs_command, takes_runs, takes_reported,
    counts_only_alone and request.benchmarks = [] as counts_only_alone,
    request.benchmarks = [] as counts_one_length,
    request.counts_alike_parts and not needs_command as counts_alike_parts,
    coalesce(request.shots, fixed_shots) as fixed_shots,
    request.averaged = [] or benchmark in request.averaged as may_count,
    case
        when request.averaged <> [] then len(request.averaged)
        when request.benchmarks <> [] then count(shown.chance) over (partition by shown.board)
        else min_benchmarks
    end as min_benchmarks
from int_board_benchmark as shown
inner join dim_board using (board)
cross join request
where coalesce(shown.board = request.board, true) and (request.benchmarks = [] or benchmark in request.benchmarks)

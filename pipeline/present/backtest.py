"""Hides known scores, runs the marts' own steps on the rest, and measures how well each method gets them back."""

from pathlib import Path

from pipeline.core.errors import UserError
from pipeline.marts.database import Database
from pipeline.marts.python.estimates import estimate_missing
from pipeline.marts.python.top_three import find_trio
from pipeline.present.marts import Marts
from pipeline.present.rerank import add_macros, run_steps, shadow
from pipeline.present.table import Table

_ROUNDS = 3
_KNOWN = """
    select *, count(*) over (partition by entry_id) as n_known,
        row_number() over (partition by entry_id order by if($2, normalized, 0), md5(entry_id || benchmark || $3))
            as turn
    from mart_benchmark
    where board = $1 and counted
"""
# A round hides a third of each entry's scores, and always leaves it two.
_SPLIT = "select *, n_known >= 3 and if($2, turn <= n_known // 3, turn % 3 = $1) as is_hidden from known"
_GUESSES = """
    insert into guesses
    with plain as (
        select entry_id, avg(normalized) as kept_avg, sum(normalized) as kept_sum, count(*) as n_kept
        from split where not is_hidden group by entry_id
    ),
    guessed as (
        select 'plain mean' as method, entry_id, benchmark, denormalize(kept_avg, chance) as guess, null as low, null
            as high
        from split inner join plain using (entry_id)
        union all
        select 'H-Score inference', entry_id, benchmark, score, null, null from mart_hscore_input
            where status = 'inferred'
        union all
        select 'fair estimate', entry_id, benchmark, estimate, low, high from mart_estimate
    )
    select method, ? as round, entry_id, kept_sum, n_kept, normalized, normalize(guess, chance) as guess_normalized,
        abs(guess - score) as error, score between low and high as is_covered
    from split
    inner join plain using (entry_id)
    cross join (select unnest(['plain mean', 'H-Score inference', 'fair estimate']) as method)
    left join guessed using (method, entry_id, benchmark)
    where is_hidden
"""
_REPORT = """
    with averages as (
        select method, abs(
            (min(kept_sum) + coalesce(sum(guess_normalized), 0)) / (min(n_kept) + count(guess_normalized))
            - (min(kept_sum) + sum(normalized)) / (min(n_kept) + count(*))
        ) as error
        from guesses group by method, round, entry_id
    )
    select method, count(*) as n_hidden, count(error) as n_estimated,
        if(count(error) > 0, (select round(avg(error), 6) from averages where method = guesses.method), null)
            as avg_error,
        round(avg(error), 6) as mean_error, round(median(error), 6) as median_error,
        round(100 * avg(is_covered::integer), 6) as coverage
    from guesses group by method order by method = 'fair estimate', method desc
"""


def backtest(marts: Marts, board: str, hide_worst: bool, seed: int) -> Table:
    add_macros(marts)
    shadow(marts, "known", _KNOWN, board, hide_worst, str(seed))
    if not marts.values("select 1 from known where n_known >= 3 limit 1"):
        raise UserError(f"no entry on the {board} board has three counted benchmarks, so there is nothing to hide.")
    marts.connection.execute(
        "create temp table guesses (method varchar, round integer, entry_id varchar, kept_sum double, n_kept integer, "
        "normalized double, guess_normalized double, error double, is_covered boolean)"
    )
    db = Database(marts.connection, [], Path(), is_temporary=True)
    for round_no in range(1 if hide_worst else _ROUNDS):
        shadow(marts, "split", _SPLIT, round_no, hide_worst)
        shadow(marts, "mart_benchmark", "from split where not is_hidden")
        run_steps(marts, "int_fair_input")
        estimate_missing(db)
        kept = (
            "select entry_id, benchmark, null::varchar as shots, benchmark as setting, score, "
            "source_file from mart_benchmark"
        )
        shadow(marts, "int_hscore_score", kept)
        run_steps(marts, "mart_estimate", "int_hscore_order")
        shadow(marts, "int_hscore_top", "select unnest(?::varchar[]) as entry_id", find_trio(db))
        run_steps(marts, "mart_hscore_input")
        marts.connection.execute(_GUESSES, [round_no])
    table = Table.of(marts.records(_REPORT))
    table.notes = [
        "avg_error: how far an entry's average lands from the one over all its known scores, in normalised points. "
        "mean_error and median_error: of one hidden score, in percent. coverage: the percentage of hidden scores "
        "inside their 95% interval, which only the fair estimate has."
    ]
    return table

"""Runs the build's own steps again over a part of the marts, so that no rule has a second copy here."""

from pipeline.analyse.marts import Marts
from pipeline.marts.database import Database
from pipeline.marts.run import rerun


def stand_in(marts: Marts, table: str, select: str, *parameters: object) -> None:
    """Hides a table behind a temporary one. In `select`, {stored} is the place of the real tables."""
    Database(marts.connection, is_temporary=True).create(table, select.format(stored=marts.catalog), *parameters)


def run_again(marts: Marts, tables: list[str], given: list[str]) -> None:
    marts.add_macros()
    rerun(Database(marts.connection, is_temporary=True), tables, given)


def shared_benchmarks(marts: Marts, board: str, entry_ids: list[str]) -> list[str]:
    """The benchmarks that count for all of these entries, whatever their brackets."""
    with marts.fork() as own:
        ranked = "select ? as board, '' as bracket, unnest(?::varchar[]) as entry_id, 'ranked' as status"
        stand_in(own, "int_rank", ranked, board, entry_ids)
        stand_in(own, "int_counted", "select board, entry_id, benchmark, counted from mart_benchmark")
        run_again(own, ["int_shared_benchmark"], given=["int_rank", "int_counted"])
        return own.values("select benchmark from int_shared_benchmark")


def rerank(marts: Marts, board: str, benchmarks: list[str], entry_ids: list[str] | None) -> None:
    """A row is ranked only if it has every one of the benchmarks that can count, so that all are alike."""
    chosen = "from dim_board_benchmark where board = ? and list_contains(?, benchmark)"
    stand_in(marts, "int_board_benchmark", chosen, board, benchmarks)
    needs_all = "select * replace ((select count(chance) from int_board_benchmark) as min_benchmarks)"
    stand_in(marts, "dim_board", needs_all + " from {stored}.dim_board where board = ?", board)
    stand_in(
        marts, "int_entry", "from dim_entry where coalesce(list_contains(?::varchar[], entry_id), true)", entry_ids
    )
    scores = "select *, is_whole as is_complete from fct_score semi join int_entry using (entry_id) where is_chosen"
    stand_in(marts, "int_choice", scores)
    # The fair average is an estimate for the whole board, which this no longer is.
    stand_in(
        marts,
        "int_fair_avg",
        "select board, entry_id, fair_avg, fair_low, fair_high, n_estimated from mart_bracket limit 0",
    )
    run_again(
        marts, ["mart_benchmark", "mart_bracket"], ["int_board_benchmark", "int_entry", "int_choice", "int_fair_avg"]
    )

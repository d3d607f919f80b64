"""Ranks a board again on fewer benchmarks or entries, by running the marts' own SQL over narrowed tables."""

from pipeline.core.sqltext import identifier
from pipeline.marts import sqlfile
from pipeline.present.marts import Marts

_STEPS = ("mart_benchmark", "int_standing", "int_rank_interval", "int_common_avg", "mart_bracket")


def shadow(marts: Marts, table: str, select: str, *parameters: object) -> None:
    """Hides a table behind a temporary one. In `select`, {stored} is the table in the file."""
    [catalog] = marts.values("select current_database()")
    stored = f"{identifier(catalog)}.main.{table}"
    marts.connection.execute(
        f"create or replace temp table {table} as {select.replace('{stored}', stored)}", parameters
    )


def add_macros(marts: Marts) -> None:
    marts.connection.execute(sqlfile.macros().replace("create macro", "create or replace temp macro"))


def run_steps(marts: Marts, *names: str) -> None:
    for name in names:
        marts.connection.execute(f"create or replace temp table {name} as {sqlfile.load(name).select}")


def rerank(marts: Marts, board: str, benchmarks: list[str], entry_ids: list[str] | None) -> None:
    """A row is ranked only if it has every one of the benchmarks that can count, so that all are alike."""
    add_macros(marts)
    shadow(
        marts,
        "dim_board_benchmark",
        "from {stored} where board = ? and list_contains(?, benchmark)",
        board,
        benchmarks,
    )
    [n_counting] = marts.values("select count(chance) from dim_board_benchmark")
    shadow(
        marts,
        "dim_board",
        "select * replace (? as min_benchmarks) from {stored} where board = ?",
        n_counting,
        board,
    )
    if entry_ids is not None:
        shadow(marts, "dim_entry", "from {stored} where list_contains(?, entry_id)", entry_ids)
    # The fair average is an estimate for the whole board, which this no longer is.
    fair = "board, entry_id, fair_avg, fair_low, fair_high, n_estimated"
    shadow(marts, "int_fair_avg", f"select {fair} from mart_bracket where false")
    run_steps(marts, *_STEPS)

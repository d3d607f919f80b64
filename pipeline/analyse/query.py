"""A user's own query, and whole tables."""

import contextlib
from collections.abc import Iterator, Sequence

import duckdb

from pipeline.analyse.choice import Choice
from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.core.errors import FloorboardError, NotFoundError, QueryError, did_you_mean
from pipeline.core.sqltext import identifier, literal
from pipeline.read.strays import STRAY_CODES

SEVERITIES = ("error", "warning", "info")


def _is_one_query(connection: duckdb.DuckDBPyConnection, query: str) -> bool:
    kinds = [statement.type for statement in connection.extract_statements(query)]
    if kinds != [duckdb.StatementType.MULTI]:
        return kinds == [duckdb.StatementType.SELECT]
    # Whatever holds a PIVOT has this type, a COPY too. Only a query can also stand as a subquery.
    written = bytearray(query.encode())
    for start, kind in duckdb.tokenize(query):
        if kind == duckdb.token_type.operator and written[start] == ord(";"):
            written[start] = ord(" ")
    try:
        connection.extract_statements(f"from ({written.decode()}\n)")
    except duckdb.ParserException:
        return False
    return True


@contextlib.contextmanager
def read_only(marts: Marts, query: str, parameters: Sequence[object] = ()) -> Iterator[duckdb.DuckDBPyRelation]:
    """A query may fail only when its rows are fetched, so they are fetched inside the block."""
    try:
        if not _is_one_query(marts.connection, query):
            raise QueryError("`sql` is read-only and runs one query. `floorboard export` writes files.")
        marts.add_items()
        yield marts.connection.sql(query, params=list(parameters) or None)
    except duckdb.Error as error:
        raise QueryError(str(error)) from None


def whole_table(marts: Marts, name: str, choice: Choice) -> duckdb.DuckDBPyRelation:
    marts.add_items()
    names = marts.values("select table_name from information_schema.tables")
    found = next((table for table in (name, f"mart_{name}") if table in names), None)
    if choice.by or choice.ranked or choice.shots is not None:
        raise FloorboardError("--by, --ranked and --shots are for a board. Name one with --board, and no table.")
    choice.refuse_study("a table")
    if not found:
        raise NotFoundError(f"there is no table {name}.{did_you_mean(name, names)}")
    columns = marts.connection.sql(f"from {identifier(found)}").columns
    entries = marts.pick(marts.records("from dim_entry"), choice.models, "there is") if choice.models else []
    filters = {
        "board": [marts.board(choice.board)["board"]] if choice.board else [],
        "bracket": [choice.bracket] if choice.bracket else [],
        "benchmark": [name.lower() for name in choice.benchmarks],
        "model": sorted({entry["model"] for entry in entries}),
    }
    if "entry_id" in columns and any("@" in name for name in choice.models):
        filters["entry_id"] = [entry["entry_id"] for entry in entries]
    for column, table in (("bracket", "dim_bracket"), ("benchmark", "dim_benchmark")):
        own = f" union select {column} from {found}" if column in columns else ""
        known = marts.values(f"select {column} from {table}{own}")
        for wanted_name in set(filters[column]) - set(known):
            raise NotFoundError(f"there is no {column} {wanted_name}.{did_you_mean(wanted_name, known)}")
    conditions = []
    for column, wanted in filters.items():
        if wanted and column == "bracket" and column not in columns and {"board", "entry_id"} <= set(columns):
            in_bracket = f"select (board, entry_id) from mart_bracket where bracket = {literal(wanted[0])}"
            conditions.append(f"(board, entry_id) in ({in_bracket})")
        elif wanted and column not in columns:
            raise FloorboardError(f"{found} has no {column} column to filter on.")
        elif wanted:
            conditions.append(f"{column} in ({', '.join(map(literal, wanted))})")
    return marts.connection.sql(f"from {identifier(found)} where {' and '.join(conditions) or 'true'}")


def count_problems(marts: Marts) -> dict[str, int]:
    counts = marts.records("select severity, count(*) as n from mart_problem group by severity")
    return dict.fromkeys(SEVERITIES, 0) | {row["severity"]: row["n"] for row in counts}


def first_problems(marts: Marts, most: int, severities: tuple[str, ...] = SEVERITIES) -> list[Record]:
    return marts.ask("first_problems", severities, most)


def is_sign_of_editing(code: str) -> bool:
    return code.startswith("integrity_")


def is_stray(problem: Record) -> bool:
    """A note on a file that holds no results. A project has hundreds."""
    return problem["severity"] == "info" and problem["code"] in STRAY_CODES

"""A board as a reader expects to see it: one row an entry, one column a benchmark."""

from collections.abc import Sequence

from pipeline.core.sqltext import identifier, literal
from pipeline.marts import sqlfile
from pipeline.marts.database import Database

_LEADING = ("bracket", "rank", "model", "checkpoint", "architecture", "params", "avg", "avg_stderr", "n_benchmarks")
_TRAILING = (
    *("rank_low", "rank_high", "common_avg", "fair_avg", "fair_low", "fair_high"),
    *("status", "reason", "flags", "entry_id"),
    *("fair_rank", "fair_rank_low", "fair_rank_high", "fair_group", "avg_stddev", "raw_avg"),
)
# Only files have these. In a view they would make a join with dim_model or mart_benchmark ambiguous.
_OF_FILES = {"n_seeds": "avg_n_seeds", "display_name": "coalesce(display_name, model)"}


def column_names(benchmarks: Sequence[str]) -> list[str]:
    names, taken = [], {*_LEADING, *_TRAILING, *_OF_FILES}
    for name in benchmarks:
        while name.lower() in taken:
            name += "_score"
        names.append(name)
        taken.add(name.lower())
    return names


def wide_columns(benchmarks: Sequence[str]) -> list[str]:
    return [*_LEADING, *column_names(benchmarks), *_TRAILING, *_OF_FILES]


def wide_select(
    board: str, benchmarks: Sequence[str], value: str = "score", rows: str = "status <> 'ineligible'",
    place: str = "listed_at", is_view: bool = False,
) -> str:  # fmt: skip
    """`value` is an expression over mart_benchmark, and `rows` a condition on mart_bracket. DuckDB 1.2 must read it."""
    scores = [f"s{number} as {identifier(name)}" for number, name in enumerate(column_names(benchmarks))]
    pivoted = [f"{literal(benchmark)} as s{number}" for number, benchmark in enumerate(benchmarks or [""])]
    last = [] if is_view else [f"{source} as {name}" for name, source in _OF_FILES.items()]
    return f"""
        select {", ".join([*_LEADING, *scores, *_TRAILING, *last])}
        from (from mart_bracket where board = {literal(board)} and {rows}) as entries
        left join (select model, display_name from dim_model) using (model)
        left join (
            from (select entry_id, benchmark, {value} as score from mart_benchmark where board = {literal(board)})
            pivot (first(score) for benchmark in ({", ".join(pivoted)}) group by entry_id)
        ) using (entry_id)
        order by entries.{place}
    """


def wide_views(db: Database, is_view: bool = True) -> list[sqlfile.SqlFile]:
    return [_wide_view(db, board, is_view) for (board,) in db.rows("select board from dim_board order by position")]


def _wide_view(db: Database, board: str, is_view: bool) -> sqlfile.SqlFile:
    shown = "select benchmark, unit from int_wide_column inner join dim_benchmark using (benchmark)"
    units = dict(db.rows(f"{shown} where board = ? and is_shown order by position", board))
    docs = {name: sqlfile.load("mart_bracket").doc(name) for name in (*_LEADING, *_TRAILING)}
    for column, (benchmark, unit) in zip(column_names(list(units)), units.items(), strict=True):
        docs[column] = f"The chosen {benchmark} score ({unit}). mart_benchmark says whether it counts."
    description = f"The {board} board: one row an entry, one column a benchmark. Ineligible entries are left out."
    return sqlfile.SqlFile(
        f"wide_{board.replace('-', '_')}", wide_select(board, list(units), is_view=is_view), description, [], [], docs
    )

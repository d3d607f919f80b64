"""A board with all of its columns, as programs get it, and the order of its rows by any of them."""

from collections.abc import Callable, Sequence
from typing import Any

import duckdb

from pipeline.analyse.board import Board
from pipeline.analyse.layout import PLAIN, Layout, columns_named, sort_key, trait_columns
from pipeline.analyse.table import Record
from pipeline.core.levels import natural
from pipeline.core.sqltext import identifier
from pipeline.marts.wide import column_names

_HIGHEST_FIRST = ("avg", "raw_avg", "delta", "common_avg", "fair_avg", "fair_low", "fair_high", "n_benchmarks")
_NAMES = ("model", "display_name", "checkpoint")


def _added(board: Board, asked: Sequence[str]) -> dict[str, list[Any]]:
    """What a board's CSV has after the columns of its wide view, each with a value for each row."""
    rows = board.rows
    added = {name: list(map(trait.of, rows)) for name, trait in trait_columns(board, asked).items()}
    added = {name: values for name, values in added.items() if name not in board.wide_columns}
    keys = [benchmark["benchmark"] for benchmark in board.benchmarks]
    scores = dict(zip(keys, column_names(keys), strict=True))
    for name in ("raw_avg_stderr", "n_raw_benchmarks") if board.is_raw else ():
        added[name] = [row[name] for row in rows]
    if seeded := [benchmark["benchmark"] for benchmark in board.benchmarks if benchmark["n_seed_means"]]:
        cells = board.cells(f"entry_id, benchmark, {board.stddev} as stddev", seeded)
        added["raw_avg_stddev"] = [row["raw_avg_stddev"] for row in rows]
        for key in seeded:
            added[f"{scores[key]}_stddev"] = [cells.get((row["entry_id"], key), {}).get("stddev") for row in rows]
    if board.choice.baseline:
        added["baseline"] = [board.baselines.get(row["entry_id"], {}).get("model") for row in rows]
        for measured, name in {None: "delta", **{key: f"{scores[key]}_delta" for key in keys}}.items():
            own = [board.gaps.get((row["entry_id"], measured)) for row in rows]
            added[name] = [gap and gap.points for gap in own]
            added[f"{name}_significant"] = [
                gap.is_significant if gap and gap.p_value is not None else None for gap in own
            ]
    return added


def _wide(board: Board, asked: Sequence[str] = ()) -> duckdb.DuckDBPyRelation:
    select = board.wide_select(board.value)
    if not (added := _added(board, asked)):
        return board.marts.connection.sql(select)
    board.marts.put_columns("added", {"entry_id": [row["entry_id"] for row in board.rows], **added})
    return board.marts.connection.sql(
        f"select * exclude (listed_at) from (select *, row_number() over () as listed_at from ({select})) "
        "inner join added using (entry_id) order by listed_at"
    )


def in_order(board: Board, rows: list[Record]) -> list[Record]:
    """Block by block, and within a block by --sort. The best comes first unless the key says otherwise."""
    if not board.choice.sort and not board.choice.group_by:
        return rows
    keys = list(map(sort_key, board.choice.sort))
    asked = [name for name, _ in keys]
    wide, traits = _wide(board, asked), trait_columns(board, asked)
    falling = {*_HIGHEST_FIRST, *(b["benchmark"] for b in board.benchmarks if not b["lower_is_better"])}
    grouping = {trait.name for trait in board.grouping}
    of_blocks: list[tuple[str, dict[str, Any], bool]] = []
    of_rows: list[tuple[str, dict[str, Any], bool]] = []
    for name, way in keys:
        # A factor that shares its name with a column of ours, as `rank` may, is what its owner means.
        factor = next((key for key, trait in traits.items() if trait.name.lower() == name.lower()), name)
        [column] = columns_named([factor], wide.columns, board)
        values = dict(wide.project(f"entry_id, {identifier(column)}").fetchall())
        is_falling = way == "desc" or (not way and column.removesuffix("_delta") in falling)
        is_of_blocks = column in traits and traits[column].name in grouping
        (of_blocks if is_of_blocks else of_rows).append((column, values, is_falling))
    for _, values, is_falling in reversed(of_rows):
        rows = _sorted(rows, values.get, is_falling)
    first = of_rows[0][0] if of_rows else None
    if keys and (first is None or first in _NAMES or first in traits):
        rows = sorted(rows, key=lambda row: not board.is_baseline(row))
    if board.choice.group_by:
        rows = _sorted(rows, board.block_of.get, False)
    for _, values, is_falling in reversed(of_blocks):
        rows = _sorted(rows, values.get, is_falling)
    return rows


def _sorted(rows: list[Record], value_of: Callable[[str], Any], is_falling: bool) -> list[Record]:
    """Ties keep their order, and rows with no value come last."""
    known = [row for row in rows if value_of(row["entry_id"]) is not None]
    known.sort(key=lambda row: natural(value_of(row["entry_id"])), reverse=is_falling)
    return known + [row for row in rows if value_of(row["entry_id"]) is None]


def wide_table(board: Board, layout: Layout = PLAIN) -> duckdb.DuckDBPyRelation:
    """The board for programs. It is in order of rank, unless the choice says otherwise."""
    ids = None
    if board.choice.sort or board.choice.group_by:
        place = "fair_listed_at" if board.choice.by == "fair" else "listed_at"
        ids = [row["entry_id"] for row in in_order(board, sorted(board.rows, key=lambda row: row[place]))]
    wide = _wide(board, layout.columns)
    if not (layout.columns or layout.errors or ids):
        return wide
    chosen = columns_named(layout.columns, wide.columns, board) or wide.columns
    if not {"model", "display_name", "entry_id"} & set(chosen):
        has_checkpoints = any(row["checkpoint"] for row in board.rows)
        chosen = ["model", "checkpoint", *chosen] if has_checkpoints else ["model", *chosen]
    scores, selected = column_names([benchmark["benchmark"] for benchmark in board.benchmarks]), []
    for column in dict.fromkeys(chosen):
        name = identifier(column)
        selected.append(f"wide.{name}")
        if layout.errors and column in scores:
            selected.append(f"errors.{name} as {identifier(column + '_stderr')}")
        elif layout.errors and column in ("avg", "raw_avg") and f"{column}_stderr" not in chosen:
            selected.append(f"own.{column}_stderr")
    errors = f"inner join ({board.wide_select(board.error)}) as errors using (entry_id)" if layout.errors else ""
    select = f"""
        select {", ".join(selected)}
        from ({wide.sql_query()}) as wide
        {errors}
        inner join (from mart_bracket where board = $2) as own using (entry_id)
        inner join unnest($1::varchar[]) with ordinality as listed(entry_id, place) using (entry_id)
        order by listed.place
    """
    ids = ids or [own for (own,) in wide.project("entry_id").fetchall()]
    return board.marts.connection.sql(select, params=[ids, board.name])

"""The page of each board."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from pipeline.analyse.board import Board
from pipeline.analyse.choice import Choice
from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record, grouped
from pipeline.core.names import entry_name, full_name
from pipeline.present.board import for_programs, group_numbers, leads_with_fair_avg, remark, shows_fair_avg
from pipeline.present.charts.render import Spec
from pipeline.present.formats import as_csv, size_text
from pipeline.present.notes import even_note, protocol_notes
from pipeline.present.site.board_charts import add_looks, picture
from pipeline.present.site.cells import Cell, by_benchmark, read_cells
from pipeline.present.site.leaders import lead_of
from pipeline.present.site.marks import Failures, board_marks, change_mark, column_settings, tooltip
from pipeline.present.site.page import Page, board_path, model_path

_MOST_EXTRAS = 6
_FIRST_ROWS = 50  # as in table.js
_PARTS = {
    "unplaced": "Not placed: these have too few benchmarks in common with the ranked rows",
    "unranked": "Unranked",
    "placeholder": "Awaiting results",
}
_ROW_KEYS = (
    *("entry_id", "bracket", "status", "architecture", "open", "params", "price", "place", "place_low", "place_high"),
    *("group", "avg", "avg_stderr", "n_benchmarks", "fair_avg", "fair_low", "fair_high", "n_estimated", "standing"),
    *("margin", "remark", "flag_codes", "is_latest", "colour", "shape", "short", "part", "fair_group", "avg_stddev"),
)
_ABOUT_KEYS = ("benchmark", "counted", "counts_if_picked", "why_no_rank", "marks", "unlike")


def board_pages(marts: Marts, folder: Path, intervals: Spec, failures: Failures) -> Iterator[Page]:
    lead = marts.lead_board()
    fullest = None
    for info in sorted(marts.ask("site_boards", lead), key=lambda info: (not info["takes_runs"], -info["n_ranked"])):
        board = Board(marts, Choice(info["board"], by=info["listed_by"], may_rank_alike=False))
        (folder / "data" / f"{board.name}.csv").write_text(as_csv(for_programs(board), None), encoding="utf-8")
        context = _context(board, intervals, failures)
        # A board that ranks nobody yet shows who leads the one that ranks the most.
        context["elsewhere"] = None if info["n_ranked"] else fullest
        fullest = fullest or (context["race"] if info["n_ranked"] else None)
        for path in {board_path(info, lead), *(["index.html"] if board.name == lead else [])}:
            yield Page(path, "board.html", context)


def _context(board: Board, intervals: Spec, failures: Failures) -> dict[str, Any]:
    leads_fair = leads_with_fair_avg(board)
    fair = grouped(board.marts.records("from mart_fair_benchmark where board = ?", board.name), "fair_group")
    abouts = _fill_rows(board, failures)
    for rows in board.brackets().values():
        _place_rows(board, rows, leads_fair, fair)
    legend, columns = add_looks(board.rows), _columns(board, abouts)
    floors = board.marts.records("select chance, clamp from dim_board_benchmark where board = ?", board.name)
    clamped_members = "select 1 from dim_recipe where clamp and list_contains(?, floor_set) limit 1"
    counting = [column for column in columns if column["chance"] is not None and column["n_rows"]]
    context = {
        "board": board,
        "columns": columns,
        "first_rows": _FIRST_ROWS,
        "with_gaps": lambda cells: _with_gaps(cells, columns),
        "factors": {trait.name: levels for trait in board.traits.factors if (levels := trait.levels(board.rows))},
        "fair": [row["benchmark"] for row in fair.get(_main_group(board.rows), [])],
        "leads_fair": leads_fair,
        "even_note": even_note(board) if len(board.brackets()) > 1 else "",  # or it is only of a group apart
        "has_fair": shows_fair_avg(board),
        "has_failures": any("failed_answers" in about["marks"] for about in abouts),
        "has_seeds": bool(board.seeds),
        "is_rescaled": any(floor["chance"] for floor in floors),
        "is_clamped": any(floor["clamp"] for floor in floors)
        or bool(board.marts.values(clamped_members, board.info["floor_set_list"])),
        "notes": protocol_notes(board, has_hints=False),
        "race": {"board": board.name, "leads_fair": leads_fair, "has_fair": shows_fair_avg(board)}
        | {"leads": [lead_of(name, rows) for name, rows in board.brackets().items()]},
        "legend": legend,
        "picture": picture(board.brackets().values(), intervals, "Fair AVG" if leads_fair else "AVG"),
        "categories": {name: _shared(board.rows, own) for name, own in sorted(grouped(counting, "category").items())},
    }
    return context | {"data": _for_scripts(board, context, abouts)}


def _fill_rows(board: Board, failures: Failures) -> list[Record]:
    """Returns what the rows' cells are about."""

    def describe(cell: Record) -> Record:
        marks, brief = board_marks(cell, failures)
        title = tooltip(cell, failures)
        unlike = ", ".join(map(change_mark, cell["changes"]))
        query = urlencode({"score": cell["benchmark"]})
        return cell | {
            "marks": marks,
            "brief": "".join(f"\n{mark}" for mark in brief),
            "title": title,
            "unlike": unlike,
            "query": query,
        }

    board.marts.keep("shown_protocols", board.name)
    more = {row["entry_id"]: row for row in board.marts.ask("site_rows", board.name)}
    cells, abouts = read_cells(board.marts, describe, "site_cells", board.name, list(failures))
    for row in board.rows:
        row |= more[row["entry_id"]] | {"remark": remark(board, row)}
        row["cells"] = by_benchmark(cells.pop(row["entry_id"], []))
    return abouts


def _main_group(rows: list[Record]) -> int:
    return next((row["fair_group"] for row in rows if row["fair_rank"] and row["fair_group"]), 1)


def _place_rows(board: Board, rows: list[Record], leads_fair: bool, fair: dict[int, list[Record]]) -> None:
    """A row's `standing` is the average that the board leads with. Only the main group's placed rows have one.

    Every other row is in a `part`, which is the heading that it stands under.
    """
    main_group = _main_group(rows)
    for row, group in zip(rows, group_numbers(board, rows), strict=True):
        standing, margin = ("fair_avg", "fair_margin") if leads_fair else ("avg", "avg_margin")
        is_drawn = row["kind"] != "unplaced" and (row["fair_group"] == main_group if leads_fair else group in (None, 1))
        row |= {"group": group, "standing": row[standing] if is_drawn else None, "margin": row[margin]}
        row["n_fair"] = len(fair.get(row["fair_group"], []))
        apart = f"Group {group}: these share no benchmark with the rows above, so they are ranked apart"
        row["part"] = apart if (group or 1) > 1 else _PARTS.get(row["kind"], "")


def _columns(board: Board, abouts: list[Record]) -> list[Record]:
    """The board's own benchmarks and the commonest extra ones, led by those that the first rows have."""
    wholes = {about["benchmark"]: about["part_of"] for about in abouts}
    pickable = Counter(n for row in board.rows for n, cell in row["cells"].items() if cell.about["counts_if_picked"])
    firsts = Counter(name for rows in board.brackets().values() for row in rows[:_FIRST_ROWS] for name in row["cells"])
    protocols = board.marts.records("select benchmark, usual, told from shown_protocols")
    settings = {own["benchmark"]: column_settings(own) for own in protocols}
    columns: list[Record] = [
        benchmark | {"part_of": wholes[name], "n_rows": pickable[name], "protocol": settings[name]}
        for benchmark in board.benchmarks
        for name in [benchmark["benchmark"]]
    ]
    extras = [column for column in columns if column["floor_set"] in (None, "catalog") and not column["n_counted"]]
    dropped = {column["benchmark"] for column in sorted(extras, key=lambda c: -c["n_scores"])[_MOST_EXTRAS:]}
    kept = [column for column in columns if column["benchmark"] not in dropped]
    return sorted(kept, key=lambda column: (not column["n_counted"], -firsts[column["benchmark"]]))


def _with_gaps(cells: dict[str, Cell], columns: list[Record]) -> Iterator[tuple[int, Cell | None]]:
    """Each cell, after the number of columns that are missing before it."""
    n_missing = 0
    for column in columns:
        if cell := cells.get(column["benchmark"]):
            yield n_missing, cell
        n_missing = 0 if cell else n_missing + 1
    yield n_missing, None


def _shared(rows: list[Record], columns: list[Record]) -> list[str]:
    """The benchmarks that a category's button picks. A rank needs all of them, so the whole category would often rank
    nobody. It takes the commonest, and adds the others in turn while half of that one's rows still have every one.
    """
    chosen: list[str] = []
    columns = sorted((column for column in columns if column["n_counted"]), key=lambda column: -column["n_rows"])
    for column in columns:
        name = column["benchmark"]
        having = [row for row in rows if name in row["cells"] and row["cells"][name].about["counted"]]
        if not chosen or 2 * len(having) >= columns[0]["n_rows"]:
            chosen, rows = [*chosen, name], having
    return chosen


def _for_scripts(board: Board, context: dict[str, Any], abouts: list[Record]) -> dict[str, Any]:
    """The rows are in the order of the page's, and so are a row's cells."""
    names = [column["benchmark"] for column in context["columns"]]
    averaged: dict[str, int] = {}  # what each average is over: a line for each benchmark, with how it was measured

    def set_number(row: Record) -> int:
        counted = (f"{name}\t{cell.about['unlike']}" for name, cell in row["cells"].items() if cell.about["counted"])
        return averaged.setdefault("\n".join(counted), len(averaged))

    rows = [
        {key: row[key] for key in _ROW_KEYS}
        | {
            "name": entry_name(row),
            "full_name": full_name(row),
            "page": f"{model_path(row['model'])}#{board.name}-{row['entry_id']}",
            "size": size_text(row["params"], row["params_source"] == "name"),
            "is_superseded": "not_latest" in row["reason_codes"],
            "is_incomplete": row["kind"] in ("unplaced", "placeholder") or "too_few_benchmarks" in row["reason_codes"],
            "is_fair": bool(row["fair_rank"]) or (row["status"] == "unranked" and row["fair_to_run"] == []),
            "averaged": set_number(row),
            "factors": {trait.name: level for trait in board.traits.factors if (level := trait.of(row)) is not None},
            "cells": [row["cells"][name].for_scripts() for name in names if name in row["cells"]],
        }
        for row in board.rows
    ]
    keys = ("benchmark", "name", "chance", "category", "part_of", "lower_is_better", "n_counted", "protocol")
    return {key: context[key] for key in ("leads_fair", "has_fair", "categories", "notes")} | {
        **{key: board.info[key] for key in ("board", "title", "averaged_over")},
        "factors": list(context["factors"]),
        "averaged": list(averaged),
        "columns": [{key: column[key] for key in keys} for column in context["columns"]],
        "abouts": [{key: about[key] for key in _ABOUT_KEYS} for about in abouts],
        "rows": rows,
    }

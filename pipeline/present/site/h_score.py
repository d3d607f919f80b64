"""The H-Score's page."""

from collections.abc import Iterator

from pipeline.analyse.choice import Choice
from pipeline.analyse.h_score import load_h_score
from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.core.grouping import group_by
from pipeline.present.board import h_score_table
from pipeline.present.site.cells import Cell, read_cells
from pipeline.present.site.marks import marks
from pipeline.present.site.page import Page

_COLUMNS = """
    select distinct setting, benchmark, coalesce(name, benchmark) as name, shots
    from (from mart_hscore_input where status <> 'omitted') left join dim_benchmark using (benchmark) order by setting
"""


def h_score_pages(marts: Marts) -> Iterator[Page]:
    h_score = load_h_score(marts, Choice())
    rows = [row | shown for row, shown in zip(h_score.rows, h_score_table(h_score).records(), strict=True)]
    context = {"rows": rows, "h_score": h_score, "h_cells": h_score_cells(marts.fork(), rows)}
    yield Page("h-score.html", "h_score.html", context)


def h_score_cells(marts: Marts, rows: list[Record]) -> Record:
    """The headers of a table of these rows, and a function that gives an entry's cells under them."""

    def describe(cell: Record) -> Record:
        return cell | {"brief": [text for code, text in marks(cell, {}).items() if code != "shots"]}

    def cells_of(entry_id: str) -> list[tuple[Cell | None, list[Cell]]]:
        own = group_by(cells.get(entry_id, []), lambda cell: cell.about["benchmark"])
        return [_cell(own.get(column["benchmark"], []), column["setting"]) for column in columns]

    marts.put_ids("h_scored", entry_id=(row["entry_id"] for row in rows))
    columns, cells = marts.records(_COLUMNS), read_cells(marts, describe, "site_h_scores")[0]
    return {"headers": [f"{it['name']}, {it['shots'] or 'shots not given'}#" for it in columns], "of": cells_of}


def _cell(scores: list[Cell], setting: str) -> tuple[Cell | None, list[Cell]]:
    """The score that counts and, unless it was reported, the unused scores at other shots."""
    own = next((score for score in scores if score.about["setting"] == setting), None)
    if own and own.about["status"] == "reported":
        return own, []
    return own, [score for score in scores if score.about["status"] == "omitted"]

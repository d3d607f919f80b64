"""A page for each model. On each board it has the latest checkpoint's working, and one table of the earlier ones."""

import itertools
import json
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from pipeline.analyse.explain import IN_FAIR_AVG
from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record, Table, grouped
from pipeline.present.formats import as_csv
from pipeline.present.site.cells import Cell, by_benchmark, read_cells
from pipeline.present.site.h_score import h_score_cells
from pipeline.present.site.marks import Failures, marks, tooltip
from pipeline.present.site.model_charts import MOST_PANELS, panels, recoveries
from pipeline.present.site.page import Page, model_path, numbers_path

_NUMBERS = ("source_file", "checkpoint", "task", "metric", "filter", "value", "stderr", "n_shot", "n_samples")
_H_INPUTS = """
    select *, source_file in (select source_file from fct_typed_score) as is_typed
    from mart_hscore_input where entry_id in (from h_latest) order by rowid
"""


def model_pages(marts: Marts, folder: Path, models: list[Record], failures: Failures) -> Iterator[Page]:
    kept, marts = recoveries(marts, models), marts.fork()
    names = json.dumps([model["model"] for model in models])
    marts.put("paged", """select unnest(from_json(?, '["varchar"]')) as model""", names)

    def rows(table: str, condition: str = "true") -> list[Record]:
        return marts.records(f"from {table} where model in (from paged) and {condition} order by rowid")

    lateness = {entry["entry_id"]: entry["lateness"] for entry in rows("dim_entry")}
    placed, h_scores = (
        sorted(found, key=lambda row: -lateness[row["entry_id"]])
        for found in (rows("mart_bracket", "status in ('ranked', 'unranked')"), rows("mart_hscore"))
    )
    standings, h_standings = list(grouped(placed, "model", "board").values()), grouped(h_scores, "model")
    marts.put_ids("latest", anchor=(_anchor(own[0]) for own in standings))
    marts.put_ids("earlier", anchor=(_anchor(row) for own in standings for row in own[1:]))
    marts.put_ids("h_latest", entry_id=(own[0]["entry_id"] for own in h_standings.values()))
    is_latest = "board || '-' || entry_id in (from latest)"
    cells = grouped(rows("mart_benchmark", is_latest), "board", "entry_id")
    estimates = grouped(rows("mart_estimate", f"{IN_FAIR_AVG} and {is_latest}"), "board", "entry_id")
    earlier = _earlier_cells(marts, failures)
    cards = [
        {
            "model": row["model"],
            "row": row,
            "cells": cells.get(key, []),
            "estimates": estimates.get(key, []),
            "earlier": _table([(it, by_benchmark(earlier.pop(_anchor(it), []))) for it in others]),
        }
        for row, *others in standings
        for key in [(row["board"], row["entry_id"])]
    ]
    # The page opens on a board that has the latest checkpoint, and ranks it if any does.
    cards.sort(key=lambda it: (-lateness[it["row"]["entry_id"]], not it["row"]["rank"], it["row"]["listed_at"]))
    shared = {
        "most_panels": MOST_PANELS,
        "h_inputs": grouped(marts.records(_H_INPUTS), "entry_id"),
        "h_cells": h_score_cells(marts, [row for own in h_standings.values() for row in own[1:]]),
    }
    own = {
        "cards": cards,
        "h_scores": h_scores,
        "conflicts": _once_each(rows("fct_score", "is_conflicting")),
        "runs": sorted(rows("dim_run"), key=lambda run: -lateness[run["entry_id"]]),
        "reported": rows("mart_reported"),
        "prices": rows("mart_price"),
        "metabench": rows("mart_metabench"),
    }
    by_model = {name: grouped(found, "model") for name, found in own.items()} | {"panels": panels(marts)}
    with_numbers = _write_numbers(marts, folder)
    for model in models:
        name = model["model"]
        context: Record = {part: found.get(name, []) for part, found in by_model.items()}
        context["first_runs"] = {run["entry_id"]: run["run_id"] for run in reversed(context["runs"])}
        more = {"model": model, "recovery": kept.get(name), "has_numbers": name in with_numbers}
        yield Page(model_path(name), "model.html", shared | context | more)


def _anchor(row: Record) -> str:
    return f"{row['board']}-{row['entry_id']}"


def _earlier_cells(marts: Marts, failures: Failures) -> dict[str, list[Cell]]:
    def describe(cell: Record) -> Record:
        return cell | {"title": tooltip(cell, failures), "brief": list(marks(cell, failures).values())}

    return read_cells(marts, describe, "site_checkpoints", list(failures))[0]


def _table(rows: list[tuple[Record, dict[str, Cell]]]) -> Record | None:
    """The benchmarks that are in an average come first."""
    counted: dict[str, bool] = {}
    for name, cell in (item for _, cells in rows for item in cells.items()):
        counted[name] = counted.get(name) or cell.about["counted"]
    return {"rows": rows, "columns": sorted(counted, key=lambda name: not counted[name])} if rows else None


def _once_each(scores: list[Record]) -> list[Record]:
    """Each set of floors has its own copy of a run's score."""
    by_run = grouped(
        sorted(scores, key=lambda score: score["floor_set"]), "entry_id", "benchmark", "source_file", "run_id"
    )
    return [copies[0] for _, copies in sorted(by_run.items())]


def _write_numbers(marts: Marts, folder: Path) -> set[str]:
    """The results files themselves may hold secrets, so a visitor gets their numbers. Returns the models with any."""
    written = set()
    for model, rows in itertools.groupby(marts.tuples("site_numbers"), itemgetter(0)):
        text = as_csv(Table(_NUMBERS, [row[1:] for row in rows]), None)
        (folder / numbers_path(model)).write_text(text, encoding="utf-8")
        written.add(model)
    return written

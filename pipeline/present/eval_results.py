"""One model's scores as the Hugging Face Hub's .eval_results/*.yaml."""

import re
from typing import Any

import yaml

from pipeline.analyse.choice import Board
from pipeline.core.errors import FloorboardError
from pipeline.core.names import TOOLS
from pipeline.present.records import Score, filled, the_entry, web_link
from pipeline.present.words import some


def _entry(score: Score, date: str | None) -> dict[str, Any]:
    """The format has no place for a protocol but its notes."""
    cell, link = score.cell, web_link(score.cell["source_url"])
    task = re.sub(r"(_cot)?_(zeroshot|n_shot)$", "", cell["asked_as"] or cell["benchmark"])  # the notes give the shots
    filter_name = cell["filter"] if cell["filter"] != "none" else None
    notes = cell["shots"], cell["metric"], filter_name, TOOLS.get(cell["tool"]), cell["combination"]
    return filled(
        dataset={"id": score.hub_id, "task_id": task},
        value=round(cell["score"], 6),
        date=date,
        source=link and {"url": link},
        notes=", ".join(filter(None, notes)) or None,
    )


def eval_results(board: Board) -> tuple[str, list[str]]:
    """The file, and notes for whoever uploads it."""
    _, scores = the_entry(board)
    dates = dict(board.marts.connection.execute("select run_id, date::date::varchar from dim_run").fetchall())
    entries = [_entry(score, dates.get(score.cell["run_id"])) for score in scores if score.hub_id]
    unknown = [score.cell["benchmark"] for score in scores if not score.hub_id]
    note = f"raw/reference/datasets.csv has no hub id for {some(unknown)}, and the format needs one"
    if not entries:
        raise FloorboardError(f"{note}. Add a line for each.")
    return yaml.safe_dump(entries, sort_keys=False, allow_unicode=True), [f"{note}: left out."] if unknown else []

"""A page, where each kind is kept, and how one is handed its data and colours."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from markupsafe import Markup

from pipeline.analyse.table import Record
from pipeline.present.records import safe_name

N_COLOURS = 9  # as in site.css


class Page(NamedTuple):
    path: str
    template: str
    context: dict[str, Any]


@functools.cache
def model_path(model: str) -> str:
    return f"models/{safe_name(model)}.html"


def numbers_path(model: str) -> str:
    return f"data/numbers-{safe_name(model)}.csv"


@functools.cache
def benchmark_path(benchmark: str) -> str:
    return f"benchmarks/{safe_name(benchmark)}.html"


def board_path(board: Record, lead: str) -> str:
    """Another board that leads keeps its own address too."""
    return "index.html" if board["is_default"] and board["board"] == lead else f"boards/{board['board']}.html"


def series_colour(number: int) -> str:
    return f"var(--series-{number % N_COLOURS + 1})"


def script_data(value: object) -> Markup:
    """JSON in which no name can end the script that holds it."""
    return Markup(msgspec.json.encode(value).decode().replace("<", "\\u003c"))


def write_script(folder: Path, name: str, value: object, code: str = "") -> None:
    """Data that pages load when they need it. It is a script, as a page at file:// may fetch nothing else."""
    text = f"{code}floorboard.loaded({script_data(name)}, {script_data(value)});\n"
    (folder / f"{name}.js").write_text(text, encoding="utf-8")

"""Files in raw/reported/ as grids of cells, whatever their format."""

import datetime as dt
import io
import re
import warnings
import zipfile
from typing import Any

from pipeline.core import text
from pipeline.core.errors import BadFile
from pipeline.core.values import tidy
from pipeline.read.cards import front_matter, parse_yaml
from pipeline.read.delimited import read_delimited
from pipeline.read.limits import MAX_CELLS, too_many_cells
from pipeline.read.published.html import Content, Grid
from pipeline.read.published.markup import markup_grids

MODEL_INDEX = "model-index"


def read_grids(data: bytes, name: str) -> list[Grid]:
    suffix = name.lower().removesuffix(".gz").rpartition(".")[2]
    grids = _sheets(data) if data.startswith(b"PK\3\4") else _text_grids(text.decode(data), suffix)
    grids = [grid for grid in grids if grid.rows]
    if not grids:
        severity = "info" if suffix in ("md", "txt") or "." not in name else "error"
        raise BadFile("no_table", "holds no CSV, xlsx, Markdown or HTML table, and no model-index.", severity)
    if sum(len(grid.rows) * max(len(cells) for _, cells in grid.rows) for grid in grids) > MAX_CELLS:
        raise too_many_cells()
    return grids


def _text_grids(content: str, suffix: str) -> list[Grid]:
    if "\0" in content[:4096] or suffix == "json":
        return []
    if suffix in ("yaml", "yml"):
        return _model_index(content)
    grids = []
    if suffix not in ("csv", "tsv"):
        grids = _model_index(front_matter(content) or "") + markup_grids(content)
    if suffix in ("csv", "tsv") or (not grids and suffix not in ("md", "html", "htm")):
        lines = [(line, [(cell, None) for cell in cells]) for line, cells in read_delimited(content)]
        grids = [Grid(rows=lines)] if any(len(cells) > 1 for _, cells in lines) else []  # type: ignore[arg-type]
    return grids


def _model_index(matter: str) -> list[Grid]:
    """A model card's block, as a table in the long form."""
    if MODEL_INDEX not in matter:
        return []
    line = matter[: matter.index(MODEL_INDEX)].count("\n") + 2
    table: list[list[Any]] = [["model", "benchmark", "score", "shots", "metric", "source_url"]]
    try:
        for model in parse_yaml(matter, first_line=2).get(MODEL_INDEX) or []:
            for result in model.get("results") or []:
                dataset, source = result["dataset"], result.get("source") or {}
                args = dataset.get("args")
                shots = args.get("num_few_shot") if isinstance(args, dict) else None
                for metric in result["metrics"]:
                    label = dataset.get("name") or dataset["type"]
                    table.append([model["name"], label, metric["value"], shots, metric["type"], source.get("url")])
    except (AttributeError, KeyError, TypeError) as error:
        raise BadFile(
            "invalid_model_index",
            f"line {line}: model-index needs a name, and results with a dataset and metrics (type and value).",
        ) from error
    return [Grid(MODEL_INDEX, "", [(line, [(_as_text(value), None) for value in row]) for row in table])]


def _sheets(data: bytes) -> list[Grid]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > text.MAX_FILE_BYTES:
            raise too_many_cells()
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError) as error:
        raise BadFile("invalid_xlsx", "is not a readable xlsx workbook. Save it again as xlsx or CSV.") from error
    grids = []
    for sheet in book.worksheets:
        if sheet.max_row * sheet.max_column > MAX_CELLS:
            raise too_many_cells()
        lines = [(number, [_sheet_cell(cell) for cell in row]) for number, row in enumerate(sheet.iter_rows(), 1)]
        for merged in sheet.merged_cells.ranges:  # as with an HTML span, every cell that it covers has its text
            for row, column in merged.cells:
                lines[row - 1][1][column - 1] = lines[merged.min_row - 1][1][merged.min_col - 1]
        grids.append(Grid(sheet.title, "", [line for line in lines if any(cell for cell, _ in line[1])]))
    return grids


def _sheet_cell(cell: Any) -> Content:
    link = getattr(cell.hyperlink, "target", None)
    if isinstance(cell.value, int | float) and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
        return f"{100 * cell.value:.12g}%", link
    return _as_text(cell.value), link


def _as_text(value: Any) -> str:
    if isinstance(value, dt.datetime):
        value = value.date()
    return "" if value is None else tidy(str(value))

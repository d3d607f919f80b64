"""The sheets of an xlsx workbook."""

import datetime as dt
import io
import re
import warnings
import zipfile
from collections import defaultdict
from typing import Any

from pipeline.core import text
from pipeline.core.errors import BadFile
from pipeline.core.values import tidy
from pipeline.read.limits import MAX_CELLS, check_limit, too_large
from pipeline.read.published.cells import UNCOMPUTED
from pipeline.read.published.outline import Content, Context, Grid

Place = tuple[int, int]  # a row and a column


def sheets(data: bytes) -> list[Grid]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > text.MAX_FILE_BYTES:
            raise too_large(f"{MAX_CELLS:,} cells")
        formulas = {}
        if any(re.search(rb"<(\w+:)?f[ >]", archive.read(name)) for name in archive.namelist() if "sheets/" in name):
            formulas = {sheet.title: _formulas(sheet) for sheet in _load(data, data_only=False)}
        loaded = _load(data, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError) as error:
        raise BadFile("invalid_xlsx", "is not a readable xlsx workbook. Save it again as xlsx or CSV.") from error
    return [_grid(sheet, formulas.get(sheet.title, set())) for sheet in loaded]


def _load(data: bytes, data_only: bool) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(io.BytesIO(data), data_only=data_only).worksheets


def _stored(sheet: Any) -> dict[Place, Any]:
    """openpyxl's public ways through a sheet make every cell up to the farthest one that has a format."""
    return sheet._cells  # type: ignore[no-any-return]


def _formulas(sheet: Any) -> set[Place]:
    return {place for place, cell in _stored(sheet).items() if cell.data_type == "f"}


def _grid(sheet: Any, formulas: set[Place]) -> Grid:
    lines: dict[int, dict[int, Content]] = defaultdict(dict)
    for (row, column), cell in _stored(sheet).items():
        if (content := _content(cell, (row, column) in formulas))[0]:
            lines[row][column] = content
    for merged in sheet.merged_cells.ranges:  # as with an HTML span, every cell that it covers has its text
        if spanning := lines.get(merged.min_row, {}).get(merged.min_col):
            for row, column in merged.cells:
                lines[row][column] = spanning
    columns = sorted({column for line in lines.values() for column in line})
    check_limit(len(lines) * len(columns), MAX_CELLS, "cells")
    rows = [(row, [lines[row].get(column, ("", None)) for column in columns]) for row in sorted(lines)]
    return Grid(Context((sheet.title,)), rows=rows)


def _content(cell: Any, is_formula: bool) -> Content:
    value, link = cell.value, getattr(cell.hyperlink, "target", None)
    if value is None:
        return UNCOMPUTED if is_formula and cell.data_type == "n" else "", None  # empty text has another type
    if isinstance(value, int | float) and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
        return f"{100 * value:.12g}%", link
    return tidy(str(value.date() if isinstance(value, dt.datetime) else value)), link

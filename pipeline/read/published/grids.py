"""Files in raw/reported/ as grids of cells, whatever their format."""

from pipeline.core.errors import BadFile
from pipeline.read.delimited import read_delimited
from pipeline.read.front_matter import front_matter
from pipeline.read.limits import MAX_CELLS, check_limit
from pipeline.read.published.hub import model_index
from pipeline.read.published.markup import markup_grids
from pipeline.read.published.outline import Grid
from pipeline.read.published.sheets import sheets
from pipeline.read.rows import Rows
from pipeline.read.source import Source


def read_grids(source: Source, rows: Rows) -> list[Grid]:
    name = rows.source_file
    suffix = name.lower().removesuffix(".gz").rpartition(".")[2]
    grids = sheets(source.data) if source.head.startswith(b"PK\3\4") else _text_grids(source.text, suffix, rows)
    grids = [grid for grid in grids if grid.rows]
    if not grids:
        severity = "info" if suffix in ("md", "txt") or "." not in name else "error"
        raise BadFile("no_table", "holds no CSV, xlsx, Markdown or HTML table, and no model-index.", severity)
    check_limit(sum(len(grid.rows) * max(len(cells) for _, cells in grid.rows) for grid in grids), MAX_CELLS, "cells")
    return grids


def _text_grids(content: str, suffix: str, rows: Rows) -> list[Grid]:
    if "\0" in content[:4096] or suffix == "json":
        return []
    if suffix in ("yaml", "yml"):
        return model_index(content, rows)
    if suffix not in ("csv", "tsv"):
        grids = model_index(front_matter(content) or "", rows) + markup_grids(content)
        if grids or suffix in ("md", "html", "htm"):
            return grids
    grid = Grid(rows=[(line, [(cell, None) for cell in cells]) for line, cells in read_delimited(content)])
    return [grid] if any(len(cells) > 1 for _, cells in grid.rows) else []

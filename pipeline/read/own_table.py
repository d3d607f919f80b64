"""A table of the owner's own columns, such as bits, memory or speed, in any form that a published table may have."""

import re
from collections import Counter
from typing import IO

from pipeline.core import values
from pipeline.core.errors import BadFile
from pipeline.read.limits import MAX_OWN_CELLS, check_limit
from pipeline.read.published.cells import MISSING, UNCOMPUTED, Cell, Table, number_in, rectangle, texts
from pipeline.read.published.grids import read_grids
from pipeline.read.rows import Rows
from pipeline.read.source import Source
from pipeline.schema.staged import OwnCell

_WITH_UNIT = re.compile(r"(.*?\d) ?([^\W\d_][^\d()]{0,15}|×)")


def read_own_table(file: IO[bytes], rows: Rows) -> None:
    tables = [rectangle(grid.rows, rows) for grid in read_grids(Source(file, rows.source_file), rows)]
    check_limit(sum(len(row) for table in tables for row in table), MAX_OWN_CELLS, "cells")
    for table_no, table in enumerate(tables, 1):
        _read(table, table_no, rows)
    if not rows.of(OwnCell):
        raise BadFile("no_table", "needs a header, such as model,speed, and a line below it for each row.")


def _read(table: Table, table_no: int, rows: Rows) -> None:
    """A title may stand above the header, and a header may leave its first column unnamed."""
    starts = (n for n, row in enumerate(table) if len(set(texts(row))) > 1 and any(texts(row[1:])))
    header, *body = table[next(starts, len(table)) :] or [[]]
    body = [row for row in body if texts(row) != texts(header) and not row[0].text.startswith("# ")]
    decimal_comma = values.uses_decimal_comma([cell.text for row in body for cell in row])
    headings, lines = [values.tidy(cell.text) for cell in header], [max(cell.line for cell in row) for row in body]
    for place, (heading, cells) in enumerate(zip(headings, zip(*body, strict=True), strict=False)):
        if heading in headings[:place] or (place and not heading):
            cause = f"two columns are named {heading}" if heading else "a column has no name"
            raise BadFile("bad_header", f"line {max(cell.line for cell in header)}: {cause}. Give each its own.")
        numbers, faults, unit = _numbers(cells, decimal_comma)
        for row_no, (line, cell) in enumerate(zip(lines, cells, strict=True)):
            text = values.tidy(cell.text) or None
            rows.add(
                OwnCell(
                    rows.source_file, table_no, row_no, line, heading, text, numbers.get(cell), unit, faults.get(cell)
                )
            )


def _numbers(
    cells: tuple[Cell, ...], decimal_comma: bool | None
) -> tuple[dict[Cell, float], dict[Cell, str], str | None]:
    """A column is of numbers if most of its cells are. Counts such as 370M and 1.4B stay as they were typed."""
    filled, digits, units = [cell for cell in cells if not MISSING.fullmatch(cell.text)], {}, {}
    for cell in filled:
        with_unit = _WITH_UNIT.fullmatch(cell.text)
        if found := number_in(with_unit[1] if with_unit else cell.text):
            digits[cell] = found["score"]
            units[cell] = with_unit[2] if with_unit else found["percent"]
    named = Counter(filter(None, units.values()))
    faults = {cell: "a formula saved without its value" for cell in filled if cell.text == UNCOMPUTED}
    if 2 * len(digits) <= len(filled) or any(name.lower() in ("k", "m", "b", "t") for name in named):
        return {}, faults, None
    numbers, unit = {}, max(named, key=named.__getitem__, default=None)
    for cell in filled:
        try:
            if (units.get(cell) or unit or "").lower() != (unit or "").lower():
                raise ValueError(f"but its column is in {unit}: write them all in one unit")
            numbers[cell] = values.number(digits.get(cell, cell.text), decimal_comma)
        except ValueError as error:
            faults.setdefault(cell, f"{cell.text[:80]}, {error}")
    return numbers, faults, unit

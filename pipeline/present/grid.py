"""A terminal's columns as lines, under headers that say what scale each is on."""

import itertools

from pipeline.present.columns import Column
from pipeline.present.screen import align, styled


def _widths(columns: list[Column]) -> list[int]:
    """The first column of a scale is widened where the scale's name needs that."""
    widths: list[int] = []
    for scale, own in itertools.groupby(columns, lambda column: column.scale):
        first, *rest = (column.width for column in own)
        widths += [max(first, len(scale) - sum(width + 2 for width in rest)), *rest]
    return widths


def width_of(columns: list[Column]) -> int:
    return sum(width + 2 for width in _widths(columns)) - 2


def _scales(columns: list[Column], widths: list[int]) -> str:
    spans = []
    for scale, own in itertools.groupby(zip(columns, widths, strict=True), lambda it: it[0].scale):
        span = sum(width + 2 for _, width in own) - 2
        spans.append(f" {scale} ".center(span, "─") if scale and span > len(scale) + 3 else scale.rjust(span))
    return "  ".join(spans).rstrip()


def grid(columns: list[Column]) -> list[str]:
    """The header, its rule, and then the rows. The header and a row may each have breaks in them."""
    widths = _widths(columns)
    heads = ["\n".join((*column.name_lines, *column.below)) for column in columns]
    rows = [
        list(itertools.zip_longest(*(cell.split("\n") for cell in row), fillvalue=""))
        for row in (heads, *zip(*(column.cells for column in columns), strict=True))
    ]
    cells = zip(["─" * width for width in widths], *(line for row in rows for line in row), strict=True)
    _, rule, *lines = align(list(cells), [not column.is_left for column in columns])
    rest = iter(lines)
    header, *body = ("\n".join(itertools.islice(rest, len(row))) for row in rows)
    scales = _scales(columns, widths)
    return [(styled(scales, "dim") + "\n" if scales else "") + styled(header, "bold"), styled(rule, "dim"), *body]

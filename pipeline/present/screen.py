"""Text on a terminal: its width, its colours, and columns that line up."""

import itertools
import shutil
import textwrap
from collections.abc import Sequence

from rich.cells import cell_len
from rich.style import Style

_MOST_WRAPPED_CELLS = 3000


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def styled(text: str, style: str) -> str:
    return Style.parse(style).render(text)


def screen_width() -> int:
    return max(shutil.get_terminal_size().columns, 60)


def wrap(text: str, indent: str = "", hang: str = "  ") -> str:
    return textwrap.fill(
        printable(text), screen_width(), initial_indent=indent, subsequent_indent=indent + hang,
        break_long_words=False, break_on_hyphens=False,
    )  # fmt: skip


def column_width(cells: Sequence[str]) -> int:
    return max(map(_width, cells))


def align(columns: Sequence[Sequence[str]], is_right: Sequence[bool], width: int | None = None) -> list[str]:
    """The lines of a table, from columns that start with their headers. Long text wraps to fit a `width`."""
    widths = list(map(column_width, columns))
    can_wrap = sum(map(len, columns)) <= _MOST_WRAPPED_CELLS
    while can_wrap and width and sum(widths) + 2 * (len(widths) - 1) > width and max(widths) > 24:
        widths[widths.index(max(widths))] -= 1
    header, *rows = zip(*columns, strict=True)
    lines, pads = [], [str.rjust if right else str.ljust for right in is_right]
    for row in (header, ["─" * own for own in widths], *rows):
        for line in itertools.zip_longest(*map(_folded, row, widths), fillvalue=""):
            cells = (
                pad(cell, own + len(cell) - _width(cell)) for pad, cell, own in zip(pads, line, widths, strict=True)
            )
            lines.append("  ".join(cells).rstrip())
    return lines


def _width(cell: str) -> int:
    return len(cell) if cell.isascii() else cell_len(cell)


def _folded(cell: str, width: int) -> list[str]:
    """rich only wraps, as its tables take a second for 5,000 cells and a real board can have 100,000."""
    if _width(cell) <= width:
        return [cell]
    from rich.console import Console
    from rich.text import Text

    return [line.plain.rstrip() for line in Text(cell).wrap(Console(), width, overflow="fold")]

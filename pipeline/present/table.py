"""A table as text: aligned columns, CSV, JSON, Markdown or LaTeX. Whatever is in a cell stays text."""

import csv
import functools
import io
import json
import math
import re
import shutil
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from pipeline.core.sqltext import as_spreadsheet_text

_GAP = "  "
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"},
    **{
        "±": r"$\pm$",
        "×": r"$\times$",
        "÷": r"$\div$",
        "−": "$-$",
        "↓": r"$\downarrow$",
        "–": "--",
        "—": "---",
    },
}


@dataclass
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    notes: list[str] = field(default_factory=list)
    best: set[tuple[int, int]] = field(default_factory=set)  # the rows and columns to set in bold

    @classmethod
    def of(cls, records: Sequence[dict[str, Any]], columns: Sequence[str] = ()) -> "Table":
        columns = columns or (list(records[0]) if records else [])
        return cls(columns, [[record.get(column) for column in columns] for record in records])

    def is_numeric(self, column: int) -> bool:
        filled = [row[column] for row in self.rows if row[column] is not None]
        return bool(filled) and all(_is_number(value) for value in filled)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


@functools.lru_cache(maxsize=2**14)
def fixed(value: float, digits: int) -> str:
    """Rounds the number as it reads, half up, so that 0.125 is 0.13 and no zero has a sign."""
    if abs(value) >= 1e9:
        return f"{value:.{digits}e}"
    rounded = Decimal(f"{value:.15g}").quantize(Decimal(10) ** -digits, ROUND_HALF_UP)
    return f"{rounded + 0:f}"


def text_of(value: Any, digits: int | None = None) -> str:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return ""
    if isinstance(value, float):
        return repr(value) if digits is None else fixed(value, digits)
    return str(value).lower() if isinstance(value, bool) else str(value)


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def screen_width() -> int:
    return max(shutil.get_terminal_size().columns, 60)


def wrap(text: str, indent: str = "", hang: str = "  ") -> str:
    return textwrap.fill(
        printable(text), screen_width(), initial_indent=indent, subsequent_indent=indent + hang,
        break_long_words=False, break_on_hyphens=False,
    )  # fmt: skip


def align(lines: Sequence[Sequence[str]], is_right: Sequence[bool]) -> list[str]:
    """The first line is the header, and gets a rule."""
    widths = [max(width_of(line[i]) for line in lines) for i in range(len(is_right))]

    def join(cells: Sequence[str]) -> str:
        pads = (" " * (width - width_of(cell)) for cell, width in zip(cells, widths, strict=True))
        parts = (pad + cell if right else cell + pad for cell, pad, right in zip(cells, pads, is_right, strict=True))
        return _GAP.join(parts).rstrip()

    return [join(lines[0]), _GAP.join("─" * width for width in widths), *map(join, lines[1:])]


def as_text(table: Table, digits: int | None, width: int | None = None) -> str:
    """With a `width`, long text is wrapped within its column."""
    is_right = [table.is_numeric(i) for i in range(len(table.columns))]
    lines = [[printable(text_of(value, digits)) for value in row] for row in (table.columns, *table.rows)]
    widths = [max(len(line[i]) for line in lines) for i in range(len(is_right))]
    while width and sum(widths) + len(_GAP) * (len(widths) - 1) > width and max(widths) > 24:
        widths[widths.index(max(widths))] -= 1
    wrapped = []
    for line in lines:
        parts = [
            textwrap.wrap(cell, most) if len(cell) > most else [cell] for cell, most in zip(line, widths, strict=True)
        ]
        wrapped += [
            [part[i] if i < len(part) else "" for part in parts] for i in range(max(map(len, parts), default=0))
        ]
    return "\n".join([*(align(wrapped, is_right) if wrapped else []), *map(wrap, table.notes)]) + "\n"


def as_csv(table: Table, digits: int | None) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [as_spreadsheet_text(value) if isinstance(value, str) else text_of(value, digits) for value in row]
        for row in (table.columns, *table.rows)
    )
    return out.getvalue()


def as_json(table: Table, digits: int | None) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, float | Decimal):
            return float(text) if (text := text_of(float(value), digits)) else None
        if isinstance(value, dict):
            return {str(key): plain(item) for key, item in value.items()}
        return [plain(item) for item in value] if isinstance(value, list | tuple) else value

    records = (dict(zip(table.columns, map(plain, row), strict=True)) for row in table.rows)
    lines = ",\n".join(f"  {json.dumps(record, ensure_ascii=False, default=str)}" for record in records)
    return f"[\n{lines}\n]\n" if lines else "[]\n"


def markdown_text(text: str) -> str:
    text = re.sub(r"[\\|*`\[\]~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_markdown(table: Table, digits: int | None) -> str:
    lines = [[markdown_text(text_of(value, digits)) for value in row] for row in (table.columns, *table.rows)]
    lines.insert(1, ["---:" if table.is_numeric(i) else "---" for i in range(len(table.columns))])
    body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return body + "".join(f"\n{markdown_text(note)}\n" for note in table.notes)


def latex_text(text: str) -> str:
    # pdfLaTeX stops at a character that its fonts lack, so one is written as its code point.
    def escape(character: str) -> str:
        is_safe = character.isascii() or (character.isalpha() and "À" <= character <= "ÿ" and character not in "ÐðÞþ")
        return _LATEX.get(character, character if is_safe else f"{{[U+{ord(character):04X}]}}")

    return "".join(map(escape, printable(text)))


def as_latex(table: Table, digits: int | None) -> str:
    def cell(row: int, column: int, value: Any) -> str:
        text = latex_text(text_of(value, digits))
        text = text.replace("-", "$-$", 1) if _is_number(value) and value < 0 else text
        return rf"\textbf{{{text}}}" if (row, column) in table.best else text

    alignment = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.columns)))
    body = [" & ".join(cell(r, c, value) for c, value in enumerate(row)) + r" \\" for r, row in enumerate(table.rows)]
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}.",
            *(f"% {printable(note).encode('ascii', 'replace').decode()}" for note in table.notes),
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            " & ".join(map(latex_text, table.columns)) + r" \\",
            r"\midrule",
            *body,
            r"\bottomrule",
            "\\end{tabular}\n",
        ]
    )


def render(table: Table, style: str, digits: int | None, width: int | None = None) -> str:
    if style == "table":
        return as_text(table, digits, width)
    return {"csv": as_csv, "json": as_json, "markdown": as_markdown, "latex": as_latex}[style](table, digits)

"""A table as LaTeX that needs only booktabs."""

from typing import Any

from pylatexenc.latexencode import unicode_to_latex

from pipeline.analyse.table import Table
from pipeline.present.formats import is_number, is_numeric, text_of
from pipeline.present.screen import printable

# After \\ these would be read as its arguments, and the default font has no bar.
_OWN = {
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "|": r"\textbar{}",
    "−": "$-$",
    "↓": r"$\downarrow$",
    "±": r"$\pm$",
    "–": "--",
}
_NEEDS_T1 = "«»ÐðÞþĄąĐđĘęĮįŊŋŲų‚„‹›"
# pylatexenc's other translations, Cyrillic among them, need packages without which pdfLaTeX stops.
_RANGES = ((" ", "ň"), ("Ŋ", "ž"), ("Α", "ω"), ("‒", "…"), ("€", "€"), ("™", "™"), ("←", "↓"), ("≤", "≥"))


def _character(character: str) -> str:
    if character in _OWN:
        return _OWN[character]
    is_covered = any(first <= character <= last for first, last in _RANGES)
    latex = unicode_to_latex(character, unknown_char_policy="ignore", unknown_char_warning=False) if is_covered else ""
    if character in _NEEDS_T1:
        return rf"{{\fontencoding{{T1}}\selectfont{latex}}}"
    return latex or f"{{[U+{ord(character):04X}]}}"


def latex_text(text: str) -> str:
    return "".join(c if c.isascii() and c.isalnum() else _character(c) for c in printable(text))


def as_latex(table: Table, digits: int | None) -> str:
    def cell(row: int, column: int, value: Any) -> str:
        text = latex_text(text_of(value, digits))
        text = text.replace("-", "$-$", 1) if is_number(value) and value < 0 else text
        return rf"\textbf{{{text}}}" if (row, column) in table.best else text

    alignment = "".join("r" if is_numeric(table, i) else "l" for i in range(len(table.columns)))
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

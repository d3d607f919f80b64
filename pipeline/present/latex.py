"""A table as LaTeX."""

import re

from pylatexenc.latexencode import unicode_to_latex

from pipeline.analyse.table import Table
from pipeline.present.formats import cell_text, is_number, is_numeric, signed, text_of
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
    "Δ": r"$\Delta$",
    "<": "$<$",
    ">": "$>$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "§": r"$^\S$",
    "¶": r"$^\P$",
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
    """A bare tabular with its notes as comments, or with a caption a whole table that shrinks to fit the page."""
    sides = ["r" if is_numeric(table, i) else "l" for i in range(len(table.columns))]
    lines = [list(map(latex_text, table.columns))]
    if table.subheads:
        subheads = (latex_text(table.subheads.get(i, "")) for i in range(len(sides)))
        lines.append([text and rf"{{\scriptsize {text}}}" for text in subheads])
    columns = [_column(table, c, digits) for c in range(len(sides))]
    body = []
    for number, line in enumerate(zip(*columns, strict=True)):
        body += [r"\midrule"] if number in table.breaks else []
        body.append(" & ".join(line) + r" \\")
    foot = rf"\multicolumn{{{len(sides)}}}{{l}}{{\scriptsize {latex_text(table.foot or '')}}} \\"
    tabular = [
        rf"\begin{{tabular}}{{{''.join(sides)}}}",
        r"\toprule",
        *(" & ".join(line) + r" \\" for line in lines),
        r"\midrule",
        *body,
        r"\bottomrule",
        *([foot] if table.foot and not table.caption else []),
        r"\end{tabular}",
    ]
    if table.caption:
        caption = rf"\caption{{{latex_text(table.caption)}}}\smallskip"
        fitted = [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%", *tabular[:-1], tabular[-1] + "}"]
        whole = [
            r"% Needs \usepackage{booktabs,graphicx}.",
            r"\begin{table}",
            r"\centering",
            caption,
            *fitted,
            r"\end{table}",
        ]
    else:
        whole = [r"% Needs \usepackage{booktabs}.", *(f"% {_comment(note)}" for note in table.notes), *tabular]
    return "\n".join(whole) + "\n"


def _comment(note: str) -> str:
    return "".join(c if c.isascii() else _character(c) for c in printable(note))


def _column(table: Table, column: int, digits: int | None) -> list[str]:
    """Errors and gaps are small, and are padded alike so that the scores stay in line."""
    places = [(row, column) for row in range(len(table.rows))]
    errors = _padded([f"±{text_of(table.errors[it], digits)}" if it in table.errors else "" for it in places])
    gaps = _padded(
        [f"({signed(table.gaps[it][0], digits)}{table.gaps[it][1]})" if it in table.gaps else "" for it in places]
    )
    cells = []
    for place, error, gap in zip(places, errors, gaps, strict=True):
        text = latex_text(cell_text(table, *place, digits))
        text = _with_signs(text) if is_number(table.rows[place[0]][column]) else text
        text = rf"\textbf{{{text}}}" if place in table.best else text
        # A mark takes no room, so that the digits stay in line.
        mark = rf"\rlap{{{latex_text(table.marks[place])}}}" if place in table.marks else ""
        space = r"\enspace" if gap and any(it in table.marks for it in places) else r"\," if gap else ""
        cells.append(f"{text}{error}{mark}{space}{gap}")
    return cells


def _with_signs(text: str) -> str:
    return re.sub(r"^(\(?)([-+])", r"\1$\2$", text)


def _padded(texts: list[str]) -> list[str]:
    def latex(text: str) -> str:
        return _with_signs(latex_text(text)).replace(r"$\pm$", r"\,$\pm$\,")

    shapes = [re.sub(r"\d", "0", text).replace("-", "+") for text in texts]
    widest = max(shapes, key=len, default="")
    padded = [
        latex(text) if shape == widest else rf"\rlap{{{latex(text)}}}" * bool(text) + rf"\phantom{{{latex(widest)}}}"
        for text, shape in zip(texts, shapes, strict=True)
    ]
    return [text and rf"{{\scriptsize{text}}}" for text in padded]

"""CSV and TSV as spreadsheets save them, for reference tables and published ones alike."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from pipeline.core.errors import BadFile
from pipeline.core.values import tidy
from pipeline.read.limits import MAX_CELLS, check_limit

_DELIMITERS = ("\t", ";", ",", "|")


def read_delimited(text: str) -> list[tuple[int, list[str]]]:
    """Each row that isn't blank or a comment, with the line that it starts on."""
    return [
        (line, cells)
        for line, cells, _ in read_records(text)
        if any(cells) and not (cells[0].startswith(("#", "```")) and not any(cells[1:]))
    ]


def read_records(text: str) -> Iterator[tuple[int, list[str], str]]:
    """Each record's first line, its cells, and its text as written."""
    text = re.sub(r"\r+\n?", "\n", text.rstrip("\x1a"))
    if stated := re.match(r'"?sep=(.)"?.*', text):
        delimiter, text = stated[1], text[stated.end() :]
    else:
        delimiter = _sniff(text)
    check_limit(text.count("\n"), MAX_CELLS, "cells")
    lines, has_open_quote = io.StringIO(text).readlines(), text.count('"') % 2
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    line, n_cells = 1, 0
    try:
        for cells in reader:
            n_cells += len(cells)
            check_limit(n_cells, MAX_CELLS, "cells")
            if has_open_quote and any(delimiter in rest and "\n" in rest for rest in cells):
                raise csv.Error("a quote is never closed")
            yield line, [_unescape(tidy(cell)) for cell in cells], "".join(lines[line - 1 : reader.line_num])
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadFile("invalid_csv", f"line {line}: not valid CSV ({error}). Check its quotes.") from error


def _sniff(text: str) -> str:
    """The delimiter on which most early lines agree. Commas lose ties, as they are also decimal marks."""
    lines = [line for line in re.sub(r'"[^"]*"', "", text[:65536]).split("\n") if line.strip()]
    lines = [line for line in lines if not line.startswith("# ")][:20] or lines[:20]

    def agreement(delimiter: str) -> tuple[int, int]:
        counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return sum(counts.values()), max(counts.values(), default=0)

    best = max(_DELIMITERS, key=agreement)
    return best if agreement(best)[0] else ","


def _unescape(cell: str) -> str:
    """Undoes the two ways of keeping a spreadsheet from taking text for a formula or a number."""
    if not cell.startswith(("=", "'")):
        return cell
    if found := re.fullmatch(r'="(.*)"', cell):
        return found[1]
    return cell[1:] if re.match(r"'[=+@-]", cell) else cell

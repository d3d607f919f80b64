"""The tables in a Markdown or HTML page, with their headings and captions."""

import itertools
import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pipeline.core.text import split_lines
from pipeline.core.values import tidy
from pipeline.read.limits import MAX_CELLS, too_many_cells
from pipeline.read.published.html import Content, Grid, html_content, html_grids

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
# Without the other block rules, a table is found inside a code fence, a list or <details> too.
_BLOCKS = MarkdownIt("zero").enable(["table", "reference"])
_RULE = re.compile(r"(?=.*\|)\|?(?:\s*:?-+:?\s*\|)*(?:\s*:?-+:?\s*)?")
_BAR = re.compile(r"(?<!\\)\|")
_MAX_CELL = 4000


def _inline(markdown: str, references: dict[str, Any]) -> Content:
    if maths := re.fullmatch(r"\s*\$([^$]{1,200})\$\s*", markdown):
        markdown = re.sub(r"\\[a-z]*|[{}]", "", maths[1].replace(r"\pm", "±").replace("_", " "))
    markdown = re.sub(r"\[\^\w+\]", "", markdown[:_MAX_CELL].strip())
    if not re.search(r"[*_`\[<\\&~]", markdown):
        return tidy(markdown), None
    return html_content(_INLINE.renderInline(markdown, references))


def _is_rule(line: str) -> bool:
    return "-" in line and bool(_RULE.fullmatch(line.strip()))


def _unflatten(line: str) -> list[str]:
    """Splits a line on which a table lost its line breaks: the rule's width says where rows end."""
    if "| |" not in line or not re.search(r"\| ?:?---", line) or _is_rule(line):
        return [line]
    parts, lines, start, index = _BAR.split(line), [], 0, 1
    while index < len(parts):
        width = 0
        while index + width < len(parts) and re.fullmatch(r"\s*:?---+:?\s*", parts[index + width]):
            width += 1
        first = index - width - 1
        if width < 2 or first <= start or parts[index - 1].strip():
            index += max(width, 1)
            continue
        lines += re.split(r" (?=#+ )", "|".join(parts[start:first]))
        while first + width < len(parts):
            lines.append("|" + "|".join(parts[first : first + width]) + "|")
            start = first + width
            if parts[start].strip():
                break
            first = start + 1
        lines.append("")
        index = start + 1
    return [*lines, "|".join(parts[start:])]


def _html_end(lines: list[tuple[int, str]], start: int) -> int:
    for index in range(start, len(lines)):
        line = lines[index][1].lower()
        if line.rfind("</table") > line.rfind("<table"):
            return index + 1
    return len(lines)


def _squared(lines: list[str]) -> str:
    """Widens a table's rows to its longest, or Markdown would drop surplus cells, or rows, or the whole table."""
    squared = []
    for has_bar, group in itertools.groupby(lines, key=lambda line: "|" in line):
        block = list(group)
        rule = next((place for place, line in enumerate(block) if has_bar and place and _is_rule(line)), 0)
        if rule:
            bare = [re.sub(r"^\||(?<!\\)\|$", "", line) for line in block]
            widths = [len(_BAR.split(line)) for line in bare]
            if (widest := max(widths)) * len(block) > 2 * MAX_CELLS:
                raise too_many_cells()
            block = [f"|{line} |" + " |" * (widest - width) for line, width in zip(bare, widths, strict=True)]
            block[rule] = "|" + "---|" * widest
        squared += block if has_bar else [line if re.match(r"\[[^\]]+\]: ", line) else "" for line in block]
    return "\n".join(squared)


class _TableTokens(list[Token]):
    """Keeps only tables, rows and cells' text. The other tokens would take most of a large table's memory."""

    def append(self, token: Token) -> None:
        if token.type in ("table_open", "tr_open") or (token.type == "inline" and token.level > 1):
            super().append(token)


def _markdown_tables(lines: list[str], references: dict[str, Any]) -> dict[int, list[tuple[int, list[str]]]]:
    """Each table's rows and their places, by the place of its first line."""
    tables: dict[int, list[tuple[int, list[str]]]] = {}
    tokens = _TableTokens()
    _BLOCKS.block.parse(_squared(lines), _BLOCKS, references, tokens)
    for token in tokens:
        if token.map and token.type == "table_open":
            rows = tables[token.map[0]] = []
        elif token.map and token.type == "tr_open":
            rows.append((token.map[0], []))
        else:
            rows[-1][1].append(token.content)
    return tables


def markup_grids(text: str) -> list[Grid]:
    if text.count("|") + text.count("\n") > 2 * MAX_CELLS:
        raise too_many_cells()
    text = re.sub(r"<!--(?:.*?-->|.*)", lambda comment: "\n" * comment[0].count("\n"), text, flags=re.DOTALL)
    lines = [(n, part) for n, line in enumerate(split_lines(text), 1) for part in _unflatten(line)]
    references: dict[str, Any] = {}
    tables = _markdown_tables([line.strip().lstrip("> ") for _, line in lines], references)
    grids: list[Grid] = []
    heading, above, index = "", "", 0
    while index < len(lines):
        number, line = lines[index]
        end, n_grids, prose = index + 1, len(grids), ""
        if "<table" in line.lower():
            end = _html_end(lines, index)
            found_grids, prose = html_grids("\n".join(part for _, part in lines[index:end]), number, heading)
            grids += found_grids
        elif rows := tables.get(index):
            end = max(rows[-1][0] + 1, index + 2)
            cells = [
                (lines[i][0], [_inline(cell, references) for cell in row])
                for i, row in rows
                if not _is_rule(lines[i][1])
            ]
            grids.append(Grid(heading, "", cells))
        elif found := re.match(r"\s*(?:#+ |<h\d>)(.*)", line):
            heading, above = _inline(found[1], references)[0], ""
        else:
            prose = _inline(line, references)[0]
        if len(grids) > n_grids:
            if re.match(r"Table \d|.*:$", above):  # it introduces this table, and doesn't describe the one before
                grids[n_grids].caption = grids[n_grids].caption or above
                if n_grids and grids[n_grids - 1].caption == above:
                    grids[n_grids - 1].caption = ""
            above = ""
        if prose and grids and grids[-1].heading == heading and not grids[-1].caption:
            grids[-1].caption = prose
        above, index = prose or above, end
    return grids

"""The tables in a Markdown or HTML page, with each cell as a reader sees it."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any

from markdown_it import MarkdownIt

from pipeline.core.text import split_lines
from pipeline.core.values import tidy

Content = tuple[str, str | None]  # a cell's text and its link

_MARKDOWN = MarkdownIt("commonmark").enable("strikethrough")
_RULE_CELL = re.compile(r"\s*:?-+:?\s*")
_BAR = re.compile(r"(?<!\\)\|")
_STYLING = re.compile("b|big|center|code|del|em|font|i|img|ins|kbd|mark|s|small|span|strike|strong|sub|u")
_MAX_SPAN = 100
_MAX_CELL = 4000


@dataclass
class Grid:
    heading: str = ""
    caption: str = ""
    rows: list[tuple[int, list[Content]]] = field(default_factory=list)


class _Html(HTMLParser):
    """Collects tables, and the text outside them."""

    def __init__(self, first_line: int = 1) -> None:
        super().__init__()
        self.first_line = first_line
        self.grids: list[Grid] = []
        self.text: list[str] = []
        self.link: str | None = None
        self.heading = ""
        self.n_hidden = 0
        self.is_in_note = False
        self.spans: tuple[int, int] | None = None  # set while a cell is open
        self.from_above: dict[int, tuple[int, Content]] = {}

    def take(self) -> Content:
        content = tidy("".join(self.text)), self.link
        self.text, self.link, self.n_hidden = [], None, 0
        return content

    def fill_from_above(self, row: list[Content]) -> None:
        while len(row) in self.from_above:
            n_left, content = self.from_above.pop(len(row))
            if n_left > 1:
                self.from_above[len(row)] = n_left - 1, content
            row.append(content)

    def close_cell(self) -> None:
        if self.spans:
            (n_rows, n_columns), content, row = self.spans, self.take(), self.grids[-1].rows[-1][1]
            self.fill_from_above(row)
            for _ in range(n_columns):
                if n_rows > 1:
                    self.from_above[len(row)] = n_rows - 1, content
                row.append(content)
            self.fill_from_above(row)
            self.spans = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag in ("table", "tr", "td", "th"):
            self.close_cell()
        if tag == "table":
            self.grids.append(Grid(self.heading))
            self.from_above = {}
        elif tag == "tr" and self.grids:
            self.grids[-1].rows.append((self.first_line + self.getpos()[0] - 1, []))
        elif tag in ("td", "th") and self.grids and self.grids[-1].rows:
            self.take()
            self.spans = _span(given.get("rowspan", "")), _span(given.get("colspan", ""))
        elif re.fullmatch(r"h\d|caption", tag) and not self.spans:
            self.take()
        elif tag == "a":
            self.link = self.link or (None if self.n_hidden else given.get("href"))
        elif tag in ("sup", "script", "style"):
            self.n_hidden += 1
        elif tag == "sub" and "".join(self.text).strip():  # a note on what precedes it, never more digits
            self.text.append(" (")
            self.is_in_note = True
        elif tag in ("br", "p", "div"):
            self.text.append(" ")
        elif not _STYLING.fullmatch(tag) and self.spans:
            self.text.append(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("table", "tr", "td", "th"):
            self.close_cell()
        elif re.fullmatch(r"h\d", tag) and not self.spans:
            self.heading = self.take()[0]
        elif tag == "sub" and self.is_in_note:
            self.text.append(")")
            self.is_in_note = False
        elif tag == "caption" and self.grids:
            self.grids[-1].caption = self.take()[0]
        elif tag in ("sup", "script", "style"):
            self.n_hidden = max(0, self.n_hidden - 1)

    def handle_data(self, data: str) -> None:
        if not self.n_hidden:
            self.text.append(data)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        return i + 3  # the standard parser asserts on a malformed `<![`


def _span(text: str) -> int:
    return min(max(int(text), 1), _MAX_SPAN) if re.fullmatch(r"[0-9]{1,6}", text) else 1


def _inline(markdown: str, references: dict[str, Any]) -> Content:
    if maths := re.fullmatch(r"\s*\$([^$]{1,200})\$\s*", markdown):
        markdown = re.sub(r"\\[a-z]*|[{}]", "", maths[1].replace(r"\pm", "±").replace("_", " "))
    markdown = re.sub(r"\[\^\w+\]", "", markdown[:_MAX_CELL].strip())
    if not re.search(r"[*_`\[<\\&~]", markdown):
        return tidy(markdown), None
    parser = _Html()
    parser.feed(_MARKDOWN.renderInline(markdown, references))
    parser.close()
    return parser.take()


def _cells(line: str) -> list[str]:
    return _BAR.split(re.sub(r"^\||(?<!\\)\|$", "", line.strip().lstrip("> ")))


def _is_rule(line: str) -> bool:
    return "|" in line and all(_RULE_CELL.fullmatch(cell) for cell in _cells(line))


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


def markup_grids(text: str) -> list[Grid]:
    text = re.sub(r"<!--(?:.*?-->|.*)", lambda comment: "\n" * comment[0].count("\n"), text, flags=re.DOTALL)
    lines = [(n, part) for n, line in enumerate(split_lines(text), 1) for part in _unflatten(line)]
    references: dict[str, Any] = {}
    _MARKDOWN.parse(
        "\n".join(line[:_MAX_CELL] for _, line in lines if re.match(r" {0,3}\[[^\]]+\]: ", line)), references
    )
    grids: list[Grid] = []
    heading, above, index = "", "", 0
    while index < len(lines):
        number, line = lines[index]
        end, n_grids, prose = index + 1, len(grids), ""
        if "<table" in line.lower():
            end, parser = _html_end(lines, index), _Html(number)
            parser.heading = heading
            parser.feed("\n".join(part for _, part in lines[index:end]))
            parser.close()
            parser.close_cell()
            grids += parser.grids
            prose = parser.take()[0]
        elif "|" in line and end < len(lines) and _is_rule(lines[end][1]):
            while end < len(lines) and "|" in lines[end][1]:
                end += 1
            rows = [(n, _cells(row)) for n, row in lines[index:end] if not _is_rule(row)]
            grids.append(Grid(heading, "", [(n, [_inline(cell, references) for cell in row]) for n, row in rows]))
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

"""The tables in HTML, with each cell as a reader sees it."""

import re
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from pipeline.core.values import tidy
from pipeline.read.limits import MAX_CELLS, too_many_cells

Content = tuple[str, str | None]  # a cell's text and its link

_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = ("sup", "script", "style", "table")
_STYLING = re.compile("a|b|big|center|code|del|em|font|i|img|ins|kbd|mark|s|small|span|strike|strong|sub|u")
_END = re.compile("</(body|html)>", re.IGNORECASE)  # after which the parser would drop the rest
_MAX_SPAN = 100


@dataclass
class Grid:
    heading: str = ""
    caption: str = ""
    rows: list[tuple[int, list[Content]]] = field(default_factory=list)


def _parse(html: str) -> Any:
    return etree.fromstring(f"<body>{_END.sub('', html)}".encode(), _PARSER)


def _content(element: Any) -> Content:
    parts: list[str] = []
    links: list[str] = []

    def visit(parent: Any) -> None:
        parts.append(parent.text or "")
        for child in parent:
            is_note = child.tag == "sub" and "".join(parts).strip()  # on what precedes it, never more digits
            if child.tag not in _UNSEEN:
                links.extend(filter(None, [child.get("href")] if child.tag == "a" else []))
                if child.tag in ("br", "p", "div"):
                    parts.append(" ")
                elif element.tag in ("td", "th") and not _STYLING.fullmatch(child.tag):
                    parts.append(f"<{child.tag}>")  # a part of a name, such as <think>
                parts.append(" (" if is_note else "")
                visit(child)
                parts.append(")" if is_note else "")
            parts.append(child.tail or "")

    visit(element)
    return tidy("".join(parts)), next(iter(links), None)


def html_content(html: str) -> Content:
    return _content(_parse(html))


def _span(cell: Any, name: str) -> int:
    return min(max(int(text), 1), _MAX_SPAN) if re.fullmatch(r"[0-9]{1,6}", text := cell.get(name, "")) else 1


def _rows(table: Any, first_line: int) -> list[tuple[int, list[Content]]]:
    """A cell that spans others gives its text to each of them."""
    lines = [line for line in table.iter("tr") if next(line.iterancestors("table")) is table]
    rows: list[dict[int, Content]] = [{} for _ in lines]
    n_cells = 0
    for row_no, line in enumerate(lines):
        column = 0
        for cell in line.iterchildren("td", "th"):
            while column in rows[row_no]:
                column += 1
            content, width, height = _content(cell), _span(cell, "colspan"), _span(cell, "rowspan")
            if (n_cells := n_cells + width * height) > MAX_CELLS:
                raise too_many_cells()
            for row in rows[row_no : row_no + height]:
                row.update(dict.fromkeys(range(column, column + width), content))
    return [
        (first_line + line.sourceline - 1, [row.get(column, ("", None)) for column in range(max(row, default=-1) + 1)])
        for line, row in zip(lines, rows, strict=True)
    ]


def html_grids(html: str, first_line: int, heading: str) -> tuple[list[Grid], str]:
    """The tables, and the text after the last."""
    grids, after = [], ""
    for element in _parse(html).iter("table", *_HEADINGS):
        if element.tag == "table":
            caption = element.find("caption")
            grids.append(Grid(heading, "" if caption is None else _content(caption)[0], _rows(element, first_line)))
            after = " ".join([element.tail or "", *(_content(other)[0] for other in element.itersiblings("p", "div"))])
        elif next(element.iterancestors("table"), None) is None:
            heading = _content(element)[0]
    return grids, tidy(after)

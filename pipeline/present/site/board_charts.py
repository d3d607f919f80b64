"""What a board's charts need of its rows: a name, a colour for the publisher and a shape for the bracket."""

from collections import Counter
from collections.abc import Iterable

from markupsafe import Markup

from pipeline.analyse.table import Record
from pipeline.core.names import entry_name
from pipeline.present.charts.render import Spec
from pipeline.present.charts.site import leaders_svg
from pipeline.present.formats import fixed
from pipeline.present.screen import printable
from pipeline.present.site.page import N_COLOURS, series_colour

_MOST_LEADERS = 12  # as in board-charts.js
_SHAPES = {"circle": "●", "square": "■", "triangle-up": "▲", "diamond": "◆", "triangle-down": "▼"}


def add_looks(rows: list[Record]) -> list[Record]:
    """Returns the legend. The colours go to the publishers with the most rows, where a leading row counts thrice."""
    drawn = [row for row in rows if row["avg"] is not None]
    weights: Counter[str] = Counter()
    for row in drawn:
        weights[_publisher(row).lower()] += 3 if 0 < (row["place"] or 0) <= _MOST_LEADERS else 1
    spelling = {name.lower(): name for name in map(_publisher, reversed(drawn))}
    names = [name for name, _ in weights.most_common() if name][:N_COLOURS]
    colours = {name: series_colour(number) for number, name in enumerate(names)}
    brackets = list(dict.fromkeys(row["bracket"] for row in drawn))
    shapes = {bracket: list(_SHAPES)[number % len(_SHAPES)] for number, bracket in enumerate(brackets)}
    for row in rows:
        row["colour"] = colours.get(_publisher(row).lower(), "var(--series-other)")
        row["shape"], row["short"] = shapes.get(row["bracket"], "circle"), _short_name(row)
    legend = [{"text": spelling[name], "sign": "●", "colour": colour} for name, colour in colours.items()]
    if len(weights) > len(colours):
        legend.append({"text": "other publishers", "sign": "●", "colour": "var(--series-other)"})
    signs = [{"text": bracket, "sign": _SHAPES[shape], "colour": None} for bracket, shape in shapes.items()]
    return signs + legend if len(signs) > 1 else legend


def _owner(model: str) -> str:
    owner, _, name = model.partition("/")
    return owner if name and "/" not in name and owner[:1].isalnum() else ""


def _publisher(row: Record) -> str:
    """The owner in a hub id stands in for a publisher that models.csv doesn't give."""
    return str(row["publisher"] or _owner(row["model"]))


def _short_name(row: Record) -> str:
    name = printable(entry_name(row))
    return name if len(name) <= 32 else f"{name[:18]}…{name[-13:]}"


def picture(brackets: Iterable[list[Record]], intervals: Spec, title: str) -> Markup | None:
    """The first chart as it stands before any script runs."""
    drawn = list(filter(None, ([row for row in rows if row["standing"] is not None] for rows in brackets)))
    points = [_point(row) for rows in drawn for row in rows[: max(_MOST_LEADERS // len(drawn), 1)]]
    return leaders_svg(intervals, points, title) if points else None


def _point(row: Record) -> Record:
    value, margin = row["standing"], row["margin"]
    ends = {"low": None, "high": None} if margin is None else {"low": value - margin, "high": value + margin}
    is_estimate = row["n_estimated"] and value == row["fair_avg"]
    figures = f"{'~' if is_estimate else ''}{fixed(value, 1)}{' ± ?' if margin is None else ''}"
    figures += "*" * ("typed" in row["flag_codes"])
    texts = {"label": f"{row['place'] or '–'} · {row['short']}", "figures": figures}
    looks = {"colour": row["colour"], "shape": row["shape"], "is_hollow": not row["place"]}
    return {"value": value} | ends | texts | looks

"""One column against another: labelled points with their frontier, or a line for each group."""

import math
import textwrap
from pathlib import Path
from typing import Any

import altair as alt

from pipeline.analyse.plot import Plot
from pipeline.analyse.table import Record
from pipeline.core.errors import FloorboardError
from pipeline.core.levels import natural
from pipeline.present.charts import render
from pipeline.present.charts.axes import SHORT_COUNT, log_ticks
from pipeline.present.charts.looks import COLOURS, DASHES, INK, LINE, MUTED, SHAPES, colours
from pipeline.present.plot import axis_title, key_sentences, points
from pipeline.present.screen import printable

_WIDTH, _HEIGHT = 320, 220  # so that its text can still be read in one column of a paper
_MOST_POINTS = 5000
_MOST_LABELS = 30  # beyond these, only the frontier has them
_MOST_TICKS = 10
_LETTER, _LINE_HEIGHT = 5.4, 11  # a label's size in pixels
_LOG_SPAN = 30  # a wider range of x is drawn on a log scale
Box = tuple[float, float, float, float]


class _Scale:
    """Its domain is fixed here, so that labels can be placed in pixels."""

    def __init__(self, ends: list[float], is_log: bool, length: int, margin: float) -> None:
        self.is_log, self.length = is_log, length
        low, high = self._along(min(ends)), self._along(max(ends))
        room = (high - low) * margin or abs(low) * margin or 1
        self.low, self.high = low - room, high + room
        self.domain = [math.exp(end) if is_log else end for end in (self.low, self.high)]

    def _along(self, value: float) -> float:
        return math.log(value) if self.is_log else value

    def pixel(self, value: float) -> float:
        return (self._along(value) - self.low) / (self.high - self.low) * self.length

    def encoding(self, title: str, ticks: list[float] | None = None) -> dict[str, Any]:
        ticks = ticks or (log_ticks(self.domain[0], self.domain[1], 7) if self.is_log else None)
        largest = max(map(abs, self.domain))
        placed: dict[str, Any] = {"values": ticks} if ticks else {"tickCount": 5}
        placed |= (
            {"labelExpr": SHORT_COUNT} if 1e4 <= largest < 1e15 else {"format": "~e" if largest < 0.01 else ".6~g"}
        )
        scale = alt.Scale(type="log" if self.is_log else "linear", domain=self.domain, nice=False, zero=False)
        return {
            "scale": scale,
            "axis": alt.Axis(title=textwrap.wrap(title, self.length // 5), labelFlush=False, titlePadding=8, **placed),
        }


def draw_plot(plot: Plot, is_log: bool | None, out: Path) -> None:
    if len(plot.rows) > _MOST_POINTS:
        raise FloorboardError(
            f"{len(plot.rows):,} points are too many to draw. Choose up to {_MOST_POINTS:,} with --where."
        )
    rows = [_row(point) for point in points(plot)]
    placed = [row for row in rows if row["x"] is not None]
    datasets = {"points": placed, "levels": [row for row in rows if row["x"] is None]}
    y_ends = [row[end] for row in rows for end in ("y_low", "y_high")]
    is_steep = plot.y.benchmark and plot.y.benchmark["unit"] == "perplexity" and 0 < 5 * min(y_ends) < max(y_ends)
    y_scale = _Scale(y_ends, bool(is_steep), _HEIGHT, 0.07)
    y = y_scale.encoding(axis_title(plot, plot.y))
    base = alt.Chart(alt.NamedData("points"))
    if plot.x.is_numeric:
        x_scale = _x_scale(plot, placed, is_log)
        levels = sorted({row["x"] for row in placed})
        is_ticked = plot.is_lines and len(levels) <= _MOST_TICKS
        x = x_scale.encoding(axis_title(plot, plot.x), levels if is_ticked else None)
        base = base.encode(alt.X("x:Q", **x))
    else:
        axis = alt.Axis(title=axis_title(plot, plot.x), labelAngle=0 if len(placed) < 13 else -40, titlePadding=8)
        base = base.encode(
            alt.X("x:N", sort=sorted({row["x"] for row in placed}, key=natural), axis=axis).scale(
                type="point", padding=0.5
            )
        )
    looks = _looks(plot, rows)
    base = base.encode(**_dodge(plot, placed))
    coloured = base.encode(color=looks["color"])
    layers = [coloured.mark_rule(strokeWidth=1, opacity=0.7).encode(alt.Y("y_low:Q", **y), alt.Y2("y_high:Q"))]
    if any(row["x_error"] for row in placed):
        layers.append(
            coloured.mark_rule(strokeWidth=1, opacity=0.7).encode(
                alt.X("x_low:Q", **x), alt.X2("x_high:Q"), alt.Y("y:Q", **y)
            )
        )
    if plot.frontier:
        steps = alt.Chart(alt.NamedData("steps")).mark_line(color="#cfcfcf", strokeWidth=2.5)
        layers.insert(0, steps.encode(alt.X("x:Q", **x), alt.Y("y:Q", **y), order="order:Q"))
        datasets["steps"] = _steps(plot, placed, x_scale, y_scale)
    if plot.levels:
        level = alt.Chart(alt.NamedData("levels")).mark_rule(strokeDash=DASHES[1], strokeWidth=1.2)
        layers.insert(
            0, level.encode(alt.Y("y:Q", **y), color=looks["color"] if len(plot.levels) > 1 else alt.value(MUTED))
        )
    if plot.is_lines:
        layers.append(coloured.mark_line(strokeWidth=1.6, strokeJoin="round").encode(alt.Y("y:Q", **y)))
    is_crowded = plot.frontier and len(placed) > _MOST_LABELS
    looks["opacity"] = alt.value(alt.expr("datum.on_frontier ? 1 : 0.4") if is_crowded else 1)
    tips = ["label:N", "series:N", "x:N", alt.Tooltip("y:Q", format=",.2f")]
    layers.append(
        base.mark_point(filled=True, size=55 if len(placed) <= 60 else 20).encode(
            alt.Y("y:Q", **y), tooltip=tips, **looks
        )
    )
    crosses = base.transform_filter("datum.is_fewer").mark_text(text="×", fontSize=20, color=INK, baseline="middle")
    layers.append(crosses.encode(alt.Y("y:Q", **y)))
    if plot.frontier:
        _place_labels(placed, x_scale, y_scale, prefers_right=plot.x.is_higher_better)  # outside the frontier
        offsets: dict[str, Any] = {name: alt.expr(f"datum.{name}") for name in ("dx", "dy", "align")}
        text = base.transform_filter("datum.align").mark_text(fontSize=10, color=INK, baseline="middle", **offsets)
        layers.append(text.encode(alt.Y("y:Q", **y), text="label:N"))
    key = textwrap.wrap(" ".join(key_sentences(plot)), 76)
    title = alt.Title(key, orient="bottom", anchor="start", fontSize=10, fontWeight="normal", color=MUTED, offset=10)
    spec = alt.layer(*layers).properties(width=_WIDTH, height=_HEIGHT, title=title).to_dict(validate=False)
    render.save(spec | {"datasets": datasets, "config": render.config(INK, MUTED, LINE, 11)}, out, "Plot")


def _row(point: Record) -> Record:
    """A name is data, and is never part of an expression."""
    row = {key: printable(value) if isinstance(value, str) else value for key, value in point.items()}
    for axis in "xy":
        error = point[f"{axis}_error"]
        row |= {
            f"{axis}_{end}": point[axis] + way * error if error else point[axis]
            for end, way in (("low", -1), ("high", 1))
        }
    return row


def _x_scale(plot: Plot, rows: list[Record], is_log: bool | None) -> _Scale:
    ends = [row[end] for row in rows for end in ("x_low", "x_high")]
    if is_log and min(ends) <= 0:
        raise FloorboardError(
            f"{plot.x.key} reaches {min(ends):g}, which a log scale has no place for. Leave out --log."
        )
    is_log = 0 < _LOG_SPAN * min(ends) < max(ends) if is_log is None else is_log
    return _Scale(ends, is_log, _WIDTH, 0.07 if plot.is_lines else 0.12)


def _steps(plot: Plot, rows: list[Record], x: _Scale, y: _Scale) -> list[Record]:
    """The frontier as stairs, which run out to the figure's two worst edges."""
    best = sorted(((row["x"], row["y"]) for row in rows if row["on_frontier"]), reverse=plot.x.is_higher_better)
    corners, height = [], y.domain[not plot.y.is_higher_better]
    for own_x, own_y in [*best, (x.domain[not plot.x.is_higher_better], best[-1][1])]:
        corners += [(own_x, height), (own_x, height := own_y)]
    return [{"x": own_x, "y": own_y, "order": order} for order, (own_x, own_y) in enumerate(corners)]


def _looks(plot: Plot, rows: list[Record]) -> dict[str, Any]:
    """A series has a shape as well as a colour, so that it survives printing."""
    if not plot.series:
        return {"color": alt.value(COLOURS[0])}
    domain = list(dict.fromkeys(row["series"] for row in rows))
    legend = alt.Legend(title=printable(", ".join(trait.name for trait in plot.series)), symbolLimit=0, symbolOpacity=1)
    return {
        "color": alt.Color("series:N", legend=legend).scale(domain=domain, **colours(len(domain))),
        "shape": alt.Shape("series:N", legend=legend).scale(domain=domain, range=SHAPES),
    }


def _dodge(plot: Plot, rows: list[Record]) -> dict[str, Any]:
    """Series that meet at one x stand a little apart, so that no bar hides another."""
    series = list(dict.fromkeys(row["series"] for row in rows))
    if plot.frontier or not 1 < len(series) <= 8 or len({row["x"] for row in rows}) > _MOST_TICKS:
        return {}
    for row in rows:
        row["shift"] = (series.index(row["series"]) - (len(series) - 1) / 2) * (4 if plot.is_lines else 12)
    return {"xOffset": alt.value(alt.expr("datum.shift"))}


def _place_labels(rows: list[Record], x: _Scale, y: _Scale, prefers_right: bool) -> None:
    """Each goes on the side of its point where it covers least. One that would cover another label is left out."""
    centres = [(x.pixel(row["x"]), _HEIGHT - y.pixel(row["y"])) for row in rows]
    dots = [(px - 4, py - 4, px + 4, py + 4) for px, py in centres]
    bars = [
        (px - 1, _HEIGHT - y.pixel(row["y_high"]), px + 1, _HEIGHT - y.pixel(row["y_low"]))
        for row, (px, _) in zip(rows, centres, strict=True)
    ]
    labels: list[Box] = []
    wanted = [it for it in zip(rows, centres, strict=True) if it[0]["on_frontier"] or len(rows) <= _MOST_LABELS]
    for row, (px, py) in sorted(wanted, key=lambda it: not it[0]["on_frontier"]):
        width = _LETTER * len(row["label"])
        tries: list[tuple[tuple[int, ...], Box, Record]] = []
        sides = [("left", 6, px + 6), ("right", -6, px - 6 - width)]
        for dy in (-7, 8, 0, -14, 15):
            for align, dx, left in sides if prefers_right else sides[::-1]:
                box = (left, py + dy - _LINE_HEIGHT / 2, left + width, py + dy + _LINE_HEIGHT / 2)
                is_outside = box[0] < 0 or box[2] > _WIDTH + 20
                cost = (_n_covered(box, labels), _n_covered(box, dots), is_outside, _n_covered(box, bars), len(tries))
                tries.append((cost, box, {"align": align, "dx": dx, "dy": dy}))
        (n_covered, *_), box, offsets = min(tries)
        if not n_covered:
            labels.append(box)
            row |= offsets


def _n_covered(box: Box, others: list[Box]) -> int:
    return sum(box[0] < it[2] and it[0] < box[2] and box[1] < it[3] and it[1] < box[3] for it in others)

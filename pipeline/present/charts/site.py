"""The site's charts. Each is a drawing with no data: a page's script, or `leaders_svg`, gives it its points.

A point has its `colour` and `shape`, which are CSS, so one drawing suits the light theme and the dark.
"""

import functools
from typing import Any

import altair as alt
from markupsafe import Markup

from pipeline.analyse.table import Record
from pipeline.present.charts import render
from pipeline.present.charts.axes import SHORT_COUNT, count_axis

_INK, _MUTED, _LINE, _PAPER = "var(--ink)", "var(--muted)", "var(--line)", "var(--card)"
_ON_A_PAGE = {"aria": False, "font": "Inter, system-ui, sans-serif"}
_ROW_HEIGHT = 21
_STEPS = [first * 10.0**power for power in range(-4, 16) for first in (1, 2, 5)]
_POINTS = alt.Chart(alt.NamedData("points"))


@functools.cache
def drawings() -> dict[str, render.Spec]:
    """In Vega, by the names that the pages ask for."""
    dollars = "datum.value == free ? 'free' : '$' + format(datum.value, '~g')"
    return {
        "intervals": _intervals(),
        "size": _scatter("Parameters", SHORT_COUNT),
        "price": _scatter("US dollars per million input tokens", dollars),
        "curve": _curve(alt.Scale(nice=False, padding=8), None),
        "log_curve": _curve(alt.Scale(type="symlog", nice=False, padding=8), [0, *(10**n for n in range(1, 16))]),
    }


def leaders_svg(drawing: render.Spec, points: list[Record], title: str) -> Markup:
    """The intervals, for a browser that runs no script."""
    filled = {"points": [point | {"row": row} for row, point in enumerate(points)]}
    data = [table | {"values": filled.get(table["name"], [])} if "source" not in table else table
            for table in drawing["data"]]  # fmt: skip
    sized = drawing | {"data": data, "width": 520, "height": _ROW_HEIGHT * max(len(points), 3)}
    return render.inline_svg(sized, f"{title} with its 95% interval for the leading rows. The table has the numbers.")


def _compiled(layers: list[alt.Chart], left: int, bottom: int) -> render.Spec:
    padding = {"left": left, "right": 10, "top": 8, "bottom": bottom}
    chart = alt.layer(*layers).properties(width=400, height=200, padding=padding, autosize="none")
    more: render.Spec = {"background": None, "config": render.config(_INK, _MUTED, _LINE, 12) | _ON_A_PAGE}
    more |= {"params": [{"name": "free", "value": -1}, {"name": "span", "value": [1, 10]}]}
    more |= {"datasets": {name: [] for name in ("points", "rules", "frontier", "named")}}
    return render.compiled(chart.to_dict(validate=False) | more)


def _dots(base: alt.Chart, size: Any) -> alt.Chart:
    """A hollow dot has no rank, or is not like the others."""
    fill = alt.expr(f"datum.is_hollow ? '{_PAPER}' : datum.colour")
    marks = base.mark_point(
        size=size, opacity=1, strokeWidth=1.4, stroke=alt.expr("datum.colour"), fill=fill, shape=alt.expr("datum.shape")
    )
    dots: alt.Chart = marks.properties(name="dots")
    return dots


def _intervals() -> render.Spec:
    """A row for each point: its name, its interval, and its value in figures."""
    start, end = "min(width * 0.48, 250)", "width - 56"
    scale = alt.Scale(zero=False, nice=False, padding=10, range=[alt.ExprRef(start), alt.ExprRef(end)])
    x: dict[str, Any] = {"scale": scale, "axis": alt.Axis(title=None, tickCount=alt.ExprRef("width / 130"))}
    rows, colour = _POINTS.encode(alt.Y("row:O", axis=None)), alt.expr("datum.colour")
    known = rows.mark_rule(strokeWidth=2, stroke=colour).encode(alt.X("low:Q", **x), alt.X2("high:Q"))
    # An unknown error runs from edge to edge, so that it is never taken for a small one.
    unknown = rows.transform_filter("!isValid(datum.low)").mark_rule(
        x=alt.expr(start), x2=alt.expr(end), stroke=colour, strokeDash=[2, 3], opacity=0.7
    )
    rules = alt.Chart(alt.NamedData("rules")).mark_rule(color=_MUTED, strokeDash=[4, 3]).encode(alt.X("value:Q", **x))
    names = rows.mark_text(align="left", x=0, limit=alt.expr(f"{start} - 8"), color=_INK, fontSize=12)
    figures = rows.mark_text(align="right", x="width", color=_MUTED, fontSize=12)
    dots = _dots(rows, 60).encode(alt.X("value:Q", **x))
    return _compiled(
        [rules, known, unknown, dots, names.encode(text="label:N"), figures.encode(text="figures:N")], 2, 22
    )


def _scatter(x_title: str, tick_text: str) -> render.Spec:
    axis = alt.Axis(title=x_title, labelExpr=tick_text, values=_STEPS, labelOverlap="greedy", labelSeparation=14)
    x = alt.X("x:Q", scale=alt.Scale(type="log", domain=alt.ExprRef("span"), nice=False), axis=axis)
    y = alt.Y("value:Q", scale=alt.Scale(zero=False, nice=False, padding=16), axis=alt.Axis(title=None, tickCount=5))
    frontier = alt.Chart(alt.NamedData("frontier")).encode(x, y, detail="bracket:N")
    line = frontier.mark_line(interpolate="step-after", color=_MUTED, strokeWidth=1, strokeDash=[5, 3])
    dots = _dots(_POINTS.encode(x, y), alt.expr("length(data('points')) < 80 ? 55 : 26"))
    names = alt.Chart(alt.NamedData("named")).mark_text(color=_INK, fontSize=11).encode(x, y, text="short:N")
    spec = _compiled([line, dots, names], 30, 40)
    # Vega-Lite can't ask for this: each name goes where it covers no dot and no other name, or is left out.
    anchors = ["top-left", "top", "left", "right", "top-right", "bottom-right", "bottom", "bottom-left"]
    size = {"signal": "[width, height]"}
    placing = {"type": "label", "size": size, "anchor": anchors, "offset": [6], "avoidMarks": ["dots_marks"]}
    spec["marks"][-1] |= {"name": "names", "transform": [placing]}
    return spec


def _curve(x_scale: alt.Scale, ticks: list[float] | None) -> render.Spec:
    axis = count_axis(None, ticks)
    axis.labelOverlap = "greedy"
    x = alt.X("x:Q", scale=x_scale, axis=axis)
    y: dict[str, Any] = {"scale": alt.Scale(zero=False, padding=8), "axis": count_axis(None)}
    y["axis"].labelExpr = f"abs(datum.value) < 1000 ? datum.label : {SHORT_COUNT}"
    alike = _POINTS.transform_filter("!datum.is_hollow").encode(x, alt.Color("colour:N", scale=None), detail="line:N")
    band = alike.mark_area(opacity=0.16).encode(alt.Y("low:Q", **y), alt.Y2("high:Q"))
    chance = alt.Chart(alt.NamedData("rules")).mark_rule(color=_MUTED, strokeDash=[2, 2]).encode(alt.Y("value:Q", **y))
    line = alike.mark_line(strokeWidth=1.6).encode(alt.Y("value:Q", **y))
    return _compiled([chance, band, line, _dots(_POINTS.encode(x, alt.Y("value:Q", **y)), 16)], 40, 22)

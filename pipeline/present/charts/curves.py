"""Training curves: a panel for each benchmark, and a line for each model and shot count."""

import csv
import io
from pathlib import Path
from typing import Any

import altair as alt

from pipeline.analyse.table import Record, grouped
from pipeline.core.errors import FloorboardError
from pipeline.core.levels import natural
from pipeline.core.saving import chart_kind
from pipeline.present.charts import render
from pipeline.present.charts.axes import count_axis, log_ticks
from pipeline.present.charts.looks import DASHES, INK, LINE, MUTED, colours
from pipeline.present.screen import printable
from pipeline.present.shorten import model_labels
from pipeline.present.words import label, where_true

_MOST_PANELS = 100
_COLUMNS = {1: 1, 2: 2, 3: 3, 4: 2, 5: 3, 6: 3, 7: 4, 8: 4, 9: 3, 10: 4, 11: 4, 12: 4, 16: 4}  # by the number of panels
_MOST_DOTS = 30  # on one line
_AS_CSV = alt.CsvDataFormat(
    type="csv", parse=dict.fromkeys(("x", "score", "stderr", "low", "high", "is_alike"), "number")
)
_X_TITLES = {"step": "Training step", "tokens": "Training tokens", "compute": "Training compute (FLOPs)"}


def draw_curves(points: list[Record], x: str, is_log: bool, out: Path) -> None:
    render.save(curves_chart(points, x, is_log, chart_kind(out) == "html"), out, "Training curves")


def curves_chart(points: list[Record], x: str, is_log: bool, is_interactive: bool) -> render.Spec:
    panels = list(grouped(points, "benchmark").values())
    if len(panels) > _MOST_PANELS:
        raise FloorboardError(
            f"{len(panels):,} panels are too many to draw. Choose up to {_MOST_PANELS} with --benchmarks."
        )
    n_columns = _COLUMNS.get(len(panels), 5)
    figure = _Figure(points, x, is_log, is_interactive, n_columns)
    charts = [figure.panel(number, own, number >= len(panels) - n_columns) for number, own in enumerate(panels)]
    has_seeds = figure.spread == "seed_stddev"
    meanings = {
        "Bands are one standard deviation over the seeds.": has_seeds,
        "Bands are one standard error either way.": not has_seeds and any(point["stderr"] for point in points),
        "The dotted grey line is chance.": any(map(_shown_chance, panels)),
        "A cross was not measured as the rest of its curve was.": any(not point["is_alike"] for point in points),
    }
    key = " ".join(where_true(meanings))
    title = alt.Title(key, orient="bottom", anchor="start", fontSize=11, fontWeight="normal", color=MUTED, offset=10)
    whole = alt.concat(*charts, columns=n_columns, spacing=18).properties(title=title)
    spec: render.Spec = whole.resolve_scale(color="shared", strokeDash="shared").to_dict(validate=False)
    datasets = {f"panel{number}": figure.as_csv(own) for number, own in enumerate(panels)}
    return spec | {"datasets": spec.get("datasets", {}) | datasets, "config": render.config(INK, MUTED, LINE, 11)}


def _shown_chance(own: list[Record]) -> list[Record]:
    chance = own[0]["chance"]
    return [] if chance is None or own[0]["lower_is_better"] else [{"score": chance}]


def _shots(point: Record) -> str:
    if point["n_shot"] is None:
        return "mixed shots" if point["benchmark"] == "avg" else "unknown shots"
    return f"{point['n_shot']}-shot"


class _Figure:
    """What the panels share."""

    def __init__(
        self, points: list[Record], x: str, is_log: bool, is_interactive: bool,
        n_columns: int,
    ) -> None:  # fmt: skip
        self.x, self.is_interactive = x, is_interactive
        self.spread = (
            "seed_stddev" if any(point["seed_count"] for point in points) else "stderr"
        )  # one kind in a figure
        self.width, self.height = {1: (420, 270), 2: (290, 190), 3: (215, 150)}.get(n_columns, (185, 135))
        self.names = dict(sorted(model_labels(points, 48).items(), key=lambda item: natural(item[1])))
        settings = {(point["benchmark"], point["model"], point["n_shot"]) for point in points}
        # Where no model has a benchmark at two counts, its panel's title says the shots, and every line is solid.
        self.has_dashes = len(settings) > len({setting[:2] for setting in settings})
        shots = list(dict.fromkeys(map(_shots, sorted(points, key=lambda p: (p["n_shot"] is None, p["n_shot"])))))
        legend: dict[str, Any] = {"title": None, "orient": "top", "direction": "horizontal", "symbolType": "stroke"}
        legend |= {"symbolStrokeWidth": 2.5, "symbolSize": 400, "symbolOpacity": 1, "offset": 12}
        n_across = max(
            n_columns * (self.width + 50) // (6 * max(map(len, self.names.values())) + 45) - self.has_dashes, 1
        )
        self.colour = alt.Color("model:N").scale(domain=list(self.names.values()), **colours(len(self.names)))
        self.colour = self.colour.legend(**legend, columns=n_across, symbolLimit=0)
        self.dash = alt.StrokeDash("shots:N").scale(domain=shots, range=DASHES).legend(**legend, symbolStrokeColor=INK)
        self.scale, self.ticks = _x_scale([point[x] for point in points], is_log or x == "compute")
        self.picked = alt.selection_point("picked", fields=["model"], bind="legend")

    def as_csv(self, own: list[Record]) -> str:
        """As objects, the points of a long run would take a gigabyte on their way to Vega."""
        rows, text = list(map(self._row, own)), io.StringIO()
        writer = csv.DictWriter(text, rows[0])
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()

    def _row(self, point: Record) -> Record:
        """A name is data, and is never part of an expression."""
        error = point[self.spread] or 0
        low = point["score"] - error
        return {key: point[key] for key in ("score", "stderr", "stage")} | {
            "is_alike": int(point["is_alike"]),
            "x": point[self.x],
            "model": self.names[point["model"]],
            "checkpoint": printable(point["checkpoint"] or ""),
            "shots": _shots(point),
            "low": low if low > 0 or point["unit"] != "perplexity" else point["score"],
            "high": point["score"] + error,
        }

    def panel(self, number: int, own: list[Record], is_lowest: bool) -> alt.LayerChart | alt.FacetChart:
        first = own[0]
        axis = count_axis(_X_TITLES[self.x] if is_lowest else None, self.ticks, is_huge=self.x == "compute")
        base = alt.Chart(alt.NamedData(f"panel{number}", format=_AS_CSV)).encode(
            alt.X("x:Q", scale=self.scale, axis=axis), self.colour, detail=["shots:N", "stage:N"]
        )
        y, alike = _y(own), base.transform_filter("datum.is_alike")
        lines = alike.mark_line(strokeWidth=1.5, strokeJoin="round").encode(y)
        lines = lines.encode(self.dash) if self.has_dashes else lines
        bands = alike.mark_area(opacity=0.14).encode(_y(own, "low"), alt.Y2("high:Q"))
        n_dots = len(own) / len({(point["model"], point["n_shot"]) for point in own})
        layers = [bands, lines, *([alike.mark_circle(size=11, opacity=1).encode(y)] if n_dots <= _MOST_DOTS else [])]
        if any(not point["is_alike"] for point in own):
            unlike = base.transform_filter("!datum.is_alike")
            layers.append(unlike.mark_point(shape="cross", angle=45, size=45, filled=True).encode(y))
        if self.is_interactive:
            layers = [self._dimmed(layer, 0.14 if layer is bands else 1) for layer in layers]
            layers[1] = layers[1].add_params(self.picked)
            numbers = [alt.Tooltip(f"{name}:Q", format=",.2f") for name in ("score", "stderr")]
            facts = ["model:N", "checkpoint:N", "shots:N", alt.Tooltip("x:Q", title=self.x, format=","), *numbers]
            layers.append(base.mark_circle(size=120, opacity=0).encode(y, tooltip=facts))
        if chance := _shown_chance(own):
            layers.insert(0, alt.Chart(alt.InlineData(chance)).mark_rule(color="#777777", strokeDash=[2, 2]).encode(y))
        title = alt.Title(label(first, printable(first["name"])[:40]), subtitle=self._measure(own))
        title.anchor, title.frame, title.offset = "start", "group", 6
        return alt.layer(*layers).properties(title=title, width=self.width, height=self.height)

    def _dimmed(self, layer: alt.Chart, opacity: float) -> alt.Chart:
        return layer.encode(opacity=alt.when(self.picked).then(alt.value(opacity)).otherwise(alt.value(opacity / 8)))

    def _measure(self, own: list[Record]) -> str:
        if own[0]["benchmark"] == "avg":
            counts = sorted({len(point["averaged"].split()) for point in own})
            return f"normalised, over {' or '.join(map(str, counts))} benchmarks"
        metrics = " or ".join(sorted({point["metric"] for point in own if point["metric"] and point["is_alike"]}))
        shots = [] if self.has_dashes else sorted({_shots(point) for point in own if point["n_shot"] is not None})
        unit = " (%)" if own[0]["unit"] == "percent" else ""
        return printable(", ".join(filter(None, [metrics + unit, " or ".join(shots)])))


def _x_scale(xs: list[int], is_log: bool) -> tuple[alt.Scale, list[float] | None]:
    low, high = min(xs), max(xs)
    if not is_log or high <= 0:
        return alt.Scale(domain=[0 if low < high / 4 else low, high], nice=False, padding=4), None
    least = min(x for x in xs if x > 0)
    ticks = log_ticks(least, high, 6 if high < 1e15 else 5)
    if low > 0:
        return alt.Scale(type="log", domain=[low, high], nice=False, padding=4), ticks
    # A log axis has no place for step 0, and this one runs straight from there to the first step.
    ticks = [0, *(tick for tick in ticks if tick > 2 * least)]
    return alt.Scale(type="symlog", constant=least, domain=[0, high], nice=False, padding=4), ticks


def _y(own: list[Record], field: str = "score") -> alt.Y:
    low, high = min(point["score"] for point in own), max(point["score"] for point in own)
    if own[0]["unit"] == "perplexity" and low > 0 and high > 5 * low:
        scale, axis = alt.Scale(type="log", nice=False, padding=6), count_axis(None, log_ticks(low, high, 5))
    else:
        scale = alt.Scale(zero=False, nice=False, padding=6)
        axis = alt.Axis(title=None, tickCount=5, minExtent=22, labelBound=True)
    return alt.Y(f"{field}:Q", scale=scale, axis=axis)

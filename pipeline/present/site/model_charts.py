"""The charts of a model's page: its curves over training, and what a variant keeps of its baseline."""

import itertools
from operator import itemgetter

from pipeline.analyse.curves import usual_axis
from pipeline.analyse.marts import Marts
from pipeline.analyse.recovery import Kept, recovery
from pipeline.analyse.table import Record, grouped
from pipeline.core.errors import FloorboardError
from pipeline.core.names import entry_name
from pipeline.present.formats import fixed, span_text
from pipeline.present.site.page import script_data, series_colour
from pipeline.present.words import label

MOST_PANELS = 24


def panels(marts: Marts) -> dict[str, list[Record]]:
    """For each model in `paged`, a chart for each benchmark, with a line for each shot count and stage."""
    found: dict[str, list[Record]] = {}
    for (model, _), own in itertools.groupby(
        marts.stream("site_curves", MOST_PANELS), itemgetter("model", "benchmark")
    ):
        if panel := _panel(list(own)):
            found.setdefault(model, []).append(panel)
    return found


def _panel(points: list[Record]) -> Record | None:
    x = usual_axis({axis: sum(point[axis] is not None for point in points) for axis in ("step", "tokens")})
    points = [point for point in points if point[x] is not None]
    if len(xs := sorted({point[x] for point in points})) < 2:
        return None
    shots, first = dict.fromkeys(point["n_shot"] for point in points), points[0]
    colours = {count: series_colour(number) for number, count in enumerate(shots)}
    rules = [] if first["chance"] is None or first["lower_is_better"] else [{"value": first["chance"]}]
    drawn = [_curve_point(point, x, colours[point["n_shot"]]) for point in points]
    return {
        "benchmark": first["benchmark"],
        "x": x,
        "colours": colours,
        "has_typed": any(point["is_typed"] for point in points),
        "drawing": "log_curve" if 10 * xs[len(xs) // 3] < xs[-1] else "curve",
        "data": script_data({"points": drawn, "rules": rules}),
    }


def _curve_point(point: Record, x: str, colour: str) -> Record:
    score, error = point["score"], point["stderr"]
    said = [
        f"{fixed(score, 2)} ± {'?' if error is None else fixed(error, 2)}",
        None if point["n_shot"] is None else f"{point['n_shot']}-shot",
        point["is_typed"] and "typed",
        point["note"],
    ]
    return {
        "x": point[x],
        "value": score,
        "low": None if error is None else score - error,
        "high": None if error is None else score + error,
        "line": f"{point['n_shot']} {point['stage']}",
        "colour": colour,
        "shape": "circle",
        "is_hollow": not point["is_alike"],
        "name": point["checkpoint"],
        "about": ", ".join(filter(None, said)),
    }


def recoveries(marts: Marts, models: list[Record]) -> dict[str, Record]:
    """For each variant, what `floorboard recovery` gives against its baseline's latest checkpoint, or why nothing."""
    found: dict[str, Record] = {}
    for name, variants in grouped([model for model in models if model["baseline"]], "baseline").items():
        names, rows, why_none = [model["model"] for model in variants if model["n_benchmarks"]], [], None
        try:
            baseline = max(marts.entries(name), key=lambda entry: entry["lateness"])
            names = [name for name in names if name != baseline["model"]]
            entries = [
                entry for entry in marts.records("from dim_entry order by model, lateness") if entry["model"] in names
            ]
            rows = recovery(marts, None, baseline, entries, (), None).by_entry() if entries else []
        except FloorboardError as error:
            baseline, why_none = None, str(error)
        for model in names:
            own = [kept for kept in rows if kept[0].entry["model"] == model]
            charts = [{"rows": kept, "points": _recovery_points(kept)} for kept in own]
            found[model] = {"name": name, "baseline": baseline, "entries": charts, "why_none": why_none}
    return found


def _recovery_points(rows: list[Kept]) -> list[Record]:
    points = []
    for kept in rows:
        if kept.recovery is not None and not kept.is_redundant:
            low, high = kept.interval or (None, None)
            name = "Average" if kept.is_average else label(kept.pairs[0].b, kept.pairs[0].b["name"])
            figures = f"{fixed(kept.recovery, 1)}%"
            about = f"{entry_name(kept.entry)} keeps {figures} ({span_text(kept.interval) or 'error unknown'})"
            point = {"label": name, "name": name, "value": kept.recovery, "low": low, "high": high, "about": about}
            points.append(point | {"figures": figures, "colour": "var(--accent)", "shape": "circle"})
    return [point | {"row": row} for row, point in enumerate(points)]

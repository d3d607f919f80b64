"""The site's pictures, drawn by matplotlib as inline SVG that takes its colours from the page."""

import io
import re
import warnings
from typing import Any

import matplotlib
from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from pipeline.analyse.table import Record
from pipeline.core.names import entry_name
from pipeline.present.screen import printable
from pipeline.stats.significance import Z

MOST_INTERVALS = 20
_MOST_LABELS = 6
# Stand-ins, which become CSS variables so that one drawing suits the light and the dark theme.
_INK, _MUTED, _LINE, _ACCENT, _PAPER = "#010101", "#020202", "#030303", "#040404", "#050505"
_VARIABLES = {_INK: "ink", _MUTED: "muted", _LINE: "line", _ACCENT: "accent", _PAPER: "card"}
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none", "text.parse_math": False, "font.size": 9, "text.color": _INK,
    "axes.labelcolor": _MUTED, "axes.edgecolor": _LINE, "xtick.color": _MUTED, "ytick.color": _MUTED,
    "xtick.major.size": 0, "xtick.minor.size": 0, "ytick.major.size": 0, "grid.color": _LINE, "axes.axisbelow": True,
    "axes.spines.top": False, "axes.spines.right": False, "axes.spines.left": False, "legend.frameon": False,
}  # fmt: skip


def short_count(count: float) -> str:
    size, unit = next(((s, u) for s, u in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")) if count >= s), (1, ""))
    return f"{count / size:.3g}{unit}" if count / size < 999.5 else f"{count / size:.0f}{unit}"


def frontier(points: list[tuple[float, float]]) -> list[int]:
    """The places of the points that nothing beats with less of x and more of y, from left to right."""
    found: list[int] = []
    for index in sorted(range(len(points)), key=lambda i: (points[i][0], -points[i][1])):
        if not found or points[index][1] > points[found[-1]][1]:
            found.append(index)
    return found


def _label(row: Record) -> str:
    name = printable(entry_name(row))
    name = name.partition("/")[2] if name.count("/") == 1 and not name.startswith(".") else name
    return name if len(name) <= 26 else "…" + name[-25:]


def _dots(axes: Axes, rows: list[Record], xs: list[float], ys: list[float]) -> None:
    for is_ranked, name, edge, face in ((False, "unranked", _MUTED, _PAPER), (True, "ranked", _ACCENT, _ACCENT)):
        if own := [i for i, row in enumerate(rows) if bool(row["rank"]) == is_ranked]:
            size = 5.5 if len(rows) < 200 else 2.5
            axes.plot([xs[i] for i in own], [ys[i] for i in own], "o", ms=size, mec=edge, mfc=face, label=name)


def _svg(figure: Figure, description: str) -> Markup:
    out = io.StringIO()
    figure.legend(loc="outside upper right", ncols=3, handletextpad=0.3, columnspacing=1, labelcolor=_MUTED)
    with warnings.catch_warnings(action="ignore"), matplotlib.rc_context({"svg.hashsalt": description}):
        figure.savefig(
            out, format="svg", transparent=True, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    svg = out.getvalue()
    svg = re.sub(r"<style.*?</style>|<!--.*?-->| id=\"[a-z.\d]+_\d+\"", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    svg = re.sub(r"font-family: [^;\"]*;?", "", svg)
    for colour, variable in _VARIABLES.items():
        svg = svg.replace(f": {colour}", f": var(--{variable})")
    box = re.search(r'viewBox="[^"]*"', svg)
    assert box
    return Markup(f'<svg {box[0]} role="img" aria-label="{escape(description)}"{svg[svg.index(">") :]}')


def intervals(rows: list[Record]) -> Markup | None:
    rows = sorted((row for row in rows if row["avg"] is not None), key=lambda row: (not row["rank"], -row["avg"]))
    if not (rows := rows[:MOST_INTERVALS]):
        return None
    with matplotlib.rc_context(_STYLE):
        figure = Figure((5.4, 0.9 + 0.215 * max(len(rows), 4)), layout="constrained")
        axes = figure.subplots()
        for y, row in enumerate(rows):
            margin = Z * (row["avg_stderr"] or 0)
            axes.plot([row["avg"] - margin, row["avg"] + margin], [y, y], color=_ACCENT if row["rank"] else _MUTED)
        _dots(axes, rows, [row["avg"] for row in rows], list(range(len(rows))))
        axes.set_yticks(range(len(rows)), list(map(_label, rows)), color=_INK)
        axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel="AVG")
        axes.grid(axis="x")
        return _svg(figure, "AVG with its 95% interval for the leading rows. The table has the numbers.")


def against(rows: list[Record], key: str, axis_label: str) -> Markup | None:
    """AVG against the size or price in `key`, with the frontier of the ranked rows."""
    rows = [row for row in rows if row["avg"] is not None and row[key] is not None]
    if not rows:
        return None
    xs, ys = [float(row[key]) for row in rows], [row["avg"] for row in rows]
    rivals = [i for i, row in enumerate(rows) if row["rank"]]
    best = [rivals[place] for place in frontier([(xs[i], ys[i]) for i in rivals])]
    with matplotlib.rc_context(_STYLE):
        figure = Figure((5.4, 3.9), layout="constrained")
        axes = figure.subplots()
        if min(xs) > 0:
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if max(xs) < 300 * min(xs) else (1,)))
            axes.xaxis.set_minor_formatter(NullFormatter())
            axes.set_xlim(min(xs) / 1.7, max(xs) * 1.7)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: short_count(x) if key == "params" else f"${x:g}"))
        _dots(axes, rows, xs, ys)
        if best:
            steps = [*(xs[i] for i in best), axes.get_xlim()[1]], [*(ys[i] for i in best), ys[best[-1]]]
            axes.step(*steps, where="post", color=_ACCENT, lw=1, ls="--", label="frontier", zorder=1, scalex=False)
        span, last = max(ys) - min(ys) or 1, None
        for index in reversed(best[:: len(best) // _MOST_LABELS + 1] if len(best) > 2 * _MOST_LABELS else best):
            if last is None or last - ys[index] > 0.06 * span:  # or the labels would overlap
                is_right = axes.transLimits.transform(axes.transScale.transform((xs[index], 1)))[0] > 0.35
                side: Any = {"ha": "right", "xytext": (-5, 4)} if is_right else {"ha": "left", "xytext": (5, 4)}
                axes.annotate(_label(rows[index]), (xs[index], ys[index]), textcoords="offset points", size=8, **side)
                last = ys[index]
        axes.margins(y=0.1)
        axes.set(xlabel=axis_label, ylabel="AVG")
        axes.grid()
        names = ", ".join(entry_name(rows[index]) for index in best[:10]) or "none"
        return _svg(figure, f"AVG against {axis_label}. On the frontier: {names}.")

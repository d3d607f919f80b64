"""Training curves as sparklines."""

import bisect
import itertools

from pipeline.analyse.curves import Curves
from pipeline.analyse.table import Record, Table, grouped
from pipeline.core.names import entry_name
from pipeline.present.formats import short_count
from pipeline.present.screen import screen_width
from pipeline.present.shorten import model_labels
from pipeline.present.words import label, plural, some

_BARS = "▁▂▃▄▅▆▇█"
_LEAST_SPAN = 8  # standard errors, so that noise looks flat


def _place(point: Record, x: str) -> tuple[int, int]:
    return point["stage"] or 0, point[x]  # a stage of training may count its steps anew


def _sparkline(curve: list[Record], x: str, places: list[tuple[int, int]], low: float, high: float) -> str:
    """A bar for the curve's latest score at each of the places, so that all the lines keep step."""
    curve = sorted(curve, key=lambda point: _place(point, x))
    own, bars = [_place(point, x) for point in curve], ""
    for before, place in itertools.pairwise([(-1, 0), *places]):
        height = (curve[bisect.bisect(own, place) - 1]["score"] - low) / (high - low or 1)
        bars += _BARS[min(int(height * len(_BARS)), len(_BARS) - 1)] if own[0] <= place and before < own[-1] else " "
    return bars


def _scale(points: list[Record]) -> tuple[float, float]:
    """One for all the curves of a benchmark. An untrained model's perplexity would flatten the rest."""
    scores = sorted(point["score"] for point in points)
    if points[0]["unit"] == "perplexity":
        return scores[0], min(scores[-1], 3 * scores[len(scores) // 2])
    errors = sorted(point["stderr"] or 0 for point in points)
    return scores[0], max(scores[-1], scores[0] + _LEAST_SPAN * errors[len(errors) // 2])


def curves_for_readers(points: list[Record], x: str) -> Table:
    models = sorted({point["model"] for point in points})
    short = model_labels(points, max(screen_width() // 3, 24) if len(models) > 1 else 60)
    longest = max(len(point["benchmark"]) for point in points)
    taken = longest + (max(map(len, short.values())) + 2 if len(models) > 1 else 0) + 30
    every, rows = sorted({_place(point, x) for point in points}), []
    n_bars = min(len(every), max(screen_width() - taken, 12))
    places = [every[round(i * (len(every) - 1) / max(n_bars - 1, 1))] for i in range(n_bars)]
    for own in grouped(points, "benchmark").values():
        scale = _scale(own)
        title = label(own[0])
        for (model, shots), curve in grouped(own, "model", "n_shot").items():
            best = (min if curve[0]["lower_is_better"] else max)(curve, key=lambda point: point["score"])
            rows.append(
                {
                    "benchmark": title,
                    "model": short[model] if len(models) > 1 else None,
                    "shots": shots,
                    "curve": _sparkline(curve, x, places, *scale),
                    "last": curve[-1]["score"],
                    "± s.d.": curve[-1]["seed_stddev"],
                    "best": best["score"],
                    "at": short_count(best[x]),
                }
            )
            title = ""
    table = Table.filled(rows)
    ends = [short_count(end(point[x] for point in points)) for end in (min, max)]
    span = {"step": "step {} to {}", "tokens": "{} to {} tokens", "compute": "{} to {} FLOPs"}[x].format(*ends)
    start = f"{short[models[0]]}, from" if len(models) == 1 else "From"
    table.notes = [f"{start} {span}, checkpoint by checkpoint. The curves of a benchmark share one scale."]
    table.notes += ["Scores are means over seeds, and ± s.d. is the last one's spread."] * ("± s.d." in table.columns)
    return table


def curve_notes(curves: Curves, points: list[Record], x: str) -> list[str]:
    """What the averages are of, which points are unlike the rest, and what is left out."""
    suites = {point["averaged"] for point in points if point["averaged"]}
    notes = [f"avg is normalised, with 0 for chance, over {some(suite.split(), 8)}." for suite in suites]
    if len(suites) > 1:
        notes = [
            "avg is normalised, with 0 for chance. The curves differ in the benchmarks that it is over, so their "
            "averages are not comparable. --avg-of a,b chooses them."
        ]
    notes += point_notes(points)
    if gaps := curves.unaveraged:
        names = some(list(dict.fromkeys(gap["benchmark"] for gap in gaps)), 3)
        notes.append(
            f"Not in avg, as some checkpoints lack them: {names}. {entry_name(gaps[0])} lacks {gaps[0]['benchmark']}."
        )
    if curves.off_axis:
        fix = {"step": "--x tokens shows them", "tokens": "--tokens-per-step gives them"}.get(
            x, "It needs tokens and size"
        )
        notes.append(f"Left out where their names give no {x}: {some(curves.off_axis, 3)}. {fix}.")
    if curves.unplaced:
        notes.append(f"Left out, for want of a step: {some(list(map(entry_name, curves.unplaced)), 3)}.")
    return notes + asides_note(curves)


def point_notes(points: list[Record]) -> list[str]:
    """How some points were not measured as the rest of their curve was."""
    notes = []
    for text, own in sorted(grouped([point for point in points if point["note"]], "note").items()):
        where = some(sorted({point["benchmark"] for point in own}), 3)
        notes.append(f"{plural(len(own), 'point')} of {where}, such as {entry_name(own[0])}: {text}.")
    return notes


def asides_note(curves: Curves) -> list[str]:
    return [f"--all adds {some(sorted(curves.asides), 1)}."] if curves.asides else []

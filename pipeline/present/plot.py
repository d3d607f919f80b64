"""A plot's points as a table, and its words."""

from pipeline.analyse.plot import Axis, Plot
from pipeline.analyse.table import Record
from pipeline.analyse.traits import Trait, level_text
from pipeline.core.levels import natural
from pipeline.core.names import entry_name
from pipeline.present.notes import mixed_notes, unlike_notes
from pipeline.present.screen import printable
from pipeline.present.shorten import names
from pipeline.present.study import baseline_name, label_columns, seed_counts, seed_range, study_warnings, title_of
from pipeline.present.words import plural, some, where_true

_MEANS = {"raw_avg": "Mean score (%)", "fair_avg": "Fair average, normalised"}


def points(plot: Plot) -> list[Record]:
    """By series and then by x. A baseline that has no x comes last in its series."""
    rows = [*plot.rows, *plot.levels]
    labels = [own for own in label_columns(plot.board).values() if own not in plot.series]
    short = dict(zip((row["entry_id"] for row in rows), names(rows, 16), strict=True))
    most = max(row["n_averaged"] for row in rows)
    found = [
        {
            "model": row["model"],
            "checkpoint": row["checkpoint"],
            "series": ", ".join(_level(trait, row) for trait in plot.series) or None,
            "label": short[key] if None in labels else " ".join(level_text(own.of(row)) for own in labels if own),
            "x": plot.x.values.get(key),
            "x_error": plot.x.errors.get(key),
            "y": plot.y.values[key],
            "y_error": plot.y.errors.get(key),
            "is_fewer": plot.has_mean and row["n_averaged"] < most,
            "on_frontier": key in plot.frontier if plot.frontier else None,
        }
        for row in rows
        for key in [row["entry_id"]]
    ]
    return sorted(found, key=lambda it: (natural(it["series"] or ""), it["x"] is None, natural(it["x"] or 0)))


def _level(trait: Trait, row: Record) -> str:
    text = level_text(trait.of(row))
    return row["display_name"] if trait.name == "model" and text == row["model"] else text


def axis_title(plot: Plot, axis: Axis) -> str:
    if axis.trait:
        return printable(title_of(axis.trait))
    if not (benchmark := axis.benchmark):
        title = _MEANS.get(plot.board.average if axis.is_gap else axis.key, "Average, normalised (0 is chance)")
        title = f"{title}, of {sole} alone" if (sole := plot.board.sole_benchmark) else title
    else:
        usual = plot.board.protocols[benchmark["benchmark"]]["usual"]
        unit = None if benchmark["unit"] != "percent" else "%" if plot.board.choice.scores == "raw" else "normalised"
        settings = ", ".join(filter(None, (usual.get("shots"), usual.get("metric"), unit)))
        title = benchmark["name"] + (f" ({settings})" if settings else "")
    return printable(f"{title}: gap to {baseline_name(plot.board)}" if axis.is_gap else title)


def key_sentences(plot: Plot) -> list[str]:
    """What the bars and the grey line are."""
    axes, drawn = (plot.x, plot.y), [row["entry_id"] for row in plot.rows]
    seeds = seed_range(seed_counts(plot.board))
    goals = " and ".join(f"{'higher' if axis.is_higher_better else 'lower'} {axis.key}" for axis in axes)
    sentences = {
        f"Bars are one standard deviation over {seeds} seeds.": any(axis.stddevs for axis in axes),
        "Bars are one standard error.": any(not axis.stddevs and any(map(axis.stderrs.get, drawn)) for axis in axes),
        f"The grey line is the Pareto frontier, for {goals}.": plot.frontier,
        "A cross marks an average over fewer benchmarks.": any(point["is_fewer"] for point in points(plot)),
        "A dashed line is the baseline.": plot.levels,
    }
    return list(map(printable, where_true(sentences)))


def plot_notes(plot: Plot) -> list[str]:
    lacking = [axis.key for axis in (plot.x, plot.y) if any(r["entry_id"] not in axis.values for r in plot.left_out)]
    left_out = f"Not drawn, for want of {' or '.join(lacking)}: {some(list(map(entry_name, plot.left_out)))}."
    folded = f"Each model is at its latest checkpoint, which leaves out {plural(plot.board.n_folded, 'other')}."
    notes = where_true({left_out: plot.left_out, folded: plot.board.n_folded})
    return [
        *notes,
        *(unlike_notes(plot.board) if plot.has_mean else mixed_notes(plot.board, has_hints=False)),
        *study_warnings(plot.board),
    ]

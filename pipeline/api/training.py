"""Training curves, and the benchmarks that are worth watching."""

from typing import Literal, Unpack

import polars as pl

from pipeline.analyse.curves import CurveChoice, Curves
from pipeline.analyse.inputs import refuse_input
from pipeline.analyse.opening import CURVE_TABLES, opened
from pipeline.api.arguments import FileOptions, Names, PathLike, Results, frame_of, names_of, path_of, workspace_of
from pipeline.api.warn import warn, warn_of_inputs
from pipeline.present.curves import point_notes
from pipeline.present.signal import for_programs


def curves(
    results: Results,
    /,
    *,
    models: Names = (),
    benchmarks: Names = (),
    shots: int | None = None,
    avg_of: Names = (),
    board: str | None = None,
    tokens_per_step: int | None = None,
    out: PathLike | None = None,
    x: Literal["step", "tokens", "compute"] | None = None,
    log: bool = False,
    **options: Unpack[FileOptions],
) -> pl.DataFrame:
    """The chosen rows of mart_curve. With `out`, it also draws them to a .svg, .png, .pdf or .html file."""
    choice = CurveChoice(board, names_of(models), names_of(benchmarks), shots, names_of(avg_of), tokens_per_step)
    with opened(workspace := workspace_of(results, options), CURVE_TABLES, [board]) as marts:
        warn_of_inputs(marts)
        own = Curves(marts, choice)
        frame, axis = pl.DataFrame(own.relation().pl()), own.axis(x)
        warn(point_notes(frame.drop_nulls("note").to_dicts()))
        if out is not None:
            from pipeline.present.charts.curves import draw_curves

            refuse_input(path_of(out), workspace, marts)
            own.leave_out_asides()
            draw_curves(own.points(axis), axis, log, path_of(out))
    return frame


def signal(
    results: Results,
    /,
    *,
    models: Names = (),
    benchmarks: Names = (),
    shots: int | None = None,
    board: str | None = None,
    by_size: bool = False,
    **options: Unpack[FileOptions],
) -> pl.DataFrame:
    """One row a benchmark, with whether it is worth watching, as `floorboard signal --format csv` gives it."""
    choice = CurveChoice(board, names_of(models), names_of(benchmarks), shots)
    with opened(workspace_of(results, options), CURVE_TABLES, [board]) as marts:
        warn_of_inputs(marts)
        return frame_of(for_programs(Curves(marts, choice).signal(by_size)))

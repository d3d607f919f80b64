"""The statistics commands."""

import os
from pathlib import Path

import click

from pipeline.cli.inputs import marts_of, paths_or_workspace
from pipeline.cli.options import FILE, board_option, format_option, print_table, workspace_option
from pipeline.core.errors import FloorboardError
from pipeline.core.workspace import CALIBRATION, Workspace
from pipeline.present.styles import digits_for


@click.command()
@paths_or_workspace
@board_option()
@click.option(
    "--hide",
    type=click.Choice(["random", "worst"]),
    default="random",
    show_default=True,
    help="Which scores to hide.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the random scores.")
@format_option
def backtest(workspace: Workspace, board: str | None, hide: str, seed: int, style: str) -> None:
    """Hide known scores, and measure each way of making up for them."""
    from pipeline.analyse.backtest import backtest
    from pipeline.analyse.opening import usual_board

    with marts_of(workspace) as marts:
        table = backtest(marts, marts.board(board or usual_board(workspace))["board"], hide == "worst", seed)
    table.notes = [
        "avg_error: how far an entry's average lands from the one over all its known scores, in normalised points. "
        "mean_error and median_error: of one hidden score, in percent. coverage: the percentage of hidden scores "
        "inside their 95% interval, which only the fair estimate has."
    ]
    print_table(table, style, digits_for(style, None))


@click.command()
@click.argument("responses", type=FILE)
@click.argument("full_scores", type=FILE)
@workspace_option
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help=f"[default: raw/reference/{CALIBRATION}]")
@format_option
def calibrate(responses: Path, full_scores: Path, workspace: Workspace, out: Path | None, style: str) -> None:
    """Fit the metabench reconstruction, and report its error.

    RESPONSES has the columns variant, benchmark, model, item and correct. FULL_SCORES has model, a column in
    percent for each benchmark, and optionally fold and fold_by_owner. Both are Parquet or CSV.
    """
    import io

    import numpy as np

    from pipeline.analyse.table import Table
    from pipeline.core.saving import write_file
    from pipeline.read.calibration import read_calibration_data
    from pipeline.stats.calibrate import calibrate

    if not out:
        workspace.require_raw()
        out = workspace.raw / "reference" / CALIBRATION
        if os.path.lexists(out):
            raise FloorboardError(f"{out} exists. To replace it, name it: --out {out}")
    elif out.exists() and (out.samefile(responses) or out.samefile(full_scores)):
        raise FloorboardError(f"{out} is one of this command's inputs, so it is not replaced. Choose another name.")
    arrays, report = calibrate(*read_calibration_data(responses, full_scores), lambda step: click.echo(step, err=True))
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, **arrays)
    write_file(out, content.getvalue())
    table = Table.of(report)
    table.notes = [
        "Cross-validated. rmse is in points; coverage is the percentage inside the 95% interval. "
        "`mean` is the mean of the six scores, and `average` is over the benchmarks' rows."
    ]
    print_table(table, style, 3 if style in ("table", "markdown") else None)
    click.echo(f"Wrote the calibration {arrays['name']} to {out}.", err=True)

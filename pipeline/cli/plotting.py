"""The command that draws one column of a board against another."""

from pathlib import Path
from typing import Any

import click

from pipeline.cli.inputs import paths_or_workspace, tell_of_inputs
from pipeline.cli.options import board_option, choice_options, emit, names_option
from pipeline.cli.progress import Bar
from pipeline.core.workspace import Workspace


@click.command()
@paths_or_workspace
@click.option("--x", required=True, metavar="COLUMN", help="A factor, a column of --with, params, or a score.")
@click.option("--y", metavar="COLUMN", help="Any of those that holds numbers.  [default: the average in use]")
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="A .svg, .png, .pdf or .html file."
)
@click.option("--kind", type=click.Choice(["points", "lines"]), help="[default: lines if x was swept, else points]")
@click.option("--log/--linear", "is_log", default=None, help="The scale of x.  [default: log if it spans 30 times]")
@board_option()
@choice_options
@names_option("--baseline", help="The row that --y delta is the gap to. If it has no x, it is a dashed line.")
def plot(
    workspace: Workspace, x: str, y: str | None, out: Path, kind: str | None, is_log: bool | None, **chosen: Any
) -> None:
    """Draw a factor, a column of your own or a score against another.

    It gives points with error bars and their Pareto frontier, or a line for each group along a sweep. The frontier
    takes less of x to be better, unless x is a score or a speed. Write --x COLUMN:max or COLUMN:min to say which.

    \b
    floorboard plot ./results --with speeds.csv --x tokens/s --out frontier.pdf
    floorboard plot ./results --paths '{size}/{method}/**' --x size --y piqa --out sweep.pdf
    """
    from pipeline.analyse.choice import Choice
    from pipeline.analyse.exporting import for_export
    from pipeline.analyse.inputs import refuse_input
    from pipeline.analyse.plot import Plot
    from pipeline.core.saving import chart_kind
    from pipeline.present.charts.plot import draw_plot
    from pipeline.present.plot import plot_notes
    from pipeline.present.screen import wrap

    chart_kind(out)
    with for_export(workspace, None, Choice(**chosen), Bar()) as (marts, choice):
        tell_of_inputs(marts)
        refuse_input(out, workspace, marts, choice.own_tables)
        draw_plot(own := Plot(marts, choice, x, y, kind), is_log, out)
        emit("", [*map(wrap, plot_notes(own)), f"Wrote {out}."])

"""The commands that follow a model through its checkpoints."""

from pathlib import Path
from typing import Any

import click

from pipeline.cli.inputs import marts_of, paths_or_workspace
from pipeline.cli.options import (
    benchmarks_option,
    comparison_board_option,
    digits_option,
    emit,
    format_option,
    models_option,
    names_option,
    print_table,
    shots_option,
)
from pipeline.core import values
from pipeline.core.workspace import Workspace
from pipeline.present.styles import digits_for

_all_option = click.option("--all", "shows_all", is_flag=True, help="Show subtasks, and measures such as bias, too.")


def _count(_context: click.Context, _option: click.Parameter, text: str | None) -> int | None:
    try:
        return None if text is None else values.count(text)
    except ValueError:
        raise click.BadParameter(f"{text} should be a count such as 2097152 or 4M.") from None


@click.command()
@paths_or_workspace
@comparison_board_option
@models_option
@benchmarks_option("Only these benchmarks or subtasks, of which avg is one.")
@shots_option
@names_option("--avg-of", help="Take avg over these benchmarks alone.")
@click.option(
    "--x", type=click.Choice(["step", "tokens", "compute"]), help="The horizontal axis.  [default: step, if known]"
)
@click.option("--tokens-per-step", callback=_count, metavar="N", help="For checkpoints whose names give no tokens.")
@click.option("--log", "--log-x", "is_log", is_flag=True, help="Draw the horizontal axis on a log scale.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Draw to a .svg, .png, .pdf or .html file."
)
@_all_option
@digits_option
@format_option
def curves(
    workspace: Workspace, x: str | None, is_log: bool, out: Path | None, shows_all: bool, digits: int | None,
    style: str, **chosen: Any,
) -> None:  # fmt: skip
    """Print or draw each benchmark's score over training.

    \b
    floorboard curves ./evals
    floorboard curves ./evals --models '*-160m' --shots 0 --log --out curves.pdf
    floorboard curves ./evals --format csv
    """
    from pipeline.analyse.opening import CURVE_TABLES
    from pipeline.core.saving import chart_kind

    if out:
        chart_kind(out)
    with marts_of(workspace, CURVE_TABLES, [chosen["board"]]) as marts:
        from pipeline.analyse.curves import CurveChoice, Curves  # only now, so that staging could fork a worker
        from pipeline.analyse.inputs import refuse_input
        from pipeline.analyse.table import Table
        from pipeline.present.curves import curve_notes, curves_for_readers
        from pipeline.present.screen import wrap

        refuse_input(out, workspace, marts)
        own = Curves(marts, CurveChoice(**chosen))
        table = Table.fetch(own.relation()) if style in ("csv", "json") else None
        if not shows_all and (out or not table):
            own.leave_out_asides()
        points = own.points(x := own.axis(x), is_for_notes=bool(table) and not out)
        notes = curve_notes(own, points, x)
    if out:
        from pipeline.present.charts.curves import draw_curves

        draw_curves(points, x, is_log, out)
        emit("", [*map(wrap, notes), f"Wrote {out}."])
    if style != "table" or not out:
        table = table or curves_for_readers(points, x)
        table.notes += [] if out else notes
        print_table(table, style, digits_for(style, digits))


@click.command()
@paths_or_workspace
@comparison_board_option
@models_option
@benchmarks_option()
@shots_option
@click.option("--by-size", is_flag=True, help="Give a row for each benchmark and size of model.")
@_all_option
@format_option
def signal(workspace: Workspace, by_size: bool, shows_all: bool, style: str, **chosen: Any) -> None:
    """Say which benchmarks are worth watching in training.

    Each benchmark is judged by how far above chance it ends, how steadily it rises, and how well it tells the models
    apart beside its noise. It is judged at each size of model, to say from which it is worth watching.

    \b
    floorboard signal ./evals --models '*-70m,*-160m' --shots 0
    """
    from pipeline.analyse.opening import CURVE_TABLES

    with marts_of(workspace, CURVE_TABLES, [chosen["board"]]) as marts:
        from pipeline.analyse.curves import CurveChoice, Curves
        from pipeline.present.curves import asides_note
        from pipeline.present.signal import for_programs, for_readers

        own, is_for_readers = Curves(marts, CurveChoice(**chosen)), style in ("table", "markdown")
        if is_for_readers and not shows_all:
            own.leave_out_asides()
        *firsts, table = for_readers(own.signal(by_size)) if is_for_readers else [for_programs(own.signal(by_size))]
    for first in firsts:
        print_table(first, style)
        click.echo()
    table.notes += asides_note(own)
    print_table(table, style)

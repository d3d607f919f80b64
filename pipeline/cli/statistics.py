"""The statistics commands."""

from pathlib import Path

import click

from pipeline.cli.options import FILE, board_option, digits_for, format_option, print_table, workspace_option
from pipeline.core.workspace import CALIBRATION, Workspace


@click.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@workspace_option
@board_option("all")
@click.option("--items", is_flag=True, help="List the items on which the two differ instead.")
@format_option
def compare(first: str, second: str, workspace: Workspace, board: str, items: bool, style: str) -> None:
    """Test whether A is really better than B.

    Each difference is A minus B: paired on the same items where both have samples logs, otherwise unpaired.
    """
    from pipeline.present import compare
    from pipeline.present.marts import Marts
    from pipeline.present.table import markdown_text, wrap

    with Marts(workspace.root) as marts:
        entries = [compare.one_entry(marts, name) for name in (first, second)]
        table, sentence = compare.compare(marts, marts.board(board)["board"], *entries)
        if items:
            table = compare.differing_items(marts)
        elif style in ("table", "markdown"):
            table = compare.for_terminal(table)
    print_table(table, style, digits_for(style, None))
    if style in ("table", "markdown"):
        click.echo("\n" + (wrap(sentence, hang="") if style == "table" else markdown_text(sentence)))
    else:
        click.echo(sentence, err=True)


@click.command()
@workspace_option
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
    from pipeline.present.backtest import backtest
    from pipeline.present.marts import Marts

    with Marts(workspace.root) as marts:
        table = backtest(marts, marts.board(board)["board"], hide == "worst", seed)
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

    from pipeline.core.output import write_file
    from pipeline.present.table import Table
    from pipeline.stats.calibrate import calibrate

    if not out:
        workspace.require_raw()
    out = out or workspace.raw / "reference" / CALIBRATION
    arrays, report = calibrate(responses, full_scores, lambda step: click.echo(step, err=True))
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

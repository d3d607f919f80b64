"""The commands that make marts."""

import os
from pathlib import Path
from typing import Any

import click

from pipeline.cli.options import (
    EXISTING,
    FOLDER,
    board_option,
    board_output,
    choice_options,
    emit,
    format_option,
    workspace_option,
)
from pipeline.core.errors import UserError
from pipeline.core.output import MANIFEST
from pipeline.core.workspace import Workspace, marts_output


@click.command()
@click.argument("folder", type=FOLDER, metavar="[DIR]", required=False)
@workspace_option
def init(folder: Path | None, workspace: Workspace) -> None:
    """Make a workspace with the reference tables and no scores.

    It also writes a GitHub issue form and workflows for a public board. Nothing is overwritten.
    """
    workspace = Workspace(workspace.root / folder) if folder else workspace
    written = workspace.create()
    click.echo(
        f"Wrote {len(written)} files in {workspace.root}." if written else f"{workspace.root} is a workspace already."
    )
    click.echo(f"Put harness output in {workspace.raw / 'runs'}, then run `floorboard build -C {workspace.root}`.")


@click.command()
@workspace_option
@click.option("--strict", is_flag=True, help="Exit with 1 if any file or value was set aside.")
@click.option("--full", is_flag=True, help="Read every file again, changed or not.")
@click.option("--scheduler", metavar="ADDRESS", help="Stage on this Dask cluster, which must see the workspace.")
def build(workspace: Workspace, strict: bool, full: bool, scheduler: str | None) -> None:
    """Build marts/ from raw/, redoing only what changed."""
    from pipeline.build import build

    build(workspace, full, scheduler)

    from pipeline.present.choice import Choice, load_board
    from pipeline.present.marts import Marts
    from pipeline.present.terminal import board_text, problem_summary

    with Marts(workspace.root) as marts:
        click.echo(board_text(load_board(marts, Choice(top=10), with_scores=False), 2), nl=False)
        summary, n_errors = problem_summary(
            marts, 20 if strict else 5, ("error",), "All are in marts/mart_problem.csv."
        )
    click.echo(summary, err=True)
    if strict and n_errors:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=EXISTING, metavar="PATH...")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Set aside the files or folders that match.")
@click.option("--out", type=FOLDER, metavar="DIR", help="Keep the database and CSVs here, for `-C DIR`.")
@board_option("all")
@choice_options
@format_option
def rank(
    paths: tuple[Path, ...],
    exclude: tuple[str, ...],
    out: Path | None,
    style: str,
    digits: int | None,
    **chosen: Any,
) -> None:
    """Rank any files or folders of harness output, with no set-up.

    \b
    floorboard rank ./my-results
    floorboard rank ./my-results --common --exclude 'broken/*'
    """
    from pipeline import loose
    from pipeline.present.marts import Marts
    from pipeline.present.terminal import problem_summary

    found = loose.loose_files(paths)
    if out:
        generated = {out.resolve() / name for name in (*marts_output(out).files(), MANIFEST)}
        names = {path.name for path in generated}
        found = [f for f in found if os.path.basename(f.path) not in names or Path(f.path).resolve() not in generated]
    files, unused = loose.without(found, exclude)
    for pattern in unused:
        click.echo(f"warning: --exclude {pattern} matches nothing.", err=True)
    with loose.scratch_build(None, files, out=out) as folder, Marts(folder) as marts:
        has_runs = marts.values("select n_runs from dim_build")[0] > 0
        advice = f"All are in {out / 'mart_problem.csv'}." if out else "--out DIR keeps them all in mart_problem.csv."
        if not has_runs:
            click.echo(problem_summary(marts, 8, ("error", "warning", "info"), "")[0], err=True)
            raise UserError(
                "no harness results were found there. Give results files, logs with the printed "
                "table, or their folders."
            )
        board, notes = board_output(marts, style, digits, **chosen)
        if chosen["board"] == "all" and marts.values(
            "select 1 from mart_bracket where board = 'oll-v2' and avg is not null"
        ):
            notes.append("These include Open LLM Leaderboard v2 tasks, which --board oll-v2 ranks.")
        notes.append(problem_summary(marts, 8, ("error", "warning"), advice)[0])
    emit(board, notes)


@click.command()
@workspace_option
def clean(workspace: Workspace) -> None:
    """Delete the generated files, and none of yours.

    These are the files that floorboard wrote in staged/, marts/ and site/.
    """
    from pipeline.build import clean

    click.echo(f"Deleted {clean(workspace):,} generated files.")

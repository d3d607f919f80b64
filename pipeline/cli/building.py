"""The commands that make marts."""

import shutil
from pathlib import Path

import click

from pipeline.cli.inputs import marts_of
from pipeline.cli.options import BOARD_MODULES, FOLDER, board_output, emit, workspace_option
from pipeline.cli.progress import Bar
from pipeline.core.workspace import SOURCE_FILE, Workspace


@click.command()
@click.argument("folder", type=FOLDER, metavar="[DIR]", required=False)
@workspace_option
def init(folder: Path | None, workspace: Workspace) -> None:
    """Make a workspace with a board's rules and no scores.

    It also writes a GitHub issue form and workflows for a public board. Nothing is overwritten.
    """
    workspace = Workspace(workspace.root / folder) if folder else workspace
    written = workspace.create()
    click.echo(
        f"Wrote {len(written)} files in {workspace.root}." if written else f"{workspace.root} is a workspace already."
    )
    click.echo(f"Put harness output in {workspace.raw / 'runs'}, then run `floorboard build -C {workspace.root}`.")
    if not workspace.has_source():
        click.echo(f"For a board on GitHub, write where pip can get floorboard in {workspace.root / SOURCE_FILE}.")
    if lines := workspace.not_ignored():
        ignore = workspace.root / ".gitignore"
        click.echo(f"warning: {ignore} lacks generated folders. Add a line for each: {' '.join(lines)}", err=True)


@click.command()
@workspace_option
@click.option("--strict", is_flag=True, help="Exit with 1 if a file or value was set aside, or a score looks edited.")
@click.option("--full", is_flag=True, help="Read every file again, changed or not.")
@click.option("--keep-steps", is_flag=True, help="Also keep the scoring steps' tables, to query them.")
@click.option("--scheduler", metavar="ADDRESS", help="Stage on this Dask cluster, which must see the workspace.")
def build(workspace: Workspace, strict: bool, full: bool, keep_steps: bool, scheduler: str | None) -> None:
    """Build marts/ from raw/, redoing only what changed."""
    from pipeline.build import build
    from pipeline.stage.record import remembered

    if not build(workspace, full, keep_steps, scheduler, Bar(*BOARD_MODULES)):
        click.echo("Nothing has changed since the last build.", err=True)
    question = f"{strict} {shutil.get_terminal_size().columns}"
    board, notes, is_clean = remembered(workspace, question, lambda: _summary(workspace, strict))
    emit(board, notes)
    if strict and not is_clean:
        raise click.exceptions.Exit(1)


def _summary(workspace: Workspace, strict: bool) -> tuple[str, list[str], bool]:
    """The leading board, the notes on it, and whether --strict passes."""
    from pipeline.analyse.query import count_problems, is_sign_of_editing
    from pipeline.present.problems import problem_summary
    from pipeline.present.screen import wrap

    with marts_of(workspace) as marts:
        lead, default = marts.lead_board(), marts.board(None)["board"]
        board, notes = board_output(marts, "table", None, board=lead, top=10, may_rank_alike=False)
        if lead != default:
            notes.append(wrap(f"The {default} board has no entries, so this is `floorboard show --board {lead}`."))
        notes.append(problem_summary(marts, 60 if strict else 15, "All are in marts/mart_problem.csv."))
        is_suspect = any(map(is_sign_of_editing, marts.values("select distinct code from mart_problem")))
        return board, notes, not is_suspect and not count_problems(marts)["error"]


@click.command()
@workspace_option
def clean(workspace: Workspace) -> None:
    """Delete the generated files, and none of yours.

    These are the files that floorboard wrote in staged/, marts/ and site/, and its copies of what it fetched.
    """
    from pipeline.build import clean

    click.echo(f"Deleted {clean(workspace, Bar()):,} generated files.")

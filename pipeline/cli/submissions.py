"""The submission workflow."""

import sys
from pathlib import Path
from subprocess import CalledProcessError
from typing import TYPE_CHECKING, Any

import click

from pipeline.cli.options import RESULTS, board_option, format_option, print_table, with_options, workspace_option
from pipeline.cli.progress import Bar
from pipeline.core.errors import FloorboardError
from pipeline.core.workspace import Workspace

if TYPE_CHECKING:
    from pipeline.submit.filing import Filed

_ARCHITECTURES = click.Choice(["hybrid", "rnn", "ssm", "transformer"], case_sensitive=False)


_submission_options = with_options(
    click.option("--model", metavar="NAME", help="The name on the board.  [default: the one in the results]"),
    click.option("--architecture", type=_ARCHITECTURES),
    click.option("--params", metavar="COUNT", help="The number of parameters, such as 370M."),
    click.option("--checkpoint", help="The checkpoint, such as step22000."),
    click.option("--harness-commit", metavar="COMMIT", help="The harness's commit or released version."),
    click.option("--harness-repo", metavar="URL", help="Where that commit is, if in a fork."),
    click.option("--source", metavar="URL", help="Where the results are posted."),
)


def _filed(workspace: Workspace, filed: "Filed") -> None:
    import shlex

    folder = filed.folder
    click.echo(f"Filed in {folder}")
    for name in filed.redacted:
        click.echo(f"warning: a token or key is redacted in the copy of {name}. The original still has it.", err=True)
    if filed.earlier_copy:
        click.echo(
            f"warning: the same results are already filed in {filed.earlier_copy}. Delete one of the two folders.",
            err=True,
        )
    where = [] if workspace.root == Path() else ["-C", str(workspace.root)]
    click.echo(f"See where it would rank: {shlex.join(['floorboard', 'check', *where, str(folder)])}", err=True)


@click.command()
@click.argument("model_id")
@workspace_option
@board_option()
def command(model_id: str, workspace: Workspace, board: str | None) -> None:
    """Print a board's standard harness command for a model."""
    from pipeline.analyse.harness_command import TABLES, harness_commands, harness_requirement
    from pipeline.analyse.opening import opened

    with opened(workspace, TABLES, files=[]) as marts:
        commands = harness_commands(marts, board, model_id)
    click.echo("\n".join(commands))
    click.echo(f"To install what these tasks need: pip install '{harness_requirement(commands)}'", err=True)


@click.command(context_settings={"allow_interspersed_args": False})
@workspace_option
@_submission_options
@click.argument("words", nargs=-1, required=True, type=click.UNPROCESSED, metavar="-- COMMAND...")
def record(workspace: Workspace, words: tuple[str, ...], **fields: Any) -> None:
    """Run the harness, and file its output with the exact command.

    The harness's version or commit is found for you. A run that fails files nothing.

    \b
    floorboard record --architecture ssm -- lm_eval --model hf \\
        --model_args pretrained=my/model --tasks hellaswag,piqa --output_path out
    """
    from pipeline.submit.record import record

    def warn() -> None:
        click.echo("warning: the harness has uncommitted changes, so no commit describes it.", err=True)

    workspace.require_raw()
    try:
        _filed(workspace, record(workspace, list(words), fields, warn))
    except CalledProcessError as failure:
        status = failure.returncode
        click.echo(f"error: the command failed with status {status}, so nothing is filed.", err=True)
        raise click.exceptions.Exit(status if status > 0 else 128 - status) from None


@click.command()
@click.argument("paths", nargs=-1, required=True, type=RESULTS, metavar="PATH...")
@workspace_option
@click.option("--command", help="The exact command that made the results.")
@_submission_options
def submit(paths: tuple[Path, ...], workspace: Workspace, **fields: Any) -> None:
    """File results that already exist, asking for what is missing.

    Copies go into a new folder under raw/runs/, with secrets redacted. Nothing is overwritten.
    """
    from pipeline.submit.existing import gather
    from pipeline.submit.filing import file_outputs

    workspace.require_raw()
    outputs, passed_over, fields, missing, parents, top = gather(paths, fields, workspace)
    for parent in parents:
        click.echo(f"Also described by {parent}", err=True)
    for reason in passed_over:
        click.echo(f"not filed: {reason}", err=True)
    for key, question in missing.items():
        if sys.stdin.isatty():
            kind = _ARCHITECTURES if key == "architecture" else None
            fields[key] = click.prompt(question, default=None if kind else "", show_default=False, type=kind, err=True)
        elif key != "params":
            click.echo(f"warning: no --{key.replace('_', '-')} was given, so it may not be ranked.", err=True)
    _filed(workspace, file_outputs(workspace, outputs, fields, top))


@click.command()
@click.argument("path", type=RESULTS)
@workspace_option
@board_option()
@format_option
def check(path: Path, workspace: Workspace, board: str | None, style: str) -> None:
    """Judge one submission without changing the workspace.

    PATH is its folder, inside raw/ or anywhere else. Exits with 1 if it can't be ranked, has an error, or shows any
    sign of an edited score.
    """
    from pipeline.analyse.opening import opened
    from pipeline.analyse.verdict import TABLES, judge
    from pipeline.present.verdict import verdict_table, verdict_text
    from pipeline.stage.submitted import with_submission

    if not workspace.root.is_dir():
        raise FloorboardError(f"{workspace.root} does not exist.")
    with (
        with_submission(workspace, path) as (files, own, above),
        opened(workspace, TABLES, progress=Bar(), files=files) as marts,
    ):
        verdict = judge(marts, board, own, above)
    for parent in sorted(above):
        click.echo(f"Also described by {parent}", err=True)
    if style in ("table", "markdown"):
        click.echo(verdict_text(verdict, is_markdown=style == "markdown"), nl=False)
    else:
        print_table(verdict_table(verdict), style)
    if verdict.is_suspect or not verdict.is_rankable:
        raise click.exceptions.Exit(1)

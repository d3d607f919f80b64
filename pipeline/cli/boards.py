"""The commands that read and publish the marts."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import click

from pipeline.cli.inputs import file_options, marts_of, paths_or_workspace, unused_options
from pipeline.cli.options import (
    BOARD_MODULES,
    FOLDER,
    RESULTS,
    all_option,
    benchmarks_option,
    board_option,
    board_output,
    comparison_board_option,
    digits_option,
    emit,
    format_option,
    models_option,
    print_table,
    table_options,
)
from pipeline.cli.progress import Bar
from pipeline.core.errors import FloorboardError
from pipeline.core.workspace import SOURCE_FILE, Workspace
from pipeline.present.styles import digits_for


@click.command()
@click.argument("paths", nargs=-1, required=True, type=RESULTS, metavar="PATH...")
@file_options
@click.option("--out", type=FOLDER, metavar="DIR", help="Keep the database and CSVs here, for `-C DIR`.")
@board_option("all")
@table_options
@all_option
@format_option
def rank(**options: Any) -> None:
    """Rank any files or folders of results, with no set-up.

    They may be of lm-evaluation-harness, lighteval, Inspect, OpenCompass or HELM, or tables of your own. A PATH may be
    a zip or tar file, or an address that starts with s3://, gs:// or hf://.

    \b
    floorboard rank ./my-results
    floorboard rank scores.csv colleague.zip s3://bucket/runs
    floorboard rank ./my-results --common --exclude 'broken/*'
    floorboard rank ./my-results --shots 5 --floor my_task=25
    floorboard rank ./my-results --metric piqa=acc --split-by shots
    floorboard rank ./my-results --paths '{size}/{method}/seed{seed}/**' --group-by size --baseline plain
    floorboard rank ./my-results --by raw --where size=1b --with speeds.csv
    floorboard rank ./my-results --tool inspect
    """
    _print_board(**options)


@click.command()
@paths_or_workspace
@board_option()
@table_options
@all_option
@format_option
def show(**options: Any) -> None:
    """Print a board, or the H-Score with --board h-score."""
    _print_board(**options)


def _print_board(
    workspace: Workspace, board: str | None, style: str, digits: int | None, shows_all: bool, out: Path | None = None,
    **chosen: Any,
) -> None:  # fmt: skip
    from pipeline.analyse.opening import board_tables, opened, usual_board

    board, paths = board or usual_board(workspace), workspace.paths
    tables = board_tables(board, chosen["baseline"])
    with opened(workspace, tables, [board, "oll-v2"], Bar(*BOARD_MODULES), out=out) as marts:
        from pipeline.present.problems import problem_summary
        from pipeline.present.screen import wrap

        text, notes = board_output(marts, style, digits, shows_all, board=board, may_rank_on_one=bool(paths), **chosen)
        notes += unused_options(marts)
        if paths and board == "all" and marts.values("from mart_bracket where board = 'oll-v2' and avg is not null"):
            notes.append("These include Open LLM Leaderboard v2 tasks, which --board oll-v2 ranks.")
        notes += [
            wrap(f"{path} has reference tables of its own, which `floorboard build -C {path}` uses and this does not.")
            for path in paths
            if (path / "raw" / "reference").is_dir()
        ]
        has_problems = marts.values("select 1 from mart_problem where ? or severity <> 'info' limit 1", shows_all)
        if paths or (style == "table" and has_problems):
            advice = f"All are in {out / 'mart_problem.csv'}." if out else "--all prints them."
            notes.append(problem_summary(marts, None) if shows_all else problem_summary(marts, 10, advice))
    emit(text, notes)


@click.command()
@paths_or_workspace
@comparison_board_option
@models_option
@format_option
def runs(workspace: Workspace, board: str | None, models: tuple[str, ...], style: str) -> None:
    """List every run: its row, factors and protocol, and what became of it.

    A run is used, averaged with other seeds, superseded by an alike run, or set aside.
    """
    from pipeline.analyse.opening import board_tables
    from pipeline.analyse.runs import list_runs
    from pipeline.present.runs import for_programs, for_readers, runs_text

    with marts_of(workspace, board_tables(board), [board]) as marts:
        found = list_runs(marts, board, models)
    if style == "table":
        return emit(runs_text(found), [])
    return print_table(for_readers(found) if style == "markdown" else for_programs(found), style)


@click.command()
@click.argument("query")
@paths_or_workspace
@format_option
@digits_option
def sql(query: str, workspace: Workspace, style: str, digits: int | None) -> None:
    """Run a read-only query on the marts.

    QUERY is DuckDB SQL, or - to read it from standard input. `show tables` lists the tables.
    """
    from pipeline.analyse.query import read_only
    from pipeline.analyse.table import Table

    query = sys.stdin.read() if query == "-" else query
    with marts_of(workspace) as marts, read_only(marts, query) as relation:
        table = Table.fetch(relation)
    print_table(table, style, digits_for(style, digits))


@click.command()
@click.argument("model")
@paths_or_workspace
@click.option("--board", metavar="NAME", help="The board.  [default: the first on which the model has a place]")
@benchmarks_option("Show the whole working of these scores.")
@click.option("--all", "shows_all", is_flag=True, help="Print the whole working, at every checkpoint.")
@format_option
def explain(
    model: str, workspace: Workspace, board: str | None, benchmarks: tuple[str, ...], shows_all: bool, style: str
) -> None:
    """Show how a model's scores, average and rank came about.

    MODEL is a name, which stands for its latest checkpoint, or MODEL@CHECKPOINT. Where the working would fill over two
    screens, each score has one line. Without --board, it is the first board that the model has a place on.
    """
    from pipeline.analyse.explain import COLUMNS, explain, latest_first
    from pipeline.analyse.table import Table
    from pipeline.present.explain import explanation_text
    from pipeline.present.explain_brief import opening_text

    with marts_of(workspace) as marts:
        entries, flags = latest_first(marts, model) if style == "table" else marts.entries(model), marts.flags()
        found = [
            explain(marts, own, board, benchmarks)
            for own in (entries if shows_all or style != "table" else entries[:1])
        ]
    if style != "table":
        print_table(Table.of([score for one in found for score in one.scores], COLUMNS), style, digits_for(style, None))
    elif shows_all or benchmarks:
        click.echo("\n".join(explanation_text(one, flags) for one in found), nl=False)
    else:
        click.echo(opening_text(found[0], entries[1:], flags), nl=False)


@click.command()
@click.argument("old", type=RESULTS)
@click.argument("new", type=RESULTS)
@click.option("--board", metavar="NAME", help="Only this board.")
@click.option("--tables", is_flag=True, help="Compare every table, column and row instead. Exits with 1 if any differ.")
@format_option
def diff(old: Path, new: Path, board: str | None, tables: bool, style: str) -> None:
    """Compare two builds: what came, went and moved, and why.

    OLD and NEW are floorboard.duckdb files, the folders that hold them, or folders of results.
    """
    from pipeline.analyse.diff import diff
    from pipeline.analyse.diff_tables import diff_tables
    from pipeline.analyse.marts import Marts
    from pipeline.analyse.opening import opened, workspace_at
    from pipeline.present.diff import diff_table, diff_text

    if tables and board:
        raise FloorboardError("--tables compares whole tables, so it takes no --board.")

    def marts_at(path: Path) -> AbstractContextManager[Marts]:
        return opened(own, progress=Bar()) if (own := workspace_at(path)).paths else Marts.open(path)

    with marts_at(old) as before, marts_at(new) as after:
        table = diff_tables(before, after) if tables else diff_table(diff(before, after, board))
    if style == "table" and not (tables and table.rows):
        click.echo(diff_text(table), nl=False)
    else:
        print_table(table, style, digits_for(style, None))
    if tables and table.rows:
        raise click.exceptions.Exit(1)


@click.command()
@paths_or_workspace
@click.option("--out", type=FOLDER, metavar="DIR", help="Where to write it.  [default: site/ in the workspace]")
@click.option(
    "--repository",
    metavar="URL",
    help="Where submissions go, unless [site] in boards.toml says so.  [default: the workspace's git remote]",
)
def site(workspace: Workspace, out: Path | None, repository: str | None) -> None:
    """Write the marts as a static web site."""
    from pipeline.present.site.repository import find_repository
    from pipeline.present.site.write import write_site

    out = out or workspace.site
    with marts_of(workspace) as marts:
        found = find_repository(marts, repository)
        n_pages = write_site(marts, out, out.resolve() == workspace.site.resolve(), found)
    click.echo(f"Wrote {n_pages:,} pages. Open {out / 'index.html'}.")
    if found.url:
        click.echo(f"Submissions and reports of errors go to {found.url}.", err=True)
        if not found.names_floorboard:
            click.echo(f"warning: {SOURCE_FILE} is empty, so the Submit page can't install floorboard.", err=True)
    elif not workspace.paths:
        click.echo("The site names no repository, so it takes no submissions. Give one with --repository.", err=True)

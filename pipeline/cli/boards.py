"""The commands that read and publish the marts."""

import sys
from pathlib import Path
from typing import Any

import click

from pipeline.cli.options import (
    EXISTING,
    FILE,
    FOLDER,
    board_option,
    board_output,
    choice_options,
    digits_for,
    digits_option,
    emit,
    format_option,
    print_table,
    workspace_option,
)  # fmt: skip
from pipeline.core.errors import UserError
from pipeline.core.output import write_file, write_files
from pipeline.core.workspace import Workspace

_SUFFIXES = {
    "csv": ".csv", "json": ".json", "markdown": ".md", "latex": ".tex", "xlsx": ".xlsx", "parquet": ".parquet",
    "model-index": ".yaml", "eee": "", "table": ".txt",
}  # fmt: skip


@click.command()
@workspace_option
@board_option()
@choice_options
@format_option
def show(workspace: Workspace, style: str, digits: int | None, **chosen: Any) -> None:
    """Print a board, or the H-Score with --board h-score."""
    from pipeline.present.marts import Marts

    with Marts(workspace.root) as marts:
        emit(*board_output(marts, style, digits, **chosen))


@click.command()
@click.argument("query")
@workspace_option
@format_option
@digits_option
def sql(query: str, workspace: Workspace, style: str, digits: int | None) -> None:
    """Run a read-only query on the marts.

    QUERY is DuckDB SQL, or - to read it from standard input. `show tables` lists the tables.
    """
    import duckdb

    from pipeline.present.marts import Marts
    from pipeline.present.table import Table

    query = sys.stdin.read() if query == "-" else query
    with Marts(workspace.root) as marts:
        try:
            statements = marts.connection.extract_statements(query)
            if len(statements) != 1 or statements[0].type != duckdb.StatementType.SELECT:
                raise UserError("`sql` is read-only and runs one query. `floorboard export` writes files.")
            marts.add_items()
            result = marts.connection.sql(query)
            # Python can't hold a time zone without another package, and nested times need none.
            zoned = [kind == "TIMESTAMP WITH TIME ZONE" for kind in map(str, result.types)]
            names = result.columns
            if any(zoned):
                result = result.project(
                    ", ".join(f"#{i}{'::varchar' * is_zoned}" for i, is_zoned in enumerate(zoned, 1))
                )
            table = Table(names, result.fetchall())
        except duckdb.Error as error:
            raise UserError(str(error)) from None
    print_table(table, style, digits)


@click.command()
@click.argument("name", metavar="[TABLE]", required=False)
@workspace_option
@board_option()
@click.option("--table", "--mart", "table_name", metavar="NAME", help="The same as TABLE.")
@click.option("--format", "style", type=click.Choice(list(_SUFFIXES)), help="[default: by --out's ending, else csv]")
@click.option("--out", type=click.Path(path_type=Path), help="A file, or a folder for eee.  [default: standard output]")
@click.option(
    "--into",
    type=FILE,
    help="Refresh the Markdown table between <!-- floorboard:start --> and <!-- floorboard:end -->.",
)
@choice_options
def export(
    name: str | None, table_name: str | None, workspace: Workspace, style: str | None, out: Path | None,
    into: Path | None, digits: int | None, **chosen: Any,
) -> None:  # fmt: skip
    """Write a board, or any table, for a paper or another tool.

    \b
    floorboard export --board all --common --out table.tex
    floorboard export mart_benchmark --board all --format parquet --out scores.parquet
    floorboard export --models my/model --format model-index
    """
    from pipeline.present import export, records
    from pipeline.present.choice import H_SCORE, Choice, load_board, load_h_score
    from pipeline.present.markers import write_between_markers
    from pipeline.present.marts import Marts
    from pipeline.present.table import render, wrap

    name, choice = name or table_name, Choice(**chosen)
    by_suffix = {suffix: known for known, suffix in _SUFFIXES.items() if suffix}
    style = style or ("markdown" if into else by_suffix.get(out.suffix.lower() if out else "", "csv"))
    if into and (out or style != "markdown"):
        raise UserError("--into writes Markdown into a file, so it takes no --out and no other --format.")
    if style in ("eee", "model-index") and (name or choice.board == H_SCORE):
        raise UserError(f"{style} holds a board's scores. Name a board with --board, and no table.")
    if style in ("xlsx", "parquet") and not out and sys.stdout.isatty():
        raise UserError(f"{style} is binary. Name a file with --out.")
    with Marts(workspace.root) as marts:
        if name or choice.board == H_SCORE:
            table = export.mart_table(marts, name, choice) if name else load_h_score(marts, choice)
        else:
            board = load_board(marts, choice)
            table = board.for_readers() if style in ("markdown", "latex", "table") else board.for_programs()
        if style == "eee":
            files = records.eee_records(marts, board)
            if out:
                write_files(out, {path: export.json_bytes(record) for path, record in files.items()})
                return click.echo(f"Wrote {len(files)} records under {out}.", err=True)
            content = export.json_bytes(list(files.values()))
        elif style == "model-index":
            content = records.model_index(board).encode()
        elif style in ("xlsx", "parquet"):
            content = export.as_xlsx(table, digits) if style == "xlsx" else export.as_parquet(table, digits)
        else:
            content = render(table, style, digits_for(style, digits)).encode()
        if out and out.is_dir():
            out /= (name or choice.board or marts.board(None)["board"]) + _SUFFIXES[style]
    for note in table.notes if style not in ("markdown", "table", "eee", "model-index") else []:
        click.echo(wrap(note), err=True)
    if into:
        write_between_markers(into, content.decode())
    elif out:
        write_file(out, content)
    else:
        return click.echo(content, nl=False)
    return click.echo(f"Wrote {into or out}.", err=True)


@click.command()
@click.argument("model")
@workspace_option
@board_option()
@format_option
def explain(model: str, workspace: Workspace, board: str | None, style: str) -> None:
    """Show how a model's scores, average and rank came about.

    MODEL is a name, or MODEL@CHECKPOINT. Without --board, it is the first board that the model has a place on.
    """
    from pipeline.present import explain
    from pipeline.present.marts import Marts
    from pipeline.present.table import Table

    with Marts(workspace.root) as marts:
        boards = [(entry, explain.board_for(marts, entry, board)) for entry in marts.entries(model)]
        if style == "table":
            click.echo("\n".join(explain.explain(marts, *pair) for pair in boards), nl=False)
        else:
            scores = [score for pair in boards for score in explain.scores_of(marts, *pair)]
            print_table(Table.of(scores, explain.COLUMNS), style, digits_for(style, None))


@click.command()
@click.argument("old", type=EXISTING)
@click.argument("new", type=EXISTING)
@click.option("--board", metavar="NAME", help="Only this board.")
@click.option("--tables", is_flag=True, help="Compare every table, column and row instead. Exits with 1 if any differ.")
@format_option
def diff(old: Path, new: Path, board: str | None, tables: bool, style: str) -> None:
    """Compare two builds: what came, went and moved, and why.

    OLD and NEW are floorboard.duckdb files, or the folders that hold them.
    """
    from pipeline.present.diff import diff, diff_text
    from pipeline.present.diff_tables import diff_tables
    from pipeline.present.marts import Marts

    if tables and board:
        raise UserError("--tables compares whole tables, so it takes no --board.")
    with Marts(old) as before, Marts(new) as after:
        table = diff_tables(before, after) if tables else diff(before, after, board)
    if style == "table" and not (tables and table.rows):
        click.echo(diff_text(table), nl=False)
    else:
        print_table(table, style, digits_for(style, None))
    if tables and table.rows:
        raise click.exceptions.Exit(1)


@click.command()
@workspace_option
@click.option("--out", type=FOLDER, metavar="DIR", help="Where to write it.  [default: site/ in the workspace]")
def site(workspace: Workspace, out: Path | None) -> None:
    """Write the marts as a static web site."""
    from pipeline.present.marts import Marts
    from pipeline.present.site.write import write_site

    out = out or workspace.site
    with Marts(workspace.root) as marts:
        n_pages = write_site(marts, out)
    click.echo(f"Wrote {n_pages:,} pages. Open {out / 'index.html'}.")

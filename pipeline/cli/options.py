"""The options that commands share, and how a result is printed."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from pipeline.core.names import H_SCORE, address_of, split_names
from pipeline.core.workspace import Workspace
from pipeline.present.styles import digits_for

if TYPE_CHECKING:
    from pipeline.analyse.marts import Marts
    from pipeline.analyse.table import Table

F = TypeVar("F", bound=Callable[..., Any])


class _Results(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return Path(value) if address_of(value) else super().convert(value, param, ctx)


RESULTS = _Results(exists=True, path_type=Path)  # a file, a folder or an address
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
BOARD_MODULES = ("pipeline.present.terminal", "pipeline.present.paper", "pipeline.present.problems")

workspace_option = click.option(
    "-C",
    "workspace",
    type=FOLDER,
    default=".",
    metavar="DIR",
    help="The workspace.  [default: the current folder]",
    callback=lambda _context, _option, path: Workspace(path),
)
digits_option = click.option(
    "--digits",
    type=click.IntRange(0, 12),
    metavar="N",
    help="Decimals to show.  [default: 2, or all in CSV and JSON]",
)


all_option = click.option(
    "--all", "shows_all", is_flag=True, help="Print every checkpoint, row, benchmark and problem."
)


comparison_board_option = click.option(
    "--board", metavar="NAME", help="The board whose metrics and floors to use.  [default: all]"
)


def board_option(default: str | None = None) -> Callable[[F], F]:
    shown = default or "the default in boards.toml"
    return click.option("--board", default=default, metavar="NAME", help=f"The board.  [default: {shown}]")


def formats(*more: str) -> Callable[[F], F]:
    styles = click.Choice(["table", "csv", "json", "markdown", *more])
    return click.option("--format", "style", type=styles, default="table", help="How to print it.")


format_option = formats()


def names_option(*flags: str, help: str) -> Callable[[F], F]:
    return click.option(
        *flags, multiple=True, callback=lambda _context, _option, given: split_names(given), metavar="A,B", help=help
    )


models_option = names_option("--models", "--model", "models", help="Only these models: names or globs.")
group_by_option = names_option("--group-by", help="Make a block of rows for each value of these factors.")
shots_option = click.option(
    "--shots", type=click.IntRange(0, 10**6), metavar="N", help="Use only scores with this many shots."
)


def benchmarks_option(help: str = "Only these benchmarks.") -> Callable[[F], F]:
    return names_option("--benchmarks", "--benchmark", "benchmarks", help=help)


def with_options(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    return lambda command: functools.reduce(lambda inner, option: option(inner), reversed(options), command)


choice_options = with_options(  # those that make a Choice
    click.option("--bracket", metavar="NAME", help="Only this bracket."),
    click.option(
        "--by",
        type=click.Choice(["avg", "raw", "fair"], case_sensitive=False),
        help="The mean that ranks the rows.  [default: the board's order, or avg in CSV and JSON]",
    ),
    shots_option,
    benchmarks_option("Rank again on these; a row needs them all."),
    click.option("--common", is_flag=True, help="Rank again on the benchmarks that all ranked rows share."),
    models_option,
    click.option(
        "--scores",
        type=click.Choice(["raw", "normalized"]),
        default="raw",
        show_default=True,
        help="The scale of the benchmark columns.",
    ),
    click.option("--where", multiple=True, metavar="FACTOR=VALUE", help="Only these rows, as in size=1b or bits<8."),
    group_by_option,
    click.option(
        "--with",
        "own_tables",
        multiple=True,
        type=FILE,
        metavar="FILE",
        help="Add this table's columns, matching its lines to the rows by name or by factors.",
    ),
)
table_options = with_options(
    choice_options,
    names_option("--baseline", help="Give each row's gap to this one of its block: a name, or a factor's value."),
    names_option("--sort", help="Order by these columns: the best first, or a factor's own order. Add :asc or :desc."),
    digits_option,
)


def emit(result: str, notes: list[str]) -> None:
    click.echo(result, nl=False)
    for note in notes:
        click.echo(note, err=True)


def conclude(sentence: str, style: str, is_aside: bool = False) -> None:
    from pipeline.present.formats import markdown_text
    from pipeline.present.screen import printable, wrap

    if is_aside:
        click.echo(printable(sentence), err=True)
    else:
        click.echo("\n" + (wrap(sentence, hang="") if style == "table" else markdown_text(sentence)))


def table_output(table: "Table", style: str, digits: int | None = None) -> tuple[str, list[str]]:
    """What goes to standard output, and the notes for standard error where the former is for a program."""
    from pipeline.present.formats import render
    from pipeline.present.screen import screen_width, wrap

    if style == "latex":
        from pipeline.present.latex import as_latex

        return as_latex(table, digits), []
    notes = table.notes if style in ("csv", "json") else []
    return render(table, style, digits, screen_width() if sys.stdout.isatty() else None), list(map(wrap, notes))


def print_table(table: "Table", style: str, digits: int | None = None) -> None:
    emit(*table_output(table, style, digits))


def board_output(
    marts: "Marts", style: str, digits: int | None, shows_all: bool = False, **chosen: Any
) -> tuple[str, list[str]]:
    from pipeline.analyse.board import Board
    from pipeline.analyse.choice import Choice
    from pipeline.analyse.h_score import load_h_score
    from pipeline.present.board import for_programs, h_score_table
    from pipeline.present.notes import advice, failure_notes
    from pipeline.present.paper import for_readers
    from pipeline.present.runs import reading
    from pipeline.present.screen import wrap
    from pipeline.present.study import study_warnings
    from pipeline.present.terminal import board_text, h_score_text

    is_brief = style == "table" and not shows_all
    choice, digits = Choice(**chosen, folds_checkpoints=is_brief and not chosen.get("top")), digits_for(style, digits)
    if choice.board == H_SCORE:
        table = h_score_table(load_h_score(marts, choice))
        return (h_score_text(table), []) if style == "table" else table_output(table, style, digits)
    board = Board(marts, choice)
    warnings = [wrap(f"warning: {note}") for note in study_warnings(board)]
    if style == "table":
        return board_text(board, digits or 0, is_brief), warnings
    text, notes = table_output(for_readers(board) if style == "markdown" else for_programs(board), style, digits)
    notes += [] if style == "markdown" else map(wrap, failure_notes(board, is_marked=False))
    return text, [*map(wrap, filter(None, [reading(board)])), *notes, *map(wrap, advice(board)), *warnings]

"""The command line. Commands import what they need when they run, so that --help is instant."""

import atexit
import gc
import importlib
import os
import sys
from typing import Any, cast

import click

from pipeline import __version__
from pipeline.cli import process
from pipeline.core.errors import FloorboardError

# Each command, after the module that has it.
_SECTIONS = {
    "Make boards": "boards.rank building.init building.build building.clean",
    "Read and publish them": "boards.show boards.runs boards.explain boards.sql exporting.export plotting.plot "
    "boards.site boards.diff",
    "Follow training": "training.curves training.signal",
    "Compare models": "comparing.compare comparing.recovery comparing.gate comparing.reproduce",
    "Read the answers": "answers.diagnose answers.items",
    "Submit": "submissions.command submissions.record submissions.submit submissions.check",
    "Statistics": "statistics.backtest statistics.calibrate",
    "Prices": "prices.import_prices prices.cost",
}
_PLACES = {place.partition(".")[2].replace("_", "-"): place for own in _SECTIONS.values() for place in own.split()}


def _load(place: str) -> click.Command:
    module, _, name = place.partition(".")
    return cast(click.Command, getattr(importlib.import_module(f"pipeline.cli.{module}"), name))


class _Floorboard(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_PLACES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in [cmd_name] if cmd_name in _PLACES else _PLACES:  # for a slip, click suggests one that it has
            self.add_command(_load(_PLACES[name]))
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, places in _SECTIONS.items():
            commands = map(_load, places.split())
            with formatter.section(title):
                formatter.write_dl([(f"{command.name:13}", command.get_short_help_str(64)) for command in commands])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, RuntimeError) as error:
            # During a query, DuckDB turns Ctrl-C into this error.
            if isinstance(error, RuntimeError) and str(error) != "Query interrupted":
                raise
            click.echo("\nInterrupted. Nothing was replaced.", err=True)
            ctx.exit(process.interrupted_status())
        except (FloorboardError, OSError) as error:
            from pipeline.core.secrets import redact_shapes
            from pipeline.core.sqltext import without_controls

            message = str(error)
            if isinstance(error, OSError) and error.strerror:
                message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
            click.echo(f"error: {without_controls(redact_shapes(message))}", err=True)
            ctx.exit(2)


@click.group(
    cls=_Floorboard,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="floorboard")
def cli() -> None:
    """Leaderboards that can be trusted, from lm-evaluation-harness output.

    To start, try: floorboard rank ./my-results
    """


def main() -> None:
    if sys.argv[1:2] not in (["record"], ["calibrate"]):  # record's command must see the user's own settings
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small: threads only cost start-up time
    gc.set_threshold(200_000)  # looking for cycles is a tenth of the time that imports take
    atexit.register(gc.freeze)  # and of the time that leaving takes
    process.prepare()
    try:
        cli(prog_name="floorboard")
    except Exception:
        process.crash()

"""The price commands."""

from pathlib import Path

import click

from pipeline.cli.inputs import marts_of, paths_or_workspace
from pipeline.cli.options import FILE, format_option, models_option, print_table, workspace_option
from pipeline.core.errors import FloorboardError
from pipeline.core.workspace import Workspace


@click.command("import-prices")
@click.argument("file", type=FILE)
@click.option(
    "--verified-at",
    required=True,
    metavar="DATE",
    help="The day on which the list was current, as YYYY-MM-DD.",
)
@workspace_option
def import_prices(file: Path, verified_at: str, workspace: Workspace) -> None:
    """Merge a LiteLLM or OpenRouter price list into prices.csv.

    Delisted rows, and rows verified later than DATE, stay as they are.
    """
    from pipeline.core import values
    from pipeline.submit.prices import import_prices

    workspace.require_raw()
    try:
        day = values.date(verified_at)
    except ValueError as error:
        raise FloorboardError(f"--verified-at is {verified_at}, {error}.") from None
    counts, refusals, leftovers = import_prices(workspace, file, day)
    for refusal in refusals:
        click.echo(f"warning: {file}: {refusal}, so it is not imported.", err=True)
    for name in leftovers:
        click.echo(f"warning: prices.csv has {name} at a rate that is not imported. Correct or delete it.", err=True)
    click.echo(
        f"prices.csv: {', '.join(f'{count:,} {what}' for what, count in counts.items())}. Now run `floorboard build`."
    )


def _tokens(_context: click.Context, _option: click.Parameter, text: str) -> int:
    from pipeline.core import values

    try:
        if (count := values.count(text)) >= 0:
            return count
    except ValueError:
        pass
    raise click.BadParameter(f"{text} is not a count such as 250000 or 2M.")


@click.command()
@click.option("--input-tokens", required=True, callback=_tokens, metavar="N", help="Such as 250000 or 2M.")
@click.option("--output-tokens", required=True, callback=_tokens, metavar="N")
@models_option
@paths_or_workspace
@format_option
def cost(input_tokens: int, output_tokens: int, models: tuple[str, ...], workspace: Workspace, style: str) -> None:
    """Price a workload by model and provider, cheapest first."""
    from pipeline.analyse.table import Table

    with marts_of(workspace) as marts:
        rows = marts.pick(marts.ask("workload_cost", input_tokens, output_tokens), models, "the price list has")
    is_text = style in ("table", "markdown")
    rates = () if is_text else ("input_usd_per_mtok", "output_usd_per_mtok")
    table = Table.of(rows, ("model", "provider", "cost_usd", *rates, "last_verified_at"))
    table.notes = [
        "Confirm prices with the provider." if rows else "No price is listed. Add some with `floorboard import-prices`."
    ]
    print_table(table, style, 4 if is_text else None)

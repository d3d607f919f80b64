"""Merges a LiteLLM or OpenRouter price list into prices.csv."""

import csv
import datetime as dt
import io
import json
from collections import Counter
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, cast

from pipeline.declare import columns
from pipeline.errors import BadFile, UserError
from pipeline.present.export import write_file
from pipeline.read import text, values
from pipeline.read.delimited import read_delimited
from pipeline.read.rows import Problem
from pipeline.reference.load import raise_errors, read_reference_file
from pipeline.reference.tables import Price
from pipeline.sqltext import as_spreadsheet_text
from pipeline.workspace import Workspace

_COLUMNS = [column.name for column in columns(Price)[2:]]
_RATES = ("input_usd_per_mtok", "output_usd_per_mtok")
Line = dict[str, Any]


def _per_million(rate: Any) -> str | None:
    try:
        value = Decimal(str(rate)) * 10**6
        # OpenRouter gives -1 where the price depends on the route.
        return f"{round(value, 9).normalize():f}" if value >= 0 else None
    except InvalidOperation:
        return None


def _offers(data: Any) -> list[tuple[str, str, Any, Any, str | None]]:
    """Each model, provider, input and output price per token, and page."""
    listed = data.get("data") if isinstance(data, dict) else data
    if isinstance(listed, list):
        models = [m for m in listed if isinstance(m, dict) and isinstance(m.get("pricing"), dict) and m.get("id")]
        return [
            (
                m.get("hugging_face_id") or m["id"].partition(":")[0],
                " ".join(["openrouter", *(f"({tier})" for tier in m["id"].split(":")[1:])]),
                m["pricing"].get("prompt"),
                m["pricing"].get("completion"),
                f"https://openrouter.ai/{m['id']}",
            )
            for m in models
        ]
    return [
        (name.removeprefix(f"{m['litellm_provider']}/"), m["litellm_provider"], m.get("input_cost_per_token"), m.get("output_cost_per_token"), m.get("source"))
        for name, m in (data.items() if isinstance(data, dict) else ())
        if isinstance(m, dict) and "litellm_provider" in m and name != "sample_spec" and m.get("mode", "chat") in ("chat", "completion", "responses")
    ]  # fmt: skip


def _read_list(path: Path) -> list[tuple[str, str, Any, Any, str | None]]:
    try:
        with text.open_bytes(str(path)) as file:
            offers = _offers(json.loads(text.decode(text.read_all(file))))
    except (BadFile, ValueError, AttributeError, RecursionError) as error:
        raise UserError(f"{path} can't be read as JSON ({error}). Give the list as it was downloaded.") from None
    if not offers:
        raise UserError(
            f"{path} is neither LiteLLM's model_prices_and_context_window.json nor OpenRouter's model list."
        )
    return offers


def _existing(path: Path) -> tuple[list[str], dict[tuple[str, str], Line]]:
    """The present rows, with any columns of the maintainer's own."""
    tables = read_reference_file(str(path), "prices.csv").tables
    raise_errors(cast(list[Problem], tables[Problem]))
    written = dict(read_delimited(text.decode(path.read_bytes())))
    header = next(cells for cells in written.values() if "provider" in map(values.slug, cells))
    known = {name.replace("_", "") for name in _COLUMNS}
    own = [name for name in header if name and values.slug(name).replace("_", "") not in known]
    lines = {}
    for price in cast(list[Price], tables[Price]):
        if (price.model, price.provider) in lines:
            raise UserError(f"{path}: line {price.line} repeats {price.model} at {price.provider}. Keep one of them.")
        cells = dict(zip(header, written[price.line], strict=False))
        lines[price.model, price.provider] = {name: cells.get(name) for name in own} | {
            name: getattr(price, name) for name in _COLUMNS
        }
    return own, lines


def import_prices(workspace: Workspace, path: Path, verified_at: dt.date) -> Counter[str]:
    own_columns, lines = _existing(workspace.reference("prices.csv"))
    counts: Counter[str] = Counter()
    seen = set()
    for model, provider, *rates, url in _read_list(path):
        key, per_million = (
            (values.tidy(str(model)), values.tidy(str(provider))),
            list(map(_per_million, rates)),
        )
        old = lines.get(key, {})
        if None in per_million or key in seen:
            counts["repeated in the list" if key in seen else "without a price per token"] += 1
            continue
        seen.add(key)
        if old and old["status"] != "listed":
            counts["left delisted"] += 1  # these lists keep retired models for months
        elif old and old["last_verified_at"] > verified_at:
            counts["left, as verified later"] += 1
        else:
            counts["updated" if old else "added"] += 1
            lines[key] = old | dict(zip(_RATES, per_million, strict=True))
            lines[key] |= {
                "model": key[0],
                "provider": key[1],
                "status": "listed",
                "last_verified_at": verified_at,
                "url": old.get("url") or url,
            }
    out = io.StringIO()
    writer = csv.DictWriter(out, [*_COLUMNS, *own_columns], lineterminator="\n")
    writer.writeheader()
    for line in lines.values():
        writer.writerow(
            {
                k: as_spreadsheet_text(v) if isinstance(v, str) else f"{v:.12g}" if isinstance(v, float) else v
                for k, v in line.items()
            }
        )
    write_file(workspace.raw / "reference" / "prices.csv", out.getvalue().encode())
    return counts

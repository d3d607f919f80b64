"""Merges a LiteLLM or OpenRouter price list into prices.csv."""

import csv
import datetime as dt
import io
import json
import re
from collections import Counter
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NamedTuple, cast

from pipeline.core import text, values
from pipeline.core.errors import BadFile, UserError
from pipeline.core.sqltext import as_spreadsheet_text
from pipeline.core.workspace import Workspace
from pipeline.present.export import write_file
from pipeline.read.delimited import read_delimited
from pipeline.schema.declare import columns
from pipeline.schema.reference import Price
from pipeline.schema.staged import Problem
from pipeline.stage.reference import raise_errors, read_reference_file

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


class _Offer(NamedTuple):
    model: str
    provider: str
    rates_per_token: tuple[Any, Any]
    url: str | None
    retired_on: Any


def _from_openrouter(model: dict[str, Any]) -> _Offer:
    name, *tiers = model["id"].split(":")
    provider = " ".join(["openrouter", *(f"({tier})" for tier in tiers)])
    rates = model["pricing"].get("prompt"), model["pricing"].get("completion")
    url = f"https://openrouter.ai/{model['id']}"
    return _Offer(model.get("hugging_face_id") or name, provider, rates, url, model.get("expiration_date"))


def _from_litellm(name: str, model: dict[str, Any]) -> _Offer:
    provider, url = model["litellm_provider"], re.match(r"https?://\S+", str(model.get("source")))
    rates = model.get("input_cost_per_token"), model.get("output_cost_per_token")
    return _Offer(name.removeprefix(f"{provider}/"), provider, rates, url and url[0], model.get("deprecation_date"))


def _offers(data: Any) -> list[_Offer]:
    listed = data.get("data") if isinstance(data, dict) else data
    if isinstance(listed, list):
        return [_from_openrouter(m) for m in listed if isinstance(m, dict) and m.get("pricing") and m.get("id")]
    return [
        _from_litellm(name, model)
        # Where a model is listed twice, the entry under its provider's name comes first.
        for name, model in sorted(data.items(), key=lambda item: "/" not in item[0])
        if isinstance(model, dict)
        and "litellm_provider" in model
        and name != "sample_spec"
        and model.get("mode", "chat") in ("chat", "completion", "responses")
    ]


def _read_list(path: Path) -> list[_Offer]:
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
        key = price.model.lower(), price.provider.lower()
        if key in lines:
            raise UserError(f"{path}: line {price.line} repeats {price.model} at {price.provider}. Keep one of them.")
        cells = dict(zip(header, written[price.line], strict=False))
        lines[key] = {name: cells.get(name) for name in own} | {name: getattr(price, name) for name in _COLUMNS}
    return own, lines


def import_prices(workspace: Workspace, path: Path, verified_at: dt.date) -> Counter[str]:
    own_columns, lines = _existing(workspace.reference("prices.csv"))
    counts: Counter[str] = Counter()
    seen = set()
    for offer in _read_list(path):
        model, provider = values.tidy(str(offer.model)), values.tidy(str(offer.provider))
        key, rates = (model.lower(), provider.lower()), list(map(_per_million, offer.rates_per_token))
        old = lines.get(key, {})
        if None in rates or key in seen:
            counts["repeated in the list" if key in seen else "without a price per token"] += 1
            continue
        seen.add(key)
        if old and old["status"] != "listed":
            counts["left delisted"] += 1  # these lists keep retired models for months
        elif old and old["last_verified_at"] > verified_at:
            counts["left, as verified later"] += 1
        else:
            line = lines[key] = {"model": model, "provider": provider} | old
            line |= {"last_verified_at": verified_at, "url": old.get("url") or offer.url, "status": "listed"}
            line |= dict(zip(_RATES, rates, strict=True))
            retired_on = str(offer.retired_on)
            if re.fullmatch(r"\d{4}-(0\d|1[0-2])-[0-3]\d", retired_on) and retired_on <= verified_at.isoformat():
                line |= dict.fromkeys(_RATES) | {"status": "deprecated", "status_changed_at": retired_on}
            counts["deprecated" if line["status"] != "listed" else "updated" if old else "added"] += 1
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

"""Merges a price list into prices.csv, keeping the maintainer's own remarks, columns and rows."""

import csv
import datetime as dt
import io
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.core import secrets, text, values
from pipeline.core.errors import FloorboardError
from pipeline.core.saving import write_file
from pipeline.core.sqltext import as_spreadsheet_text
from pipeline.core.workspace import Workspace
from pipeline.read.delimited import read_records
from pipeline.read.reference.csv_table import column_names, read_csv_table
from pipeline.read.reference.files import read_reference_file
from pipeline.read.rows import Rows
from pipeline.schema.declare import columns
from pipeline.schema.frames import flatten
from pipeline.schema.reference import Price
from pipeline.schema.staged import Problem
from pipeline.stage.reference import raise_errors
from pipeline.stage.validate import validate
from pipeline.submit.price_lists import Offer, read_price_list

_COLUMNS = [column.name for column in columns(Price)[2:]]
_RATES = ("input_usd_per_mtok", "output_usd_per_mtok")
_MOST_USD_PER_MTOK = 1000  # above it, the lists have only rates in the wrong unit
Line = dict[str | int, Any]  # our columns by name, and the maintainer's by their place


class Imported(NamedTuple):
    counts: Counter[str]
    refusals: list[str]
    leftovers: list[str]  # rows of prices.csv whose rates are those of an entry that is not imported


def _key(model: object, provider: object) -> tuple[str, str]:
    return str(model).lower(), str(provider).lower()


class _PriceFile:
    def __init__(self, path: Path) -> None:
        rows = read_reference_file(str(path), "prices.csv")
        raise_errors(rows.of(Problem))
        prices = {price.line: price for price in rows.of(Price)}
        self.header: Line = {}
        self.parts: list[Line | str] = []  # what is not a price stays as it was written
        self.lines: dict[tuple[str, str], Line] = {}
        names: list[str] = []
        for number, cells, written in read_records(text.text_at(path)):
            if not names and {"model", "provider"} <= set(column_names(Price, cells)):
                names = column_names(Price, cells)
                own = {place: name for place, name in enumerate(names) if name not in _COLUMNS}
                self.header.update({name: name for name in _COLUMNS} | own)
                self.parts.append(self.header)
            elif price := prices.get(number):
                key = _key(price.model, price.provider)
                if key in self.lines:
                    raise FloorboardError(f"{path}: line {number} repeats {price.model} at {price.provider}. Keep one.")
                line: Line = {n if n in _COLUMNS else i: c for i, (n, c) in enumerate(zip(names, cells, strict=False))}
                # Text stays as it was written, and the rest is spelled as we spell it.
                line |= {name: getattr(price, name) for name in _COLUMNS if name not in ("model", "provider", "url")}
                self.add(key, line)
            elif not names or column_names(Price, cells) != names:
                self.parts.append(written if any(cells) else "\n")

    def add(self, key: tuple[str, str], line: Line) -> None:
        self.lines[key] = line
        self.parts.append(line)

    def rename(self, offer: Offer) -> None:
        """Gives a row the offer's name where it still has the list's, so that it is updated and not doubled."""
        key = _key(offer.model, offer.provider)
        if offer.as_listed and _key(*offer.as_listed) in self.lines and key not in self.lines:
            line = self.lines[key] = self.lines.pop(_key(*offer.as_listed))
            line |= {"model": offer.model, "provider": offer.provider}

    def holding(self, offer: Offer) -> str | None:
        """The name of a row that has the offer's rates."""
        line = self.lines.get(_key(offer.model, offer.provider))
        rates = [rate and float(rate) for rate in offer.rates]
        is_same = line and line["status"] == "listed" and [line[name] for name in _RATES] == rates
        return f"{offer.model} at {offer.provider}" if is_same else None


def _as_csv(header: Line, parts: list[Line | str]) -> str:
    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return as_spreadsheet_text(value)
        return f"{value:.12g}" if type(value) is float else value

    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for part in parts:
        if isinstance(part, str):
            out.write(part.removesuffix("\n") + "\n")
        else:
            writer.writerow([cell(part.get(column)) for column in header])
    return out.getvalue()


def _line(offer: Offer, verified_at: dt.date) -> Line:
    """Raises ValueError where the offer can't be a row."""
    model, provider = (secrets.redact(values.tidy(str(name))) for name in (offer.model, offer.provider))
    url = offer.url and secrets.redact(values.tidy(offer.url))
    if values.whole_characters(written := f"{model}{provider}{url}") != written:
        raise ValueError("it holds half a character")
    line: Line = {"model": model, "provider": provider, "last_verified_at": verified_at, "url": url, "status": "listed"}
    try:
        retired_on = values.date(str(offer.retired_on)) if offer.retired_on else None
    except ValueError as error:
        raise ValueError(f"it is retired on {str(offer.retired_on)[:40]}, {str(error).partition(':')[0]}") from None
    if retired_on and retired_on <= verified_at:
        return line | dict.fromkeys(_RATES) | {"status": "deprecated", "status_changed_at": retired_on}
    if (rate := max(float(rate or 0) for rate in offer.rates)) > _MOST_USD_PER_MTOK:
        raise ValueError(f"${rate:,.0f} a million tokens is probably a rate in the wrong unit")
    return line | dict(zip(_RATES, offer.rates, strict=True))


def _why_no_price(offer: Offer) -> str | None:
    if not offer.is_text_model:
        return "not text models"
    if None in offer.rates:
        return "without a price per token"
    # Local models, those billed by the hour or the image, and free tiers. They would head every comparison.
    return "skipped as priced at 0" if set(offer.rates) == {"0"} else None


def _readable(lines: list[Line]) -> set[int]:
    """The places of the lines that a build would accept."""
    header: Line = {name: name for name in _COLUMNS}
    rows = Rows("prices.csv")
    read_csv_table(Price, _as_csv(header, [header, *lines]), rows)
    frame = flatten(Price, rows.of(Price))
    checked, _ = validate(Price, frame)
    return {row["line"] - 2 for row in checked.join(frame, on=frame.columns, nulls_equal=True).to_dicts()}


def import_prices(workspace: Workspace, path: Path, verified_at: dt.date) -> Imported:
    file = _PriceFile(workspace.reference("prices.csv"))
    counts: Counter[str] = Counter()
    offered: dict[tuple[str, str], Line] = {}
    refusals, left_out = [], []
    for offer in read_price_list(path):
        file.rename(offer)
        if why := _why_no_price(offer):
            counts[why] += 1
            left_out.append(offer)
            continue
        try:
            line = _line(offer, verified_at)
        except ValueError as error:
            refusals.append(f"{values.whole_characters(str(offer.model))[:80]} at {offer.provider}: {error}")
            left_out.append(offer)
            continue
        if offered.setdefault(_key(line["model"], line["provider"]), line) is not line:
            counts["repeated in the list"] += 1
    readable = _readable(list(offered.values()))
    for place, (key, line) in enumerate(offered.items()):
        old = file.lines.get(key)
        if place not in readable:
            refusals.append(f"{line['model'][:80]} at {line['provider']}: its name or price can't stand in prices.csv")
        elif old and old["status"] != "listed":
            counts["left delisted"] += 1  # these lists keep retired models for months
        elif old and old["last_verified_at"] > verified_at:
            counts["left, as verified later"] += 1
        else:
            counts["deprecated" if line["status"] != "listed" else "updated" if old else "added"] += 1
            if old:
                old |= line | {name: old[name] for name in ("model", "provider", "url") if old.get(name)}
            else:
                file.add(key, line)
    if refusals:
        counts["refused"] = len(refusals)
    write_file(workspace.raw / "reference" / "prices.csv", _as_csv(file.header, file.parts).encode())
    leftovers = list(dict.fromkeys(filter(None, map(file.holding, left_out))))
    return Imported(counts, [secrets.redact(values.whole_characters(refusal)) for refusal in refusals], leftovers)

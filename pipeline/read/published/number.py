"""One published number, from the cell that holds it."""

import re
from collections.abc import Callable
from typing import TypeVar

from pipeline.core import values
from pipeline.read.published.labels import SHOTS, Label, metric_in, shots_in
from pipeline.read.published.layout import NUMBER, Cell, Found
from pipeline.read.published.settings import Settings
from pipeline.schema.declare import PARAMS
from pipeline.schema.staged import Reported

T = TypeVar("T")
_BLANK = Cell()
Warn = Callable[[str, str], None]


class Number(Reported, kw_only=True):
    """A published number, with what is needed only while its file is read."""

    table_no: int
    size: str  # this and the next are as printed, and tell equal names apart
    version: str
    chance: float
    has_percent_sign: bool


def read_number(
    found: Found, label: Label, settings: Settings, default_shots: str | None, decimal_comma: bool | None,
    source_file: str, table_no: int, warn: Warn,
) -> Number:  # fmt: skip
    """Raises ValueError where the cell holds no number."""
    parts = NUMBER.fullmatch(found.cell.text[:80])
    if not parts:
        raise ValueError("expected one number, such as 46.5")
    if decimal_comma is None and label.unit == "elo":
        decimal_comma = False

    def given(role: str, parse: Callable[[str], T], is_quiet: bool = False) -> T | None:
        text = found.extra.get(role, _BLANK).text or str(getattr(settings, role, None) or "")
        try:
            return parse(text) if text.strip("-– ") else None
        except ValueError as error:
            if not is_quiet:
                warn("bad_value", f"{role} is {text[:80]}, {error}. It is left blank.")
            return None

    shots = (
        shots_in(parts["note"] or "")
        or shots_in(found.extra.get("shots", _BLANK).text, is_shots_cell=True)
        or shots_in(found.extra.get("metric", _BLANK).text)
        or label.shots
        or default_shots
    )
    source = found.extra.get("source_url", _BLANK)
    links = (
        found.cell.link,
        source.link,
        source.text if re.match(r"\w+:", source.text) else None,
        settings.source_url,
    )
    source_url = next(filter(None, links), None)
    source_type, verified_at = given("source_type", _source_type), given("verified_at", values.date)
    if source_type == "official_card" and not (verified_at and re.match("https?://", source_url or "")):
        warn(
            "unconfirmed",
            "official_card needs a source_url and a verified_at date, so it is kept as unconfirmed.",
        )
        source_type = None
    params = given("params", values.count, is_quiet=True)
    metric = found.extra.get("metric", _BLANK).text
    return Number(
        source_file=source_file,
        table_no=table_no,
        line=found.cell.line,
        model=found.model + settings.model_suffix,
        size=found.extra.get("params", _BLANK).text,
        version=found.extra.get("other", _BLANK).text,
        params=params if params and PARAMS.low <= params <= PARAMS.high else None,
        label=found.extra.get("label", Cell(found.label)).text,
        benchmark=label.benchmark,
        variant=label.variant,
        is_known=label.is_known,
        unit=label.unit,
        chance=label.chance,
        shots=shots,
        n_shot=values.whole(shots.removesuffix("-shot")) if shots else None,
        metric=metric_in(metric) or SHOTS.sub("", metric).lower().strip("-–, ") or label.metric,
        printed=found.cell.text,
        score=values.number(parts["score"], decimal_comma),
        stderr=values.number(parts["stderr"], decimal_comma) if parts["stderr"] else given("stderr", values.number),
        has_percent_sign=bool(parts["percent"] or parts["last"]),
        is_normalized=bool(given("normalized", values.yes_or_no)),
        source_url=source_url,
        source_type=source_type or "unconfirmed",
        verified_at=verified_at if source_type == "official_card" else None,
        published_at=given("published_at", values.date),
    )


def _source_type(text: str) -> str:
    if values.slug(text) not in ("official_card", "unconfirmed"):
        raise ValueError("expected official_card or unconfirmed")
    return values.slug(text)

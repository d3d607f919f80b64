"""Benchmark cards, as JSON or as Markdown with YAML front matter."""

import json
import re
from typing import IO, Any

from pipeline.core import values
from pipeline.core.errors import BadFile
from pipeline.core.text import MAX_SETTINGS_BYTES, read_text
from pipeline.read.front_matter import front_matter, parse_yaml
from pipeline.read.rows import Rows
from pipeline.schema.staged import Card


def read_card(file: IO[bytes], rows: Rows) -> None:
    page = rows.redacted(_page(read_text(file, MAX_SETTINGS_BYTES)))
    stem = rows.source_file.rpartition("/")[2].partition(".")[0]

    def get(path: str) -> Any:
        value: Any = page
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def parsed(path: str, parse: Any) -> Any:
        try:
            return parse(written) if (written := _text(get(path))) else None
        except ValueError as error:
            rows.report("error", "bad_value", f"{path} is {str(get(path))[:80]}, {error}.")
            return None

    lineage = get("lineage") if isinstance(get("lineage"), dict) else {}
    sources = get("sources") if isinstance(get("sources"), list) else []
    rows.add(
        Card(
            rows.source_file,
            benchmark=values.slug(_text(get("id")) or "") or values.slug(stem) or stem,
            name=_text(get("name")),
            aliases=_text(get("aliases"), "|"),
            description=_text(get("summary") or get("description")),
            authors=_text(get("publisher.authors") or get("authors")),
            paper=_text(get("paper.title")),
            paper_url=_text(get("paper.url")),
            licence=_text(get("dataset.license") or get("dataset.licence")),
            size=parsed("dataset.size", values.count),
            harness_names=_text(get("harness.lm_eval")),
            lineage=_text([f"{key}: {_text(value)}" for key, value in lineage.items() if _text(value)], "; "),
            contamination_risk=_text(get("contamination.risk") or get("contamination_risk")),
            saturation=_text(get("saturation.status")),
            sources=_text([s.get("url") if isinstance(s, dict) else s for s in sources], " "),
            random_baseline=parsed("metric.random_baseline", values.number),
            contamination_note=_text(get("contamination.note")),
            contamination_source=_text(get("contamination.source")),
        )
    )


def _page(text: str) -> dict[str, Any]:
    if text.lstrip().startswith("{"):
        try:
            card = json.loads(text)
        except json.JSONDecodeError as error:
            raise BadFile("invalid_json", f"line {error.lineno}: not valid JSON ({error.msg}).") from error
        page = card.get("page", card)
    elif (matter := front_matter(text)) is not None:
        page = parse_yaml(matter, first_line=2)
    else:
        severity = "error" if re.match(r"\s*---", text) else "info"
        raise BadFile("not_a_card", "has no front matter between two `---` lines: not used.", severity)
    if not isinstance(page, dict) or not {"id", "name"} & page.keys():
        raise BadFile("not_a_card", "is not a benchmark card: it needs an `id` or a `name`.")
    return page


def _text(value: Any, separator: str = ", ") -> str | None:
    if isinstance(value, list):
        return separator.join(filter(None, map(_text, value))) or None
    return None if value is None or isinstance(value, dict) else values.tidy(str(value)) or None

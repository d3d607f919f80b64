"""Counts, lists and names in sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipeline.core.names import HARNESS, OTHER_TOOLS, TOOLS

_UNSAID = (None, "none", "current", "off", HARNESS)


def plural(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def some(names: Sequence[str], most: int = 4) -> str:
    return ", ".join(names) if len(names) <= most + 1 else f"{', '.join(names[:most])} and {len(names) - most:,} more"


def where_true(conditions: Mapping[str, object]) -> list[str]:
    """The texts whose conditions hold."""
    return [text for text, holds in conditions.items() if holds]


def label(score: Mapping[str, Any], name: str | None = None) -> str:
    """A benchmark's id, or another name for it, with an arrow where lower is better."""
    return f"{name or score['benchmark']}{' ↓' if score['lower_is_better'] else ''}"


def short_label(score: Mapping[str, Any]) -> str:
    """For a terminal's table that has no room for lambada_openai_perplexity."""
    return label(score).replace("_perplexity", " ppl")


def captioned(caption: str | None, notes: Sequence[str]) -> str | None:
    if not caption:
        return None
    caption = caption.strip()
    return " ".join([f"{caption}." if caption[-1:].isalnum() else caption, *notes])


def setting_name(setting: str) -> str:
    """Two of ours read better as words. The others are as the harness and our options spell them."""
    return setting.replace("_", " ") if setting in ("chat_template", "task_version") else setting


def setting_text(setting: str, value: str) -> str:
    """As in `5-shot` or `max_gen_toks 256`."""
    if setting == "tool":
        return TOOLS[value]
    if setting == "pass_k":
        return f"pass@{value}"
    return value if setting in ("shots", "metric", "filter") else f"{setting_name(setting)} {value}"


def column_protocol(column: Mapping[str, Any]) -> list[str]:
    """The settings in which a column departs from its recipe, or from another way in which it was run."""
    usual = {key: value for key, value in column["usual"].items() if value not in _UNSAID}
    told = sorted((key for key in column["told"] if key in usual), key=lambda key: key != "shots")
    short = {"variant": usual.get("variant"), "chat_template": "chat", "multiturn": "multiturn"}
    texts = (short.get(key) or setting_text(key, usual[key]) for key in told)
    return [text for text in texts if text != column["benchmark"]]


def usual_settings(column: Mapping[str, Any]) -> list[str]:
    """A column's shots and metric, and then what `column_protocol` adds to them."""
    texts = [column["usual"].get("shots"), column["usual"].get("metric"), *column_protocol(column)]
    return [text for text in dict.fromkeys(texts) if text]


def other_tool(tool: str | None) -> str | None:
    return OTHER_TOOLS.get(tool or "")

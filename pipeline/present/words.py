"""Counts, lists and names in sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipeline.core.names import OTHER_TOOLS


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


def captioned(caption: str | None, notes: Sequence[str]) -> str | None:
    if not caption:
        return None
    caption = caption.strip()
    return " ".join([f"{caption}." if caption[-1:].isalnum() else caption, *notes])


def other_tool(tool: str | None) -> str | None:
    return OTHER_TOOLS.get(tool or "")

"""What stands beside a score, on every page and in every download: each mark's text by its code."""

from pipeline.analyse.table import Record
from pipeline.present.words import other_tool

Marks = dict[str, str]
_SOURCES = {"typed": "typed", "unconfirmed": "unconfirmed", "official_card": "official card"}


def marks(score: Record) -> Marks:
    """Where it is from, and then how it differs from the recipe."""
    codes = score["protocol_codes"]
    found = {
        score["source_kind"]: _SOURCES.get(score["source_kind"]),
        "tool": other_tool(score["tool"]),
        "combination": score["combination"],
        "variant": "variant" in codes and score["label"],
        "shots": "shots" in codes and score["shots"],
        "off_protocol": codes and "off protocol",
        "partial": not score["is_complete"] and "partial",
        "conflicting_runs": score["is_conflicting"] and "runs conflict",
    }
    return {code: text for code, text in found.items() if text}


def board_marks(cell: Record) -> Marks:
    return marks(cell) | ({"clamped": "clamped"} if cell["normalization"] == "clamped" else {})


def in_brief(own: Marks, is_row_mixed: bool) -> list[str]:
    """For a crowded table: the marks that neither the row's own tag nor another mark implies."""
    implied = set() if is_row_mixed else {"typed", "unconfirmed"}
    if own.keys() & {"variant", "shots", "tool"}:
        implied.add("off_protocol")
    return [text for code, text in own.items() if code not in implied]

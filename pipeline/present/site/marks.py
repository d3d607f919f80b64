"""What stands beside a score, on every page and in every download: each mark's text by its code."""

from pipeline.analyse.marts import Marts
from pipeline.analyse.pairs import failing_scores
from pipeline.analyse.table import Record
from pipeline.present.explain import protocol_of
from pipeline.present.failures import of_wrong_answers
from pipeline.present.words import other_tool, setting_text, usual_settings

Marks = dict[str, str]
Failures = dict[int, str]  # by score_id, how failed answers hold the score down
_SOURCES = {"typed": "typed", "unconfirmed": "unconfirmed", "official_card": "official card"}
_HASHES = ("prompt", "system_prompt", "pattern")  # whose values would tell a reader nothing


def failures_of(marts: Marts) -> Failures:
    boards = marts.values("select board from dim_board where takes_runs")
    return {key: of_wrong_answers(own) for board in boards for key, own in failing_scores(marts, board).items()}


def marks(score: Record, failures: Failures) -> Marks:
    """Where it is from, and then how it differs from the recipe. A code that is also a flag means the same."""
    codes = score["protocol_codes"]
    found = {
        score["source_kind"]: _SOURCES.get(score["source_kind"]),
        score["tool"]: other_tool(score["tool"]),
        "combination": score["combination"],
        "variant": "variant" in codes and score["label"],
        "shots": "shots" in codes and score["shots"],
        "off_protocol": (codes or score.get("changes")) and "off protocol",
        "partial": not score["is_complete"] and "partial",
        "conflicting_runs": score["is_conflicting"] and "runs conflict",
        "failed_answers": score.get("used_score_id") in failures and "failed answers",
    }
    return {code: text for code, text in found.items() if text}


def tooltip(cell: Record, failures: Failures) -> str:
    return "; ".join(filter(None, (protocol_of(cell), cell["reason"], failures.get(cell["used_score_id"]))))


def board_marks(cell: Record, failures: Failures) -> tuple[Marks, list[str]]:
    """All of a board's cell's marks, and those to print under it, which its header and its underline don't imply."""
    own = marks(cell, failures)
    more = {
        **{it["a"] if it["setting"] == "tool" else it["setting"]: change_mark(it) for it in cell["changes"]},
        **({"no_shots": "shots?"} if cell["lacks_shots"] else {}),
        **({"clamped": "clamped"} if cell["normalization"] == "clamped" else {}),
    }
    implied = {"unconfirmed", cell["tool"], "variant", "shots", "off_protocol"} - more.keys()
    return own | more, [text for code, text in (own | more).items() if code not in implied]


def change_mark(change: Record) -> str:
    setting = change["setting"]
    return f"other {setting.replace('_', ' ')}" if setting in _HASHES else setting_text(setting, change["a"])


def column_settings(column: Record) -> list[str]:
    """How a column's scores were measured, from its row of shown_protocols.sql."""
    return usual_settings(column | {"told": [setting for setting in column["told"] if setting not in _HASHES]})

"""What the tables beside this file state, which no definition shows.

In facts.csv and categories.csv, `tasks` holds globs over FOLDER/TASK or over the bare name. The folder `elsewhere` has
the names of older harnesses, forks and published tables. A `basis` with no `chance` means that the task never counts.
`kind` is group, suite, variant, or distinct for a task that shares another's data but asks something else of it.
The languages of one benchmark share a `family`.
"""

import csv
import fnmatch
import functools
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
WRITTEN = "a written answer"
_DIRECTIONS = {"true": True, "false": False, "neither": None}
_TYPES: dict[str, Callable[[str], Any]] = {
    "chance": float,
    "n_items": lambda cell: None if cell == "unknown" else int(cell),
    "lower_is_better": _DIRECTIONS.__getitem__,
}


@functools.cache
def table(path: str) -> list[dict[str, str]]:
    with (HERE / path).open(encoding="utf-8", newline="") as file:
        return [{key: cell for key, cell in line.items() if cell} for line in csv.DictReader(file)]


@functools.cache
def _pattern(globs: str) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(glob if "/" in glob else f"*/{glob}") for glob in globs.split()))


def merged(lines: Iterable[dict[str, str]]) -> dict[str, Any]:
    """The first line to give a fact wins, and a basis goes with its floor."""
    facts: dict[str, Any] = {}
    for line in lines:
        own = {key: _TYPES.get(key, str)(cell) for key, cell in line.items() if key != "tasks"}
        facts = ({"chance": None} if "basis" in own else {}) | own | facts
    return facts


def stated(folder: str, name: str) -> dict[str, Any]:
    """What facts.csv and categories.csv say of a task of the harness."""
    lines = (*table("facts.csv"), *table("categories.csv"))
    return merged(line for line in lines if _pattern(line["tasks"]).match(f"{folder.lower()}/{name}"))


def with_scale(facts: dict[str, Any]) -> dict[str, Any]:
    """Only a share of 100, of which more is better, can have a floor."""
    known = next((line for line in table("../raw/reference/metrics.csv") if line["metric"] == facts.get("metric")), {})
    if known.get("kind") in ("binary", "share"):
        facts.setdefault("scale", known.get("scale", "fraction"))
    reason = facts.get("basis") if facts.get("chance") is None else None
    if known.get("kind") in ("error", "perplexity"):
        is_neither = reason and facts.get("lower_is_better", False) is None
        facts = facts | {"lower_is_better": None if is_neither else True, "scale": None}
    if facts.get("lower_is_better"):
        return facts | {"chance": None, "basis": reason or "lower is better"}
    if facts.get("chance") is not None and "scale" not in facts:
        return facts | {"chance": None, "basis": f"{facts['metric']} is not a share of 100"}
    return facts

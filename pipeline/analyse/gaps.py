"""Each row's gap to its block's baseline, and whether that is more than noise."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from pipeline.analyse.pairs import Pairs
from pipeline.analyse.table import Record, grouped
from pipeline.analyse.traits import Traits, level_text
from pipeline.core.errors import NotFoundError, did_you_mean
from pipeline.core.grouping import group_by
from pipeline.core.levels import identity
from pipeline.core.names import entry_name
from pipeline.stats.difference import Difference, mean_of
from pipeline.stats.significance import LEVEL, holm


class Gap(NamedTuple):
    points: float
    p_value: float | None = None  # for a benchmark, corrected for the number in its row
    stderr: float | None = None  # of the items and the seeds together
    is_whole: bool = True  # an average's may be over only the benchmarks that the two share

    @property
    def is_significant(self) -> bool:
        return self.p_value is not None and self.p_value < LEVEL


Gaps = dict[tuple[str, str | None], Gap]  # by entry_id and benchmark, or None for the average


def baselines_of(
    traits: Traits, rows: list[Record], block_of: dict[str, int], names: Sequence[str]
) -> dict[str, Record]:
    """By entry_id. Of a baseline's checkpoints, a row takes the one that it is at, or else the latest."""
    named = [_named(traits, rows, name) for name in names]
    lateness = {row["entry_id"]: row["lateness"] for row in traits.marts.records("from dim_entry")}
    found: dict[str, Record] = {}
    for block, own in group_by(rows, lambda row: block_of[row["entry_id"]]).items():
        for name, candidates in zip(names, named, strict=True):
            if candidates := [row for row in candidates if block_of[row["entry_id"]] == block]:
                _require_one(traits, name, candidates)
                latest = max(candidates, key=lambda row: lateness[row["entry_id"]])
                at = {row["checkpoint"]: row for row in candidates}
                found |= {row["entry_id"]: at.get(row["checkpoint"], latest) for row in own}
                break
    return found


def _named(traits: Traits, rows: list[Record], name: str) -> list[Record]:
    """By a row's name, else by a factor's value or a condition, else by a part of a name."""
    rows, wanted = [row for row in rows if row.get("status") != "placeholder"], identity(name)
    found = traits.marts.find(rows, name, by_part=False) or [
        row for row in rows if any(identity(trait.of(row) or "") == wanted for trait in traits.factors)
    ]
    if not found and "=" in name and traits.find(name.partition("=")[0]):
        return traits.where(rows, [name])
    if not (found := found or traits.marts.find(rows, name)):
        known = [*map(entry_name, rows), *(level for trait in traits.factors for level in trait.levels(rows))]
        hint = did_you_mean(name, known) or f" Rows are named like {entry_name(rows[0])}." if rows else ""
        raise NotFoundError(f"none of the chosen rows is {name}, so it can't be the baseline.{hint}")
    return found


def _require_one(traits: Traits, name: str, rows: list[Record]) -> None:
    if len(models := list(grouped(rows, "model").values())) > 1:
        varied = [trait.name for trait in traits.factors if len({level_text(trait.of(row)) for row in rows}) > 1]
        raise NotFoundError(
            f"the baseline {name} could be {' or '.join(own[0]['display_name'] for own in models[:5])}. Name one of "
            f"them, or give each its own block, as with --group-by {','.join(varied) or 'model'}."
        )


def measure_gaps(found: list[Record], pairs: Pairs, tested: Collection[str]) -> Gaps:
    """From the rows of baseline_gaps.sql. The tests are those of `compare`, on the very scores that the board shows."""
    others = [gap for gap in found if gap["entry_id"] != gap["baseline_id"] and gap["benchmark"]]
    differences = {(pair.a["score_id"], pair.b["score_id"]): pair.difference for pair in pairs.exactly(others)}
    gaps: Gaps = {}
    for own in grouped(found, "entry_id").values():
        tests = {gap["benchmark"]: differences.get((gap["score_id"], gap["baseline_score_id"])) for gap in own}
        gaps |= _of_row(own, tests, tested)
    return gaps


def _of_row(gaps: list[Record], tests: dict[str | None, Difference | None], tested: Collection[str]) -> Gaps:
    raw = {name: p for name, test in tests.items() if test and name in tested and (p := test.p_value()) is not None}
    p_values: dict[str | None, float | None] = dict(zip(raw, holm(list(raw.values())), strict=True))
    weights = {gap["benchmark"]: gap["weight"] for gap in gaps if gap["weight"]}
    if weights and len(terms := [test for name in weights if (test := tests[name])]) == len(weights):
        tests[None] = mean = mean_of(terms, list(weights.values()))
        p_values[None] = (terms[0] if len(terms) == 1 else mean).p_value()
    measured: Gaps = {}
    for gap in (gap for gap in gaps if gap["gap"] is not None):
        test = tests.get(gap["benchmark"])
        stderr = gap["slope"] * test.whole_stderr if test and test.whole_stderr else None
        own = Gap(gap["gap"], p_values.get(gap["benchmark"]), stderr, gap["is_whole"])
        measured[gap["entry_id"], gap["benchmark"]] = own
    return measured

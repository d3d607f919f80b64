"""One column of a board against another: points with their frontier, or a line for each group along a sweep."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from pipeline.analyse.board import Board
from pipeline.analyse.choice import Choice
from pipeline.analyse.layout import columns_named, trait_columns
from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.analyse.traits import Trait
from pipeline.core.errors import FloorboardError, NotComparableError
from pipeline.core.levels import as_numbers
from pipeline.core.names import H_SCORE
from pipeline.stats.frontier import on_frontier

_AVERAGES = ("avg", "raw_avg", "fair_avg", "common_avg")
_ENDINGS = ("", "_stderr", "_stddev")
_IS_A_GAIN = re.compile(
    r"(?i)speed|throughput|↑|/ ?s(ec(ond)?)?(?![a-z])|(?<![a-z])"
    r"((per|tok(en)?s?)[ _-]s(ec(ond)?)?|[tqrf]ps|compression|match|acc(uracy)?|score)(?![a-z])"
)


@dataclass
class Axis:
    key: str
    values: dict[str, Any]  # by entry_id, as are the next two
    stderrs: dict[str, float | None] = field(default_factory=dict)
    stddevs: dict[str, float | None] = field(default_factory=dict)
    is_higher_better: bool = True
    trait: Trait | None = None
    benchmark: Record | None = None
    is_gap: bool = False

    @property
    def is_numeric(self) -> bool:
        return not any(isinstance(value, str) for value in self.values.values())

    @property
    def errors(self) -> dict[str, float | None]:
        return self.stddevs or self.stderrs


class Plot:
    def __init__(self, marts: Marts, choice: Choice, x: str, y: str | None, kind: str | None) -> None:
        if choice.board == H_SCORE or kind not in (None, "points", "lines"):
            raise FloorboardError("a plot is of points or of lines, and of a board other than the H-Score.")
        is_of_steps = x.lower().partition(":")[0] in ("step", "checkpoint")
        self.board = board = Board(marts, replace(choice, folds_checkpoints=not is_of_steps))
        self.x, self.y = self._axis(x), self._axis(y or board.average)
        self.has_mean = any(axis.key in ("avg", "raw_avg", "delta") and not axis.trait for axis in (self.x, self.y))
        if not self.y.is_numeric:
            raise FloorboardError(f"{self.y.key} is not a column of numbers, so it can only be --x.")
        entries = [row for row in board.rows if row["status"] != "placeholder"]
        self.rows = [row for row in entries if all(row["entry_id"] in own.values for own in (self.x, self.y))]
        if not self.rows:
            raise NotComparableError(f"no row has both {self.x.key} and {self.y.key}, so there is nothing to draw.")
        drawn = {row["entry_id"] for row in self.rows}
        others = [row for row in entries if row["entry_id"] not in drawn]
        # A sweep's baseline often has no place along it.
        self.levels = [row for row in others if row["entry_id"] in self.y.values and board.is_baseline(row)]
        self.left_out = [row for row in others if row not in self.levels]
        sweep = self._sweep(kind == "lines")
        self.is_lines = self.x.is_numeric and kind != "points" and (sweep is not None or kind == "lines")
        self.series = sweep if sweep is not None and kind != "points" else board.grouping
        self.frontier = self._frontier() if self.x.is_numeric and not self.is_lines else set()

    def _axis(self, text: str) -> Axis:
        found = re.fullmatch(r"(.+?)(?::(min|max))?", text.strip() or "?", re.IGNORECASE | re.DOTALL)
        assert found
        axis = self._of_trait(trait) if (trait := self.board.traits.find(found[1])) else self._of_scores(found[1])
        axis.values = {entry_id: value for entry_id, value in axis.values.items() if value is not None}
        axis.stddevs = {entry_id: value for entry_id, value in axis.stddevs.items() if value is not None}
        axis.is_higher_better = found[2].lower() == "max" if found[2] else axis.is_higher_better
        return axis

    def _of_trait(self, trait: Trait) -> Axis:
        """Less of it is taken to be better, as with size or memory, unless its name says speed."""
        values = {row["entry_id"]: own for row in self.board.rows if (own := trait.of(row)) is not None}
        if all(isinstance(own, str) for own in values.values()) and (numbers := as_numbers(list(values.values()))):
            values = dict(zip(values, numbers, strict=True))
        is_gain = bool(_IS_A_GAIN.search(f"{trait.name} {trait.unit or ''}"))
        return Axis(trait.name, values, is_higher_better=is_gain, trait=trait)

    def _of_scores(self, name: str) -> Axis:
        board = self.board
        benchmarks = {own["benchmark"]: own for own in board.benchmarks}
        gaps = ["delta", *(f"{key}_delta" for key in benchmarks)] if board.choice.baseline else []
        traits = trait_columns(board)
        [key] = columns_named([name], [*traits, "params", *_AVERAGES, *benchmarks, *gaps], board)
        if key in _AVERAGES:
            rows = [row for row in board.rows if row["status"] == "ranked"]
            values, stderrs, stddevs = ({row["entry_id"]: row.get(key + end) for row in rows} for end in _ENDINGS)
            return Axis(key, values, stderrs, stddevs)
        if key in traits:
            return self._of_trait(traits[key])
        benchmark = benchmarks.get(key) or benchmarks.get(key.removesuffix("_delta"))
        axis = Axis(key, {}, is_higher_better=not (benchmark and benchmark["lower_is_better"]), benchmark=benchmark)
        if key not in benchmarks:
            of = benchmark and benchmark["benchmark"]
            for entry_id, gap in ((key[0], gap) for key, gap in board.gaps.items() if key[1] == of):
                axis.values[entry_id], axis.stderrs[entry_id] = gap.points, gap.stderr
            return replace(axis, is_gap=True)
        wanted = f"entry_id, benchmark, is_complete or {board.counted} as is_usable, {board.error} as stderr"
        for (entry_id, _), cell in board.cells(f"{wanted}, {board.stddev} as stddev", [key]).items():
            if cell["is_usable"]:
                axis.values[entry_id], axis.stderrs[entry_id] = cell["value"], cell["stderr"]
                axis.stddevs[entry_id] = cell["stddev"]
        return axis

    def _sweep(self, is_wanted: bool) -> list[Trait] | None:
        """What tells a sweep's lines apart, so that each has one row at each x. None if x was not swept."""
        traits, grouping, swept = self.board.traits, self.board.grouping, self.x.trait
        xs = [self.x.values[row["entry_id"]] for row in self.rows]
        is_factor = swept and not swept.is_own and swept.name != "params"
        is_repeated = grouping and swept and (2 * len(set(xs)) <= len(xs) or swept.name == "params")
        if not (is_factor or is_repeated or is_wanted):
            return None
        others = [
            own for own in (*traits.factors, traits.find("model")) if own and own != swept and own not in grouping
        ]
        others = [own for own in others if len({own.of(row) for row in self.rows}) > 1]
        for series in (grouping, *([*grouping, own] for own in others), grouping + others[:-1], grouping + others):
            keys = [tuple(trait.of(row) for trait in series) for row in self.rows]
            if len(set(zip(keys, xs, strict=True))) == len(keys) > len(set(keys)):
                return series
        return None

    def _frontier(self) -> set[str]:
        ids = [row["entry_id"] for row in self.rows]
        x, y = ([axis.values[own] * (1 if axis.is_higher_better else -1) for own in ids] for axis in (self.x, self.y))
        return {own for own, is_best in zip(ids, on_frontier(list(zip(x, y, strict=True))), strict=True) if is_best}

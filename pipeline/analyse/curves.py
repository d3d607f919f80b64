"""The training curves that the user chose, and which of their benchmarks are worth watching."""

import sys
from dataclasses import dataclass

import duckdb

from pipeline.analyse.choice import benchmarks_named, check_shots
from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.core.errors import FloorboardError, NotComparableError, NotFoundError
from pipeline.core.names import entry_name

_FIXES = {
    "step": "Use --x tokens.",
    "tokens": "Give --tokens-per-step, or tokens_per_step in models.csv.",
    "compute": "It needs each model's size, so give `params` in a submission.toml or models.csv.",
}


@dataclass(frozen=True)
class CurveChoice:
    board: str | None = None
    models: tuple[str, ...] = ()
    benchmarks: tuple[str, ...] = ()
    shots: int | None = None
    avg_of: tuple[str, ...] = ()
    tokens_per_step: int | None = None


def usual_axis(counts: dict[str, int]) -> str:
    """Steps, unless more of the points know their tokens."""
    return "step" if counts["step"] >= counts["tokens"] else "tokens"


class Curves:
    """The chosen rows of mart_curve are the table `curves`, for as long as the marts are open."""

    def __init__(self, marts: Marts, choice: CurveChoice) -> None:
        check_shots(choice.shots)
        if choice.tokens_per_step is not None and not 0 < choice.tokens_per_step <= 10**10:
            raise FloorboardError(f"tokens per step is {choice.tokens_per_step}, expected a count such as 2097152.")
        self.marts, self.choice = marts.fork(), choice
        self.asides: list[str] = []
        self.off_axis: list[str] = []  # the models that lack the axis, at some checkpoints or all
        entries = marts.pick(marts.records("from dim_entry order by model, lateness"), choice.models, "there is")
        self.unplaced = [entry for entry in entries if entry["step"] is None and entry["tokens"] is None]
        if len(self.unplaced) == len(entries):
            raise NotFoundError(
                f"no entry has a training step{f', as in {entry_name(entries[0])}' if entries else ''}. floorboard "
                "finds it in a revision, model name or folder such as step1000 or checkpoint-500. Otherwise say where "
                "it is, as in --paths '{model}/epoch_{checkpoint}/**'. {checkpoint} may be 3000, or 20b for tokens."
            )
        if choice.board or choice.avg_of or choice.tokens_per_step or choice.shots is not None:
            self._make_again()
        kept = "from mart_curve where entry_id in (select unnest(string_split(?, ',')))"
        self.marts.put("curves", kept, ",".join(entry["entry_id"] for entry in entries))
        known = self.marts.values("select distinct benchmark from curves")
        if not known:
            raise self._none_found()
        if "avg" in choice.benchmarks and "avg" not in known:
            raise NotComparableError("there is no avg, as no curve has two counted benchmarks at all its checkpoints.")
        self.benchmarks = benchmarks_named(marts, choice.benchmarks, known, "the curves have")
        wants_average = not choice.avg_of and (not self.benchmarks or "avg" in self.benchmarks)
        self.unaveraged = self.marts.ask("curve_unaveraged") if wants_average else []
        if self.benchmarks:
            self.marts.connection.execute("delete from curves where not list_contains(?, benchmark)", [self.benchmarks])

    def _make_again(self) -> None:
        marts, choice = self.marts, self.choice
        marts.remake(["int_candidate"], comparison_board=marts.comparison_board(choice.board))
        known = marts.values("select distinct benchmark from int_candidate where can_count")
        averaged = benchmarks_named(marts, choice.avg_of, known, "among those that can be averaged, there is")
        if len(averaged) == 1:
            raise NotComparableError(f"an average needs two benchmarks, and only {averaged[0]} is named.")
        asked = {"avg_of": averaged, "curve_shots": choice.shots, "tokens_per_step": choice.tokens_per_step}
        marts.remake(["mart_curve"], (), **asked)

    def _none_found(self) -> NotFoundError:
        if self.choice.shots is not None and (counts := self.marts.shot_counts()):
            return NotFoundError(f"no curve has {self.choice.shots} shots. Scores have {counts} shots.")
        return NotFoundError(
            f"the checkpoints have no scores on the {self.marts.comparison_board(self.choice.board)} board."
        )

    def relation(self) -> duckdb.DuckDBPyRelation:
        return self.marts.connection.sql(
            "select curves.*, display_name from curves inner join dim_model using (model) order by curves.rowid"
        )

    def axis(self, x: str | None) -> str:
        if x not in (None, *_FIXES):
            raise FloorboardError(f"x is {x}, expected step, tokens or compute.")
        [counts] = self.marts.records(f"select count(columns({list(_FIXES)})) from curves")
        x = x or usual_axis(counts)
        if not counts[x]:
            lacking = "tokens" if x == "compute" and not counts["tokens"] else x
            raise NotFoundError(f"the checkpoints' names don't give their {lacking}. {_FIXES[lacking]}")
        self.off_axis = self.marts.values(f"select distinct model from curves where {x} is null order by all")
        return x

    def leave_out_asides(self) -> None:
        """For a first look, unless benchmarks were asked for by name."""
        self.asides = [] if self.benchmarks else [row["benchmark"] for row in self.marts.ask("curve_asides")]
        self.marts.connection.execute("delete from curves where list_contains(?::varchar[], benchmark)", [self.asides])

    def points(self, x: str, is_for_notes: bool = False) -> list[Record]:
        """There may be hundreds of thousands, so they share their texts."""
        return [
            {key: sys.intern(value) if type(value) is str else value for key, value in point.items()}
            for point in self.marts.stream("curve_points", self.benchmarks, is_for_notes)
            if point[x] is not None
        ]

    def signal(self, by_size: bool = False) -> list[Record]:
        if not (rows := self.marts.ask("curve_signal", by_size)):
            raise NotFoundError("signal is for benchmarks, and not for their avg.")
        return rows

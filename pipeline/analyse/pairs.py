"""Like against like: for each benchmark, the two scores to compare, paired on their items where both have samples."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pipeline.analyse.choice import benchmarks_named, check_shots
from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.marts import sqlfile
from pipeline.stats.difference import Difference, Stratum, paired, rescaled, seeds_of, unpaired
from pipeline.stats.weights import weights_of


@dataclass
class Pair:
    """A row of sql/queries/possible_pairs.sql. `a` and `b` are rows of compared_scores.sql."""

    pair_no: int
    entry_id: str
    benchmark: str
    a: Record
    b: Record
    has_same_extent: bool
    has_same_items: bool
    has_all_tasks: bool  # a, of those that b has
    protocol_changes: list[Record]
    version_changes: list[Record]
    slope: float | None
    difference: Difference
    n_unpaired: int  # the items of the logs that have no partner
    failures: Record | None = None  # of the side that is behind: a row of compared_failures or else of score_failures
    has_logs: bool = False  # on both sides, whether or not they can be paired
    is_unordered: bool = False
    allowed_changes: list[Record] = field(default_factory=list)  # which a gate was told are what is being tested

    @property
    def is_paired(self) -> bool:
        return bool(self.difference.strata)

    @property
    def has_seed_mean(self) -> bool:
        """Such a score has no items of its own to pair."""
        return bool(self.a["n_seeds"] or self.b["n_seeds"])

    @property
    def files(self) -> str:
        return f"{self.a['source_file']} and {self.b['source_file']}"

    @property
    def extents(self) -> list[str]:
        """How much of the benchmark each side is on."""
        return [
            side["incomplete"]
            or ("a log" if not side["is_complete"] else "complete")
            + (f", {side['n_samples']:,} items" if self.is_complete and side["n_samples"] else "")
            for side in (self.a, self.b)
        ]

    @property
    def changes(self) -> list[Record]:
        return self.protocol_changes + self.allowed_changes + self.version_changes

    @property
    def loss(self) -> float:
        """How much worse a is than b."""
        return (self.difference.b - self.difference.a) * (-1 if self.b["lower_is_better"] else 1)

    @property
    def is_usable(self) -> bool:
        """Scores on different items say nothing of each other."""
        return (self.is_paired or self.has_same_extent) and self.a["unit"] == self.b["unit"]

    @property
    def is_complete(self) -> bool:
        return bool(self.a["is_complete"] and self.b["is_complete"])

    @property
    def can_count(self) -> bool:
        return bool(self.a["can_count"] and self.b["can_count"])

    def normalized(self, found: Difference) -> Difference:
        """The items that pair may be fewer than a score's own, and its normalised value moves with it."""
        assert self.slope is not None
        a = self.a["normalized"] + self.slope * (found.a - self.a["score"])
        return rescaled(found, self.slope, a, self.b["normalized"] + self.slope * (found.b - self.b["score"]))


def scores_to_compare(
    marts: Marts, board: str, entry_ids: list[str], baseline: str | None = None, is_gate: bool = False
) -> Marts:
    """A fork of the marts that has compared_scores for these entries.

    With a `baseline`, it also has the scores that the board does not show. An empty one stands for no entry.
    """
    marts = marts.fork()
    marts.remake(["int_candidate"], comparison_board=board, compared=entry_ids)
    if baseline is not None:
        marts.keep("hidden_scores", board, baseline, is_gate)
        marts.connection.execute("delete from int_candidate where is_refiltered and ?", [is_gate])
        marts.connection.execute("insert into int_candidate by name from hidden_scores")
    marts.remake(["int_candidate_task"], replaced=["int_candidate"])
    marts.keep("compared_scores")
    marts.keep("score_parts")
    return marts


class Pairs:
    """Each of `entries` against `second`. The marts must stay open for as long as this is asked."""

    def __init__(
        self, marts: Marts, board: str | None, entries: Sequence[Record], second: Record,
        baseline: str | None = None, is_gate: bool = False,
    ) -> None:  # fmt: skip
        self.board, self.second = marts.comparison_board(board), second
        self.entry_ids = [entry["entry_id"] for entry in entries]
        self.is_gate = is_gate
        self.marts = scores_to_compare(marts, self.board, [*self.entry_ids, second["entry_id"]], baseline, is_gate)
        self.marts.add_items("answered_items")

    def scores_of(self, entry: Record) -> list[Record]:
        query = "from compared_scores where entry_id = ? order by position, benchmark, n_shot, preference"
        return self.marts.records(query, entry["entry_id"])

    def likest(
        self, shots: tuple[int | None, int | None], benchmarks: Sequence[str] = (), by_subtask: bool = False
    ) -> list[Pair]:
        self._consider(shots)
        self.marts.keep("likest_pairs", into="compared_pairs")
        if benchmarks or by_subtask:
            self.marts.keep("pair_names")
            known = self.marts.values("select distinct name from pair_names")
            named = benchmarks_named(self.marts, benchmarks, known, "they share") if known else []
            self.marts.keep("subtask_pairs", by_subtask, named, into="compared_pairs")
        return self._tested()

    def exactly(self, wanted: Sequence[Record]) -> list[Pair]:
        """Each of those has an entry_id and a baseline_id, and their score_id and baseline_score_id."""
        seconds = {own["entry_id"]: own["baseline_id"] for own in wanted}
        self.marts.keep("possible_pairs", list(seconds.values()), list(seconds), None, None)
        ids = ",".join(f"{own['score_id']} {own['baseline_score_id']}" for own in wanted)
        select = "select row_number() over (order by a.score_id, b.score_id) as pair_no, * from possible_pairs"
        select += " where concat(a.score_id, ' ', b.score_id) in (select unnest(string_split(?, ',')))"
        self.marts.put("compared_pairs", select, ids)
        return self._tested()

    def _consider(self, shots: tuple[int | None, int | None]) -> None:
        for count in shots:
            check_shots(count)
        self.marts.keep("possible_pairs", [self.second["entry_id"]] * len(self.entry_ids), self.entry_ids, *shots)

    def _tested(self) -> list[Pair]:
        self.marts.keep("compared_logs")
        # As a table it would hold both sides' whole items for every pair, and most questions need only their scores.
        self.marts.put_view("compared_items", sqlfile.load("compared_items").select)
        strata, sizes = defaultdict(list), defaultdict(list)
        for row in self.marts.ask("compared_strata"):
            strata[row.pop("pair_no")].append(Stratum(**row))
        query = "select pair_no, sum(n_items) as n from compared_logs where is_testable group by pair_no, side"
        for row in self.marts.records(query):
            sizes[row["pair_no"]].append(row["n"])
        rows = self.marts.records("from compared_pairs order by pair_no")
        pairs = [_pair(row, strata[row["pair_no"]], sizes[row["pair_no"]]) for row in rows]
        logged = set(
            self.marts.values("select pair_no from compared_logs group by all having count(distinct side) = 2")
        )
        for pair in pairs:
            pair.has_logs = pair.pair_no in logged
        if self.marts.values("select 1 from mart_diagnosis where n_failed > 0 limit 1"):
            self._explain(pairs)
        return pairs

    def _explain(self, pairs: list[Pair]) -> None:
        lost = {(row["pair_no"], row["side"]): row for row in self.marts.ask("compared_failures")}
        wrong = {row["score_id"]: row for row in self.marts.ask("score_failures") if row["has_all_items"]}
        for pair in pairs:
            if pair.is_usable and abs(pair.loss) > 1e-9 and not pair.b["lower_is_better"]:
                side, score = ("a", pair.a) if pair.loss > 0 else ("b", pair.b)
                whole = wrong.get(score["score_id"]) if not score["only_task"] else None
                pair.failures = lost.get((pair.pair_no, side)) if pair.is_paired else whole


def failing_scores(marts: Marts, board: str) -> dict[int, Record]:
    """By score_id, a board's scores that failed answers hold down."""
    if not (entry_ids := marts.values("select distinct entry_id from mart_diagnosis where n_failed > 0")):
        return {}
    return {row["score_id"]: row for row in scores_to_compare(marts, board, entry_ids).ask("score_failures")}


def _pair(row: Record, strata: list[Stratum], sizes: list[int]) -> Pair:
    a, b, n_paired = row["a"], row["b"], sum(stratum.n for stratum in strata)
    n_wanted = 0 if len(sizes) < 2 else max(sizes) if row["has_same_extent"] else min(sizes)
    if n_paired and 2 * n_paired >= n_wanted:  # a few items in common say little about the rest
        found = paired(strata)
    else:
        first, second = (seeds_of({own["seed"]: own["score"] for own in side["seed_scores"] or ()}) for side in (a, b))
        # Two means over seeds can be tested by their spread alone, as perplexities must be.
        errors = ((side["stderr"] or 0) if first and second else side["stderr"] for side in (a, b))
        found = unpaired(a["score"], b["score"], *errors)._replace(seeds=(first, second))
    return Pair(**row, difference=found, n_unpaired=max(sizes) - n_paired if len(sizes) == 2 else 0)


def averaged(pairs: Sequence[Pair]) -> list[Pair]:
    """An average takes a score on another protocol, or a partial one, only for want of two others."""
    return preferring(preferring(pairs, lambda pair: not pair.protocol_changes), lambda pair: pair.is_complete)


def preferring(pairs: Sequence[Pair], is_better: Callable[[Pair], bool]) -> list[Pair]:
    better = list(filter(is_better, pairs))
    return better if len(better) >= 2 else list(pairs)


def weights(pairs: Sequence[Pair]) -> list[float]:
    return weights_of([pair.b["part"] for pair in pairs])

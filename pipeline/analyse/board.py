"""A board as the user chose it, ranked again where the choice needs that."""

from collections.abc import Sequence
from functools import cached_property

from pipeline.analyse.choice import Choice, benchmarks_named
from pipeline.analyse.gaps import Gap, Gaps, baselines_of, measure_gaps
from pipeline.analyse.marts import Marts
from pipeline.analyse.pairs import Pairs, failing_scores
from pipeline.analyse.table import Record, grouped
from pipeline.analyse.traits import Traits, block_numbers, blocks_of
from pipeline.core.errors import NotComparableError, NotFoundError
from pipeline.marts.wide import wide_columns, wide_select

_RANKED = ("mart_benchmark", "mart_category", "mart_fair_benchmark", "mart_estimate", "mart_bracket")


class Board:
    """Its parts are read when first asked for, so the marts must still be open."""

    is_cut_alike = False
    item_limits: Sequence[float] = ()
    floorless: Sequence[str] = ()  # the benchmarks on whose plain mean it is ranked, for want of any floor
    sole_benchmark: str | None = None

    def __init__(self, marts: Marts, choice: Choice) -> None:
        self.marts, self.choice, self._built = marts.fork(), choice, marts
        self.info = marts.board(choice.board)
        self.name: str = self.info["board"]
        self.order: str = choice.by or self.info["listed_by"]
        self.shots = self.info["fixed_shots"] if choice.shots is None else choice.shots
        self.traits = Traits(self.marts, choice.own_tables)
        if choice.shots is not None:
            self._keep_to_shots()
        self.rows = marts.pick(self._rows(), choice.models, f"the {self.name} board has")
        self.rows = self.traits.where(self.rows, choice.where)
        self._kept = {row["entry_id"] for row in self.rows}
        is_narrowed = choice.models or choice.where
        self._others = sorted(set(marts.values("select entry_id from dim_entry")) - self._kept) if is_narrowed else []
        self.grouping = list(map(self.traits.named, choice.group_by))
        self.blocks = blocks_of(self.rows, self.grouping)
        self.block_of = block_numbers(self.blocks)
        if choice.where or choice.group_by or self.is_raw:
            blocks = [[row["entry_id"] for row in block.rows] for block in self.blocks] if choice.group_by else ()
            self._rank_again(blocks=blocks, by_raw=self.is_raw)
        self._rank_alike()
        self.ranked_on = self._keep_to_benchmarks()
        if choice.may_rank_on_one and not self.ranked_on and not self.floorless:
            self._fall_back()
        self._picked = self.rows
        self.n_folded = self._fold() if choice.folds_checkpoints else 0
        self.rows = [row for row in self.rows if row["status"] == "ranked" or not choice.ranked]
        self._show(self.rows)
        # A perplexity has no floor, so it is the same number on either scale.
        self.value = "score" if choice.scores == "raw" else "if(unit = 'percent', normalized, score)"
        self.error, self.stddev = map(self._scaled, ("stderr_used", "seed_stddev"))

    @property
    def is_fair(self) -> bool:
        return self.order == "fair"

    @property
    def is_raw(self) -> bool:
        return self.order == "raw"

    @property
    def average(self) -> str:
        """The column of the average in use."""
        return "raw_avg" if self.is_raw else "avg"

    @property
    def counted(self) -> str:
        """The column of mart_benchmark that says whether a score is in that average."""
        return "in_raw_avg" if self.is_raw else "counted"

    def _scaled(self, spread: str) -> str:
        if self.choice.scores == "raw":
            return spread
        normalized = "normalized_stderr" if spread == "stderr_used" else f"normalize_points({spread}, chance)"
        self.marts.add_macros(normalized)
        return f"if(unit = 'percent', {normalized}, {spread})"

    def _rows(self) -> list[Record]:
        bracket = self.choice.bracket
        brackets = self.marts.values("select distinct bracket from dim_bracket where board = ? order by all", self.name)
        if bracket and bracket not in brackets:
            raise NotFoundError(f"{self.name} has no bracket {bracket}. Its brackets are {', '.join(brackets)}.")
        return self.marts.ask("board_rows", self.name, bracket, self.choice.top, self.order)

    def _show(self, rows: list[Record]) -> None:
        ids = [row["entry_id"] for row in rows]
        self.marts.put_ids("shown", entry_id=ids, block=map(self.block_of.get, ids))

    def _read_again(self) -> None:
        self.rows = [row for row in self._rows() if row["entry_id"] in self._kept]

    def _rank_again(self, **asked: object) -> None:
        """The chosen rows, among themselves."""
        self.marts.remake(_RANKED, (), board=self.name, left_out=self._others, **asked)
        self._read_again()

    def _keep_to_shots(self) -> None:
        self.marts.remake(_RANKED, (), board=self.name, shots=self.choice.shots)
        if not self.marts.values("select 1 from mart_benchmark limit 1"):
            counts = self.marts.shot_counts()
            known = f"Scores have {counts} shots." if counts else "No score records its shots."
            raise NotFoundError(f"the {self.name} board has no score with {self.choice.shots} shots. {known}")

    def _rank_alike(self) -> None:
        """Ranks rows among themselves, if they were cut short alike or have only benchmarks with no floor."""
        if not self.choice.may_rank_alike or self.info["needs_command"]:
            return
        is_cut = all("partial" in row["flag_codes"] for row in self.rows)
        if any(row["n_averaged"] for row in self.rows) and not is_cut and not self.choice.benchmarks:
            return
        self._show(self.rows)
        [found] = self.marts.ask("comparable_rows", self.name)
        if found["is_cut_alike"]:
            self.is_cut_alike, self.item_limits = True, found["item_limits"] or []
            self._rank_again(counts_alike_parts=True)
            [found] = self.marts.ask("comparable_rows", self.name)
        named, floorless = [name.lower() for name in self.choice.benchmarks], found["floorless"] or []
        has_no_floor = set(named) <= set(floorless) if named else not any(row["n_benchmarks"] for row in self.rows)
        if has_no_floor and floorless and not self.is_raw:
            self.order, self.floorless = "raw", named or floorless
            self._rank_again(averaged=self.floorless, by_raw=True)

    def _keep_to_benchmarks(self) -> list[str]:
        if not self.choice.benchmarks and not self.choice.common:
            return []
        query = "select benchmark, if(?, unit = 'percent' and not lower_is_better, chance is not null) as may_count"
        query += " from dim_board_benchmark inner join dim_benchmark using (benchmark)"
        on_board = self.marts.records(
            f"{query} where board = ? and beside is null order by position", self.is_raw, self.name
        )
        may_count = {benchmark["benchmark"]: benchmark["may_count"] for benchmark in on_board}
        wanted = benchmarks_named(self._built, self.choice.benchmarks, may_count, f"the {self.name} board has")
        wanted = self._shared(wanted or list(may_count)) if self.choice.common else wanted
        if not (averaged := [name for name in wanted if may_count[name]]):
            lack = "is a percentage" if self.is_raw else f"has a floor on the {self.name} board"
            fix = "To show only these, use `export --columns`."
            raise NotComparableError(f"none of {', '.join(wanted)} {lack}, so there is nothing to rank on. {fix}")
        self._rank_again(benchmarks=wanted, averaged=averaged if self.is_raw else ())
        return wanted

    def _shared(self, among: list[str]) -> list[str]:
        if not (ranked := [row["entry_id"] for row in self.rows if row["rank"]]):
            raise NotComparableError("no row is ranked, so none share a benchmark. Leave out --common to see why.")
        query = f"select benchmark from mart_benchmark where board = $1 and {self.counted}"
        query += " and entry_id in (select unnest($2)) group by benchmark having count(*) = len($2)"
        shared = set(self.marts.values(query, self.name, ranked))
        if len(wanted := [name for name in among if name in shared]) < 2:
            raise NotComparableError(
                f"the {len(ranked)} ranked rows share {f'only {wanted[0]}' if wanted else 'no benchmark'}, and an "
                "average needs two. Narrow them with --models or --bracket, or choose with --benchmarks."
            )
        return wanted

    def _fall_back(self) -> None:
        count = "n_raw_benchmarks" if self.is_raw else "n_benchmarks"
        has_two = self.marts.values(f"select 1 from mart_bracket where board = ? and {count} > 1 limit 1", self.name)
        if not has_two and (commonest := self.marts.ask("commonest_benchmark", self.name, self.is_raw)):
            self.sole_benchmark = commonest[0]["benchmark"]
            self.marts.remake(_RANKED, (), board=self.name, averaged=[self.sole_benchmark])
            self._read_again()

    def _fold(self) -> int:
        """Returns how many rows it left out. A choice that speaks of checkpoints asks for those very ones."""
        choice = self.choice
        if any("@" in name for name in (*choice.models, *choice.baseline)) or self.traits.has_asked_for_steps:
            return 0
        latest = self.marts.ask("latest_rows", self.name)
        if n_folded := sum(len(row["others"]) for row in latest if row["entry_id"] in self._kept):
            self.marts.remake(["mart_bracket"], folded=[other for row in latest for other in row["others"]])
            self._read_again()
        return n_folded

    @cached_property
    def categories(self) -> dict[str, dict[str, float]]:
        """Each category's averages by entry_id, on a board that averages them."""
        found: dict[str, dict[str, float]] = {}
        if self.info["averaged_over"] == "categories":
            query = "from mart_category semi join shown using (entry_id) where board = ? order by category"
            for row in self.marts.records(query, self.name):
                found.setdefault(row["category"], {})[row["entry_id"]] = row["avg"]
        return found

    @cached_property
    def benchmarks(self) -> list[Record]:
        return self.marts.ask("shown_benchmarks", self.name, self.is_raw)

    def cells(self, columns: str = "*", benchmarks: list[str] | None = None) -> dict[tuple[str, str], Record]:
        """By entry_id and benchmark. `value` is the score on the chosen scale."""
        select = f"select {columns}, {self.value} as value from mart_benchmark semi join shown using (entry_id)"
        wanted = "board = $1 and ($2::varchar[] is null or benchmark in (select unnest($2)))"
        found = self.marts.records(f"{select} where {wanted}", self.name, benchmarks)
        return {(cell["entry_id"], cell["benchmark"]): cell for cell in found}

    @cached_property
    def protocols(self) -> dict[str, Record]:
        """By benchmark. Its `changes` say, by entry_id, how a score differs from its column."""
        found = self.marts.ask("shown_protocols", self.name)
        for own in found:
            own["changes"] = {entry_id: changes for changes, entries in own.pop("odd") for entry_id in entries}
        return {own["benchmark"]: own for own in found}

    @cached_property
    def reading(self) -> Record:
        """How the runs of the chosen models were read, at every checkpoint."""
        self._show(self._picked)
        self.marts.keep("run_scores", self.name)
        [found] = self.marts.ask("reading", self.name)
        self._show(self.rows)
        return found

    @cached_property
    def unevenness(self) -> Record:
        """Whether rows that stand side by side differ in benchmarks, and the benchmarks on which they mix shots."""
        return self.marts.ask("unevenness", self.name, self.is_raw)[0]

    @cached_property
    def n_ineligible(self) -> int:
        query = "select count(*) from mart_bracket where board = ? and status = 'ineligible'"
        return int(self.marts.values(query, self.name)[0])

    @cached_property
    def seeds(self) -> dict[str, list[int]]:
        """By entry_id, the fewest and the most seeds that its scores are the mean of. Empty if none is such a mean."""
        if not (seeded := [benchmark["benchmark"] for benchmark in self.benchmarks if benchmark["n_seed_means"]]):
            return {}
        query = "select entry_id, [min(coalesce(n_seeds, 1)), max(coalesce(n_seeds, 1))] from mart_benchmark"
        query += " semi join shown using (entry_id) where board = ? and list_contains(?, benchmark) group by entry_id"
        return dict(self.marts.connection.execute(query, [self.name, seeded]).fetchall())

    @cached_property
    def deciders(self) -> list[Record]:
        """The leaders that one benchmark alone puts ahead, each with its rival."""
        return self.marts.ask("deciding_benchmarks", self.name, self.is_raw, self.is_fair)

    @cached_property
    def failures(self) -> dict[tuple[str, str], Record]:
        """By entry_id and benchmark, the scores that failed answers hold down, the worst first."""
        if not (found := failing_scores(self._built, self.name)):
            return {}
        cells = {
            key: found.get(cell["used_score_id"])
            for key, cell in self.cells("entry_id, benchmark, used_score_id").items()
        }
        return dict(sorted(((key, own) for key, own in cells.items() if own), key=lambda cell: -cell[1]["max_rise"]))

    @cached_property
    def baselines(self) -> dict[str, Record]:
        """By entry_id. They may be at checkpoints that the rows leave out."""
        if not self.choice.baseline:
            return {}
        found = baselines_of(self.traits, self._picked, self.block_of, self.choice.baseline)
        return {row["entry_id"]: found[row["entry_id"]] for row in self.rows if row["entry_id"] in found}

    def is_baseline(self, row: Record) -> bool:
        return row["entry_id"] in self.baselines and self.baselines[row["entry_id"]]["entry_id"] == row["entry_id"]

    @cached_property
    def gaps(self) -> Gaps:
        if not self.baselines:
            return {}
        ids = [row["entry_id"] for row in self.baselines.values()]
        self.marts.put_ids("baselines", entry_id=self.baselines, baseline_id=ids)
        found = self.marts.ask("baseline_gaps", self.name, self.is_raw, self.choice.scores != "raw")
        pairs = Pairs(self._built, self.name, [*self.baselines.values(), *self.rows], self.rows[0])
        return measure_gaps(found, pairs, {own["benchmark"] for own in self.benchmarks if not own["is_subtask"]})

    def shown_gap(self, row: Record, benchmark: str | None) -> Gap | None:
        """Readers aren't shown a baseline's gap to itself."""
        return None if self.is_baseline(row) else self.gaps.get((row["entry_id"], benchmark))

    def block_starts(self, rows: list[Record]) -> set[int]:
        """The places of the rows that start another block."""
        blocks = [self.block_of[row["entry_id"]] for row in rows]
        return {place for place in range(1, len(rows)) if blocks[place] != blocks[place - 1]}

    def brackets(self) -> dict[str, list[Record]]:
        return grouped(self.rows, "bracket")

    @cached_property
    def wide_columns(self) -> list[str]:
        return wide_columns([benchmark["benchmark"] for benchmark in self.benchmarks])

    def wide_select(self, value: str) -> str:
        benchmarks = [benchmark["benchmark"] for benchmark in self.benchmarks]
        place = "fair_listed_at" if self.choice.by == "fair" else "listed_at"
        return wide_select(self.name, benchmarks, value, "entry_id in (select entry_id from shown)", place)

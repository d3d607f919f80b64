"""A board's rows and cells, and the tables that they make."""

from dataclasses import dataclass, field

from pipeline.marts.board_columns import LEADING, TRAILING
from pipeline.present.marts import Record, entry_name
from pipeline.present.table import Table

FLAGS = {
    "typed": "typed in, not read from a results file",
    "unconfirmed": "published, and not checked against the lab's own source",
    "off_protocol": "another metric, filter or shot count, or a chat template",
    "conflicting_runs": "its runs disagree, so one is probably broken",
    "partial": "has a partial score, which is not counted",
    "model_from_folder": "named after its path",
    "integrity_count": "no whole number of items gives a score",
    "integrity_stderr": "a standard error doesn't fit its score",
    "integrity_group": "a group isn't its members' mean",
    "integrity_size": "an item count isn't the benchmark's",
    "integrity_duplicate": "another model has the same scores",
    "integrity_samples": "its samples give another score",
}


@dataclass
class Board:
    info: Record
    rows: list[Record]
    benchmarks: list[Record]
    cells: dict[tuple[str, str], Record]  # by entry_id and benchmark
    value: str  # the column of a cell to show
    n_ineligible: int
    is_cut_short: bool
    notes: list[str] = field(default_factory=list)

    def brackets(self) -> dict[str, list[Record]]:
        found: dict[str, list[Record]] = {}
        for row in self.rows:
            found.setdefault(row["bracket"], []).append(row)
        return found

    def score(self, row: Record, benchmark: Record) -> float | None:
        cell = self.cells.get((row["entry_id"], benchmark["benchmark"]))
        # A perplexity has no floor, so it is the same number on either scale.
        return cell and cell[self.value if cell["unit"] == "percent" else "score"]  # type: ignore[return-value]

    def for_programs(self) -> Table:
        taken = {*LEADING, *TRAILING}
        names = [b["benchmark"] + ("_score" if b["benchmark"] in taken else "") for b in self.benchmarks]
        rows = [
            [
                *(row[c] for c in LEADING),
                *(self.score(row, b) for b in self.benchmarks),
                *(row[c] for c in TRAILING),
            ]
            for row in self.rows
        ]
        return Table([*LEADING, *names, *TRAILING], rows, self.notes)

    def for_readers(self) -> Table:
        """Fewer columns, with names for people, and the best of each bracket's ranked rows marked."""

        def span(row: Record, low: str, high: str) -> str | None:
            return None if row[low] is None else "–".join(dict.fromkeys((str(row[low]), str(row[high]))))

        columns = {
            "Bracket": [row["bracket"] for row in self.rows] if len(self.brackets()) > 1 else [],
            "Rank": [row["rank"] for row in self.rows],
            "95% ranks": [span(row, "rank_low", "rank_high") for row in self.rows],
            "Model": [entry_name(row) for row in self.rows],
            "AVG": [row["avg"] for row in self.rows],
            "± s.e.": [row["avg_stderr"] for row in self.rows],
            "Benchmarks": [row["n_benchmarks"] or None for row in self.rows],
            "Fair AVG (est.)": [row["fair_avg"] for row in self.rows],
        }
        merits = {"AVG": columns["AVG"]}  # what is compared to find the best
        for benchmark in self.benchmarks:
            name = benchmark["name"] + (" ↓" if benchmark["lower_is_better"] else "")
            name += " (score)" if name in (*columns, "Notes") else ""
            columns[name] = [self.score(row, benchmark) for row in self.rows]
            merits[name] = [self._merit(row, benchmark) for row in self.rows]
        columns["Notes"] = ["; ".join(filter(None, (row["reason"], row["flags"]))) or None for row in self.rows]
        columns = {
            name: cells for name, cells in columns.items() if name == "Model" or any(c is not None for c in cells)
        }
        table = Table(list(columns), list(zip(*columns.values(), strict=True)), self.notes)
        for bracket in self.brackets():
            ranked = [i for i, row in enumerate(self.rows) if row["bracket"] == bracket and row["rank"]]
            for name in merits.keys() & columns.keys():
                rivals = {i: merits[name][i] for i in ranked if merits[name][i] is not None}
                best = max(rivals.values(), default=0)
                table.best |= {(i, table.columns.index(name)) for i, merit in rivals.items() if best - merit < 1e-9}
        return table

    def _merit(self, row: Record, benchmark: Record) -> float | None:
        score, cell = self.score(row, benchmark), self.cells.get((row["entry_id"], benchmark["benchmark"]))
        if score is None or not cell or cell["unit"] == "other" or (cell["chance"] is not None and not cell["counted"]):
            return None
        return -score if benchmark["lower_is_better"] else score

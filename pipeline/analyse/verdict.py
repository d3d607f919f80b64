"""The judgement of one submission: where it would rank, or what it lacks."""

from dataclasses import dataclass

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record

TABLES = ("mart_bracket", "mart_benchmark", "mart_problem")


@dataclass
class Verdict:
    board: str
    rows: list[Record]  # of mart_bracket, each with the codes of what it `lacks`
    scores: list[Record]
    problems: list[Record]

    @property
    def is_rankable(self) -> bool:
        is_clean = all(problem["severity"] != "error" for problem in self.problems)
        return is_clean and bool(self.rows) and not any(row["lacks"] for row in self.rows)


def judge(marts: Marts, board: str | None, files: set[str]) -> Verdict:
    name = marts.board(board)["board"]
    rows = marts.ask("submitted_rows", name, sorted(files))
    entry_ids = [row["entry_id"] for row in rows]
    scores = marts.records("from mart_benchmark where board = ? and list_contains(?, entry_id)", name, entry_ids)
    own = "from mart_problem where (severity <> 'info' or ?) and source_file in (select unnest(?::varchar[]))"
    return Verdict(name, rows, scores, marts.records(own, not rows, sorted(files)))

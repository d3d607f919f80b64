"""Who leads each bracket of a board, and why."""

import statistics
from dataclasses import dataclass

from pipeline.analyse.table import Record

_MOST_STRENGTHS = 3


@dataclass
class Lead:
    bracket: str
    first: Record | None  # where nobody is ranked, the row with the highest average
    n_ranked: int
    n_tied: int
    strengths: list[Record]  # the leader's best scores, each with its `place` among `n_rivals`
    firmest: Record | None  # where the leader is off protocol or has few benchmarks, the first row that is neither
    n_usual: int  # the median number of benchmarks


def lead_of(bracket: str, rows: list[Record]) -> Lead:
    ranked = [row for row in rows if row["place"] and row["group"] in (None, 1)]
    if not ranked:
        averaged = [row for row in rows if row["avg"] is not None]
        return Lead(bracket, max(averaged, key=lambda row: row["avg"], default=None), 0, 0, [], None, 0)
    first, *others = ranked
    n_usual = statistics.median_low(row["n_benchmarks"] for row in ranked)
    firm = (row for row in ranked if row["n_benchmarks"] >= n_usual and "off_protocol" not in row["flag_codes"])
    firmest, n_tied = next(firm, None), sum(row["place"] == 1 for row in others)
    return Lead(
        bracket, first, len(ranked), n_tied, _strengths(first, ranked), None if firmest is first else firmest, n_usual
    )


def _strengths(first: Record, ranked: list[Record]) -> list[Record]:
    found = []
    for benchmark, own in first["cells"].items():
        scores = [it.normalized for row in ranked if (it := row["cells"].get(benchmark)) and it.about["counted"]]
        if own.about["counted"] and len(scores) > 1:
            place = 1 + sum(score > own.normalized for score in scores)
            found.append({"benchmark": benchmark, "place": place, "n_rivals": len(scores)})
    found = [cell for cell in found if 2 * cell["place"] <= cell["n_rivals"]]
    return sorted(found, key=lambda cell: (cell["place"] / cell["n_rivals"], cell["benchmark"]))[:_MOST_STRENGTHS]

"""The H-Score's rows, which are asked for as a board's are."""

from dataclasses import dataclass

import duckdb

from pipeline.analyse.choice import Choice
from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.core.errors import FloorboardError

H_SCORE_COLUMNS = ("rank", "model", "checkpoint", "h_score", "n_reported", "n_inferred", "reason", "display_name")


@dataclass
class HScore:
    rows: list[Record]
    settings: list[str]  # the benchmarks, with their shots, that it is the mean of
    reference: str | None
    why_none: str | None
    marts: Marts

    def relation(self) -> duckdb.DuckDBPyRelation:
        select = f"select {', '.join(H_SCORE_COLUMNS)} from mart_hscore inner join dim_model using (model)"
        select += " where list_contains(?::varchar[], entry_id)"
        return self.marts.connection.sql(
            f"{select} order by listed_at", params=[[row["entry_id"] for row in self.rows]]
        )


def load_h_score(marts: Marts, choice: Choice) -> HScore:
    if choice.benchmarks or choice.common or choice.bracket or choice.by or choice.shots is not None:
        raise FloorboardError("the H-Score has no brackets, and its own rules choose its benchmarks.")
    choice.refuse_study("the H-Score")
    rows = marts.pick(marts.records("from mart_hscore order by listed_at"), choice.models, "the H-Score has")
    rows = [row for row in rows if row["rank"] or not choice.ranked]
    counted = marts.records("select distinct setting, reference_model from mart_hscore_input where status = 'reported'")
    why_none = marts.values("select message from mart_problem where code = 'no_h_score'")
    reference = counted[0]["reference_model"] if counted else None
    return HScore(rows, sorted(row["setting"] for row in counted), reference, next(iter(why_none), None), marts)

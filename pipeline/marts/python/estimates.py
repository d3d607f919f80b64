"""The step that fits each board's model of missing scores. The averaging is in int_fair_avg.sql."""

from typing import Any

from pipeline.marts.database import Database

_TABLES = {
    "int_fair_benchmark": "null::varchar as benchmark, null::bigint as n_entries",
    "int_fair_entry": "null::varchar as entry_id, null::double as margin",
    "int_fair_cell": "null::varchar as entry_id, null::varchar as benchmark, null::double as estimate, "
    "null::double as low, null::double as high",
}
_DECIMALS = 6  # fitted values differ in their last bits from one processor to another


def estimate_missing(db: Database) -> None:
    for table, declared in _TABLES.items():
        db.create(table, f"select null::varchar as board, {declared} where false")
    names = (
        "select board, list({0} order by {1}) from (select distinct board, {0}, {1} from int_fair_input) group by board"
    )
    benchmarks = dict(db.rows(names.format("benchmark", "benchmark_no")))
    for board, entry_ids in db.rows(names.format("entry_id", "entry_no")):
        _fit(db, board, entry_ids, benchmarks[board])


def _fit(db: Database, board: str, entry_ids: list[str], names: list[str]) -> None:
    import numpy as np

    from pipeline.stats import fair
    from pipeline.stats.factors import FactorModel

    query = "select entry_no, benchmark_no, score, slope from int_fair_input where board = ?"
    known = db.connection.execute(query, [board]).fetchnumpy()
    scores, slopes = np.full((len(entry_ids), len(names)), np.nan), np.zeros(len(names))
    scores[known["entry_no"], known["benchmark_no"]] = known["score"]
    slopes[known["benchmark_no"]] = known["slope"]
    entries, benchmarks = map(np.flatnonzero, fair.with_enough_data(scores))
    if len(benchmarks) < 2:
        return
    scores = scores[entries][:, benchmarks]
    model = fair.Model if len(benchmarks) <= fair.MAX_BENCHMARKS else FactorModel
    fit = model.fit(scores).estimate(scores, slopes[benchmarks] / len(benchmarks))
    entry_id, benchmark = np.array(entry_ids, object)[entries], np.array(names, object)[benchmarks]
    rows, columns = missing = np.nonzero(np.isnan(scores))
    estimate, low, high = (values[missing].round(_DECIMALS) for values in (fit.score, fit.low, fit.high))

    def insert(table: str, size: int, **values: Any) -> None:
        db.insert(table, {"board": [board] * size, **values})

    insert("int_fair_benchmark", len(benchmarks), benchmark=benchmark, n_entries=(~np.isnan(scores)).sum(axis=0))
    insert("int_fair_entry", len(entries), entry_id=entry_id, margin=fit.margin.round(_DECIMALS))
    cells = {"entry_id": entry_id[rows], "benchmark": benchmark[columns]}
    insert("int_fair_cell", len(rows), **cells, estimate=estimate, low=low, high=high)

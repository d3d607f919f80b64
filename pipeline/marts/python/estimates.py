"""The step that fits each board's model of missing scores. The averaging is in sql/int_fair_avg.sql."""

from typing import Any

import numpy as np

from pipeline.marts.database import Database
from pipeline.stats import fair
from pipeline.stats.factors import FactorModel

_TABLES = {
    "int_fair_benchmark": "board_no bigint, benchmark_no bigint, n_entries bigint",
    "int_fair_entry": "board_no bigint, entry_no bigint, margin double",
    "int_fair_cell": "board_no bigint, entry_no bigint, benchmark_no bigint, estimate double, low double, high double",
}
_DECIMALS = 6  # fitted values differ in their last bits from one processor to another


def estimate_missing(db: Database) -> None:
    for table, declared in _TABLES.items():
        db.create_table(table, f"({declared})")
    known = db.connection.execute("select * exclude (board, entry_id, benchmark) from int_fair_input").fetchnumpy()
    for board_no in np.unique(known["board_no"]):
        on_board = {name: np.asarray(values)[known["board_no"] == board_no] for name, values in known.items()}
        shape = on_board["entry_no"].max() + 1, on_board["benchmark_no"].max() + 1
        scores, slopes = np.full(shape, np.nan), np.zeros(shape[1])
        scores[on_board["entry_no"], on_board["benchmark_no"]] = on_board["score"]
        slopes[on_board["benchmark_no"]] = on_board["slope"]
        entries, benchmarks = map(np.flatnonzero, fair.with_enough_data(scores))
        if len(benchmarks) < 2:
            continue
        scores = scores[entries][:, benchmarks]
        model = fair.Model if len(benchmarks) <= fair.MAX_BENCHMARKS else FactorModel
        fit = model.fit(scores).estimate(scores, slopes[benchmarks] / len(benchmarks))
        rows, columns = missing = np.nonzero(np.isnan(scores))
        cells = (values[missing].round(_DECIMALS) for values in (fit.score, fit.low, fit.high))
        _append(db, "int_fair_benchmark", board_no, benchmarks, (~np.isnan(scores)).sum(axis=0))
        _append(db, "int_fair_entry", board_no, entries, fit.margin.round(_DECIMALS))
        _append(db, "int_fair_cell", board_no, entries[rows], benchmarks[columns], *cells)


def _append(db: Database, table: str, board_no: int, *columns: Any) -> None:
    names = [declared.split()[0] for declared in _TABLES[table].split(", ")]
    db.insert(table, dict(zip(names, (np.full(len(columns[0]), board_no), *columns), strict=True)))

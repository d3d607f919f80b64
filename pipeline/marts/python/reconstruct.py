"""The step that reconstructs full scores from metabench logs."""

import itertools
from typing import TYPE_CHECKING

from pipeline.core.sqltext import read_parquet
from pipeline.marts import sqlfile
from pipeline.marts.database import Database
from pipeline.schema.declare import Row

if TYPE_CHECKING:
    from pipeline.stats.metabench import Calibration, Responses

_DECIMALS = 4
_NO_ITEMS = "select '' as source_file, '' as task, '' as filter, '' as metric, '' as item_key, 0 as doc_id, 0 as value"

Answers = list[tuple[str, float]] | None


class Reconstruction(Row):
    entry_id: str
    variant: str
    benchmark: str
    reason: str | None = None
    ability: float | None = None
    reconstructed: float | None = None
    low: float | None = None
    high: float | None = None
    calibration: str | None = None


def reconstruct(db: Database) -> None:
    rows: list[Reconstruction] = []
    if db.rows("select 1 from int_metabench_source limit 1"):
        from pipeline.stats.metabench import Calibration

        calibration, files = Calibration(db.calibration), db.files_of("item")
        sources = db.rows(
            sqlfile.load("metabench_answers").select.format(items=read_parquet(files) if files else _NO_ITEMS)
        )
        for (entry_id, variant), own in itertools.groupby(sources, key=lambda source: source[:2]):
            logs = {benchmark: (answers or []) if is_logged else None for *_, benchmark, is_logged, answers in own}
            rows += _one_variant(calibration, entry_id, variant, logs)
    db.store("int_metabench", Reconstruction, rows)


def _one_variant(
    calibration: "Calibration", entry_id: str, variant: str, logs: dict[str, Answers]
) -> list[Reconstruction]:
    import numpy as np

    from pipeline.stats.metabench import BENCHMARKS

    item_set = variant.removesuffix("_permute")  # permuting the options leaves the items as they are
    rows = {name: Reconstruction(entry_id, variant, name) for name in (*BENCHMARKS, "mean")}
    responses: Responses = {}
    for name in BENCHMARKS:
        items, answers = calibration.items(item_set, name), dict(logs.get(name) or [])
        if name not in logs:
            is_omitted = name == "gsm8k" and variant != item_set
            rows[name].reason = "permuted variants have no GSM8K" if is_omitted else "not run in this variant"
        elif items is None:
            rows[name].reason = f"the calibration lacks this part of {item_set}: run metabench_secondary for all six"
        elif logs[name] is None:
            rows[name].reason = "no samples log: run it with --log_samples"
        elif (n_found := sum(answers.get(item) in (0, 1) for item in items)) < len(items):
            rows[name].reason = f"incomplete: the log has {n_found} of the {len(items)} items"
        else:
            responses[name] = np.array([[answers[item] for item in items]], dtype=float)
            rows[name].ability = round(calibration.ability(item_set, name, responses[name]), _DECIMALS)
    for name, estimate in calibration.reconstruct(item_set, responses).items():
        row = rows[name]
        row.reconstructed, row.low, row.high = (round(value, _DECIMALS) for value in estimate)
        row.calibration = calibration.name
    if lacking := [name for name in BENCHMARKS if name not in responses]:
        advice = "" if variant == "secondary" else "; run metabench_secondary with --log_samples"
        rows["mean"].reason = f"needs all six, and lacks {', '.join(lacking)}{advice}"
    return list(rows.values())

"""A board's scores in other projects' formats: Every Eval Ever records, and a model card's model-index."""

import datetime as dt
import hashlib
import re
import uuid
from collections.abc import Iterator
from typing import Any

from pipeline.analyse.choice import Board
from pipeline.analyse.table import Record
from pipeline.core.names import entry_name

_EEE_VERSION = "0.3.0"


def safe_name(text: str) -> str:
    """A file name that no name can escape from, and that two names never share, even where case is ignored."""
    plain = re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[-60:].strip("-")
    return f"{plain or 'x'}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def web_link(url: str | None) -> str | None:
    return url if url and re.fullmatch(r"https?://[^\s<>\"]+", url, re.IGNORECASE) else None


def _scored(board: Board) -> Iterator[tuple[Record, list[tuple[Record, Record]]]]:
    """Each row with its cells. A partial score would pass for a whole one elsewhere, so it is left out."""
    found = board.cells()
    for row in board.rows:
        cells = ((b, found.get((row["entry_id"], b["benchmark"]))) for b in board.benchmarks)
        if whole := [(b, cell) for b, cell in cells if cell and cell["score"] is not None and cell["is_complete"]]:
            yield row, whole


def _filled(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def model_index(board: Board) -> str:
    import yaml

    models = []
    for row, cells in _scored(board):
        results = []
        for benchmark, cell in cells:
            url, metric = web_link(cell["source_url"]), cell["metric"] or "score"
            dataset = _filled(
                name=(cell["label"] or benchmark["name"]),
                type=benchmark["benchmark"],
                args=None if cell["n_shot"] is None else {"num_few_shot": cell["n_shot"]},
            )
            results.append(
                _filled(
                    task={"type": "text-generation", "name": "Text Generation"},
                    dataset=dataset,
                    metrics=[{"type": metric, "value": round(cell["score"], 6), "name": metric}],
                    source=url and {"name": cell["source_kind"], "url": url},
                )
            )
        models.append({"name": entry_name(row), "results": results})
    return yaml.safe_dump({"model-index": models}, sort_keys=False, allow_unicode=True)


def eee_records(board: Board) -> dict[str, dict[str, Any]]:
    """One record an entry, by its path in that project's layout."""
    [title] = board.marts.values("select value from dim_setting where name = 'title'")
    now = str(int(dt.datetime.now(dt.UTC).timestamp()))  # the format asks when the record was made
    records = {}
    for row, cells in _scored(board):
        name, collection = entry_name(row), f"floorboard-{board.info['board']}"
        developer, _, model = (
            name.rpartition("/") if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) else ("unknown", "", name)
        )
        model = model if re.fullmatch(r"\w([\w.-]*\w)?", model, re.ASCII) else safe_name(name)
        commits = {cell["harness_commit"] for _, cell in cells}
        is_run = all(cell["source_kind"] in ("results", "console") for _, cell in cells)
        is_harness = all(cell["run_id"] for _, cell in cells)
        identifier = uuid.UUID(bytes=hashlib.sha256(f"{collection}/{name}".encode()).digest()[:16], version=4)
        records[f"data/{collection}/{developer}/{model}/{identifier}.json"] = {
            "schema_version": _EEE_VERSION,
            "evaluation_id": f"{collection}/{developer}_{model}/{now}",
            "retrieved_timestamp": now,
            "source_metadata": {
                "source_name": board.info["title"],
                "source_type": "evaluation_run" if is_run else "documentation",
                "source_organization_name": title,
                "evaluator_relationship": "other",
            },
            "eval_library": {
                "name": "lm_eval" if is_harness else "unknown",
                "version": (commits.pop() if len(commits) == 1 else None) or "unknown",
            },
            "model_info": {
                "name": name,
                "id": f"{developer}/{model}",
                "developer": developer,
                "additional_details": {"deployment_type": "unknown", "model_availability": "unknown"},
            },
            "evaluation_results": [_eee_result(collection, benchmark, cell) for benchmark, cell in cells],
        }
    return records


def _eee_result(collection: str, benchmark: Record, cell: Record) -> dict[str, Any]:
    is_percent = cell["unit"] == "percent"
    details = (
        "filter",
        "shots",
        "label",
        "command",
        "harness_commit",
        "source_file",
        "source_url",
        "source_kind",
    )
    return {
        "evaluation_name": benchmark["benchmark"],
        "source_data": {"dataset_name": collection, "source_type": "other"},
        "metric_config": _filled(
            metric_name=cell["metric"],
            metric_unit=cell["unit"],
            lower_is_better=benchmark["lower_is_better"],
            score_type="continuous",
            min_score=0 if is_percent else "-Infinity",
            max_score=100 if is_percent else "Infinity",
        ),
        "score_details": _filled(
            score=cell["score"],
            uncertainty=None if cell["stderr"] is None else {"standard_error": {"value": cell["stderr"]}},
            details={key: cell[key] for key in details if cell[key]},
        ),
    }

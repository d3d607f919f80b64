"""A board's scores as Every Eval Ever records."""

import datetime as dt
import hashlib
import re
import uuid
from typing import Any

from pipeline.analyse.board import Board
from pipeline.analyse.table import Record
from pipeline.core.names import HARNESS, TOOLS, full_name
from pipeline.present.records import Score, filled, safe_name, whole_scores

_VERSION = "0.3.0"
_LIBRARIES: dict[str | None, str] = {"inspect": "inspect_ai"}
# The ids under which that project files the harness's metrics.
_METRIC_IDS = {
    "acc": "accuracy",
    "exact_match": "exact-match",
    "em": "exact-match",
    "f1": "f1",
    "perplexity": "perplexity",
}


def eee_records(board: Board) -> dict[str, dict[str, Any]]:
    """One record an entry, by its path in that project's layout."""
    [title] = board.marts.values("select value from dim_setting where name = 'title'")
    now = str(int(dt.datetime.now(dt.UTC).timestamp()))  # the format asks when the record was made
    records = {}
    for row, scores in whole_scores(board):
        cells = [score.cell for score in scores]
        name, collection = full_name(row), f"floorboard-{board.info['board']}"
        developer, _, model = (
            name.rpartition("/") if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) else ("unknown", "", name)
        )
        model = model if re.fullmatch(r"\w([\w.-]*\w)?", model, re.ASCII) else safe_name(name)
        commits = {cell["harness_commit"] for cell in cells}
        is_run = all(cell["source_kind"] in ("results", "console") for cell in cells)
        tools = {cell["tool"] for cell in cells}
        identifier = uuid.UUID(bytes=hashlib.sha256(f"{collection}/{name}".encode()).digest()[:16], version=4)
        records[f"data/{collection}/{developer}/{model}/{identifier}.json"] = {
            "schema_version": _VERSION,
            "evaluation_id": f"{collection}/{developer}_{model}/{now}",
            "retrieved_timestamp": now,
            "source_metadata": {
                "source_name": board.info["title"],
                "source_type": "evaluation_run" if is_run else "documentation",
                "source_organization_name": title,
                "evaluator_relationship": "other",
            },
            "eval_library": {
                "name": _LIBRARIES.get(tool := tools.pop() if len(tools) == 1 else None, tool) or "unknown",
                "version": (commits.pop() if len(commits) == 1 else None) or "unknown",
            },
            "model_info": {
                "name": name,
                "id": f"{developer}/{model}",
                "developer": developer,
                "additional_details": {"deployment_type": "unknown", "model_availability": "unknown"},
            },
            "evaluation_results": [_result(score) for score in scores],
        }
    return records


def _source_data(score: Score) -> dict[str, Any]:
    return filled(
        dataset_name=score.benchmark["benchmark"],
        source_type="hf_dataset" if score.hub_id else "other",
        hf_repo=score.hub_id,
        hf_split=score.split,
        additional_details=score.config and {"config": score.config},
    )


def _metric_id(cell: Record) -> str:
    """Readers join on it. A metric with no global id goes under the name of whoever defines it."""
    metric = cell["metric"] or "score"
    tool = cell["tool"] or (HARNESS if metric == "acc_norm" else None)
    owner = TOOLS[tool].lower() if tool and cell["metric"] else cell["benchmark"]
    return _METRIC_IDS.get(metric) or f"{owner}.{metric}"


def _result(score: Score) -> dict[str, Any]:
    benchmark, cell = score.benchmark, score.cell
    is_percent = cell["unit"] == "percent"
    details = (
        "tool",
        "filter",
        "shots",
        "label",
        "combination",
        "command",
        "harness_commit",
        "source_file",
        "source_url",
        "source_kind",
    )
    return {
        "evaluation_name": benchmark["benchmark"],
        "source_data": _source_data(score),
        "metric_config": filled(
            metric_id=_metric_id(cell),
            metric_name=cell["metric"],
            metric_unit=cell["unit"],
            lower_is_better=benchmark["lower_is_better"],
            score_type="continuous",
            min_score=0 if is_percent else "-Infinity",
            max_score=100 if is_percent else "Infinity",
        ),
        "score_details": filled(
            score=cell["score"],
            uncertainty=None if cell["stderr"] is None else {"standard_error": {"value": cell["stderr"]}},
            details={key: cell[key] for key in details if cell[key]},
        ),
    }

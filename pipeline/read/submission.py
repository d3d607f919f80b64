"""submission.toml: who a folder's results belong to, how they were made, and any typed scores."""

from collections.abc import Callable
from typing import Any

from pipeline.core import secrets, values
from pipeline.core.errors import did_you_mean
from pipeline.core.text import parse_toml
from pipeline.read.lm_eval import paths
from pipeline.schema.staged import Rows, Run, Submission, TypedScore

NAMES = ("submission.toml", "submission.toml.txt")  # Notepad adds the .txt

_Parsers = dict[str, Callable[[str], Any]]
_KEYS: _Parsers = {
    "model": values.tidy,
    "architecture": str.lower,
    "params": values.count,
    "checkpoint": values.tidy,
    "command": str,
    "harness_commit": str,
    "harness_repo": str,
    "source": str,
    "date": values.date,
    "exclude": lambda text: text.replace("\\", "/"),
}
_SCORE_KEYS: _Parsers = {
    "score": values.number,
    "stderr": values.number,
    "metric": str.lower,
    "filter": str,
    "shots": values.count,
}


def read_submission(text: str, rows: Rows) -> None:
    written = {values.slug(key): value for key, value in parse_toml(text).items()}
    scores = written.pop("scores", {})
    if not isinstance(scores, dict):
        rows.report("error", "bad_value", "scores should be a [scores] table of benchmark = percent lines.")
        scores = {}
    for key in [key for key in scores if key in _KEYS]:  # appended at the end, so TOML put it in [scores]
        written.setdefault(key, scores.pop(key))
    if isinstance(written.get("exclude"), list):
        written["exclude"] = "\n".join(map(str, written["exclude"]))
    clean = secrets.redact_data(written)
    if clean != written:
        rows.report("warning", "secret", secrets.WARNING)
    rows.add(Submission(rows.source_file, rows.source_file.rpartition("/")[0], **_parse(clean, _KEYS, "", rows)))
    typed = [score for task, value in scores.items() if (score := _typed_score(task, value, rows))]
    if typed:
        model = paths.model_in(rows.source_file, scores, use_file_name=False)
        checkpoint = paths.checkpoint_in(rows.source_file)
        rows.add(Run(rows.run_id(1), rows.source_file, 1, "typed", model, "folder", checkpoint))
        rows.tables[TypedScore] += typed


def _parse(written: dict[str, Any], parsers: _Parsers, place: str, rows: Rows) -> dict[str, Any]:
    parsed = {}
    for key, value in written.items():
        if key not in parsers:
            hint = did_you_mean(key, parsers) or f" The keys are {', '.join(parsers)}."
            rows.report("warning", "unknown_key", f"{place}{key} is not a key, so it is ignored.{hint}")
        elif isinstance(value, dict | list | bool):
            rows.report("error", "bad_value", f"{place}{key} should be one text or number, so it is ignored.")
        elif text := str(value).strip():
            try:
                parsed[key] = parsers[key](text)
            except ValueError as error:
                rows.report("error", "bad_value", f"{place}{key} is {text[:80]}, {error}.")
    return parsed


def _typed_score(task: str, value: Any, rows: Rows) -> TypedScore | None:
    place = f"[scores] {task}: "
    written = {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {"score": value}
    if "score" not in written:
        rows.report("error", "bad_value", f"{place}there is no score. Write {task} = {{ score = 46.5 }}.")
    parsed = _parse(secrets.redact_data(written), _SCORE_KEYS, place, rows)
    if "score" not in parsed:
        return None
    if "," in parsed.get("metric", ""):
        parsed["metric"], _, parsed["filter"] = parsed["metric"].partition(",")
    decimals = len(repr(parsed["score"]).partition(".")[2].rstrip("0"))
    return TypedScore(rows.run_id(1), rows.source_file, task.strip().lower(), decimals=decimals, **parsed)

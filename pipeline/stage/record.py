"""The record of the last build: what it was made from, what it made, and what was said of it."""

import contextlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pipeline.core import locks
from pipeline.core.output import Output
from pipeline.core.scratch import scratch
from pipeline.core.workspace import Workspace
from pipeline.stage import cache

LOCK = "build.lock"
SCORES = "scores.duckdb"
_RECORD = "last-build.json"


def last_build(workspace: Workspace) -> dict[str, Any]:
    """It is empty unless all that the build made is as it was left."""
    try:
        record: dict[str, Any] = json.loads((workspace.staged / _RECORD).read_bytes())
        is_intact = all(cache.is_intact(workspace.staged.parent / name, made) for name, made in record["made"].items())
        return record if is_intact else {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def record_build(staged: Output, marts: Output, new: Path, batches: list[cache.Batch], **made_from: str) -> None:
    """Also keeps the scores that are in `new`, and deletes the staged files that this build did not need."""
    staged.add(new, [SCORES], staged.files())
    names = [SCORES, *(path.name for batch in batches for path in (batch.receipt, *batch.outputs()))]
    made = {
        "staged": cache.describe(staged.folder, names),
        "marts": cache.describe(marts.folder, [name for name in marts.files() if not name.endswith(".wal")]),
    }
    _write(staged, new, made_from | {"made": made})
    staged.keep_only([*names, _RECORD])


def remembered(workspace: Workspace, question: str, answer: Callable[[], Any]) -> Any:
    """An answer about the marts, which is given again until they change. It must survive JSON."""
    if (record := last_build(workspace)).get("question") == question:
        return record["answer"]
    with contextlib.ExitStack() as stack:
        try:
            stack.callback(locks.acquire(workspace.staged / LOCK).release)
            new = stack.enter_context(scratch(workspace.staged))
        except OSError:  # another build has begun, or the workspace is only for reading
            return answer()
        found = answer()
        if record := last_build(workspace):
            with contextlib.suppress(OSError):  # it only saves time
                _write(Output(workspace.staged), new, record | {"question": question, "answer": found})
        return found


def _write(staged: Output, new: Path, record: dict[str, Any]) -> None:
    (new / _RECORD).write_text(json.dumps(record), encoding="utf-8")
    staged.add(new, [_RECORD], staged.files())

"""Makes the two Parquet files beside this script: make.py FOLDER, which holds the tools' wheels.

facts.py and tools.py describe the tables of facts that it reads. It prints how many tasks have a floor.
"""

import sys
import zipfile
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path
from typing import TypeVar

import helm_tasks
import inspect_tasks
import lighteval_tasks
import msgspec
from definitions import Definitions
from facts import HERE
from harness import harness_tasks
from tools import Facts, benchmark_of, lookup_of, translated

from pipeline.schema.declare import Row
from pipeline.schema.frames import flatten
from pipeline.schema.reference import CatalogTask, CatalogToolTask

R = TypeVar("R", bound=Row)
TOOLS = {
    "inspect": ("inspect_evals", inspect_tasks.tasks),
    "lighteval": ("lighteval", lighteval_tasks.tasks),
    "helm": ("crfm_helm", helm_tasks.tasks),
}


def _as(row_type: type[R], facts: Facts) -> R:
    return msgspec.convert({field: facts.get(field) for field in row_type.__struct_fields__}, row_type)


def tool_tasks(harness: Definitions, known: dict[str, Facts], defined: dict[str, list[Facts]]) -> list[Facts]:
    return [row for tool, tasks in defined.items() for row in translated(tool, tasks, known, harness)]


def catalogue(harness: Definitions, known: dict[str, Facts], others: Sequence[Facts] = ()) -> list[CatalogTask]:
    """The harness's facts go before another tool's."""
    rows = dict(known)
    for row in others:
        if ("basis" in row or "lower_is_better" in row) and row["task"] not in rows:
            if row["task"] in harness.groups or row["task"] in harness.tags:
                raise ValueError(f"tool_facts.csv: {row['task']} is the name of one of the harness's suites")
            rows[row["task"]] = benchmark_of(row)
    return [_as(CatalogTask, rows[name]) for name in sorted(rows)]


def _counts(source: str, tasks: list[CatalogTask | None]) -> str:
    floors = [task.chance for task in tasks if task and task.chance is not None]
    n_never = sum(1 for task in tasks if task and task.chance is None and task.basis)
    return (
        f"Of the {len(tasks):,} tasks of {source}, {len(floors):,} have a floor, of which {floors.count(0):,} are 0. "
        f"{n_never:,} never count, and {len(tasks) - len(floors) - n_never:,} are left to evidence."
    )


if __name__ == "__main__":
    wheels = {path.name.partition("-")[0]: path for path in Path(sys.argv[1]).glob("*.whl")}
    defined = {tool: list(read(zipfile.ZipFile(wheels[wheel]))) for tool, (wheel, read) in TOOLS.items()}
    harness = Definitions(wheels["lm_eval"])
    known = harness_tasks(harness)
    others = tool_tasks(harness, known, defined | {"opencompass": []})
    tasks = catalogue(harness, known, others)
    lookups = [_as(CatalogToolTask, lookup_of(row)) for row in sorted(others, key=itemgetter("tool", "name"))]
    flatten(CatalogTask, tasks).write_parquet(HERE / "tasks.parquet", compression_level=19)
    flatten(CatalogToolTask, lookups).write_parquet(HERE / "tool_tasks.parquet", compression_level=19)
    by_name = {task.task: task for task in tasks}
    print(_counts("the harness", [by_name[name] for name in harness.tasks]))
    ours = {(row.tool, row.name): by_name.get(row.task or "") for row in lookups}
    for tool in ("inspect", "lighteval"):
        own = [ours[tool, name] for name in {task["name"] for task in defined[tool]}]
        print(_counts(TOOLS[tool][0], own))
        n_whole = sum(1 for t in own if t and (t.chance is not None or (t.basis and t.lower_is_better is not None)))
        print(f"  {n_whole} have a benchmark, a direction, and a floor or a reason for none.")

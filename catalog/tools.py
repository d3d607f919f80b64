"""The other tools' tasks in our terms, and the benchmarks that only they have. tool_facts.csv goes first.

In that file, `tasks` holds the tool's names or globs, and NAME_* also covers a task's subsets. `task` is our task, and
`variant_of` is the benchmark that it is a variant of. `metric` is a glob for the main metric, and `read_as` is our name
for it. `scale` is percent, or none for a metric that is no share. `n_items` is unknown where the tool's own figure
can't be relied on. The other columns are those of facts.csv.
"""

import fnmatch
import re
from collections.abc import Iterator
from typing import Any

from definitions import Definitions
from facts import merged, table

from pipeline.read.tools.inspect import SUBSET_ARGUMENTS

Facts = dict[str, Any]


def _stated(tool: str, name: str) -> Facts:
    lines = []
    for line in table("tool_facts.csv"):
        if line["tool"] == tool and any(fnmatch.fnmatchcase(name, glob) for glob in line["tasks"].split()):
            has_glob = "*" in line.get("task", "")  # which stands for what the name's matched
            lines.append(
                line | {"task": line["task"].replace("*", name[line["tasks"].index("*") :])} if has_glob else line
            )
    return merged(lines)


def _letters(text: object) -> str:
    return re.sub("[^a-z0-9]", "", str(text or "").lower())


def _data(repo: object, subset: object, split: object) -> tuple[str, ...]:
    """Data sets move between owners on the hub, and keep their names."""
    return _letters(str(repo).rpartition("/")[2]), _letters(subset).removesuffix("default"), str(split)


def _with_named(tool: str, defined: dict[str, Facts]) -> dict[str, Facts]:
    """tool_facts.csv also names subsets, which take after their task, and tasks that the tool makes in a loop."""
    named = {}
    for name in (name for line in table("tool_facts.csv") if line["tool"] == tool for name in line["tasks"].split()):
        if name not in defined and "*" not in name:
            whole = max((own for own in defined if name.startswith(f"{own}_")), key=len, default="")
            named[name] = _subset(defined.get(whole, {}))
    return defined | named


def _subset(whole: Facts) -> Facts:
    picks = {key: text for key, text in whole.get("picks", {}).items() if key not in SUBSET_ARGUMENTS}
    return {"metric": whole.get("metric"), "is_falling": whole.get("is_falling"), "picks": picks}


def translated(tool: str, tasks: list[Facts], known: dict[str, Facts], harness: Definitions) -> Iterator[Facts]:
    """A task is the harness's of the same name, or else of the same data set, subset and split."""
    in_recipes = {line["task"] for line in table("../raw/reference/recipes.csv")}
    by_name = {_letters(name): name for name in sorted(known, reverse=True)}
    by_data = {
        _data(own.get("dataset_path"), own.get("dataset_name"), own.get("test_split") or own.get("validation_split")): n
        for n, own in sorted(harness.tasks.items(), key=lambda task: (task[0] in in_recipes, -len(task[0])))
    }
    for name, task in _with_named(tool, {task["name"]: task for task in tasks}).items():
        data = task.get("data", (None, None, ""))
        same = name if name in known else by_name.get(_letters(name)) or (data[0] and by_data.get(_data(*data)))
        # HELM's schemas show neither, and its subsets are tasks of their own.
        row = task | {"tool": tool, "name": name, "task": None if tool == "helm" else same} | _stated(tool, name)
        if ("basis" in row or "lower_is_better" in row) and not row["task"]:
            row["task"] = name
        # Older versions have a task of this name on the benchmark's own split.
        row["split"] = data[2] if "," in data[2] and "variant_of" in row and name in known else None
        yield row
        if task.get("has_subsets"):
            parts = _stated(tool, f"{name}_*")
            is_split_up = "*" in parts.get("task", "")
            yield (_subset(task) | parts if is_split_up else row) | {"name": f"{name}_*"}


def _read_as(row: Facts) -> str | None:
    """A main metric goes by its own name, without its scorer's. Inspect names the total of a grouped accuracy `all`."""
    scorer, _, metric = (row.get("metric") or "").rpartition("/")
    return row.get("read_as") or ("accuracy" if metric == "all" else metric.lstrip("*") if scorer else None)


def benchmark_of(row: Facts) -> Facts:
    """The catalogue's row for a task that the harness lacks."""
    return {
        "task": row["task"],
        "benchmark": row.get("variant_of", row["task"]),
        "is_variant": "variant_of" in row,
        "metric": _read_as(row) or row.get("metric"),
        "scale": None if row.get("scale") == "none" else row.get("scale", "fraction"),
        "lower_is_better": row.get("lower_is_better", False),
        "n_items": row.get("n_items") if "variant_of" in row else None,
        **{key: row.get(key) for key in ("chance", "basis", "category")},
    }


def lookup_of(row: Facts) -> Facts:
    """Inspect's main metric on a benchmark is a share, unless tool_facts.csv says otherwise."""
    scale = row.get("scale", "fraction" if row["tool"] == "inspect" and row["task"] else None)
    picks = [f"{key}={text}" for key, text in row.get("picks", {}).items()]
    return row | {"scale": scale, "picks": picks or None, "read_as": _read_as(row)}

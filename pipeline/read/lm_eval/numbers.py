"""The numbers of results files. Each file gives flat lists, and polars makes a batch of them into the metric table."""

from collections.abc import Iterable
from itertools import chain, repeat
from typing import Any

import polars as pl

from pipeline.core.errors import BadFile
from pipeline.core.values import whole
from pipeline.read.limits import MAX_TASKS, MAX_VALUES, too_many_numbers
from pipeline.read.lm_eval.envelope import PLAIN_METRICS, Envelope, TaskConfig, as_dict, as_number, split_key
from pipeline.read.lm_eval.groups import members_of, tree_of
from pipeline.read.rows import FlatLists
from pipeline.schema.frames import as_declared, series
from pipeline.schema.staged import Metric, Problem

_NO_CONFIG = TaskConfig()
_COUNTS = ("run_id", "n_keys", "n_shot", "run_shots", "own_shots", "n_samples", "n_available", "n_members")
_TEXTS = ("source_file", "task", "version", "test_split", "tags", "parent", "root")


def _counts(values: Iterable[Any]) -> list[int | None]:
    return [value if value is None or (type(value) is int and 0 <= value < 10**9) else whole(value) for value in values]


def _one_count(shots: Any) -> int | None:
    """A list has a count for each task of the command line, whose order is not recorded."""
    counts = set(_counts(shots if isinstance(shots, list) else [shots]))
    return counts.pop() if len(counts) == 1 else None


def flat_lists(file: Envelope, run_id: int, source_file: str) -> FlatLists:
    entries = {task: entry for task, entry in file.results.items() if type(entry) is dict}
    keys, values = list(chain(*entries.values())), list(chain(*map(dict.values, entries.values())))
    if len(entries) > MAX_TASKS or len(keys) > MAX_VALUES:
        raise too_many_numbers()
    if not any(split_key(key) and as_number(value) is not None for key, value in zip(keys, values, strict=True)):
        raise BadFile("no_scores", "its `results` hold no number. Did the run finish?")
    names, n_tasks = list(entries), len(entries)
    configs = list(map(file.configs.get, names, repeat(_NO_CONFIG)))
    sizes = [size if type(size) is dict else {} for size in map(as_dict(file.n_samples).get, names)]
    shots = list(map(as_dict(file.n_shot).get, names, [config.num_fewshot for config in configs]))
    versions = list(map(as_dict(file.versions).get, names))
    if "harness|" in "".join(names):  # the Open LLM Leaderboard v1 writes harness|TASK|SHOTS
        for place, name in enumerate(names):
            if name.startswith("harness|"):
                names[place], _, shots[place] = name.removeprefix("harness|").partition("|")
    stated, members = members_of(file)
    parents, roots, leaves = tree_of(members)
    tasks: dict[str, list[Any]] = {
        "run_id": [run_id] * n_tasks,
        "source_file": [source_file] * n_tasks,
        "task": names,
        "n_keys": list(map(len, entries.values())),
        "n_shot": _counts(shots),
        "run_shots": [_one_count(as_dict(file.config).get("num_fewshot"))] * n_tasks,
        "own_shots": [_one_count(file.num_fewshot)] * n_tasks,
        "n_samples": _counts(
            map(dict.get, entries.values(), repeat("sample_len"), [s.get("effective") for s in sizes])
        ),
        "n_available": _counts([size.get("original") for size in sizes]),
        "version": [version if version is None else str(version) for version in versions],
        "test_split": [config.test_split if type(config.test_split) is str else None for config in configs],
        "tags": [tags if type(tags := config.tag or config.group) is str else _joined(tags) for config in configs],
        "parent": list(map(parents.get, names)),
        "root": list(map(roots.get, map(parents.get, names))),
        "n_members": list(map({group: len(below) for group, below in stated.items()}.get, names)),
    }
    below = list(chain(*leaves.values()))
    groups = list(chain(*([group] * len(own) for group, own in leaves.items())))
    return FlatLists(tasks, keys, values, {"run_id": [run_id] * len(below), "group": groups, "task": below})


def _joined(tags: Any) -> str | None:
    return ",".join(map(str, tags)) if type(tags) is list else None


def _frame(parts: list[dict[str, list[Any]]], counts: Iterable[str], texts: Iterable[str]) -> pl.DataFrame:
    types = dict.fromkeys(counts, int) | dict.fromkeys(texts, str)
    return pl.DataFrame(
        series(name, list(chain(*(part[name] for part in parts))), kind) for name, kind in types.items()
    )


def flatten_numbers(files: list[FlatLists]) -> tuple[pl.DataFrame, list[Problem]]:
    tasks = _frame([file.tasks for file in files], _COUNTS, _TEXTS).with_row_index("task_no")
    n_shot = pl.coalesce("n_shot", "run_shots")
    tasks = tasks.with_columns(
        pl.col("version").str.strip_suffix(".0"), n_shot=n_shot, n_shot_used=pl.coalesce(n_shot, "own_shots")
    )
    scores = _scores(files, tasks.select(pl.col("task_no").repeat_by("n_keys").explode().drop_nulls()))
    unread = scores.filter(
        pl.col("value").is_null() & (pl.col("key").str.contains(",") | pl.col("key").is_in(PLAIN_METRICS))
    )
    problems = [
        Problem(source_file, "error", "bad_value", f"{task} {metric} is not a number, so it is left out.")
        for source_file, task, metric in unread.join(tasks, "task_no").select("source_file", "task", "metric").rows()
    ]
    scores = scores.drop_nulls("value")
    leaves = _frame([file.leaves for file in files], ["run_id"], ["group", "task"])
    tasks = _with_groups(tasks.join(scores, "task_no", how="semi"), leaves)
    numbers = scores.join(tasks, "task_no", maintain_order="left")
    return as_declared(Metric, numbers.with_columns(position=pl.int_range(pl.len()).over("run_id"))), problems


def _scores(files: list[FlatLists], task_of_key: pl.DataFrame) -> pl.DataFrame:
    """One row per key that should hold a score, with its standard error."""
    values = list(chain(*(file.values for file in files)))
    keys = series("key", list(chain(*(file.keys for file in files))), str)
    floats = pl.Series("value", [value if type(value) is float else None for value in values], pl.Float64)
    meanings = pl.DataFrame(
        [(key, *parts) for key in keys.unique() if (parts := split_key(key))],
        dict.fromkeys(("key", "metric", "filter", "stderr_key"), pl.String),
        orient="row",
    )
    # A few numbers are written as integers or as text.
    places = (floats.is_null() & keys.is_in(pl.concat([meanings["key"], meanings["stderr_key"]]).implode())).arg_true()
    floats.scatter(places, pl.Series([as_number(values[place]) for place in places], dtype=pl.Float64))
    entries = task_of_key.with_columns(keys, floats)
    errors = entries.select("task_no", stderr_key="key", stderr=pl.col("value").fill_nan(None)).drop_nulls()
    return entries.join(meanings, "key", maintain_order="left").join(
        errors, ["task_no", "stderr_key"], how="left", maintain_order="left"
    )


def _with_groups(tasks: pl.DataFrame, leaves: pl.DataFrame) -> pl.DataFrame:
    """Gives groups their shots and sizes, which only the tasks below them record truly."""
    shots, sizes = pl.col("n_shot_used").drop_nulls(), pl.col("n_samples", "n_available")
    is_scored = pl.col("task_no").is_not_null()
    groups = (
        leaves.join(tasks, ["run_id", "task"], how="left")
        .group_by("run_id", task="group")
        .agg(
            sizes.clip(-1, 2**40).sum().name.prefix("leaves_"),
            n_leaves=is_scored.sum(),
            has_sizes=(pl.all_horizontal(sizes.fill_null(0) != 0) | ~is_scored).all() & is_scored.any(),
            fewest_shots=shots.min(),
            most_shots=shots.max(),
        )
    )
    # A tree that was read from indents can mislead, so it gives neither member counts nor sizes.
    takes_sizes = pl.col("has_sizes") & pl.col("n_members").is_not_null()
    return tasks.join(groups, ["run_id", "task"], how="left").with_columns(
        n_shot_used=pl.when(pl.col("most_shots").is_null())
        .then("n_shot_used")
        .when(pl.col("fewest_shots") == pl.col("most_shots"))
        .then("most_shots"),
        n_samples=pl.when(takes_sizes).then("leaves_n_samples").otherwise("n_samples"),
        n_available=pl.when(takes_sizes).then("leaves_n_available").otherwise("n_available"),
    )

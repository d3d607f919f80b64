"""A results file's layout: its tasks, their keys, and what it records about each."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from pipeline.core.values import whole
from pipeline.read.fields import as_dict
from pipeline.read.lm_eval.choices import choices_of, labels_of
from pipeline.read.lm_eval.envelope import Envelope, TaskConfig, split_key
from pipeline.read.lm_eval.groups import members_by_indent, tree_of
from pipeline.read.lm_eval.task_setup import RunSetup, is_rolling, joint_prompt, prompt_of, run_setup, task_setup
from pipeline.read.rows import Layout

_NO_CONFIG = TaskConfig()
_MOST_KEPT = 1000  # a batch of files keeps as many anyway
_LARGEST_KEPT = 2**17  # bytes; a larger layout is kept alone
_known: dict[bytes, Layout] = {}


class _Description(NamedTuple):
    """All of a file that its layout depends on."""

    keys: dict[str, list[str]]  # by task
    sample_lens: dict[str, Any]
    aliases: list[Any]
    configs: dict[str, TaskConfig]
    shots: Any
    run_shots: Any
    own_shots: Any
    sizes: Any
    versions: Any
    groups: Any
    directions: Any
    setup: RunSetup


def layout_of(file: Envelope, entries: dict[str, dict[str, Any]]) -> Layout:
    keys = dict(zip(entries, map(list, entries.values()), strict=True))
    description = _Description(
        keys,
        {task: entry["sample_len"] for task, entry in entries.items() if "sample_len" in entry},
        [entry.get("alias", task) for task, entry in entries.items()] if file.group_subtasks is None else [],
        file.configs,
        file.n_shot,
        as_dict(file.config).get("num_fewshot"),
        file.num_fewshot,
        file.n_samples,
        file.versions,
        file.group_subtasks,
        file.higher_is_better,
        run_setup(file, has_perplexity=any(map(_starts_rolling, set(map(tuple, keys.values()))))),
    )
    try:
        key = msgspec.msgpack.encode(description)
    except (UnicodeError, OverflowError):
        return _work_out(description)
    if len(_known) > _MOST_KEPT or len(key) > _LARGEST_KEPT:
        _known.clear()
    return _known.get(key) or _known.setdefault(key, _work_out(description))


def _starts_rolling(keys: tuple[str, ...]) -> bool:
    return is_rolling(next(filter(split_key, keys), ""))


def _one_count(shots: Any) -> int | None:
    """A list has a count for each task of the command line, whose order is not recorded."""
    counts = set(map(whole, shots if isinstance(shots, list) else [shots]))
    return counts.pop() if len(counts) == 1 else None


def _falling(higher_is_better: Any) -> str | None:
    falling = (metric.lower() for metric, is_higher in as_dict(higher_is_better).items() if is_higher is False)
    return ",".join(falling) or None


def _work_out(file: _Description) -> Layout:
    names = list(file.keys)
    configs = [file.configs.get(name, _NO_CONFIG) for name in names]
    sizes = [as_dict(size) for size in map(as_dict(file.sizes).get, names)]
    shots = list(map(as_dict(file.shots).get, names, [config.num_fewshot for config in configs]))
    scored = list(map(file.sample_lens.get, names, [size.get("effective") for size in sizes]))
    versions = list(map(as_dict(file.versions).get, names))
    listed = as_dict(file.groups).items()
    stated = {group: list(map(str, members)) for group, members in listed if members and type(members) is list}
    parents, roots, leaves = tree_of(stated or members_by_indent(zip(names, map(str, file.aliases), strict=False)))
    for place, name in enumerate(names):
        if name.startswith("harness|"):  # the Open LLM Leaderboard v1 writes harness|TASK|SHOTS
            names[place], _, shots[place] = name.removeprefix("harness|").partition("|")
    run_shots, own_shots = _one_count(file.run_shots), _one_count(file.own_shots)
    shots = [run_shots if count is None else count for count in map(whole, shots)]
    prompts = dict(zip(file.keys, map(prompt_of, configs), strict=True))
    prompts |= {group: joint_prompt([prompts[t] for t in below if t in prompts]) for group, below in leaves.items()}
    tags = [config.tag or config.group for config in configs]
    tasks: dict[str, list[Any]] = {
        "task": names,
        "n_keys": list(map(len, file.keys.values())),
        "n_shot": shots,
        "n_shot_used": [own_shots if count is None else count for count in shots],
        "n_samples": list(map(whole, scored)),
        "n_available": [whole(size.get("original")) for size in sizes],
        "version": [version if version is None else str(version).removesuffix(".0") for version in versions],
        "prompt_hash": [prompts[name] for name in file.keys],
        "tags": [tag if type(tag) is str else ",".join(map(str, tag)) if type(tag) is list else None for tag in tags],
        "parent": list(map(parents.get, names)),
        "root": list(map(roots.get, map(parents.get, names))),
        "n_members": [len(stated[name]) if name in stated else None for name in names],
        "n_choices": [
            choices_of(c.output_type, c.doc_to_choice, c.doc_to_target, c.doc_to_text, c.filter_list, c.description)
            for c in configs
        ],
        "n_labels": [labels_of(config.doc_to_choice) for config in configs],
        "falling_metrics": [_falling(own) if own else None for own in map(as_dict(file.directions).get, names)],
    }
    pairs = [(group, task) for group, below in leaves.items() for task in below]
    below: dict[str, list[Any]] = {"group": [group for group, _ in pairs], "task": [task for _, task in pairs]}
    setups = _setups(file, dict(zip(file.keys, tasks["n_shot_used"], strict=True)), leaves)
    return Layout(tasks, [key for keys in file.keys.values() for key in keys], setups, below)


def _setups(file: _Description, shots: dict[str, int | None], leaves: Mapping[str, Any]) -> list[str | None]:
    """One for each key. A group has that of its first task."""
    setups = []
    for name, keys in file.keys.items():
        task = min(filter(shots.__contains__, leaves.get(name, ())), default=name)
        config = file.configs.get(task, _NO_CONFIG)
        setups += [own and task_setup(config, shots[task], *own[:2], file.setup) for own in map(split_key, keys)]
    return setups

"""The step that compares each run's command with its results."""

import bisect
import fnmatch
import functools
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pipeline.core import secrets, values
from pipeline.marts import sqlfile
from pipeline.marts.database import Database
from pipeline.marts.factors.arguments import ArgumentRules
from pipeline.read.lm_eval.command import Invocation, NotExact, parse_command
from pipeline.read.lm_eval.model_args import MODEL_KEYS, backend_name, flat, identify, parse_model_args, spelled
from pipeline.schema.declare import Row
from pipeline.schema.staged import Problem

_UNCOMPARED_ARGS = {*MODEL_KEYS, "revision", "trust_remote_code"}
_SEEDS = {"random_seed": "0", "numpy_seed": "1234", "torch_seed": "1234", "fewshot_seed": "1234"}


class CommandCheck(Row):
    run_id: int
    fault: str | None
    # What the command says, for results that don't record it.
    item_limit: float | None = None
    has_chat_template: bool | None = None
    n_shot: int | None = None


class _Run(NamedTuple):
    run_id: int
    source_file: str
    command: str
    submitted_model: str
    checkpoint: str | None
    own_model: str | None
    backend: str | None
    model_args: str | None
    settings: str | None
    has_chat_template: bool | None
    tasks: list[dict[str, Any]]


class _Difference(NamedTuple):
    changes_scores: bool
    message: str


def check_commands(db: Database) -> None:
    checks, problems = [], []
    parse, rules = functools.cache(parse_command), ArgumentRules(db)
    has_commands = db.rows("select 1 from int_run where command is not null limit 1")
    for row in db.rows(sqlfile.load("command_inputs").select) if has_commands else ():
        run = _Run(*row)
        try:
            compared = [(list(_differences(invocation, run, rules)), invocation) for invocation in parse(run.command)]
            differences, invocation = min(compared, key=lambda pair: (sum(d[0] for d in pair[0]), len(pair[0])))
            check = CommandCheck(run.run_id, None, _limit(invocation), invocation.has_chat_template)
            check.n_shot = values.whole(invocation.get("num_fewshot"))
        except NotExact as error:
            differences, check = [_Difference(True, str(error))], CommandCheck(run.run_id, None)
        if faults := [message for changes_scores, message in differences if changes_scores]:
            check = CommandCheck(run.run_id, "; ".join(faults), check.item_limit)
            message = f"the command is not the exact one: {check.fault}. Post the command that made these results."
            problems.append(Problem(run.source_file, "warning", "command_mismatch", message))
        for changes_scores, message in differences:
            if not changes_scores:
                problems.append(Problem(run.source_file, "warning", "command_differs", f"{message}."))
        checks.append(check)
    db.store("int_command", CommandCheck, checks)
    db.store("int_command_problem", Problem, problems)


def _differences(command: Invocation, run: _Run, rules: ArgumentRules) -> Iterator[_Difference]:
    if "config" in command.flags:
        yield _Difference(False, f"the command takes settings from {command.get('config')}; post that file too")
    if "predict_only" in command.flags:
        yield _Difference(True, "--predict_only yields no scores")
    if "samples" in command.flags:
        yield _Difference(True, "--samples scores only some of the items")
    yield from _model(command, run, rules)
    yield from _tasks(command, run)
    yield from _shots(command, run)
    yield from _settings(command, run)


def _leaves_unsaid(command: Invocation, flag: str) -> bool:
    return "config" in command.flags and flag not in command.flags


def _same(first: object, second: object) -> bool:
    """As the harness would read them, so that 0123456 is 123456, and [1, 2] is [1,2]."""
    return (spelled(first) or "").lower() == (spelled(second) or "").lower()


def _model(command: Invocation, run: _Run, rules: ArgumentRules) -> Iterator[_Difference]:
    if _leaves_unsaid(command, "model_args"):
        return
    args = command.arguments("model_args")
    model, checkpoint = identify(args)
    if run.model_args is not None:
        recorded = json.loads(run.model_args)
        theirs = identify(recorded)
        if not all(map(_same, (model, checkpoint), theirs)) and (run.own_model or theirs[0]):
            names = [" at ".join(filter(None, pair)) or "no model" for pair in ((model, checkpoint), theirs)]
            yield _Difference(True, f"it runs the model {names[0]}, but the results are of {names[1]}")
            return
        yield from _arguments(args, recorded, rules)
    yield from _submitted_name(model, checkpoint, run)
    is_harness = "lm" in command.program[-1] and not command.program[-1].endswith((".py", ".sh"))
    backends = [command.get("model") or ("hf" if is_harness and "config" not in command.flags else None), run.backend]
    are_named = all(backends) and "/" not in (run.backend or "")
    if are_named and len(set(map(backend_name, backends))) > 1:
        yield _Difference(True, f"it uses the back end {backends[0]}, but the results used {backends[1]}")


def _arguments(args: dict[str, str], recorded: dict[str, str], rules: ArgumentRules) -> Iterator[_Difference]:
    ours, theirs = dict(flat(args)), dict(flat(recorded))
    hidden = {key.lower() for key, value in (*args.items(), *recorded.items()) if secrets.REDACTED in value}
    for key in sorted((ours.keys() | theirs.keys()) - _UNCOMPARED_ARGS):
        pair = [side.get(key) for side in (ours, theirs)]
        effects = {argument.effect for value in pair if value and (argument := rules.judge(key, value))}
        if not _same(*pair) and not secrets.is_secret_name(key) and key.partition(".")[0] not in hidden:
            message = f"{key} is {pair[0] or 'unset'} in the command and {pair[1] or 'unset'} in the results"
            yield _Difference(bool(effects - {"none", "slight"}), message)


def _submitted_name(model: str | None, checkpoint: str | None, run: _Run) -> Iterator[_Difference]:
    """A submission may give a local path a proper name, but not one hub id another."""
    is_vouched = run.model_args is not None  # the results agree with the command, so only the label is in doubt
    if not model:
        if not is_vouched:
            yield _Difference(False, "the command names no model")
        return
    name = run.own_model if run.own_model and not is_vouched else run.submitted_model
    is_hub_id = [bool(re.fullmatch(r"\w[\w.-]*/[\w.-]+", text)) for text in (model, name)]
    tails = {values.slug(text.rpartition("/")[2]) for text in (model, name)}
    is_other_owner = all(is_hub_id) and model.lower() != name.lower()
    if is_other_owner or (len(tails) > 1 and not is_vouched):
        is_other = is_hub_id[1] and not re.match(r"[./~]|\w:", model) and model.partition("+")[0].count("/") < 2
        yield _Difference(is_other and not is_vouched, f"it runs the model {model}, but the results are of {name}")
    steps = ["".join(filter(str.isdigit, text or "")).lstrip("0") for text in (checkpoint, run.checkpoint)]
    if all(steps) and steps[0] != steps[1]:
        yield _Difference(not is_vouched, f"it runs the checkpoint {checkpoint}, but the entry is {run.checkpoint}")


def _covered(asked: str, tasks: list[dict[str, Any]], by_name: dict[str, set[int]], names: list[str]) -> set[int]:
    """The places of the tasks that a word of --tasks runs. `names` are the sorted keys of `by_name`."""

    def matching(glob: str) -> set[int]:
        start = re.split(r"[*?[]", glob)[0]
        if start == glob:
            return by_name.get(glob, set())
        near = names[bisect.bisect_left(names, start) : bisect.bisect_left(names, start + chr(0x10FFFF))]
        return {place for name in near if fnmatch.fnmatchcase(name, glob) for place in by_name[name]}

    def is_variant(task: dict[str, Any]) -> bool:
        return not task["is_known"] and asked.startswith(task["family"] or "")

    return matching(asked) | {place for place in matching(f"{asked}_*") if is_variant(tasks[place])}


def _tasks(command: Invocation, run: _Run) -> Iterator[_Difference]:
    if _leaves_unsaid(command, "tasks"):
        return
    # A task's YAML file need not be named after it, so a path can only be taken on trust.
    asked = [task for task in command.tasks if not task.endswith((".yaml", ".yml")) and "/" not in task]
    by_name: dict[str, set[int]] = {}
    for place, task in enumerate(run.tasks):
        for name in filter(None, task["names"]):
            by_name.setdefault(name.lower(), set()).add(place)
    names = sorted(by_name)
    covered = {name: _covered(name.lower(), run.tasks, by_name, names) for name in asked}
    places = set().union(*covered.values())
    unasked = [task["task"] for place, task in enumerate(run.tasks) if not task["is_group"] and place not in places]
    if unasked:
        message = f"the results have {_some(unasked)}, which its --tasks lacks"
        yield _Difference(len(asked) == len(command.tasks), message)
    if unscored := [name for name in asked if not covered[name]]:
        yield _Difference(False, f"the command asks for {_some(unscored)}, but there is no score for it here")


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _shots(command: Invocation, run: _Run) -> Iterator[_Difference]:
    if _leaves_unsaid(command, "num_fewshot"):
        return
    given = command.get("num_fewshot")
    asked = values.whole(given)
    differing: dict[tuple[bool, int, int], list[str]] = {}
    for task in run.tasks:
        shots, expected = task["n_shot"], asked
        if given is None and "include_path" not in command.flags:
            is_old = command.program[-1].endswith("main.py")  # to 0.3, every task's default was 0
            expected = 0 if is_old else task["default_shots"]
            if "openllm" in command.tasks and task["openllm_shots"] is not None:
                expected = task["openllm_shots"]
        if None not in (shots, expected) and shots != expected and not task["is_group"]:
            is_pinned = shots == task["pinned_shots"]
            differing.setdefault((is_pinned, expected or 0, shots), []).append(task["task"])
    for (is_pinned, wanted, shots), tasks in differing.items():
        source = "--num_fewshot asks for" if given else "without --num_fewshot the command gives"
        message = f"{source} {wanted} shots, but {_some(tasks)} ran with {shots}"
        yield _Difference(not is_pinned, message + (", as the task pins them" if is_pinned else ""))


def _limit(command: Invocation) -> float | None:
    try:
        return values.number(command.get("limit") or "") or None
    except ValueError:
        return None


def _settings(command: Invocation, run: _Run) -> Iterator[_Difference]:
    recorded = json.loads(run.settings or "{}")
    if run.has_chat_template is not None:
        recorded["apply_chat_template"] = run.has_chat_template
    if "gen_kwargs" in recorded:
        recorded["gen_kwargs"] = _pairs(parse_model_args(recorded["gen_kwargs"]))
    stated: dict[str, object] = {
        "limit": _limit(command),
        "apply_chat_template": command.has_chat_template,
        "gen_kwargs": _pairs(command.arguments("gen_kwargs")),
        "system_instruction": command.get("system_instruction"),
        "batch_size": command.get("batch_size") or recorded.get("batch_size"),
        "device": command.get("device") or recorded.get("device"),
    }
    if "fewshot_as_multiturn" in command.flags:
        stated["fewshot_as_multiturn"] = command.is_multiturn
    for flag, ours in stated.items():
        if flag in recorded and not _leaves_unsaid(command, flag) and not _same(ours or None, recorded[flag] or None):
            said = [{"True": "on"}.get(str(value), value) or "unset" for value in (ours, recorded[flag])]
            message = f"--{flag} is {said[0]} in the command and {said[1]} in the results"
            yield _Difference(flag not in ("batch_size", "device"), message)
    seeds = (command.get("seed") or ",".join(_SEEDS.values())).split(",")
    for name, seed in zip(_SEEDS, seeds * 4 if len(seeds) == 1 else seeds, strict=False):
        if name in recorded and not _leaves_unsaid(command, "seed") and not _same(seed, recorded[name]):
            yield _Difference(True, f"--seed gives {name} {seed}, but the results used {recorded[name]}")
            break


def _pairs(arguments: dict[str, str]) -> str:
    return ",".join(f"{key}={value}" for key, value in sorted(flat(arguments)))

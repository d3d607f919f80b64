"""Results files of every harness version, Open LLM Leaderboard files, and bare `results` objects."""

import functools
import json
import re
from typing import Any

import msgspec

from pipeline.core import secrets
from pipeline.core.errors import BadFile
from pipeline.core.values import whole
from pipeline.read import other_tools
from pipeline.read.limits import MAX_TASKS, MAX_VALUES, too_many_numbers
from pipeline.read.lm_eval import paths
from pipeline.read.lm_eval.groups import depth_of, members_by_indent, place_in_groups
from pipeline.read.lm_eval.model_args import identify, parse_model_args, split_checkpoint
from pipeline.read.rows import Rows
from pipeline.read.source import Source
from pipeline.schema.staged import Metric, Run

_NOT_METRICS = {"alias", "name", "sample_len", "sample_count", "samples", " ", ""}
_SETTINGS = ("batch_size", "device", "gen_kwargs", "random_seed", "numpy_seed", "torch_seed", "fewshot_seed")
_PLAIN_METRICS = {"acc", "acc_norm", "ppl", "word_perplexity", "mc1", "mc2", "mcc", "exact_match"}


class TaskConfig(msgspec.Struct, gc=False):
    num_fewshot: Any = None
    test_split: Any = None
    tag: Any = None
    group: Any = None


class Envelope(msgspec.Struct, gc=False, rename={"n_shot": "n-shot", "n_samples": "n-samples"}):
    """The keys that we need. The decoder skips the rest, which is most of a file."""

    results: Any = None
    config: Any = None
    config_general: Any = None
    configs: dict[str, TaskConfig] = {}
    group_subtasks: Any = None
    versions: Any = None
    n_shot: Any = None
    n_samples: Any = None
    date: Any = None
    model: Any = None
    model_name: Any = None
    num_fewshot: Any = None
    chat_template: Any = msgspec.UNSET
    system_instruction: Any = msgspec.UNSET
    fewshot_as_multiturn: Any = msgspec.UNSET
    lm_eval_version: Any = None


_DECODER = msgspec.json.Decoder(Envelope)
_NO_CONFIG = TaskConfig()


def read(source: Source, rows: Rows) -> bool:
    if not source.looks_like_json or not (file := _decode(source)):
        return False  # a log of 0.3 prints the JSON and then the table, and is read as a log
    other_tools.refuse_lookalike(file.results, _dict(file.config), file.config_general is not None)
    if len(file.results) > MAX_TASKS or sum(len(_dict(entry)) for entry in file.results.values()) > MAX_VALUES:
        raise too_many_numbers()
    run_id = rows.run_id(1)
    metrics = _metrics(file, run_id, rows)
    if not metrics:
        raise BadFile("no_scores", "its `results` hold no number. Did the run finish?")
    rows.add(_run(file, run_id, rows))
    rows.tables[Metric] += metrics
    return True


def _decode(source: Source) -> Envelope | None:
    try:
        file = _DECODER.decode(source.data)
        if isinstance(file.results, dict) and (file.config or file.versions):
            return file
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass
    document = source.document  # slower, but it takes NaN and any shape
    other_tools.refuse_known_tool(document)
    if _is_bare(document):
        return Envelope(results=document)
    if not isinstance(document, dict) or "results" not in document:
        return None
    configs = {task: c for task, c in _dict(document.get("configs")).items() if isinstance(c, dict)}
    return msgspec.convert(document | {"configs": configs}, Envelope)


def _is_bare(document: Any) -> bool:
    if not isinstance(document, dict) or "results" in document:
        return False
    keys = [key for entry in document.values() if isinstance(entry, dict) for key in entry]
    return any(key in _PLAIN_METRICS or re.fullmatch(r"[\w@]+,[\w-]+", key) for key in keys)


def _dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


@functools.lru_cache(maxsize=4096)
def _split_key(key: str) -> tuple[str, str, str] | None:
    """A score's metric, filter and stderr key; None for a key that holds no score."""
    metric, comma, name = key.partition(",")
    if metric in _NOT_METRICS or metric.endswith("_stderr") or metric == "stderr":
        return None
    return metric, name or "none", f"{metric}_stderr{comma}{name}"


def _metrics(file: Envelope, run_id: int, rows: Rows) -> list[Metric]:
    shots, sizes, versions = _dict(file.n_shot), _dict(file.n_samples), _dict(file.versions)
    run_shots, own_shots = _one_count(_dict(file.config).get("num_fewshot")), _one_count(file.num_fewshot)
    metrics: list[Metric] = []
    source_file, configs = rows.source_file, file.configs
    # This loop runs for every task of every file, so the usual types skip the helpers.
    for task, entry in file.results.items():
        if type(entry) is not dict:
            continue
        config, size, version = configs.get(task, _NO_CONFIG), sizes.get(task), versions.get(task)
        n_shot = shots.get(task, config.num_fewshot)
        if task.startswith("harness|"):
            task, _, n_shot = task.removeprefix("harness|").partition("|")
        n_shot = n_shot if type(n_shot) is int and 0 <= n_shot < 1000 else whole(n_shot)
        n_shot = run_shots if n_shot is None else n_shot
        n_samples = n_available = None
        if type(size) is dict:
            n_samples, n_available = whole(size.get("effective")), whole(size.get("original"))
        if "sample_len" in entry:
            n_samples = whole(entry["sample_len"])
        tags = config.tag or config.group
        described = (
            n_shot,
            own_shots if n_shot is None else n_shot,
            n_samples,
            n_available,
            None if version is None else str(version).removesuffix(".0"),
            config.test_split if type(config.test_split) is str else None,
            tags if tags is None or type(tags) is str else ",".join(map(str, tags)) if type(tags) is list else None,
        )
        for name, value in entry.items():
            if not (parts := _split_key(name)):
                continue
            metric, filter_name, stderr_key = parts
            if type(value) is not float and (value := _number(value)) is None:
                if "," in name or name in _PLAIN_METRICS:
                    rows.report("error", "bad_value", f"{task} {metric} is not a number, so it is left out.")
                continue
            stderr = entry.get(stderr_key)
            if type(stderr) is not float or stderr != stderr:
                stderr = _number(stderr) if stderr == stderr else None  # NaN, like "N/A", says that there is none
            metrics.append(
                Metric(run_id, source_file, len(metrics), task, metric, filter_name, value, stderr, *described)
            )
    _add_groups(file, metrics)
    return metrics


def _one_count(shots: Any) -> int | None:
    """A list has a count for each task of the command line, whose order is not recorded."""
    counts = {whole(count) for count in shots} if isinstance(shots, list) else {whole(shots)}
    return counts.pop() if len(counts) == 1 else None


def _number(value: Any) -> float | None:
    if type(value) is float:
        return value
    if type(value) is int or (type(value) is str and value != "N/A"):
        try:
            return float(value)
        except (ValueError, OverflowError):
            return None
    return None


def _add_groups(file: Envelope, metrics: list[Metric]) -> None:
    stated = {
        group: list(map(str, names))
        for group, names in _dict(file.group_subtasks).items()
        if names and isinstance(names, list)
    }
    if stated:
        place_in_groups(metrics, stated, is_stated=True)
    elif file.group_subtasks is None:
        aliases = ((task, _dict(entry).get("alias", task)) for task, entry in file.results.items())
        members = members_by_indent((task, depth_of(str(alias))) for task, alias in aliases)
        place_in_groups(metrics, members, is_stated=False)


def _run(file: Envelope, run_id: int, rows: Rows) -> Run:
    config = _dict(file.config) or _dict(file.config_general)
    written = {key: config[key] for key in (*_SETTINGS, "limit", "model_args") if key in config}
    for key in ("system_instruction", "fewshot_as_multiturn"):
        if (value := getattr(file, key)) is not msgspec.UNSET:
            written[key] = value
    settings = rows.redacted(written) if secrets.may_hold_one(repr(written)) else written
    args = parse_model_args(settings.pop("model_args", None))
    model, checkpoint = identify(args)
    if not model and (name := _named_elsewhere(file, config)):
        model, step = split_checkpoint(rows.redacted(name))
        checkpoint = checkpoint or step
    revision = config.get("model_revision")
    if isinstance(revision, str) and revision not in ("", "main"):
        checkpoint = checkpoint or rows.redacted(revision)
    params = whole(config.get("model_num_parameters"))
    return Run(
        run_id,
        rows.source_file,
        1,
        "results",
        model=model or paths.model_in(rows.source_file, file.results),
        model_source="file" if model else "folder",
        checkpoint=checkpoint or paths.checkpoint_in(rows.source_file),
        run_at=paths.from_epoch(_number(file.date) or 0),
        named_at=paths.time_in_name(rows.source_file),
        params=params if params and params >= 1000 else None,  # -1 says that it is unknown
        backend=rows.redacted(config["model"]) if isinstance(config.get("model"), str) else None,
        model_args=json.dumps(args) if "model_args" in config else None,
        settings=json.dumps(settings, ensure_ascii=False),
        item_limit=_number(config.get("limit", config.get("max_samples"))) or None,
        has_chat_template=None if file.chat_template is msgspec.UNSET else bool(file.chat_template),
        harness_version=rows.redacted(file.lm_eval_version) if isinstance(file.lm_eval_version, str) else None,
        name_stamp=paths.name_stamp(rows.source_file),
    )


def _named_elsewhere(file: Envelope, config: dict[str, Any]) -> str | None:
    for name in (file.model, config.get("model_name") if "model_args" not in config else None):
        if isinstance(name, str) and name.strip():
            return name
    # These two are usually a back end and eight random characters, but neither holds a slash.
    for name in (config.get("model"), file.model_name):
        if isinstance(name, str) and "/" in name:
            return name
    return None

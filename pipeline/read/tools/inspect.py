"""Inspect's logs, as JSON or as .eval archives. A log is one task and one model."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pipeline.core.errors import BadFile
from pipeline.core.text import MAX_FILE_BYTES
from pipeline.core.values import slug, whole
from pipeline.read.fields import as_count, as_dict, as_list, as_number, as_score, as_stderr, as_text
from pipeline.read.lm_eval.model_args import flat
from pipeline.read.rows import Rows
from pipeline.read.setup import digest, setup_of
from pipeline.read.source import Source
from pipeline.read.tools.common import Outcomes, add_run, cause_of, log_of, measured, new_run, text_hash
from pipeline.read.tools.inspect_samples import Samples, archived, signs_of
from pipeline.schema.staged import Measurement, Run

_MAX_HEADER_BYTES = 32 * 2**20
_MAKERS = ("anthropic", "deepseek", "google", "grok", "meta", "mistral", "mockllm", "moonshot", "openai", "perplexity")
_SERVICE = re.compile(r"^(?:azure|bedrock|vertex)/")
_OWN_NAME = re.compile(r"\d{4}-\d\d-\d\dT")  # with the task and a random id
_ENOUGH = 0.99  # of the items, as in the macro falls_short
_GRADES = {"C": 1, "P": 0.5, "I": 0, "N": 0, "yes": 1, "no": 0, "true": 1, "false": 0}
_ERRORS = ("stderr", "bootstrap_stderr", "bootstrap_std")
SUBSET_ARGUMENTS = ("language", "subset", "subset_name", "domain", "target")
_NOT_THE_TASKS = re.compile("|".join((*SUBSET_ARGUMENTS, "fewshot", "epochs", ".*seed")))  # which are read otherwise
# The metrics that are the plain mean of their items, with the key of the item's value where that is an object.
_MEANS = {"accuracy": None, "mean": None, "prompt_strict_acc": "prompt_level_strict"}


def read(source: Source, rows: Rows) -> bool:
    log = as_dict(source.document)
    if not {"status", "eval"} <= log.keys() or not {"task", "model"} <= as_dict(log["eval"]).keys():
        return False
    reductions = log.get("reductions") or as_dict(log.get("results")).get("sample_reductions")
    _read(log, log.get("samples"), reductions, enumerate(map(as_dict, as_list(log.get("samples")))), rows)
    return True


def read_archive(source: Source, rows: Rows) -> bool:
    is_log = b"_journal/" in source.head or b"header.json" in source.head or source.name.endswith(".eval")
    if not source.head.startswith(b"PK"):
        return False
    from pipeline.read.tools.archive import Archive, damaged

    try:
        archive = Archive(source.file)
    except BadFile:
        if is_log:
            raise
        return False
    has_header = "header.json" in archive.members
    if not has_header and "_journal/start.json" in archive.members:
        start = as_dict(archive.document("_journal/start.json", _MAX_HEADER_BYTES))
        raise _unfinished(start | {"status": "started"}, rows)
    log = as_dict(archive.document("header.json", _MAX_HEADER_BYTES))
    if not as_dict(log.get("eval")):
        if source.name.endswith(".eval"):
            raise damaged("header.json names no task" if has_header else "it has no header.json")
        return False
    try:
        samples, reductions = (archive.document(f"{name}.json", MAX_FILE_BYTES) for name in ("summaries", "reductions"))
    except BadFile as error:
        if error.code != "too_large":
            raise
        rows.report("error", error.code, f"{error} Its scores are used, but not its items.")
        samples = reductions = None
    _read(log, samples, reductions, archived(archive), rows)
    return True


def _unfinished(log: dict[str, Any], rows: Rows) -> BadFile:
    spec = as_dict(log.get("eval"))
    run = _run(spec, rows)
    model = run.model if run.model_source == "file" else None
    known = {"task": as_text(spec.get("task")), "run_at": run.run_at, "model": model}
    if log.get("status") == "success":
        fix = "Score it with `inspect score`."
        return BadFile("no_scores", f"is an Inspect log that was never scored. {fix}", "error", **known)
    message = as_dict(log.get("error")).get("message")
    cause = f" ({cause_of(message, rows)})" if message else ""
    state = {"error": "failed", "cancelled": "was cancelled"}.get(str(log.get("status")), "has not finished")
    message = f"is of a run that {state}{cause}, and has no scores. Try `inspect eval-retry`."
    return BadFile("unfinished_run", message, "error", **known)


def _read(log: dict[str, Any], samples: Any, reductions: Any, whole_samples: Samples, rows: Rows) -> None:
    """In an archive, `samples` are only summaries."""
    spec, results = log["eval"], as_dict(log.get("results"))
    oldest = [{**as_dict(results.get("scorer")), "metrics": results.get("metrics")}]  # early logs have one scorer
    scores = [score for score in map(as_dict, as_list(results.get("scores")) or oldest) if score.get("metrics")]
    samples = list(map(as_dict, as_list(samples)))
    run, outcomes = _run(spec, rows), Outcomes()
    outcomes.n_with.update(len(as_list(sample.get("choices"))) for sample in samples)
    numbers: list[Measurement] = []
    for score, prefix in zip(scores, _prefixes(scores), strict=True):
        for metric in _MEANS.keys() & as_dict(score["metrics"]).keys():
            for item, value in _item_values(score, samples, as_list(reductions), _MEANS[metric]):
                outcomes.add(item, prefix + metric, _outcome(value))
        for number in _numbers(score, prefix, log, run, rows):
            number.is_share = outcomes.is_share(number.metric)
            # R's vitals writes the same logs, but with its accuracy in percent.
            number.is_percent = outcomes.is_in_percent(number.metric, number.value)
            # Several scorers judge the same items, so only one of them counts.
            number.role = "score" if score is _headline(scores, as_dict(results.get("headline"))) else "aside"
            number.n_choices = 1 if "choice" not in str(number.method) and not any(outcomes.n_with) else None
            numbers.append(number)
    if not numbers:
        raise _unfinished(log, rows)
    if numbers[0].is_partial:
        state = "was invalidated" if log.get("invalidated") else "did not finish"
        rows.report("warning", "unfinished_run", f"is of a run that {state}, so its scores are shown as partial.")
    elif (n_failed := (whole(results.get("total_samples")) or 0) - (whole(results.get("completed_samples")) or 0)) > 0:
        rows.report("warning", "unfinished_run", f"{n_failed:,} of its samples failed. Try `inspect eval-retry`.")
    add_run(rows, run, numbers)
    outcomes.hashes = {str(sample.get("id")): text_hash(text) for sample in samples if (text := _question(sample))}
    items = log_of(run, rows.source_file, numbers[0].task)
    items.guess_rate = outcomes.guess_rate()
    configs = spec.get("model_generate_config"), as_dict(log.get("plan")).get("config")
    items.budget = next(filter(None, (as_count(as_dict(config).get("max_tokens")) for config in configs)), None)
    for position, sample in whole_samples if outcomes.values else ():
        for metric in outcomes.values:
            outcomes.note(sample.get("id"), position, signs_of(sample, metric, items.budget), metric)
    outcomes.write(items, rows)


def _run(spec: dict[str, Any], rows: Rows) -> Run:
    args, config = as_dict(spec.get("model_args")), as_dict(spec.get("config"))
    model = as_text(spec.get("model")) or ""
    # Other writers of Inspect's logs name no provider.
    provider, name = model.split("/", 1) if "/" in model else (None, model)
    name = _SERVICE.sub("", name.partition("/")[2] if provider == "openai-api" else name)
    if name == "local":
        name = as_text(args.get("model_path")) or ""
    elif provider in _MAKERS and "/" not in name:
        name = f"{provider}/{name}"
    run = new_run(
        rows,
        "inspect",
        name if "none" not in (provider, name) else None,
        args | {"base_url": spec.get("model_base_url")},
        provider,
        gen_kwargs=as_dict(spec.get("model_generate_config")),
        task_args=as_dict(spec.get("task_args")),
        solver=as_text(spec.get("solver")),
    )
    run.n_tool_named = int(bool(_OWN_NAME.match(rows.source_file.rpartition("/")[2])))
    limit = [whole(end) or 0 for end in as_list(config.get("limit")) or [0, config.get("limit")]]
    run.item_limit = as_count(limit[-1] - limit[0])
    run.tool_version = as_text(as_dict(spec.get("packages")).get("inspect_ai"))
    with suppress(ValueError, OverflowError):
        created = dt.datetime.fromisoformat(str(spec.get("created")))
        run.run_at = created.replace(tzinfo=None) - (created.utcoffset() or dt.timedelta())
    return run


def _prefixes(scores: list[dict[str, Any]]) -> list[str]:
    """What tells a score's metrics from the others': `match/` among scorers, `pass_at_2/` among reducers."""
    names = {str(score.get("name")) for score in scores}
    pairs = {(str(score.get("name")), str(score.get("reducer"))) for score in scores}
    keys = [key for key, varies in (("name", len(names) > 1), ("reducer", len(pairs) > len(names))) if varies]
    return ["".join(f"{score.get(key) or 'mean'}/" for key in keys) for score in scores]


def _headline(scores: list[dict[str, Any]], wanted: dict[str, Any]) -> dict[str, Any]:
    keys = {"scorer": "scorer", "score": "name", "reducer": "reducer"}
    named = (own for own in scores if all(wanted.get(key) in (None, own.get(field)) for key, field in keys.items()))
    return next(named, scores[0])


def _numbers(score: dict[str, Any], prefix: str, log: dict[str, Any], run: Run, rows: Rows) -> Iterator[Measurement]:
    spec, task = log["eval"], str(log["eval"].get("task"))
    args, config = as_dict(spec.get("task_args")), as_dict(spec.get("config"))
    values = {name: as_score(as_dict(metric).get("value")) for name, metric in as_dict(score["metrics"]).items()}
    epochs, reducer = as_count(config.get("epochs")) or 1, as_text(score.get("reducer")) or "mean"
    n_completed = ((as_count(log["results"].get("completed_samples")) or 0) + epochs - 1) // epochs  # rounded up
    subsets = [text for key in SUBSET_ARGUMENTS if (text := as_text(args.get(key))) and text not in ("all", "EN_US")]
    subsets += ["gold"] if args.get("only_hle_verified_gold") is True else []
    name = " ".join([task.rpartition("/")[2], *subsets])
    shots = args.get("fewshot", next(iter(re.findall(r"(\d+)_shot", task)), None))
    n_available = as_count(as_dict(spec.get("dataset")).get("samples"))
    n_tried = (as_count(log["results"].get("total_samples")) or 0) // epochs
    if n_tried == n_available and n_tried > n_completed >= _ENOUGH * n_tried:
        n_available = None  # it was not cut short, and a few failed samples leave it whole
    setup = _setup(spec, reducer, epochs, rows)
    task_args = " ".join(f"{slug(key)}={argument_text(value)}" for key, value in rows.redacted(args).items())
    for metric, value in values.items():
        if value is None or metric in _ERRORS or metric.endswith("_stderr"):
            continue
        errors = [re.sub(r"(_acc(uracy)?)?$", "_stderr", metric, count=1), *(_ERRORS if metric in _MEANS else ())]
        stderr = next((error for name in errors if (error := values.get(name)) is not None), None)
        yield measured(
            run, task, name, prefix + metric, value,
            method=str(score.get("scorer") or score.get("name")).rpartition("/")[2] if reducer == "mean" else reducer,
            stderr=as_stderr(stderr),
            n_shot=whole(shots),
            n_samples=min(filter(None, (as_count(score.get("scored_samples")), n_completed)), default=None),
            n_available=n_available,
            version=None if spec.get("task_version") is None else str(spec["task_version"])[:40],
            is_partial=log.get("status") != "success" or log.get("invalidated") is True,
            is_repeated=epochs > 1,
            setup=setup,
            task_args=task_args or None,
        )  # fmt: skip


def argument_text(value: Any) -> str:
    """Equal for arguments that pick the same items, and empty for one that picks them all."""
    parts = [part for part in (value if type(value) in (list, tuple) else [value]) if part not in (None, "all")]
    return "_".join(sorted(slug(str(part)[:200]) for part in parts))[:200]


def _setup(spec: dict[str, Any], reducer: str, epochs: int, rows: Rows) -> str | None:
    config = as_dict(spec.get("model_generate_config"))
    args = flat(rows.redacted(as_dict(spec.get("task_args")) | {"solver": spec.get("solver")}))
    own = sorted(f"{key}={value}" for key, value in args if not _NOT_THE_TASKS.fullmatch(key))
    tries = {"max": str(epochs)}.get(reducer) or "".join(re.findall(r"^pass_at_(\d+)$", reducer))
    return setup_of(
        pass_k=f"{reducer} of {epochs}" if reducer.startswith("at_least") else tries or None,
        task_args=(", ".join(own) or "none") if "task_args" in spec else None,
        system_prompt=digest(config["system_message"]) if config.get("system_message") else None,
        max_gen_toks=whole(config.get("max_tokens")),
    )


def _item_values(
    score: dict[str, Any], samples: list[dict[str, Any]], reductions: list[Any], key: str | None
) -> Iterator[tuple[object, Any]]:
    """Inspect's own reduction of each item's epochs where the log has it, and else every epoch's value."""
    scorer, reducer = str(score.get("scorer") or score.get("name")), score.get("reducer") or "mean"
    own = (r for r in map(as_dict, reductions) if (r.get("scorer"), r.get("reducer") or "mean") == (scorer, reducer))
    found: list[tuple[object, dict[str, Any]]] = []
    if reduced := as_list(next(own, {}).get("samples")):
        found = [(item.get("sample_id"), item) for item in map(as_dict, reduced)]
    elif reducer == "mean":
        found = [(s.get("id"), as_dict(as_dict(s.get("scores")).get(scorer) or s.get("score"))) for s in samples]
    for item, given in found:
        value: Any = given.get("value")
        yield item, value.get(key or str(score.get("name"))) if type(value) is dict else value


def _outcome(value: Any) -> float | None:
    if type(value) is str and (grade := _GRADES.get(value, _GRADES.get(value.lower()))) is not None:
        return float(grade)
    return float(value) if type(value) is bool else as_number(value)


def _question(sample: dict[str, Any]) -> str | None:
    """Ids may be mere places in a shuffled data set. Only the start is taken, as summaries cut a long question."""
    messages = as_list(sample.get("input"))
    asked = as_dict(messages[-1]).get("content") if messages else sample.get("input")
    return " ".join(asked.split())[:200] if type(asked) is str else None

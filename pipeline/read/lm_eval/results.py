"""Results files of every harness version, Open LLM Leaderboard files, and bare `results` objects."""

import json
import re
import zlib
from typing import Any

import msgspec

from pipeline.core import secrets
from pipeline.core.names import is_released
from pipeline.core.values import whole
from pipeline.read import unread
from pipeline.read.fields import as_dict, as_limit, as_number
from pipeline.read.lm_eval import paths
from pipeline.read.lm_eval.envelope import PLAIN_METRICS, Envelope
from pipeline.read.lm_eval.model_args import arguments_of, identify, parse_model_args, split_checkpoint
from pipeline.read.lm_eval.numbers import flat_lists
from pipeline.read.rows import Rows
from pipeline.read.source import Source
from pipeline.schema.staged import Run

_SEEDS = ("random_seed", "numpy_seed", "torch_seed", "fewshot_seed")
_SETTINGS = ("batch_size", "device", "gen_kwargs", *_SEEDS)
_DECODER = msgspec.json.Decoder(Envelope)
_AS_WRITTEN = re.compile(rb'\s*\{(\s*"results"|\r?\n +"(?!doc_id))')
_NAN = re.compile(rb'": NaN(?=,?\r?\n)')
_LIMIT = re.compile(r"((eval|sample|samples|item|doc|task)_)?limit(_per_task|_samples)?|max_(eval_)?(samples|examples)")
_NOT_THE_RUNS = re.compile(r"results|groups|configs|samples|model_args|gen_kwargs|.*(calib|train|quant).*")


def read_as_written(source: Source, rows: Rows) -> bool:
    """The quick way, for a file that is still as the harness wrote it."""
    if not _AS_WRITTEN.match(source.head):
        return False
    try:
        file = _decode(source.data)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return False  # the slower way takes any shape
    if type(file.results) is not dict or not (file.versions or "model_args" in as_dict(file.config)):
        return False
    if file.config_general is not None or "|" in "".join(file.results) or _is_nested(file.results, file.versions):
        return False  # it may be lighteval's, or a script's
    is_usual = "limit" in as_dict(file.config) and not (file.limit or file.max_samples or file.args or file.metadata)
    try:
        document = {"config": file.config} if is_usual else msgspec.json.decode(source.data)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return False
    return _read(file, document, source, rows)


def _decode(data: bytes) -> Envelope:
    try:
        return _DECODER.decode(data)
    except msgspec.DecodeError:
        return _DECODER.decode(_NAN.sub(rb'": "NaN"', data))  # which Python writes bare, and JSON lacks


def read(source: Source, rows: Rows) -> bool:
    """With the harness's settings beside them, or else with its very keys."""
    document = as_dict(source.document)  # empty for a log of 0.3, which prints the JSON and then the table
    if (_has_envelope(document) and not _is_nested(document["results"], document.get("versions"))) or _are_blocks(
        document.get("results")
    ):
        return _read(_envelope(document), document, source, rows)
    return "results" not in document and _are_blocks(document) and read_unknown(source, rows)


def read_unknown(source: Source, rows: Rows) -> bool:
    """A block of numbers for each task, where no name is known."""
    document = as_dict(source.document)
    if "results" in document:
        return _read(_envelope(document), document, source, rows)
    keys = [key for entry in document.values() if isinstance(entry, dict) for key in entry]
    others = {key: value for key, value in document.items() if type(value) is not dict}
    is_bare = any(key in PLAIN_METRICS or is_harness_key(key) for key in keys)
    return is_bare and _read(Envelope(results=document), others, source, rows)


def is_harness_document(document: dict[str, Any]) -> bool:
    return (
        type(document.get("results")) is dict
        and _has_envelope(document)
        and not _is_nested(document["results"], document.get("versions"))
    )


def read_document(document: dict[str, Any], run_no: int, rows: Rows) -> Run:
    """One that stands inside another file."""
    return _add(_envelope(document), document, run_no, rows)


def _envelope(document: dict[str, Any]) -> Envelope:
    configs = {task: config for task, config in as_dict(document.get("configs")).items() if isinstance(config, dict)}
    return msgspec.convert(document | {"configs": configs}, Envelope)


def _has_envelope(document: dict[str, Any]) -> bool:
    has_versions = not as_dict(document.get("versions")).keys().isdisjoint(as_dict(document.get("results")))
    has_settings = (
        "model_args" in as_dict(document.get("config")) or document.get("n-shot") or document.get("config_general")
    )
    return "results" in document and bool(has_versions or has_settings)


def is_harness_key(key: str) -> bool:
    """Such as acc,none, or before 0.4 acc_stderr."""
    return bool(re.fullmatch(r"[\w@]+,[\w-]+", key)) or key.removesuffix("_stderr") in PLAIN_METRICS - {key}


def _is_nested(results: Any, versions: Any) -> bool:
    """Whether its first key is a model's or a variant's, with the tasks below that."""
    key, first = next(iter(as_dict(results).items()), ("", None))
    return key not in as_dict(versions) and _are_blocks(first)


def _are_blocks(results: Any) -> bool:
    entries = (as_dict(entry).items() for entry in as_dict(results).values())
    return any(is_harness_key(key) and type(value) not in (list, dict) for own in entries for key, value in own)


def _read(file: Envelope, document: dict[str, Any], source: Source, rows: Rows) -> bool:
    config = as_dict(file.config)
    envelope = {"results": file.results, "versions": file.versions, "config": config, "n-shot": file.n_shot}
    unread.refuse_lookalike(file.results, config, bool(file.config_general) or _has_envelope(envelope))
    run = _add(file, document, 1, rows)
    run.checksum = None if run.run_at else zlib.crc32(source.data)
    return True


def _add(file: Envelope, document: dict[str, Any], run_no: int, rows: Rows) -> Run:
    rows.flat_lists.append(flat_lists(file, rows.run_id(run_no), rows.source_file))
    rows.add(run := _run(file, _limit_in(document), run_no, rows))
    return run


def _limit_in(block: dict[str, Any], depth: int = 2) -> float | None:
    """A script that calls the harness saves its limit where it likes."""
    for key, value in block.items():
        if type(value) is not dict:
            limit = as_limit(value) if value and _LIMIT.fullmatch(key) else None
        else:
            limit = _limit_in(value, depth - 1) if depth and not _NOT_THE_RUNS.fullmatch(key) else None
        if limit:
            return limit
    return None


def _has_chat_template(file: Envelope, backend: str | None) -> bool | None:
    """An API's template is the server's, and is saved as "". But 0.4.4 and 0.4.5 also saved that for none."""
    if file.chat_template == "":
        return bool("chat" in (backend or "") or file.lm_eval_version or file.fewshot_as_multiturn is True) or None
    return None if file.chat_template is msgspec.UNSET else bool(file.chat_template)


def _run(file: Envelope, limit: float | None, run_no: int, rows: Rows) -> Run:
    config = as_dict(file.config) or as_dict(file.config_general)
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
    # With an adapter or a subfolder, one commit may hold many checkpoints.
    is_whole_commit = checkpoint in (None, revision, args.get("revision")) and not paths.checkpoint_in(rows.source_file)
    sha = config.get("model_sha") if is_whole_commit else None
    sha = sha if isinstance(sha, str) and re.fullmatch("[0-9a-f]{7,64}", sha) else None
    backend = rows.redacted(config["model"]) if isinstance(config.get("model"), str) else None
    arguments = arguments_of(
        args if "model_args" in config else parse_model_args({"dtype": rows.redacted(config.get("model_dtype"))}),
        backend,
        gen_kwargs=parse_model_args(settings.get("gen_kwargs")),
        system_instruction=settings.get("system_instruction"),
    )
    version = rows.redacted(file.lm_eval_version) if isinstance(file.lm_eval_version, str) else None
    run_at = paths.from_epoch(as_number(file.date) or 0)
    params = whole(config.get("model_num_parameters"))
    return Run(
        rows.run_id(run_no),
        rows.source_file,
        run_no,
        "results",
        model=model or paths.model_in(rows.source_file, file.results),
        model_source="file" if model else "folder",
        checkpoint=checkpoint,
        run_at=run_at,
        named_at=None if run_at else paths.time_in_name(rows.source_file),
        params=params if params and params >= 1000 else None,  # -1 says that it is unknown
        backend=backend,
        model_args=json.dumps(args) if "model_args" in config else None,
        settings=json.dumps(settings, ensure_ascii=False),
        item_limit=limit,
        records_limit=bool(limit) or "limit" in config,
        has_chat_template=_has_chat_template(file, backend),
        harness_version=version,
        tool_version=version,
        is_released=is_released(version),
        name_stamp=paths.name_stamp(rows.source_file),
        arguments=arguments if config else None,
        model_sha=sha,
        seed=_seed(file, config),
    )


def _seed(file: Envelope, config: dict[str, Any]) -> str | None:
    """The harness has four, which `--seed 7` sets alike. A script may save its own."""
    own = [whole(config[key]) for key in _SEEDS if key in config]
    seeds = [*filter(lambda seed: seed is not None, map(whole, (file.seed, config.get("seed")))), *own]
    return ",".join(map(str, seeds[:1] if len(set(seeds)) == 1 else seeds)) or None


def _named_elsewhere(file: Envelope, config: dict[str, Any]) -> str | None:
    for name in (file.model, file.model_id, config.get("model_name") if "model_args" not in config else None):
        if isinstance(name, str) and name.strip():
            return name
    # These two are usually a back end and eight random characters, but neither holds a slash.
    for name in (config.get("model"), file.model_name):
        if isinstance(name, str) and "/" in name:
            return name
    return None

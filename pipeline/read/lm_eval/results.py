"""Results files of every harness version, Open LLM Leaderboard files, and bare `results` objects."""

import json
import re
from typing import Any

import msgspec

from pipeline.core import secrets
from pipeline.core.names import is_released
from pipeline.core.values import whole
from pipeline.read import other_tools
from pipeline.read.lm_eval import paths
from pipeline.read.lm_eval.envelope import PLAIN_METRICS, Envelope, as_dict, as_number
from pipeline.read.lm_eval.model_args import identify, parse_model_args, split_checkpoint
from pipeline.read.lm_eval.numbers import flat_lists
from pipeline.read.rows import Rows
from pipeline.read.source import Source
from pipeline.schema.staged import Run

_SETTINGS = ("batch_size", "device", "gen_kwargs", "random_seed", "numpy_seed", "torch_seed", "fewshot_seed")
_DECODER = msgspec.json.Decoder(Envelope)
_AS_WRITTEN = re.compile(rb'\s*\{(\s*"results"|\r?\n +"(?!doc_id))')


def read_as_written(source: Source, rows: Rows) -> bool:
    """The quick way, for a file that nobody has saved again."""
    if not _AS_WRITTEN.match(source.head):
        return False
    try:
        file = _DECODER.decode(source.data)
    except (msgspec.DecodeError, UnicodeDecodeError):
        try:
            file = _envelope(json.loads(source.data))  # slower, but it takes NaN and any shape
        except ValueError:
            return False
    return type(file.results) is dict and bool(file.config or file.versions) and _read(file, rows)


def read(source: Source, rows: Rows) -> bool:
    document = source.document  # which a log of 0.3 is not: it prints the JSON and then the table
    if _is_bare(document):
        return _read(Envelope(results=document), rows)
    if not isinstance(document, dict) or "results" not in document:
        return False
    return _read(_envelope(document), rows)


def _envelope(document: dict[str, Any]) -> Envelope:
    configs = {task: config for task, config in as_dict(document.get("configs")).items() if isinstance(config, dict)}
    return msgspec.convert(document | {"configs": configs}, Envelope)


def _read(file: Envelope, rows: Rows) -> bool:
    other_tools.refuse_lookalike(file.results, as_dict(file.config), file.config_general is not None)
    run_id = rows.run_id(1)
    rows.flat_lists.append(flat_lists(file, run_id, rows.source_file))
    rows.add(_run(file, run_id, rows))
    return True


def _is_bare(document: Any) -> bool:
    if not isinstance(document, dict) or "results" in document:
        return False
    keys = [key for entry in document.values() if isinstance(entry, dict) for key in entry]
    return any(key in PLAIN_METRICS or re.fullmatch(r"[\w@]+,[\w-]+", key) for key in keys)


def _run(file: Envelope, run_id: int, rows: Rows) -> Run:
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
    version = rows.redacted(file.lm_eval_version) if isinstance(file.lm_eval_version, str) else None
    run_at = paths.from_epoch(as_number(file.date) or 0)
    params = whole(config.get("model_num_parameters"))
    return Run(
        run_id,
        rows.source_file,
        1,
        "results",
        model=model or paths.model_in(rows.source_file, file.results),
        model_source="file" if model else "folder",
        checkpoint=checkpoint or paths.checkpoint_in(rows.source_file),
        run_at=run_at,
        named_at=None if run_at else paths.time_in_name(rows.source_file),
        params=params if params and params >= 1000 else None,  # -1 says that it is unknown
        backend=rows.redacted(config["model"]) if isinstance(config.get("model"), str) else None,
        model_args=json.dumps(args) if "model_args" in config else None,
        settings=json.dumps(settings, ensure_ascii=False),
        item_limit=as_number(config.get("limit", config.get("max_samples"))) or None,
        records_limit="limit" in config,
        has_chat_template=None if file.chat_template is msgspec.UNSET else bool(file.chat_template),
        harness_version=version,
        is_released=is_released(version),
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

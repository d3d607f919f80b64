"""The harness's model arguments, and the model and checkpoint that they name."""

import ast
import contextlib
import functools
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from pipeline.core import secrets
from pipeline.core.naming import STEP
from pipeline.core.values import whole, whole_characters

MODEL_KEYS = ("pretrained", "model", "path", "engine", "model_name", "model_path", "repo_id", "model_id", "load")
_ADAPTER_KEYS = ("peft", "delta", "lora_local_path")
_NAMING_KEYS = (*_ADAPTER_KEYS, "subfolder", "revision", "iteration", "ckpt_step")
_OFF = ("", "false", "none", "null", "0")
_WORDS = {"true": True, "false": False, "none": None, "null": None}
_HF_BACKENDS = ("huggingface", "hf-auto", "hf-causal", "hf-causal-experimental", "gpt2")
_HUB_CACHE = re.compile(r"models--([^/]+?)--([^/]+)/snapshots/[0-9a-f]+$")
_PUNCTUATION = re.compile(r"""(?<=[=\[({,: ])(?:"[^"]*"|'[^']*')|[\[\](){}]|,(?=\s*[\w.-]+\s*=)""")


def parse_model_args(args: Any) -> dict[str, str]:
    """Takes `k=v,k=v`, a dict, or a dict written as JSON or Python."""
    if isinstance(args, str) and args.lstrip().startswith("{"):
        literal = _literal(args.strip())
        args = literal if isinstance(literal, dict) else dict(re.findall(r"""["'](\w+)["']: ?["']([^"']*)["']""", args))
    if isinstance(args, dict):
        return {
            whole_characters(str(key)): whole_characters(str(value)) for key, value in args.items() if value is not None
        }
    return dict(_pairs(args)) if isinstance(args, str) else {}


@functools.lru_cache(maxsize=16)  # a model's runs lie together
def _pairs(text: str) -> list[tuple[str, str]]:
    parts = (part.partition("=") for part in _split(whole_characters(text).strip(", ")))
    return [(key.strip(), value.strip(" ,\"'")) for key, equals, value in parts if equals]


def _split(text: str) -> Iterator[str]:
    """At the commas that are outside brackets and quotes, as the harness does."""
    depth = start = 0
    for found in _PUNCTUATION.finditer(text):
        depth = max(depth + (found[0] in "[({") - (found[0] in "])}"), 0)
        if found[0] == "," and not depth:
            yield text[start : found.start()]
            start = found.end()
    yield text[start:]


def _literal(text: str) -> Any:
    for parse in (json.loads, ast.literal_eval):
        ignored = contextlib.suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError)
        with ignored, warnings.catch_warnings(action="ignore"):
            return parse(text)
    return text


@functools.lru_cache(maxsize=4096)
def _typed(text: str) -> Any:
    """The value that the harness makes of a word."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    with contextlib.suppress(ValueError):
        return int(text) if text.isdecimal() else float(text)
    return _literal(text) if text.startswith(("[", "(", "{")) else text


def spelled(value: Any) -> str | None:
    """One spelling for a value, however it was typed or saved: 1.0 is 1, True is true, and None is no value."""
    value = _typed(value) if isinstance(value, str) else value
    if isinstance(value, dict):
        return "{" + ",".join(sorted(f"{key}:{spelled(item)}" for key, item in value.items())) + "}"
    if isinstance(value, list | tuple | set):
        return "[" + ",".join(str(spelled(item)) for item in value) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else str(value).removesuffix(".0" if isinstance(value, float) else "")


def flat(args: dict[Any, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each value under its path, such as chat_template_args.enable_thinking."""
    for key, written in args.items():
        path, value = f"{prefix}{key}".lower().replace("-", "_"), _typed(written) if type(written) is str else written
        if isinstance(value, dict):
            yield from flat(value, f"{path}.")
        elif (text := spelled(value)) and secrets.REDACTED not in text:
            yield whole_characters(path), whole_characters(text.removeprefix("torch."))


def backend_name(backend: str | None) -> str | None:
    return "hf" if backend in _HF_BACKENDS else backend


def arguments_of(args: dict[str, str], backend: str | None = None, **others: Any) -> str:
    """As JSON, all that may tell two runs of one model apart. arguments.csv says what each means for a name."""
    base = _model_key(args)
    rest = {key: value for key, value in args.items() if key != base and key not in _NAMING_KEYS}
    if backend and "/" not in backend:  # some scripts put the model there
        others["backend"] = backend_name(backend)
    return json.dumps(dict(sorted(flat(rest | {key: value for key, value in others.items() if value}))))


def _model_key(args: dict[str, str]) -> str | None:
    keys = MODEL_KEYS[:-1] if "iteration" in args else MODEL_KEYS  # GPT-NeoX loads every model from one staging folder
    return next((key for key in keys if args.get(key, "").lower() not in _OFF), None)


@functools.lru_cache(maxsize=16)
def split_checkpoint(name: str) -> tuple[str, str | None]:
    """`out/run/checkpoint-500/` is the model `out/run` at `checkpoint-500`."""
    name = re.sub(r"(?<=[^:/])//+", "/", name.strip().replace("\\", "/")).rstrip("/").removeprefix("./")
    if cached := _HUB_CACHE.search(name):
        return f"{cached[1]}/{cached[2]}", None
    parts = name.split("/")
    if len(parts) == 2 and parts[0].lower().startswith("stepfun"):  # whose models are named step3 and the like
        return name, None
    for index in range(len(parts) - 1, 0, -1):
        if step := STEP.fullmatch(parts[index]):
            return "/".join(parts[:index] + parts[index + 1 :]) or name, step[1]
    step = STEP.search(name)
    return name, step[1] if step else None


def identify(args: dict[str, str]) -> tuple[str | None, str | None]:
    """The model and checkpoint. A local path stays whole, as its last part is often just `hf` or `final`."""
    given = {key: value for key, value in args.items() if value.lower() not in _OFF}
    base = given[key] if (key := _model_key(given)) else None
    model = checkpoint = adapter_step = None
    if base and "\n" not in base:  # a model object passed through the Python API is saved as its repr
        model, checkpoint = split_checkpoint("/".join(filter(None, (base, given.get("subfolder")))))
        for key in _ADAPTER_KEYS:
            if key in given:
                adapter, adapter_step = split_checkpoint(given[key])
                model = f"{model}+{adapter}"
        if not model.strip("./") or STEP.fullmatch(model):
            return None, checkpoint  # `.` or `checkpoint-500` could be any model
    if given.get("revision", "main") != "main":
        checkpoint = given["revision"]
    elif iteration := whole(given.get("iteration") or given.get("ckpt_step")):
        checkpoint = f"step{iteration}"
    return model or None, "+".join(filter(None, (checkpoint, adapter_step))) or None

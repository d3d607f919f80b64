"""The harness's model arguments, and the model and checkpoint that they name."""

import ast
import json
import re
import warnings
from typing import Any

from pipeline.core.values import whole, whole_characters

MODEL_KEYS = ("pretrained", "model", "path", "engine", "model_name", "model_path", "repo_id")
_ADAPTER_KEYS = ("peft", "delta", "lora_local_path")
_QUANTISED_FLAGS = ("autogptq", "gptq", "gptqmodel", "quantized", "quantization", "gguf_file", "bnb_4bit_quant_type")
_OFF = ("", "false", "none", "null", "0")
STEP = re.compile(r"(?<![A-Za-z0-9])(?:global_)?(step[_-]?\d+|checkpoint[_-]\d+|iter_\d+)(?![A-Za-z0-9])")
_HUB_CACHE = re.compile(r"models--([^/]+?)--([^/]+)/snapshots/[0-9a-f]+$")


def parse_model_args(args: Any) -> dict[str, str]:
    """Takes `k=v,k=v`, a dict, or a dict written as JSON or Python."""
    if isinstance(args, str) and args.lstrip().startswith("{"):
        args = _literal(args.strip())
    if isinstance(args, dict):
        return {
            whole_characters(str(key)): whole_characters(str(value)) for key, value in args.items() if value is not None
        }
    if not isinstance(args, str):
        return {}
    pairs = (part.partition("=") for part in re.split(r",(?=\s*[\w.-]+\s*=)", whole_characters(args).strip(", ")))
    return {key.strip(): value.strip(" ,\"'") for key, equals, value in pairs if equals}


def _literal(text: str) -> Any:
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return parse(text)
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            continue
    return dict(re.findall(r"""["'](\w+)["']: ?["']([^"']*)["']""", text))


def split_checkpoint(name: str) -> tuple[str, str | None]:
    """`out/run/checkpoint-500/` is the model `out/run` at `checkpoint-500`."""
    name = name.strip().replace("\\", "/").rstrip("/").removeprefix("./")
    if cached := _HUB_CACHE.search(name):
        return f"{cached[1]}/{cached[2]}", None
    parts = name.split("/")
    for index in range(len(parts) - 1, 0, -1):
        if step := STEP.fullmatch(parts[index]):
            return "/".join(parts[:index] + parts[index + 1 :]) or name, step[1]
    step = STEP.search(name)
    return name, step[1] if step else None


def identify(args: dict[str, str]) -> tuple[str | None, str | None]:
    """The model and checkpoint. A local path stays whole, as its last part is often just `hf` or `final`."""
    given = {key: value for key, value in args.items() if value.lower() not in _OFF}
    base = next((given[key] for key in MODEL_KEYS if key in given), None)
    model = checkpoint = adapter_step = None
    if base and "\n" not in base:  # a model object passed through the Python API is saved as its repr
        model, checkpoint = split_checkpoint("/".join(filter(None, (base, given.get("subfolder")))))
        for key in _ADAPTER_KEYS:
            if key in given:
                adapter, adapter_step = split_checkpoint(given[key])
                model = f"{model}+{adapter}"
        if not model.strip("./") or STEP.fullmatch(model):
            return None, checkpoint  # `.` or `checkpoint-500` could be any model
        quantised = [bits for bits in ("4bit", "8bit") if f"load_in_{bits}" in given]
        quantised += [k if given[k].lower() == "true" else given[k] for k in _QUANTISED_FLAGS if k in given]
        if quantised:
            model += f" ({', '.join(quantised)})"
    if given.get("revision", "main") != "main":
        checkpoint = given["revision"]
    elif iteration := whole(given.get("iteration")):
        checkpoint = f"step{iteration}"
    return model or None, "+".join(filter(None, (checkpoint, adapter_step))) or None

"""Runs a harness command unchanged, and finds what it wrote and which harness it was."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from pipeline.core import secrets
from pipeline.core.errors import FloorboardError
from pipeline.core.names import is_released
from pipeline.core.programs import origin_of, output_of, web_address
from pipeline.core.scratch import private_scratch
from pipeline.core.workspace import Workspace
from pipeline.read.fields import as_dict
from pipeline.read.lm_eval.command import Invocation, parse_words
from pipeline.read.lm_eval.model_args import identify, parse_model_args
from pipeline.read.lm_eval.paths import name_stamp
from pipeline.stage.scan import RawFile, scan
from pipeline.submit.filing import Filed, Output, file_outputs, recognise, submission_text

# Run by the harness's own interpreter. It finds the package without importing it, which would load torch.
_PROBE = """
import importlib.metadata, importlib.util, json, sys
sys.path[0] = sys.argv[1] or sys.path[1]
found = {"origin": importlib.util.find_spec("lm_eval").origin}
try:
    package = importlib.metadata.distribution("lm_eval")
    found["home"] = str(package.locate_file("lm_eval"))
    found["version"] = package.version
    found["direct"] = json.loads(package.read_text("direct_url.json") or "{}")
except importlib.metadata.PackageNotFoundError:
    pass
print(json.dumps(found))
"""


def _interpreter(invocation: Invocation) -> str | None:
    """The Python that will import lm_eval, where the command shows it."""
    first = invocation.program[0]
    if re.fullmatch(r"python[\d.]*(\.exe)?", Path(first).name):
        return first
    script = re.fullmatch(r"lm[_-]eval(\.exe)?|accelerate|torchrun", Path(first).name) and shutil.which(first)
    if not script:
        return None  # a wrapper, a container or a scheduler may run any harness
    with open(script, "rb") as file:
        start = file.read(2000).decode(errors="replace")
    named = re.search(r"(?:#! ?|exec' ['\"]?)(?:/usr/bin/env )?([^\s'\"]*python[\d.]*)", start)
    return named[1] if named else shutil.which("python", path=str(Path(script).parent))


def harness_of(invocation: Invocation, on_uncommitted: Callable[[], None]) -> dict[str, str]:
    """harness_commit and harness_repo, as far as they can be known."""
    python, entry = _interpreter(invocation), invocation.program[-1]
    if entry.endswith(".py"):
        first_path = str(Path(entry).absolute().parent)
    else:
        first_path = os.getcwd() if "-m" in invocation.program else ""
    answer = python and output_of(python, "-c", _PROBE, first_path)
    found: dict[str, Any] = json.loads(answer.splitlines()[-1]) if answer else {}
    if not found.get("origin"):
        return {}
    folder = Path(found["origin"]).parent
    git = ("git", "-C", str(folder))
    if output_of(*git, "ls-files", "--error-unmatch", found["origin"]):  # not just inside somebody's repository
        if output_of(*git, "status", "--porcelain", "--untracked-files=no", "."):
            on_uncommitted()
            return {"harness_commit": ""}
        return {"harness_commit": output_of(*git, "rev-parse", "HEAD") or "", "harness_repo": origin_of(folder)}
    if not found.get("home") or Path(found["home"]).resolve() != folder.resolve():
        return {}
    if commit := found["direct"].get("vcs_info", {}).get("commit_id"):
        return {"harness_commit": commit, "harness_repo": web_address(found["direct"]["url"])}
    return {"harness_commit": found["version"]} if is_released(found["version"]) else {}


def _config_file(path: str | None) -> dict[str, Any]:
    try:
        return as_dict(yaml.safe_load(Path(path).read_bytes())) if path else {}
    except (OSError, ValueError, RecursionError, yaml.YAMLError):
        return {}  # the harness will say so, unless it sees other files than we do


def _path_and_model_args(invocation: Invocation) -> tuple[str | None, dict[str, str]]:
    """As in the harness, a flag replaces the --config file's whole value, and paths start at the current folder."""
    config = _config_file(invocation.get("config"))

    def arguments(name: str) -> dict[str, str]:
        return invocation.arguments(name) or parse_model_args(as_dict(config.get(name)) or str(config.get(name)))

    path = invocation.get("output_path") or config.get("output_path") or arguments("hf_hub_log_args").get("output_path")
    return str(path) if path else None, arguments("model_args")


def _written(output_path: Path) -> list[RawFile]:
    """From 0.4.9, `--output_path x.json` gives x_<time>.json and samples beside it."""
    places = [output_path] if output_path.exists() else []
    if output_path.suffix in (".json", ".jsonl") and output_path.parent.is_dir():
        beside = (path for path in sorted(output_path.parent.iterdir()) if path.is_file() and path != output_path)
        places += [
            path for path in beside if path.name.startswith((f"{output_path.stem}_", "samples_")) or "__" in path.name
        ]
    return [file for path in places for file in scan(str(path), path.name)]


def _run(words: list[str], log: Path | None) -> None:
    try:
        process = subprocess.Popen(words, stdout=subprocess.PIPE if log else None)
    except OSError as error:
        raise FloorboardError(
            f"can't run {words[0]}: {error.strerror}. Is the harness installed and on PATH?"
        ) from None
    with process:
        if log and process.stdout:
            with log.open("wb") as copy:
                while chunk := os.read(process.stdout.fileno(), 65536):
                    copy.write(chunk)
                    sys.stdout.buffer.write(chunk)
                    sys.stdout.buffer.flush()
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, words[0])


def record(workspace: Workspace, words: list[str], fields: dict[str, Any], on_uncommitted: Callable[[], None]) -> Filed:
    """Raises CalledProcessError if the command fails."""
    fields |= {"command": shlex.join(words)}
    submission_text(fields)  # before the run, which may take hours
    invocation = parse_words(words)
    if not invocation:
        raise FloorboardError(
            "that is not a harness command with --tasks. Write it after --, as in `-- lm_eval --model hf …`."
        )
    harness = {} if fields.get("harness_commit") else harness_of(invocation, on_uncommitted)
    output_path, model_args = _path_and_model_args(invocation)
    before = {file.stamp for file in _written(Path(output_path))} if output_path else set()
    with private_scratch() as folder:
        # Without a path, the harness only prints. One from a file may be out of our sight, as in a container.
        log = None if invocation.get("output_path") else folder / "console.txt"
        _run(words, log)
        files = [file for file in _written(Path(output_path)) if file.stamp not in before] if output_path else []
        outputs, passed_over = recognise(files or (list(scan(str(log), log.name)) if log else []))
        outputs = _of_this_run(outputs, model_args)
        if not any(output.runs for output in outputs):
            reasons = "".join(f"\n  {reason}" for reason in passed_over)
            raise FloorboardError(
                "the command ended well but wrote no results to "
                f"{secrets.redact_path(output_path or 'its output')}, so nothing is filed.{reasons}"
            )
        detected = {key: value for key, value in harness.items() if not fields.get(key)}
        return file_outputs(workspace, outputs, fields | detected)


def _of_this_run(outputs: list[Output], model_args: dict[str, str]) -> list[Output]:
    """Another run may have written to the same folder meanwhile."""
    results = [output for output in outputs if output.runs]
    if len(results) < 2:
        return outputs
    model = identify(model_args)[0]
    ours = [output for output in results if output.runs[0].model == model]
    if len(ours) != 1:
        raise FloorboardError(
            "several results files appeared while it ran, so nothing is filed. Use `floorboard "
            "submit` on the right one."
        )
    stamp = name_stamp(ours[0].file.name)
    return ours + [output for output in outputs if not output.runs and name_stamp(output.file.name) == stamp]

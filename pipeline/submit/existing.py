"""Gathers results that already exist, and works out what their submission still lacks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.core import text
from pipeline.core.errors import BadFile, FloorboardError
from pipeline.core.names import is_excluded
from pipeline.core.secrets import redact_path
from pipeline.read import submission
from pipeline.read.lm_eval import paths
from pipeline.stage.loose import loose_files
from pipeline.stage.scan import RawFile, scan, set_aside
from pipeline.submit.filing import Output, recognise


class Gathered(NamedTuple):
    outputs: list[Output]
    passed_over: list[str]
    fields: dict[str, Any]
    missing: dict[str, str]  # a question for each field that is still missing


def _apply(described: RawFile, files: list[RawFile]) -> tuple[dict[str, Any], list[RawFile]]:
    """A submission.toml's keys, and the files with those that it excludes set aside, as a build would."""
    try:
        written, scores = submission.parse(text.decode(Path(described.path).read_bytes()))
    except BadFile as error:
        raise FloorboardError(f"{redact_path(described.name)}: {error}") from None
    home, globs = Path(described.path).parent, submission.take_globs(written)

    def is_left(path: Path) -> bool:
        return path.is_relative_to(home) and any(is_excluded(path.relative_to(home).as_posix(), g) for g in globs)

    files = [
        set_aside(f.path, f.name, "info", "excluded", "is excluded.") if is_left(Path(f.path)) else f for f in files
    ]
    return written | {"scores": scores}, files


def gather(given: Sequence[Path], fields: dict[str, Any]) -> Gathered:
    files = loose_files(given)
    for path in given:  # a results file brings its samples
        if path.is_file() and (stamp := paths.name_stamp(path.name)):
            logs = (log for log in sorted(path.absolute().parent.glob("samples_*")) if stamp in log.name)
            files += [file for log in logs for file in scan(str(log), log.name)]
    files = list({Path(file.path).resolve(): file for file in reversed(files)}.values())[::-1]
    described = [file for file in files if Path(file.name).name.lower() in submission.NAMES]
    if len(described) > 1:
        raise FloorboardError("those folders have submission.toml files of their own. Submit them one at a time.")
    earlier, files = _apply(described[0], files) if described else ({}, files)
    outputs, passed_over = recognise(files)
    runs = [run for output in outputs for run in output.runs]
    if not runs:
        raise FloorboardError(
            "no harness results were found there, so nothing is filed."
            + "".join(f"\n  {reason}" for reason in passed_over)
        )
    fields = earlier | {key: value for key, value in fields.items() if value}
    names = sorted({(run.model, run.checkpoint or "") for run in runs if run.model_source != "folder"})
    if len(names) < 2 and len(steps := {run.checkpoint or "" for run in runs}) > 1:
        names = sorted((runs[0].model, step) for step in steps)
    if len(names) > 1:
        listed = " and ".join("@".join(filter(None, name)) for name in names[:2])
        raise FloorboardError(
            f"these results are of {listed}, and a submission is of one model. Submit them one at a time."
        )
    missing = {}
    if any(run.model_source == "folder" for run in runs):  # the copy's path will no longer say it
        missing["model"] = "The model's name"
    if runs[0].checkpoint:
        fields.setdefault("checkpoint", runs[0].checkpoint)
    missing |= {"architecture": "Architecture", "command": "The exact command (blank if lost)"}
    if not any(run.params for run in runs):
        missing["params"] = "Parameters, such as 370M (blank if unknown)"
    if not all(run.is_released for run in runs):
        missing["harness_commit"] = "The harness's commit or version (blank if unknown)"
    return Gathered(outputs, passed_over, fields, {key: text for key, text in missing.items() if not fields.get(key)})

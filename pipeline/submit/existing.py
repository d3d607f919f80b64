"""Gathers results that already exist, and works out what their submission still lacks."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.core import text
from pipeline.core.errors import BadFile, FloorboardError
from pipeline.core.names import is_excluded
from pipeline.core.secrets import redact_path
from pipeline.core.workspace import Workspace
from pipeline.read import submission
from pipeline.read.lm_eval.paths import checkpoint_in
from pipeline.stage.copies import with_copies
from pipeline.stage.loose import loose_files
from pipeline.stage.scan import RawFile, scan, set_aside
from pipeline.stage.submitted import is_submission, name_below, samples_beside, submissions_above
from pipeline.submit.filing import Output, recognise


class Gathered(NamedTuple):
    outputs: list[Output]
    passed_over: list[str]
    fields: dict[str, Any]
    missing: dict[str, str]  # a question for each field that is still missing
    parents: list[Path]  # the submission.toml files over what was given
    top: Path | None  # the folder from which the copies' paths must stay as they are


class _Description(NamedTuple):
    """A submission.toml."""

    home: Path
    keys: dict[str, Any]
    scores: Any
    globs: list[str]

    @classmethod
    def read(cls, path: Path, location: Path) -> "_Description":
        try:
            written, scores = submission.parse(text.text_at(location))
        except BadFile as error:
            raise FloorboardError(f"{redact_path(str(path))}: {error}") from None
        globs = submission.take_globs(written)
        # As in a build, a blank value leaves the key to a folder above.
        return cls(path.parent, {key: value for key, value in written.items() if str(value).strip()}, scores, globs)

    def excludes(self, path: Path) -> bool:
        is_below = path.is_relative_to(self.home)
        return is_below and any(is_excluded(path.relative_to(self.home).as_posix(), glob) for glob in self.globs)


def _files(given: Sequence[Path], parents: list[Path], workspace: Workspace) -> list[RawFile]:
    files = with_copies(loose_files(given), workspace)
    logs = (log for path in given for log in samples_beside(Path(os.path.abspath(path))))
    files += [file for log in logs for file in scan(str(log), log.name)]
    files = list({Path(file.path).resolve(): file for file in reversed(files)}.values())[::-1]

    def renamed(file: RawFile) -> RawFile:  # a folder on the way down may name the checkpoint
        top = next((parent.parent for parent in parents if Path(file.path).is_relative_to(parent.parent)), None)
        return file._replace(name=name_below(top, file.path)) if top else file

    return list(map(renamed, files))


def _merged(chain: Sequence[_Description]) -> dict[str, Any]:
    """For each key the last, which is the nearest, wins."""
    return {key: value for description in chain for key, value in description.keys.items()}


def gather(given: Sequence[Path], fields: dict[str, Any], workspace: Workspace) -> Gathered:
    above = [submissions_above(path) for path in given]
    parents = list(dict.fromkeys(parent for chain in above for parent in chain))
    files = _files(given, parents, workspace)
    own = {Path(file.path): Path(file.location) for file in files if is_submission(file.name)}
    described = {path: _Description.read(path, own.get(path, path)) for path in (*parents, *own)}
    chains = [[described[path] for path in (*chain, *own)] for chain in above]
    earlier = _merged(chains[0])
    if len(own) > 1 or any(_merged(chain) != earlier for chain in chains):
        raise FloorboardError("those folders have submission.toml files of their own. Submit them one at a time.")
    earlier["scores"] = described[next(iter(own))].scores if own else None  # a parent's are a submission of their own
    # `paths` is read from the folder of the file that sets it.
    top = next((description.home for description in chains[0][::-1] if "paths" in description.keys), None)
    files = [
        set_aside(file.path, file.name, "info", "excluded", "is excluded.")
        if any(description.excludes(Path(file.path)) for description in described.values())
        else file
        for file in files
    ]
    outputs, passed_over = recognise(files)
    runs = [run for output in outputs for run in output.runs]
    if not runs:
        raise FloorboardError(
            "no harness results were found there, so nothing is filed."
            + "".join(f"\n  {reason}" for reason in passed_over)
        )
    for run in runs:
        run.checkpoint = run.checkpoint or checkpoint_in(run.source_file)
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
    missing = {key: question for key, question in missing.items() if not fields.get(key)}
    return Gathered(outputs, passed_over, fields, missing, parents, top)

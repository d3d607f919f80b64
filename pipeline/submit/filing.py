"""Files copies of results under raw/runs/, with their submission.toml and without their secrets."""

import gzip
import itertools
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any, NamedTuple, cast

import tomli_w

from pipeline.core import secrets, text
from pipeline.core.errors import BadFile, UserError
from pipeline.core.workspace import Workspace
from pipeline.read import submission
from pipeline.read.recognise import read_file
from pipeline.schema.staged import Log, Problem, Rows, Run, Submission
from pipeline.stage.scan import RawFile

# The harness's own copies of the model arguments are everywhere but in these.
_DATA_KEYS = ("results", "samples", "cache")


class Output(NamedTuple):
    """A file that holds harness output, and its runs: none for a samples log."""

    file: RawFile
    runs: list[Run]


def recognise(files: list[RawFile]) -> tuple[list[Output], list[str]]:
    """The harness output among the files, and why each of the others is passed over."""
    outputs, passed_over = [], []
    for file in files:
        rows = Rows(secrets.redact_path(file.name))
        try:
            if file.fault:
                raise BadFile(*file.fault[1:])
            if Path(file.name).name.lower() not in submission.NAMES:
                read_file(file.path, "runs", rows, lambda item: None)
        except BadFile as error:
            if error.code == "no_item_scores":
                outputs.append(Output(file, []))
            else:
                passed_over.append(f"{rows.source_file}: {secrets.redact(str(error))}")
        if rows.tables[Run] or rows.tables[Log]:
            outputs.append(Output(file, cast(list[Run], rows.tables[Run])))
    return outputs, passed_over


def submission_text(fields: dict[str, Any]) -> str:
    """Raises UserError for any value that a build would refuse."""
    from pipeline.stage.validate import flatten, validate

    content = tomli_w.dumps(secrets.redact_data({key: value for key, value in fields.items() if value}))
    rows = Rows("submission.toml")
    submission.read_submission(content, rows)
    problems = (
        cast(list[Problem], rows.tables[Problem])
        + validate(Submission, flatten(Submission, rows.tables[Submission]))[1]
    )
    if errors := [problem.message for problem in problems if problem.severity == "error"]:
        raise UserError(" ".join(errors))
    return content


def _copy_redacted(output: Output, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if output.runs:
        with text.open_bytes(output.file.path) as file:
            content = text.decode(text.read_all(file))
        if output.runs[0].kind == "results":
            data = json.loads(content)
            clean = {key: value if key in _DATA_KEYS else secrets.redact_data(value) for key, value in data.items()}
            is_same = json.dumps(clean) == json.dumps(data)
            cleaned = content if is_same else json.dumps(clean, indent=2, ensure_ascii=False) + "\n"
        else:
            cleaned = "\n".join(map(secrets.redact, content.split("\n")))
        if cleaned != content:
            encoded = cleaned.encode(errors="replace")
            target.write_bytes(gzip.compress(encoded, mtime=0) if target.suffix == ".gz" else encoded)
            return
    shutil.copyfile(output.file.path, target)


def _folder_name(name: str) -> str:
    plain = "".join(c if c.isalnum() or c in "._-" else "_" for c in name.replace("/", "__"))
    return plain.encode()[-100:].decode(errors="ignore").strip("._-") or "model"


def file_outputs(workspace: Workspace, outputs: list[Output], fields: dict[str, Any]) -> Path:
    """Makes one new folder, whole or not at all, and returns it."""
    content = submission_text(fields)
    run = next(run for output in outputs for run in output.runs)
    home = workspace.raw / "runs" / _folder_name(fields.get("model") or run.model)
    when = run.run_at or run.named_at
    stem = when.strftime("%Y-%m-%d") if when else "run"
    base = os.path.commonpath([Path(output.file.path).absolute().parent for output in outputs])
    workspace.staged.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=workspace.staged, prefix="filing-") as scratch:
        new = Path(scratch, "new")
        for output in outputs:
            name = Path(output.file.path).absolute().relative_to(base).as_posix()
            _copy_redacted(output, new / secrets.redact_path(name))
        (new / submission.NAMES[0]).write_text(content, encoding="utf-8")
        home.mkdir(parents=True, exist_ok=True)
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        return Path(shutil.move(new, next(home / name for name in names if not (home / name).exists())))

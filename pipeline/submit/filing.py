"""Files copies of results under raw/runs/, with their submission.toml and without their secrets."""

import filecmp
import functools
import itertools
import os
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from pipeline.core import secrets
from pipeline.core.disk import sync, sync_all
from pipeline.core.errors import BadFile, FloorboardError
from pipeline.core.names import HARNESS, TOOLS, without_archive_ending
from pipeline.core.scratch import scratch
from pipeline.core.workspace import Workspace
from pipeline.read import submission
from pipeline.read.recognise import read_file, read_run_file
from pipeline.read.rows import Rows
from pipeline.schema.staged import Log, Problem, Run, Submission
from pipeline.stage.companions import with_companions
from pipeline.stage.scan import RawFile, scan
from pipeline.stage.submitted import is_submission
from pipeline.submit.copies import copy_redacted


class Output(NamedTuple):
    """A file that holds harness output, and its runs: none for a samples log."""

    file: RawFile
    runs: list[Run]


def recognise(files: list[RawFile]) -> tuple[list[Output], list[str]]:
    """The harness output among the files, and why each of the others is passed over."""
    outputs, passed_over = [], []
    for file in with_companions(files):
        rows = Rows(secrets.redact_path(file.name))
        try:
            if file.fault:
                raise BadFile(*file.fault[1:])
            if not is_submission(file.name):
                read_file(
                    file.location, rows, functools.partial(read_run_file, beside=file.beside, is_named=file.is_named)
                )
        except BadFile as error:
            if error.code == "no_item_scores" and not file.name.endswith(".parquet"):
                outputs.append(Output(file, []))
            else:
                passed_over.append(f"{rows.source_file}: {secrets.redact_shapes(str(error))}")
        tools = [run.tool for run in rows.of(Run)] or [log.tool for log in rows.of(Log)]
        if tools and HARNESS not in tools:
            fix = "Copy its folder into raw/runs/ to have it on the board `all`."
            passed_over.append(f"{rows.source_file}: is output of {TOOLS[tools[0]]}, not of the harness. {fix}")
        elif tools and rows.has_secret and ".json" not in file.name and any(run.factors for run in rows.of(Run)):
            passed_over.append(f"{rows.source_file}: holds a token or a key. Remove it from the table.")
        elif tools:
            outputs.append(Output(file, rows.of(Run)))
    if any(run.kind != "typed" for output in outputs for run in output.runs):
        summaries = [own for own in outputs if not own.file.is_named and own.runs and own.runs[0].kind == "typed"]
        passed_over += [f"{own.file.source_file}: is probably a summary of the results beside it." for own in summaries]
        outputs = [own for own in outputs if own not in summaries]
    return outputs, passed_over


def submission_text(fields: dict[str, Any]) -> str:
    """Raises FloorboardError for any value that a build would refuse."""
    from pipeline.schema.frames import flatten
    from pipeline.stage.validate import validate

    content = tomli_w.dumps(secrets.redact_data({key: value for key, value in fields.items() if value}))
    rows = Rows("submission.toml")
    submission.read_submission(content, rows)
    problems = rows.of(Problem) + validate(Submission, flatten(Submission, rows.tables[Submission]))[1]
    if errors := [problem.message for problem in problems if problem.severity == "error"]:
        raise FloorboardError(" ".join(errors))
    return content


def _folder_name(name: str) -> str:
    plain = "".join(c if c.isalnum() or c in "._-" else "_" for c in name.replace("/", "__"))
    return plain.encode()[-100:].decode(errors="ignore").strip("._-") or "model"


class Filed(NamedTuple):
    folder: Path
    redacted: list[str]  # the files whose copies lost a secret
    earlier_copy: Path | None  # a folder that already held the same results


def _earlier_copy(runs: Path, results: list[Path]) -> Path | None:
    filed = list(scan(str(runs), ""))
    copies = []
    for path in results:
        same_size = (file.path for file in filed if file.size == path.stat().st_size and not file.fault)
        copies.append(next((Path(other) for other in same_size if filecmp.cmp(path, other, shallow=False)), None))
    return copies[0].parent if copies[0] and all(copies) else None


def file_outputs(workspace: Workspace, outputs: list[Output], fields: dict[str, Any], top: Path | None = None) -> Filed:
    """Makes one new folder, whole or not at all. The copies keep their paths below `top`, if it is given."""
    content = submission_text(fields)
    run = next(run for output in outputs for run in output.runs)
    home = workspace.raw / "runs" / _folder_name(secrets.redact(fields.get("model") or run.model))
    when = run.run_at or run.named_at
    stem = when.strftime("%Y-%m-%d") if when else "run"
    folders = [Path(output.file.path).absolute().parent for output in outputs]
    base = os.path.commonpath([*folders, top] if top else folders)
    with scratch(workspace.staged) as new:
        redacted, results = [], []
        for file, runs in outputs:
            below = without_archive_ending(Path(file.path).absolute().relative_to(base).as_posix())
            name, kind = (
                secrets.redact_path(below),
                "samples" if not runs else "text" if runs[0].factors else runs[0].kind,
            )
            if copy_redacted(file.location, kind, new / name):
                redacted.append(name)
            if runs:
                results.append(new / name)
        (new / submission.NAMES[0]).write_text(content, encoding="utf-8")
        earlier_copy = _earlier_copy(workspace.raw / "runs", results)
        home.mkdir(parents=True, exist_ok=True)
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        sync_all(new)
        folder = Path(shutil.move(new, next(home / name for name in names if not os.path.lexists(home / name))))
    sync_all(folder)  # a move to another file system is a copy
    sync(folder.parents[:3])
    return Filed(folder, redacted, earlier_copy)

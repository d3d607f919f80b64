"""A submission that is not filed yet, beside the files of a workspace, as `check` and a comparison see it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline.core import text
from pipeline.core.errors import BadFile
from pipeline.core.scratch import private_scratch
from pipeline.core.secrets import redact_path
from pipeline.core.workspace import Workspace
from pipeline.read import submission
from pipeline.read.lm_eval.paths import name_stamp
from pipeline.stage.copies import with_copies
from pipeline.stage.loose import as_named, loose_files, stored_files
from pipeline.stage.scan import RawFile, digest, scan


def is_submission(name: str) -> bool:
    return os.path.basename(name).lower() in submission.NAMES


def submissions_above(path: Path) -> list[Path]:
    """The submission.toml files over a folder, or over a file's folder. The nearest comes last."""
    path = Path(os.path.abspath(path))
    folders = (path if path.is_dir() else path.parent).parents
    found = (file for folder in folders for file in sorted(folder.glob("[Ss]*")) if is_submission(file.name))
    return [file for file in found if os.path.isfile(file)][::-1]


def name_below(top: Path, path: str | Path) -> str:
    """A file's name as a build would see it, if the folder `top` were copied into raw/."""
    return Path(path).relative_to(top.parent).as_posix()


def _without_scores(path: Path, copy: Path) -> Path:
    """A parent's typed scores are a submission of their own, so a copy without them stands in for it."""
    import tomli_w

    try:
        written, scores = submission.parse(text.text_at(path))
    except (BadFile, OSError, RecursionError):
        return path  # staging says what is wrong with it
    if not scores:
        return path
    copy.write_text(tomli_w.dumps(written), encoding="utf-8")
    return copy


def as_new(file: RawFile) -> RawFile:
    """Named so that it can't clash with a workspace's files. A stamp covers the name, so it is taken again."""
    name = f"(new)/{file.name}"
    is_local = not (file.fault or file.origin or file.copy)
    stamp = next(scan(file.path, name)).stamp if is_local else digest(name, file.stamp)
    new = file._replace(name=name, stamp=stamp)
    return as_named(new) if file.is_named else new


def _from_outside(path: Path, temporary: Path) -> tuple[list[RawFile], list[RawFile]]:
    """A submission's files, and the submission.toml files over it."""
    own, parents = loose_files([path]), submissions_above(path)
    if parents:
        own = [file._replace(name=name_below(parents[0].parent, file.path)) for file in own]
    above: list[RawFile] = []
    for number, parent in enumerate(parents):
        stand_in = _without_scores(parent, temporary / f"{number}.toml")
        above += scan(str(stand_in), f"(new)/{name_below(parents[0].parent, parent)}")
    return list(map(as_new, own)), above


class Submitted(NamedTuple):
    files: list[RawFile]  # the workspace's together with the submission's
    own: set[str]  # the names of the latter
    above: set[str]  # and of the submission.toml files over it


@contextlib.contextmanager
def with_submission(workspace: Workspace, path: Path) -> Iterator[Submitted]:
    files = with_copies(stored_files(workspace), workspace) if workspace.raw.is_dir() else []
    path = path.parent if path.name == "submission.toml" else path
    with private_scratch() as temporary:
        if path.resolve().is_relative_to(workspace.raw.resolve()):
            place = path.resolve().relative_to(workspace.raw.resolve())
            own = [file for file in files if not place.parts or f"{file.name}/".startswith(f"{place.as_posix()}/")]
            above = [file for file in files if is_submission(file.name) and Path(file.name).parent in place.parents]
        else:
            own, above = _from_outside(path, temporary)
            files += above + (own := with_copies(own, workspace))
        yield Submitted(files, {redact_path(file.name) for file in own}, {redact_path(file.name) for file in above})


def samples_beside(path: Path) -> list[Path]:
    """The samples logs that were written with a results file."""
    stamp = path.is_file() and name_stamp(path.name)
    return sorted(log for log in path.parent.glob("samples_*") if name_stamp(log.name) == stamp) if stamp else []

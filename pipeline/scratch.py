"""Builds that leave the workspace alone: `rank` on any files, and `check` on one submission."""

import contextlib
import fnmatch
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline.build import Inputs, build_into
from pipeline.core.secrets import redact_path
from pipeline.core.workspace import ITEMS, Workspace
from pipeline.stage.scan import RawFile, scan, scan_workspace, set_aside


def loose_files(paths: Sequence[Path]) -> list[RawFile]:
    """The files, each named from the folder that was given, as that folder may be all that names a model."""
    absolute = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))
    absolute = [path for path in absolute if not any(parent in absolute for parent in path.parents)]
    beside = [path.with_name("submission.toml") for path in absolute if not path.is_dir()]
    absolute += [path for path in dict.fromkeys(beside) if path.is_file() and path not in absolute]
    folders = {path: path if path.is_dir() else path.parent for path in absolute}
    names = Counter(folder.name for folder in set(folders.values()))
    base = Path(os.path.commonpath(list(folders.values())))
    files: list[RawFile] = []
    for path, folder in folders.items():
        top = base.parent if names[folder.name] > 1 else folder.parent
        files += scan(str(path), path.relative_to(top).as_posix().removeprefix(".") if path != top else "")
    return files


def without(files: list[RawFile], patterns: Sequence[str]) -> tuple[list[RawFile], list[str]]:
    """Sets aside the files that a glob matches, from any folder down. Also returns the globs that match nothing."""
    unused, kept = list(patterns), []
    for file in files:
        path = Path(file.path).as_posix()
        globs = {pattern: pattern.replace("\\", "/").removeprefix("./").rstrip("/") for pattern in patterns}
        hits = [
            pattern
            for pattern, glob in globs.items()
            if fnmatch.fnmatch(f"/{file.name}/", f"*/{glob}/*")
            or fnmatch.fnmatch(f"{path}/", f"{Path(os.path.abspath(glob)).as_posix()}/*")
        ]
        unused = [pattern for pattern in unused if pattern not in hits]
        kept.append(set_aside(file.path, file.name, "info", "excluded", "is excluded.") if hits else file)
    return kept, unused


@contextlib.contextmanager
def scratch_build(reference: Workspace | None, files: list[RawFile], reuse: Path | None = None) -> Iterator[Path]:
    """Yields the marts folder of a build that is thrown away afterwards."""
    with tempfile.TemporaryDirectory(prefix="floorboard-") as folder:
        target = Workspace(Path(folder))
        build_into(target, Inputs(reference or target, files), reuse)
        yield target.marts


def keep_marts(marts: Path, out: Path) -> None:
    """Copies the marts into a folder that may hold the user's own files too."""
    for stale in (out / ITEMS).glob("item-*.parquet"):
        stale.unlink()
    out.mkdir(parents=True, exist_ok=True)
    for path in marts.iterdir():
        if path.is_file():
            (out / path.name).unlink(missing_ok=True)  # whoever has the old one open keeps it whole
    shutil.copytree(marts, out, dirs_exist_ok=True)


def with_submission(workspace: Workspace, path: Path) -> tuple[list[RawFile], set[str]]:
    """The workspace's files together with the submission's, and the names of the latter."""
    files = scan_workspace(workspace.raw) if workspace.raw.is_dir() else []
    path = path.parent if path.name == "submission.toml" else path
    if path.resolve().is_relative_to(workspace.raw.resolve()):
        prefix = path.resolve().relative_to(workspace.raw.resolve()).as_posix()
        own = [file for file in files if prefix == "." or f"{file.name}/".startswith(f"{prefix}/")]
        above = [
            f
            for f in files
            if f.name.endswith("/submission.toml") and prefix.startswith(f.name.removesuffix("submission.toml"))
        ]
        own += above
    else:
        own = [file._replace(name=f"(new)/{file.name}") for file in loose_files([path])]
        own = [file if file.fault else next(scan(file.path, file.name)) for file in own]
        files += own
    return files, {redact_path(file.name) for file in own}

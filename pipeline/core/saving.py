"""Files that are the user's own once they are written, such as exports and charts."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from pipeline.core.disk import linked_folders, move_in, sync, sync_all
from pipeline.core.errors import FloorboardError
from pipeline.core.output import listed
from pipeline.core.scratch import scratch


def write_file(path: Path, content: bytes) -> None:
    """Writes or replaces a file that the user named."""
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(content)
    else:
        _refuse_generated(Path(os.path.abspath(path)))
        _write(path.resolve().parent, {path.resolve().name: content})


def write_into(folder: Path, contents: Mapping[str, bytes], mark: bytes | None = None) -> None:
    """Writes files whose names the user did not give. One that is there must be the same, or hold our `mark`."""
    for link in linked_folders(folder, contents):
        raise FloorboardError(f"{link} is a link, and floorboard writes through none that you did not name.")
    for name, content in contents.items():
        path = folder / name
        old = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
        if os.path.lexists(path) and old != content and not (mark and mark in old):
            fix = "Move it, or choose another folder." if mark else f"To replace it, name it: --out {path}"
            raise FloorboardError(f"{path} exists, so nothing is written. {fix}")
    _write(folder.resolve(), contents)


def _refuse_generated(path: Path) -> None:
    for home in path.parents[:2]:
        name = path.relative_to(home).as_posix()
        if (names := listed(home)) and name in names:
            raise FloorboardError(f"{path} is generated, so floorboard would replace it. Choose another name.")
        if names and (path.is_symlink() or linked_folders(home, [name])):
            raise FloorboardError(
                f"{path} leads through a link in a generated folder. Name the place that it leads to."
            )


def _write(folder: Path, contents: Mapping[str, bytes]) -> None:
    for name in contents:
        _refuse_generated(folder / name)
    with scratch(folder) as new:
        for name, content in contents.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(content)
            if (folder / name).is_file():
                shutil.copymode(folder / name, new / name)
        sync_all(new)
        move_in(new, list(contents), folder)
    sync([folder])


def chart_kind(path: Path) -> str:
    if (kind := path.suffix.lower().removeprefix(".")) not in ("svg", "png", "pdf", "html"):
        raise FloorboardError(
            f"{path} should end in .svg, .png, .pdf or .html. For the numbers, use --format csv > FILE."
        )
    return kind

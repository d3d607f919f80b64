"""The one way in which floorboard writes and deletes files.

New files are made in a scratch folder and then moved into place, all of them or none. A generated folder lists
floorboard's files in a manifest. Only those are ever replaced or deleted; all else in it is the user's.
"""

import contextlib
import ctypes
import os
import shutil
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

from pipeline.core.errors import FloorboardError
from pipeline.core.scratch import clear_leftovers, remove_if_empty, scratch

MANIFEST = ".floorboard-files"
_HEADING = "# floorboard made these files, and may replace or delete them. It leaves all others alone.\n"


class Output:
    """A generated folder. `recognise` finds floorboard's files in one that has no manifest."""

    def __init__(self, folder: Path, recognise: Callable[[Path], set[str]]) -> None:
        self.folder = folder.resolve()
        self.recognise = recognise

    def files(self) -> set[str]:
        listed = _listed(self.folder)
        names = self.recognise(self.folder) if listed is None else listed
        # A database's log would be replayed into the database that replaces it.
        return names | {f"{name}.wal" for name in names if name.endswith(".duckdb")}

    @contextlib.contextmanager
    def replacing(self, at_once: bool = False) -> Iterator[Path]:
        """Yields an empty folder, whose files take the place of the old ones if the block ends well.

        With `at_once`, no reader sees old files beside new ones, where the system can exchange two folders.
        """
        at_once = at_once and not os.path.ismount(self.folder) and os.access(self.folder.parent, os.W_OK)
        clear_leftovers(self.folder)
        with scratch(self.folder.parent if at_once else self.folder) as new:
            yield new
            names = sorted(path.relative_to(new).as_posix() for path in new.rglob("*") if not path.is_dir())
            ours = self.files()
            self._refuse_clashes(names, ours)
            if not (at_once and self._swap(new, names, ours)):
                with self._claiming(names, ours):
                    _move_in(new, names, self.folder, stale=ours - set(names))
                self.keep_only(names)

    def add(self, new: Path, names: list[str], ours: set[str]) -> None:
        """Moves files in from a scratch folder, beside `ours`, which gains them."""
        self._refuse_clashes(names, ours)
        with self._claiming(names, ours):
            _move_in(new, names, self.folder)
        ours.update(names)

    def keep_only(self, names: Collection[str]) -> None:
        """Deletes floorboard's other files, and the folders that this leaves empty."""
        clear_leftovers(self.folder)
        stale = self.files() - set(names)
        for name in stale:
            (self.folder / name).unlink(missing_ok=True)
        if names:
            with scratch(self.folder) as new:
                _write_manifest(new, names).replace(self.folder / MANIFEST)
        else:
            (self.folder / MANIFEST).unlink(missing_ok=True)
        for parent in sorted({parent for name in stale for parent in Path(name).parents}, reverse=True):
            remove_if_empty(self.folder / parent)

    def _refuse_clashes(self, names: list[str], ours: set[str]) -> None:
        folders = {self.folder / parent for name in names for parent in Path(name).parents}
        clashes = [path for path in sorted(folders) if os.path.lexists(path) and not path.is_dir()]
        for name in names:
            path = self.folder / name
            if os.path.lexists(path) and (name not in ours or path.is_dir()):
                clashes.append(path)
        if clashes:
            more = f" (and {len(clashes) - 1} more like it)" if len(clashes) > 1 else ""
            raise FloorboardError(
                f"{clashes[0]}{more} is in the way, and floorboard did not write it, so nothing is replaced. "
                "Move it, or write to another folder."
            )

    @contextlib.contextmanager
    def _claiming(self, names: list[str], ours: set[str]) -> Iterator[None]:
        """Lists files before they arrive, so that they are known as ours even if we are killed."""
        self.folder.mkdir(exist_ok=True)
        path = self.folder / MANIFEST
        size = path.stat().st_size if _has_manifest(self.folder) else 0
        try:
            if not size:
                _write_manifest(self.folder, ours)
            with path.open("a", encoding="utf-8") as manifest:
                manifest.writelines(f"{name}\n" for name in names)
            yield
        except BaseException:
            os.truncate(path, size) if size else path.unlink(missing_ok=True)
            raise

    def _swap(self, new: Path, names: list[str], ours: set[str]) -> bool:
        """Exchanges the folders, with links to the user's files. A folder of the user's is never moved or copied."""

        def theirs(folder: Path) -> list[Path]:
            return [path for path in folder.iterdir() if path.name != MANIFEST and not _is_all(path, folder, ours)]

        _write_manifest(new, names)
        try:
            for path in theirs(self.folder):
                os.link(path, new / path.name, follow_symlinks=False)
            shutil.copymode(self.folder, new)
        except OSError:
            return False
        if not exchange(new, self.folder):
            return False
        for path in theirs(new):  # one may have been saved in the last instant
            path.replace(self.folder / path.name)
        return True


def _is_all(path: Path, folder: Path, ours: set[str]) -> bool:
    if path.is_dir() and not path.is_symlink():
        return any(path.iterdir()) and all(_is_all(child, folder, ours) for child in path.iterdir())
    return path.relative_to(folder).as_posix() in ours


def _has_manifest(folder: Path) -> bool:
    try:
        with (folder / MANIFEST).open(encoding="utf-8", errors="replace") as manifest:
            return manifest.readline() == _HEADING
    except (FileNotFoundError, NotADirectoryError):
        return False


def _listed(folder: Path) -> set[str] | None:
    if not _has_manifest(folder):
        return None
    names = (folder / MANIFEST).read_text(encoding="utf-8", errors="replace").splitlines()[1:]
    return {name for name in names if name and not os.path.isabs(name) and ".." not in Path(name).parts}


def _write_manifest(folder: Path, names: Collection[str]) -> Path:
    (folder / MANIFEST).write_text(_HEADING + "".join(f"{name}\n" for name in sorted(names)), encoding="utf-8")
    return folder / MANIFEST


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Writes files that are then the user's own, such as exports."""
    folder = folder.resolve()
    for home in (folder, *folder.parents[:1]):
        if generated := {home / name for name in _listed(home) or ()} & {folder / name for name in contents}:
            raise FloorboardError(
                f"{min(generated)} is generated, so floorboard would replace it. Choose another name."
            )
    with scratch(folder) as new:
        for name, content in contents.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(content)
            if (folder / name).is_file():
                shutil.copymode(folder / name, new / name)
        _move_in(new, list(contents), folder)


def write_file(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(content)
    else:
        write_files(path.resolve().parent, {path.resolve().name: content})


def _move_in(new: Path, names: list[str], folder: Path, stale: Collection[str] = ()) -> None:
    """Replaces each file in one step. After an error, all are as they were."""
    old = new.with_name("old")
    old.mkdir(exist_ok=True)
    with contextlib.ExitStack() as undo:
        for number, name in enumerate((*stale, *names)):
            path, kept = folder / name, old / str(number)
            for parent in reversed([parent for parent in path.parents if not parent.exists()]):
                parent.mkdir()
                undo.callback(remove_if_empty, parent)
            if path.exists():
                kept.unlink(missing_ok=True)
                share(path, kept)
                undo.callback(kept.replace, path)
            else:
                undo.callback(path.unlink, missing_ok=True)
            path.unlink(missing_ok=True) if name in stale else (new / name).replace(path)
        undo.pop_all()


def share(path: Path, other: Path) -> None:
    """Gives a file a second name, or copies it on a file system without hard links."""
    try:
        os.link(path, other)
    except OSError:
        shutil.copy2(path, other)


def exchange(first: Path, second: Path) -> bool:
    """Swaps two folders in one step, where the system can."""
    names, at_cwd, swap = (os.fsencode(first), os.fsencode(second)), -100, 2
    try:
        if sys.platform == "linux":
            return bool(ctypes.CDLL(None).renameat2(at_cwd, names[0], at_cwd, names[1], swap) == 0)
        return sys.platform == "darwin" and bool(ctypes.CDLL(None).renamex_np(*names, swap) == 0)
    except AttributeError:
        return False

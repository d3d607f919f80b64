"""Generated folders: staged/, marts/, the site and `rank --out`.

New files are made in a scratch folder and then moved into place, all of them or none. A generated folder lists
floorboard's files in a manifest. Only those are ever replaced or deleted; all else in it is the user's. No file there
is opened for writing, and nothing below a link is ours, so a link can't lead a change elsewhere.
"""

import contextlib
import os
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from pipeline.core.disk import exchange, linked_folders, move_in, sync_all
from pipeline.core.errors import FloorboardError
from pipeline.core.scratch import clear_leftovers, remove_if_empty, scratch
from pipeline.core.sqltext import literal

MANIFEST = ".floorboard-files"
DATABASE = "floorboard.duckdb"
ITEMS = "fct_item"  # the folder of item files, beside the database
_HEADING = "# floorboard made these files, and may replace or delete them. It leaves all others alone.\n"


class Output:
    def __init__(self, folder: Path, database: str = DATABASE) -> None:
        """`database` is where a folder of this kind keeps ours."""
        self.folder, self.database = folder.resolve(), database

    def files(self, arriving: Collection[str] = ()) -> set[str]:
        """Without a manifest, a folder that holds our database may have the `arriving` files replaced."""
        names = listed(self.folder)
        if names is None and _is_our_database(self.folder / self.database):
            items = (f"{ITEMS}/{path.name}" for path in self.folder.glob(f"{ITEMS}/item-*.parquet"))
            names = {self.database, *items, *arriving}
        if names and self.database in names:
            names.add(f"{self.database}.wal")  # which would be replayed into the database that replaces it
        links = tuple(
            f"{link.relative_to(self.folder).as_posix()}/" for link in linked_folders(self.folder, names or ())
        )
        return {name for name in names or () if not name.startswith(links)}

    @contextlib.contextmanager
    def replacing(self, at_once: bool = False) -> Iterator[Path]:
        """Yields an empty folder, whose files take the place of the old ones if the block ends well.

        With `at_once`, they are on the disk first, and no reader sees old files beside new ones, where the system can
        exchange two folders.
        """
        can_swap = at_once and not os.path.ismount(self.folder) and os.access(self.folder.parent, os.W_OK)
        clear_leftovers(self.folder)
        with scratch(self.folder.parent if can_swap else self.folder) as new:
            yield new
            names = sorted(path.relative_to(new).as_posix() for path in new.rglob("*") if not path.is_dir())
            ours = self.files(names)
            self._refuse_clashes(names, ours)
            if at_once:
                sync_all(new)
            if not (can_swap and self._swap(new, names, ours)):
                with self._claiming(new, names, ours):
                    move_in(new, names, self.folder, stale=ours - set(names))
                self.keep_only(names)

    def add(self, new: Path, names: list[str], ours: set[str]) -> None:
        """Moves files in from a scratch folder, beside `ours`, which gains them."""
        self._refuse_clashes(names, ours)
        with self._claiming(new, names, ours):
            move_in(new, names, self.folder)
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
            (self.folder / MANIFEST).unlink()
        for parent in sorted({parent for name in stale for parent in Path(name).parents}, reverse=True):
            remove_if_empty(self.folder / parent)

    def _refuse_clashes(self, names: list[str], ours: set[str]) -> None:
        for name in ours:
            if os.path.basename(name) == DATABASE and name != self.database:
                raise FloorboardError(f"{self.folder} holds another command's output, such as {name}. Choose another.")
        folders = {self.folder / parent for name in names for parent in Path(name).parents}
        clashes = [path for path in sorted(folders) if path.is_symlink() or (path.exists() and not path.is_dir())]
        for name in (*names, MANIFEST):
            path = self.folder / name
            is_ours = name in ours or (name == MANIFEST and not path.is_symlink())
            if os.path.lexists(path) and (not is_ours or path.is_dir()):
                clashes.append(path)
        if clashes:
            more = f" (and {len(clashes) - 1} more like it)" if len(clashes) > 1 else ""
            fault = "a link, which is in the way" if clashes[0].is_symlink() else "in the way"
            raise FloorboardError(
                f"{clashes[0]}{more} is {fault}, and floorboard did not write it, so nothing is replaced. "
                "Move it, or write to another folder."
            )

    @contextlib.contextmanager
    def _claiming(self, new: Path, names: list[str], ours: set[str]) -> Iterator[None]:
        """Lists files before they arrive, so that they are known as ours even if we are killed."""
        self.folder.mkdir(exist_ok=True)
        path, before = self.folder / MANIFEST, listed(self.folder)
        _write_manifest(new, {*ours, *names}).replace(path)
        try:
            yield
        except BaseException:
            path.unlink() if before is None else _write_manifest(new, before).replace(path)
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


def _is_our_database(path: Path) -> bool:
    if path.is_symlink() or path.parent.is_symlink() or not path.is_file():
        return False
    import duckdb

    with contextlib.suppress(duckdb.Error), duckdb.connect() as connection:
        connection.execute(f"attach {literal(path)} as found (read_only); select input_hash from found.dim_build")
        return True
    return False


def listed(folder: Path) -> set[str] | None:
    """The names in a folder's manifest, if it has one."""
    path = folder / MANIFEST
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() and not path.is_symlink() else ""
    if not text.startswith(_HEADING):
        return None
    # Only plain names below the folder: no /, ., .. or doubled slash, by which one could dodge the test for links.
    return {name for name in text.splitlines()[1:] if not {"", ".", ".."} & set(name.split("/"))}


def _write_manifest(folder: Path, names: Collection[str]) -> Path:
    (folder / MANIFEST).write_text(_HEADING + "".join(f"{name}\n" for name in sorted(names)), encoding="utf-8")
    return folder / MANIFEST

"""Folders for work in progress. One that a killed command left is cleared by the next command that works there."""

import contextlib
import functools
import os
import re
import shutil
import tempfile
import time
import weakref
from collections.abc import Iterator
from pathlib import Path

from pipeline.core import locks

_NAME = re.compile(r"\.floorboard-[0-9a-f]{16}")


def is_scratch(path: str) -> bool:
    return bool(_NAME.fullmatch(os.path.basename(path)))


def clear_leftovers(folder: Path) -> None:
    for path in [folder / name for name in os.listdir(folder)] if os.access(folder, os.R_OK) else []:
        if is_scratch(str(path)) and not path.is_symlink():
            with contextlib.suppress(OSError):  # it is in use, or another user's
                is_starting = set(os.listdir(path)) <= {"lock"} and time.time() - path.stat().st_mtime < 60
                if not is_starting:
                    locks.acquire(path / "lock").release()
                    shutil.rmtree(path, ignore_errors=True)


@contextlib.contextmanager
def scratch(folder: Path, is_private: bool = False) -> Iterator[Path]:
    """Yields an empty folder inside `folder`. Afterwards it is gone, as is any empty folder made to hold it."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    home = folder / f".floorboard-{os.urandom(8).hex()}"
    with contextlib.ExitStack() as cleanup:
        for path in reversed(made):
            path.mkdir(exist_ok=True)
            cleanup.callback(remove_if_empty, path)
        clear_leftovers(folder)
        try:
            home.mkdir(0o700 if is_private else 0o777)
        except OSError as error:
            raise OSError(error.errno, error.strerror, folder) from None
        # NFS keeps a deleted file while anyone has it open, and then the next command clears the rest.
        cleanup.callback(shutil.rmtree, home, ignore_errors=True)
        cleanup.callback(locks.acquire(home / "lock", wait=True).release)
        (home / ".gitignore").write_text("*\n", encoding="utf-8")
        (home / "new").mkdir()
        yield home / "new"


def private_scratch() -> contextlib.AbstractContextManager[Path]:
    """A scratch folder among the system's temporary files, which other users cannot read."""
    return scratch(Path(tempfile.gettempdir()), is_private=True)


class Holding:
    """A private scratch folder that is made only when it is needed, and lasts until it is closed or forgotten."""

    def __init__(self, parent: Path | None = None) -> None:
        self._parent, self._stack = parent, contextlib.ExitStack()
        self.close = weakref.finalize(self, self._stack.close)

    @functools.cached_property
    def folder(self) -> Path:
        return self._stack.enter_context(scratch(self._parent.absolute(), True) if self._parent else private_scratch())

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))


def remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()

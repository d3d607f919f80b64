"""Replaces a generated folder whole, so that a reader sees the old one or the new one and never a mix."""

import contextlib
import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from pipeline.core.errors import UserError


def _beside(target: Path, suffix: str) -> Path:
    return target.with_name(f".{target.name}.{suffix}")


def previous(target: Path) -> Path:
    """Where the old folder is between the two renames, on a system that can't exchange."""
    return _beside(target.resolve(), "old")


def has_debris(target: Path) -> bool:
    return previous(target).exists() or _beside(target.resolve(), "new").exists()


def recover(target: Path) -> None:
    """Undoes whatever a killed replacement left."""
    target = target.resolve()
    if previous(target).exists() and not target.exists():
        previous(target).rename(target)
    for folder in (previous(target), _beside(target, "new")):
        shutil.rmtree(folder, ignore_errors=True)


@contextlib.contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the target's place if the block ends well."""
    target = target.resolve()
    recover(target)
    new = _beside(target, "new")
    new.mkdir(parents=True)
    try:
        yield new
        if not (target.exists() and exchange(new, target)):
            _rename_twice(new, target)
    finally:
        recover(target)


def _rename_twice(new: Path, target: Path) -> None:
    try:
        if target.exists():
            target.rename(previous(target))
    except PermissionError:
        raise UserError(f"{target} is in use. Close whatever has one of its files open, and try again.") from None
    new.rename(target)


def exchange(first: Path, second: Path) -> bool:
    """Swaps two folders in one step, where the system can."""
    names, at_cwd, swap = (os.fsencode(first), os.fsencode(second)), -100, 2
    try:
        if sys.platform == "linux":
            return bool(ctypes.CDLL(None).renameat2(at_cwd, names[0], at_cwd, names[1], swap) == 0)
        return sys.platform == "darwin" and bool(ctypes.CDLL(None).renamex_np(*names, swap) == 0)
    except AttributeError:
        return False

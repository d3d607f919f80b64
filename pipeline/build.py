"""The main job: raw/ to staged/ to marts/, redoing only what changed."""

import contextlib
import errno
import functools
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from pipeline import swap
from pipeline.core import resources
from pipeline.core.errors import UserError
from pipeline.core.workspace import CALIBRATION, ITEMS, REFERENCE_TABLES, Workspace
from pipeline.stage import cache, workers
from pipeline.stage.scan import RawFile, digest, scan, scan_workspace

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EROFS)


def build(workspace: Workspace, full: bool = False, scheduler: str | None = None) -> None:
    workspace.require_raw()
    inputs = Inputs(workspace, scan_workspace(workspace.raw))
    if not full and _is_current(workspace, inputs):
        click.echo("Nothing has changed since the last build.", err=True)
        return
    workspace.staged.mkdir(exist_ok=True)
    with _lock(workspace) as has_waited:
        if has_waited:
            inputs = Inputs(workspace, scan_workspace(workspace.raw))
        (workspace.staged / cache.BUILT).unlink(missing_ok=True)
        swap.recover(workspace.marts)
        try:
            batches = build_into(workspace, inputs, None if full else workspace.staged, scheduler)
        except DamagedStaging:
            click.echo("staged/ is damaged, so everything is read again.", err=True)
            batches = build_into(workspace, inputs, None, scheduler)
        cache.sweep(workspace.staged, batches)
        made = {
            "staged": [path for batch in batches for path in (batch.receipt, *batch.outputs())],
            "marts": [path for path in workspace.marts.iterdir() if path.is_file()],
            f"marts/{ITEMS}": list((workspace.marts / ITEMS).glob("*")),
        }
        record = {
            "inputs": inputs.fingerprint(),
            "made": {name: cache.describe(paths) for name, paths in made.items()},
        }
        (workspace.staged / cache.BUILT).write_text(json.dumps(record), encoding="utf-8")


class Inputs:
    """The files to build from, with the reference tables of `workspace` or else the packaged ones."""

    def __init__(self, workspace: Workspace, files: list[RawFile]) -> None:
        def find(name: str) -> RawFile:
            path = workspace.reference(name)
            if path.is_dir():
                raise UserError(f"{path} is a folder, but should be a file.")
            return next(scan(str(path.absolute()), f"reference/{name}"))

        self.reference = [find(name) for name in REFERENCE_TABLES]
        self.calibration = find(CALIBRATION)
        known = {file.name for file in (*self.reference, self.calibration)}
        self.files = [file for file in files if file.area != "reference" or file.name not in known]

    def fingerprint(self) -> str:
        code = cache.code_version(resources.PACKAGE, resources.SQL)
        return digest(code, [file.stamp for file in (*self.reference, self.calibration, *self.files)])


class DamagedStaging(UserError):
    pass


def build_into(
    target: Workspace, inputs: Inputs, reuse: Path | None, scheduler: str | None = None
) -> list[cache.Batch]:
    """Stages in the target whatever `reuse` doesn't hold already, and replaces the target's marts."""
    target.staged.mkdir(exist_ok=True)
    kept, new = cache.plan(inputs.files, inputs.reference, target.staged.absolute(), reuse)
    is_long = len(inputs.files) > 1000 or sum(file.size for file in inputs.files) > 10**8
    progress = functools.partial(click.progressbar, file=sys.stderr, hidden=not (is_long and sys.stderr.isatty()))
    with progress(length=sum(len(batch.files) for batch in new), label="Reading ", show_pos=True) as bar:
        for batch in workers.stage_all(new, scheduler):
            bar.update(len(batch.files))

    import duckdb

    from pipeline.marts.steps import STEPS
    from pipeline.marts.write import write_marts

    staged = [path for batch in (*kept, *new) for path in batch.outputs()]
    try:
        with swap.replacing(target.marts) as folder, progress(length=len(STEPS), label="Building") as bar:
            write_marts(staged, Path(inputs.calibration.path), folder, lambda: bar.update(1))
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        cause = str(error).splitlines()[0]
        if isinstance(error, duckdb.OutOfMemoryException):
            raise UserError(f"{cause}. Allow more with, for example, FLOORBOARD_MEMORY=8GB.") from None
        if any(os.strerror(n) in cause for n in _DISK_ERRORS):
            raise UserError(f"the marts could not be written, and are as they were: {cause}") from None
        if kept:
            raise DamagedStaging(f"{reuse} is damaged ({cause}). Run `floorboard build --full`.") from error
        raise
    return [*kept, *new]


def _is_current(workspace: Workspace, inputs: Inputs) -> bool:
    try:
        record = json.loads((workspace.staged / cache.BUILT).read_bytes())
        is_intact = all(cache.is_intact(workspace.root / name, made) for name, made in record["made"].items())
        return is_intact and record["inputs"] == inputs.fingerprint() and not swap.has_debris(workspace.marts)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


@contextlib.contextmanager
def _lock(workspace: Workspace) -> Iterator[bool]:
    """Yields whether another build had to finish first. The system releases the lock if we are killed."""
    import filelock

    lock, has_waited = filelock.FileLock(workspace.staged / cache.LOCK), False
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        click.echo("Another build is running in this workspace. Waiting for it to finish.", err=True)
        lock.acquire()
        has_waited = True
    try:
        yield has_waited
    finally:
        lock.release()

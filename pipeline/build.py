"""The main job: raw/ to staged/ to marts/, redoing only what changed."""

import contextlib
import functools
import importlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.core import locks
from pipeline.core.errors import DamagedStagingError
from pipeline.core.output import DATABASE, Output, listed
from pipeline.core.progress import SILENT, Progress
from pipeline.core.scratch import Holding, clear_leftovers, private_scratch, remove_if_empty, scratch
from pipeline.core.workspace import Workspace, site_output
from pipeline.stage import cache
from pipeline.stage.copies import forget_fetched
from pipeline.stage.inputs import Inputs, stage_inputs
from pipeline.stage.record import LOCK, SCORES, last_build, record_build

if TYPE_CHECKING:
    from pipeline.marts.database import Database

_NEEDED_NEXT = ("pipeline.marts.publish", "pipeline.stats.missing", "pipeline.stats.linking", "pyarrow", "numpy.ma")


def build(
    workspace: Workspace, full: bool = False, keep_steps: bool = False, scheduler: str | None = None,
    progress: Progress = SILENT,
) -> bool:  # fmt: skip
    """Returns whether there was anything to do."""
    holding = Holding(workspace.staged)  # which a cluster's workers can see too
    inputs, staged, marts = Inputs(workspace, holding=holding), Output(workspace.staged), Output(workspace.marts)
    for folder in (marts.folder.parent, marts.folder, staged.folder):
        clear_leftovers(folder)
    fingerprint = inputs.fingerprint(keep_steps)
    if not full and _is_current(workspace, fingerprint):
        return False

    def attempt(is_afresh: bool) -> None:
        has_scores = not is_afresh and not keep_steps and last_build(workspace).get("code") == inputs.code
        old = (staged.folder / SCORES, marts.folder / DATABASE) if has_scores else ()
        with scratch(staged.folder) as new:
            with marts.replacing(at_once=True) as folder, contextlib.ExitStack() as stack:
                reuse, spill = None if is_afresh else staged.folder, folder.with_name("spill")
                db, batches = _staged_database(stack, inputs, staged, reuse, scheduler, spill, progress)
                from pipeline.marts.kept import Kept
                from pipeline.marts.publish import publish

                publish(db, folder, keep_steps, progress, Kept(new / SCORES, *old))
            must_try_again = any(file.fault and file.fault[1] == "not_fetched" for file in inputs.files)
            record_build(staged, marts, new, batches, inputs="" if must_try_again else fingerprint, code=inputs.code)

    with _lock(workspace, progress) as has_waited, contextlib.closing(holding):
        if has_waited:
            inputs = Inputs(workspace, holding=holding)
            fingerprint = inputs.fingerprint(keep_steps)
        try:
            attempt(is_afresh=full)
        except DamagedStagingError:
            progress.notice("restaging")
            attempt(is_afresh=True)
    return True


@contextlib.contextmanager
def build_in_memory(
    inputs: Inputs, tables: Collection[str], out: Path | None = None, progress: Progress = SILENT
) -> Iterator["Database"]:
    """Makes only these tables, and writes nothing. With `out`, all the marts go there if the block ends well."""
    reuse = inputs.workspace.staged.absolute() if inputs.workspace.has_root else None
    with private_scratch() as temporary, contextlib.ExitStack() as stack:
        folder = stack.enter_context(Output(out).replacing()) if out else None
        staged, spill = Output(temporary / "staged"), temporary / "spill"
        db, _ = _staged_database(stack, inputs, staged, reuse, None, spill, progress)
        from pipeline.marts.publish import publish
        from pipeline.marts.run import run_only

        if folder:
            publish(db, folder, False, progress)
        else:
            run_only(db, tables, progress)
        yield db


def clean(workspace: Workspace, progress: Progress = SILENT) -> int:
    """Deletes what floorboard generated in the workspace, and returns the number of files."""
    workspace.require_raw()
    with _lock(workspace, progress):
        every = Output(workspace.marts), Output(workspace.staged), site_output(workspace.site)
        outputs = [output for output in every if listed(output.folder) is not None]
        n_files = sum((output.folder / name).exists() for output in outputs for name in output.files())
        for folder in (workspace.root, *(output.folder for output in every)):
            clear_leftovers(folder)
        for output in outputs:
            output.keep_only([])
        n_files += forget_fetched(workspace.fetched)
    (workspace.staged / LOCK).unlink(missing_ok=True)
    remove_if_empty(workspace.staged)
    return n_files


def _staged_database(
    stack: contextlib.ExitStack, inputs: Inputs, staged: Output, reuse: Path | None, scheduler: str | None, spill: Path,
    progress: Progress,
) -> tuple["Database", list[cache.Batch]]:  # fmt: skip
    """While workers stage, this process opens the database, and imports what the marts and their printing need."""

    @functools.cache
    def opened() -> "Database":
        from pipeline.marts.database import open_database

        return stack.enter_context(open_database(Path(inputs.calibration.path), spill, inputs.request))

    def meanwhile() -> None:
        opened()
        for module in (*_NEEDED_NEXT, *progress.needed_after):
            importlib.import_module(module)

    batches = stage_inputs(inputs, staged, reuse, scheduler, progress, meanwhile)
    return opened().over([path for batch in batches for path in batch.outputs()]), batches


def is_out_of_date(workspace: Workspace) -> bool:
    """Whether its files have changed since the marts were built."""
    has_files = workspace.paths or workspace.raw.is_dir()
    return bool(has_files) and not _is_current(workspace, Inputs(workspace).fingerprint(False))


def _is_current(workspace: Workspace, fingerprint: str) -> bool:
    return last_build(workspace).get("inputs") == fingerprint


@contextlib.contextmanager
def _lock(workspace: Workspace, progress: Progress) -> Iterator[bool]:
    """Yields whether another build had to finish first."""
    workspace.staged.mkdir(exist_ok=True)
    try:
        lock, has_waited = locks.acquire(workspace.staged / LOCK), False
    except TimeoutError:
        progress.notice("waiting_for_lock")
        lock, has_waited = locks.acquire(workspace.staged / LOCK, wait=True), True
    try:
        yield has_waited
    finally:
        lock.release()

"""The main job: raw/ to staged/ to marts/, redoing only what changed."""

import contextlib
import functools
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from pipeline.core import locks, resources, unlisted
from pipeline.core.errors import DamagedStaging, UserError
from pipeline.core.output import Output
from pipeline.core.scratch import clear_leftovers, remove_if_empty, scratch
from pipeline.core.workspace import CALIBRATION, REFERENCE_TABLES, Workspace, marts_output, site_output, staged_output
from pipeline.stage import cache, workers
from pipeline.stage.published import VOCABULARY_TABLES, with_settings
from pipeline.stage.scan import RawFile, digest, scan, scan_workspace


def build(workspace: Workspace, full: bool = False, scheduler: str | None = None) -> None:
    workspace.require_raw()
    staged, marts = staged_output(workspace.staged), marts_output(workspace.marts)
    inputs = Inputs(workspace, scan_workspace(workspace.raw))
    unlisted.recover_marts(marts.folder)
    for folder in (marts.folder.parent, marts.folder, staged.folder):
        clear_leftovers(folder)
    if not full and _is_current(workspace, inputs):
        click.echo("Nothing has changed since the last build.", err=True)
        return
    with _lock(workspace) as has_waited:
        if has_waited:
            inputs = Inputs(workspace, scan_workspace(workspace.raw))
        try:
            with marts.replacing(at_once=True) as folder:
                batches = build_into(staged, folder, inputs, None if full else staged.folder, scheduler)
        except DamagedStaging:
            click.echo("staged/ is damaged, so everything is read again.", err=True)
            with marts.replacing(at_once=True) as folder:
                batches = build_into(staged, folder, inputs, None, scheduler)
        names = [path.name for batch in batches for path in (batch.receipt, *batch.outputs())]
        made = {
            "staged": cache.describe(staged.folder, names),
            "marts": cache.describe(marts.folder, [name for name in marts.files() if not name.endswith(".wal")]),
        }
        with scratch(staged.folder) as new:
            (new / cache.BUILT).write_text(json.dumps({"inputs": inputs.fingerprint(), "made": made}), encoding="utf-8")
            staged.add(new, [cache.BUILT], staged.files())
        staged.keep_only([*names, cache.BUILT])


def clean(workspace: Workspace) -> int:
    """Deletes what floorboard generated in the workspace, and returns the number of files."""
    workspace.require_raw()
    with _lock(workspace):
        outputs = marts_output(workspace.marts), staged_output(workspace.staged), site_output(workspace.site)
        n_files = sum((output.folder / name).exists() for output in outputs for name in output.files())
        clear_leftovers(workspace.root)
        for output in outputs:
            output.keep_only([])
    (workspace.staged / cache.LOCK).unlink(missing_ok=True)
    remove_if_empty(workspace.staged)
    return n_files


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
        self.files = with_settings(
            [file for file in files if file.area != "reference" or file.name not in known], self.reference
        )

    def fingerprint(self) -> str:
        code = cache.code_version(resources.PACKAGE, resources.SQL)
        return digest(code, [file.stamp for file in (*self.reference, self.calibration, *self.files)])


def build_into(
    staged: Output, marts: Path, inputs: Inputs, reuse: Path | None, scheduler: str | None = None
) -> list[cache.Batch]:
    """Stages whatever `reuse` doesn't hold already, and writes the marts into an empty folder."""
    is_long = len(inputs.files) > 1000 or sum(file.size for file in inputs.files) > 10**8
    progress = functools.partial(click.progressbar, file=sys.stderr, hidden=not (is_long and sys.stderr.isatty()))
    with scratch(staged.folder) as folder:
        batches, new = cache.plan(inputs.files, inputs.reference, folder, reuse)
        ours = staged.files()
        with progress(length=sum(len(batch.files) for batch in new), label="Reading ", show_pos=True) as bar:

            def stage(wanted: list[cache.Batch]) -> None:
                for batch in workers.stage_all(wanted, scheduler):
                    staged.add(folder, [path.name for path in (*batch.outputs(), batch.receipt)], ours)
                    batches.append(batch._replace(folder=str(staged.folder)))
                    bar.update(len(batch.files))

            published = [batch for batch in new if batch.files[0].area == "reported"]
            stage([batch for batch in new if batch.files[0].area != "reported"])
            known = tuple(
                str(p) for batch in batches for p in batch.outputs() if cache.table_of(p) in VOCABULARY_TABLES
            )
            stage([batch._replace(vocabulary=known) for batch in published])

    from pipeline.marts.steps import STEPS
    from pipeline.marts.write import write_marts

    files = [path for batch in sorted(batches, key=lambda batch: batch.files[0].name) for path in batch.outputs()]
    with progress(length=len(STEPS), label="Building") as bar:
        write_marts(files, Path(inputs.calibration.path), marts, lambda: bar.update(1))
    return batches


def _is_current(workspace: Workspace, inputs: Inputs) -> bool:
    try:
        record = json.loads((workspace.staged / cache.BUILT).read_bytes())
        is_intact = all(cache.is_intact(workspace.root / name, made) for name, made in record["made"].items())
        return is_intact and record["inputs"] == inputs.fingerprint()
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


@contextlib.contextmanager
def _lock(workspace: Workspace) -> Iterator[bool]:
    """Yields whether another build had to finish first."""
    workspace.staged.mkdir(exist_ok=True)
    try:
        lock, has_waited = locks.acquire(workspace.staged / cache.LOCK), False
    except TimeoutError:
        click.echo("Another build is running in this workspace. Waiting for it to finish.", err=True)
        lock, has_waited = locks.acquire(workspace.staged / cache.LOCK, wait=True), True
    try:
        yield has_waited
    finally:
        lock.release()

"""The entries that are set against each other, each given by its name or by the path of its results."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.analyse.marts import Marts
from pipeline.analyse.opening import COMPARED_TABLES, no_results, opened
from pipeline.analyse.query import first_problems
from pipeline.analyse.table import Record
from pipeline.core.errors import FloorboardError, NotFoundError, did_you_mean
from pipeline.core.names import entry_name, is_there
from pipeline.core.progress import SILENT, Progress
from pipeline.core.request import Side
from pipeline.core.scratch import Holding
from pipeline.core.secrets import redact_path
from pipeline.core.workspace import Workspace, find_database
from pipeline.stage.copies import with_copies
from pipeline.stage.loose import files_of, stored_files, without
from pipeline.stage.scan import RawFile
from pipeline.stage.submitted import as_new, samples_beside


@contextlib.contextmanager
def with_sides(
    workspace: Workspace, sides: Sequence[str | Path], board: str | None, progress: Progress = SILENT
) -> Iterator[tuple[Marts, list[Record]]]:
    """A text is a name if the results at hand have it, as a model's folder often has the model's name."""
    has_results = bool(workspace.paths or find_database(workspace.root))
    paths = {side: Path(side) for side in sides if isinstance(side, Path) or is_there(side)}
    if not has_results and (missing := [side for side in sides if side not in paths]):
        raise NotFoundError(
            f"{missing[0]} is not a path.{did_you_mean(str(missing[0]), os.listdir())} If it is a model's name, add "
            "the path of the results, or name a built workspace with -C."
        )
    if not sides or (has_results and any(isinstance(side, str) for side in sides)):
        with opened(with_samples(workspace), COMPARED_TABLES, [board], progress, is_current=True) as marts:
            paths = {side: path for side, path in paths.items() if not _is_name(marts, side)}
            entries = [_named(marts, str(side)) for side in sides if side not in paths]
            if not paths:
                yield marts, entries
                return
    needs_raw = has_results and not workspace.paths and (len(paths) < len(set(sides)) or len(sides) == 1)
    every_path = [*paths.values(), *workspace.paths]
    workspace = replace(workspace, paths=_with_samples(every_path), is_named=workspace.is_named or needs_raw)
    files = files_of(workspace)
    files = _beside(stored_files(workspace), files) if needs_raw else files
    holding = Holding()
    files = with_copies(without(files, workspace.exclude)[0], workspace, holding)
    own = _sides(every_path, list(paths.values()), files)
    workspace = replace(workspace, request=workspace.request._replace(sides=list(own.values())))
    with contextlib.closing(holding), opened(workspace, COMPARED_TABLES, [board], progress, files=files) as marts:
        new = {name for path in paths.values() for name in own[path].files}
        yield marts, [_held(marts, own[paths[s]]) if s in paths else _named(marts, str(s), new) for s in sides]


def with_samples(workspace: Workspace) -> Workspace:
    """A results file brings the samples logs that were written with it."""
    return replace(workspace, paths=_with_samples(workspace.paths))


def _with_samples(paths: Sequence[Path]) -> tuple[Path, ...]:
    return (*paths, *sorted(log for path in paths for log in samples_beside(path)))


def _beside(stored: list[RawFile], loose: list[RawFile]) -> list[RawFile]:
    known = {os.path.abspath(file.path) for file in stored}
    return stored + [as_new(file) for file in loose if file.path not in known]


def _sides(paths: Sequence[Path], compared: Sequence[Path], files: list[RawFile]) -> dict[Path, Side]:
    """A file belongs to the innermost path that holds it."""
    absolute = {path: os.path.abspath(path) for path in paths}
    base = os.path.commonpath([os.path.dirname(path) for path in absolute.values()])
    tops = {os.path.abspath(top): absolute[path] for path in paths for top in _with_samples([path])}
    names: dict[str, set[str]] = {path: set() for path in absolute.values()}
    for file in files:
        own = Path(os.path.abspath(file.path))
        if top := next((tops[str(top)] for top in (own, *own.parents) if str(top) in tops), None):
            names[top].add(redact_path(file.name))
    return {
        path: Side(redact_path(Path(whole).relative_to(base).as_posix()), sorted(names[whole]), path in compared)
        for path, whole in absolute.items()
    }


def _is_name(marts: Marts, side: str | Path) -> bool:
    return isinstance(side, str) and bool(marts.find(marts.records("from dim_entry"), side, by_part=False))


def _owners(marts: Marts) -> list[Record]:
    files = "select entry_id, source_file from dim_run union all select entry_id, source_file from dim_log"
    return marts.records(f"from dim_entry inner join ({files}) using (entry_id) order by model, lateness")


def _named(marts: Marts, name: str, new_files: set[str] | None = None) -> Record:
    """Where a path has made two entries of one name, the name means the one that isn't from that path."""
    if new_files:
        owners = _owners(marts)
        older = {row["entry_id"] for row in owners if row["source_file"] not in new_files}
        found = marts.pick(marts.records("from dim_entry"), (name,), "there is")
        entries = [entry for entry in found if entry["entry_id"] in older] or found
    else:
        entries = marts.entries(name)
    entries = [entry for entry in entries if entry["checkpoint"] is None] or entries
    if len(entries) > 1:
        latest = sorted(entries, key=lambda entry: -entry["lateness"])[:4]
        raise NotFoundError(f"{name} has several checkpoints. Name one, such as {', '.join(map(entry_name, latest))}.")
    return entries[0]


def _held(marts: Marts, side: Side) -> Record:
    owners, files = _owners(marts), frozenset(side.files)
    entries = list({row["entry_id"]: row for row in owners if row["source_file"] in files}.values())
    if not entries:
        problems = [p for p in first_problems(marts, 200) if p["source_file"] in files]
        raise no_results(f"{side.label} holds no results.", problems[:8])
    if len(entries) > 1:
        raise NotFoundError(
            f"{side.label} holds {len(entries)} entries, such as {' and '.join(map(entry_name, entries[:2]))}. "
            "Give the path of one, or give its name and put the folder last."
        )
    if any(row["entry_id"] == entries[0]["entry_id"] and row["source_file"] not in files for row in owners):
        raise FloorboardError(
            f"{entry_name(entries[0])} has results both in {side.label} and outside it, so the two can't be told "
            "apart. Name them with --paths or --split-by."
        )
    return entries[0] | {"files": files}

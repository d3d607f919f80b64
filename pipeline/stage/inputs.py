"""The files that a build reads, and how they are all staged."""

import contextlib
import zlib
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from pipeline.core import resources
from pipeline.core.errors import ReferenceDataError
from pipeline.core.names import is_own_table
from pipeline.core.output import Output
from pipeline.core.progress import Progress
from pipeline.core.request import Request
from pipeline.core.scratch import Holding, scratch
from pipeline.core.workspace import CALIBRATION, FACT_TABLES, RULE_TABLES, Workspace, table_of
from pipeline.stage import cache, packaged
from pipeline.stage.companions import with_companions
from pipeline.stage.copies import with_copies
from pipeline.stage.loose import files_of, folder_names, without
from pipeline.stage.published import VOCABULARY_TABLES, with_settings
from pipeline.stage.scan import RawFile, digest, scan


def _reference_file(path: Path) -> RawFile:
    if path.is_dir():
        raise ReferenceDataError(f"{path} is a folder, but should be a file.")
    return next(scan(str(path), f"reference/{path.name}"))


class Inputs:
    """The files to build from, and what is asked of them. `files` stand in for the workspace's own.

    Archives are unpacked into `holding`.
    """

    def __init__(
        self, workspace: Workspace, files: list[RawFile] | None = None, holding: Holding | None = None
    ) -> None:
        self.workspace, self._holding = workspace, holding or Holding()
        files, self._unused = without(files_of(workspace) if files is None else files, workspace.exclude)
        own = [workspace.reference(name).absolute() for name in (*RULE_TABLES, *FACT_TABLES)]
        tables = dict.fromkeys([*own, *(resources.REFERENCE / name for name in FACT_TABLES)])
        self.reference = list(map(_reference_file, tables))
        self.calibration = _reference_file(workspace.reference(CALIBRATION).absolute())
        known = {file.name for file in (*self.reference, self.calibration)}
        files = [file for file in files if file.area != "reference" or file.name not in known]
        if workspace.paths and workspace.has_root and (folder := workspace.raw / "reference").is_dir():
            lent = (file for file in scan(str(folder.absolute()), "reference") if is_own_table(file.name))
            files += [file._replace(area="reference") for file in lent]
        self.listed = files

    @cached_property
    def _opened(self) -> tuple[list[RawFile], list[str]]:
        """Only once there is something to build are archives unpacked and objects fetched."""
        files, unused = without(with_copies(self.listed, self.workspace, self._holding), self.workspace.exclude)
        return with_companions(with_settings(files, self.reference)), [glob for glob in unused if glob in self._unused]

    @property
    def files(self) -> list[RawFile]:
        return self._opened[0]

    @property
    def unused_globs(self) -> list[str]:
        return self._opened[1] if self._unused else []

    @cached_property
    def request(self) -> Request:
        return self.workspace.request._replace(folders=folder_names(self.workspace.paths, self.files))

    @cached_property
    def code(self) -> str:
        catalogs = [zlib.crc32(path.read_bytes()) for path in (resources.CATALOG, resources.TOOL_CATALOG)]
        return cache.code_version(resources.PACKAGE, resources.SQL) + digest(catalogs)

    def fingerprint(self, *options: object) -> str:
        stamps = " ".join(file.stamp for file in (*self.reference, self.calibration, *self.listed))
        return digest(self.code, options, self.workspace.request, stamps)


def stage_inputs(
    inputs: Inputs, staged: Output, reuse: Path | None, scheduler: str | None, progress: Progress,
    meanwhile: Callable[[], object],
) -> list[cache.Batch]:  # fmt: skip
    """Stages whatever `reuse` doesn't hold already. Each finished batch is kept, even if the build then dies."""
    from pipeline.stage.workers import Stager

    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(scratch(staged.folder))
        done, new = cache.plan(inputs.files, inputs.reference, folder, reuse)
        ours, n_files = staged.files(), sum(len(batch.files) for batch in new)
        shipped = list(filter(packaged.is_shipped, new))
        new = [batch for batch in new if batch not in shipped]
        stager = stack.enter_context(Stager(new, scheduler))

        def keep(batches: Iterable[cache.Batch]) -> None:
            for batch in batches:
                staged.add(folder, [path.name for path in (*batch.outputs(), batch.receipt)], ours)
                done.append(batch._replace(folder=str(staged.folder)))
                progress.advance("Reading", len(batch.files), n_files)

        progress.advance("Reading", 0, n_files)
        keep(map(packaged.copy_shipped, shipped))
        keep(stager.stage_all([batch for batch in new if batch.files[0].area != "reported"], meanwhile))
        known = tuple(str(path) for batch in done for path in batch.outputs() if table_of(path) in VOCABULARY_TABLES)
        tables = [batch._replace(vocabulary=known) for batch in new if batch.files[0].area == "reported"]
        keep(stager.stage_all(tables, meanwhile))
    return sorted(done, key=lambda batch: batch.files[0].name)

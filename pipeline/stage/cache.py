"""Decides which staged batches still stand, and which files must be read again."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline import __version__
from pipeline.core import resources
from pipeline.stage.scan import RawFile, digest

_FILES_PER_BATCH = 1000
_BYTES_PER_BATCH = 256 * 2**20
_MAX_SMALL_BATCHES = 16


def describe(folder: Path, names: Iterable[str]) -> dict[str, list[int]]:
    """Enough to tell later whether generated files are as they were left."""
    return {name: [(status := (folder / name).stat()).st_size, status.st_mtime_ns] for name in names}


def is_intact(folder: Path, described: dict[str, list[int]]) -> bool:
    try:
        return describe(folder, described) == described
    except OSError:
        return False


def code_version(*folders: Path) -> str:
    """Changes with the code, so that an upgrade never meets files made in another format."""
    code = hashlib.blake2b(__version__.encode(), digest_size=10)
    paths = (os.path.join(top, name) for folder in folders for top, _, names in os.walk(folder) for name in names)
    for path in sorted(path for path in paths if path.endswith((".py", ".sql", ".toml"))):
        with open(path, "rb", buffering=0) as file:
            code.update(file.read())
    return code.hexdigest()


class Batch(NamedTuple):
    folder: str
    code: str
    name: str
    files: list[RawFile]
    is_reference: bool = False
    vocabulary: tuple[str, ...] = ()  # the staged tables that published files are read with

    @property
    def receipt(self) -> Path:
        return Path(self.folder, f"batch-{self.name}.json")

    def record(self, written: list[Path]) -> None:
        """Written last: a batch without its receipt was interrupted, and is staged again."""
        receipt = {
            "code": self.code,
            "stamps": [file.stamp for file in self.files],
            "outputs": describe(Path(self.folder), [path.name for path in written]),
        }
        self.receipt.write_text(json.dumps(receipt), encoding="utf-8")

    def outputs(self) -> list[Path]:
        return [Path(self.folder, name) for name in json.loads(self.receipt.read_bytes())["outputs"]]


def plan(
    files: list[RawFile], reference: list[RawFile], folder: Path, reuse: Path | None
) -> tuple[list[Batch], list[Batch]]:
    """The batches in `reuse` that stand, and the new ones to stage in `folder`."""
    code = code_version(*(resources.PACKAGE / name for name in ("core", "schema", "read", "stage")))
    code += digest(
        resources.CATALOG.stat().st_size, (resources.REFERENCE / "benchmarks.csv").read_bytes()
    )  # for tables
    waiting = {file.stamp: file for file in (*reference, *files)}
    reference_stamps = [file.stamp for file in reference]
    kept = []
    for path in sorted(reuse.glob("batch-*.json")) if reuse else []:
        try:
            receipt = json.loads(path.read_bytes())
            stamps = receipt["stamps"]
            is_reference = stamps[0] in reference_stamps
            stands = receipt["code"] == code and all(stamp in waiting for stamp in stamps)
            if (
                stands
                and is_intact(path.parent, receipt["outputs"])
                and (stamps == reference_stamps or not is_reference)
            ):
                members = [waiting.pop(stamp) for stamp in stamps]
                kept.append(Batch(str(path.parent), code, path.stem.removeprefix("batch-"), members, is_reference))
        except (OSError, ValueError, LookupError, TypeError):
            continue
    # Adding files one at a time must not leave one Parquet file for each.
    small = [batch for batch in kept if _is_small(batch)]
    if len(small) > _MAX_SMALL_BATCHES and waiting:
        kept = [batch for batch in kept if not _is_small(batch)]
        waiting |= {file.stamp: file for batch in small for file in batch.files}

    def new(members: list[RawFile], is_reference: bool = False) -> Batch:
        return Batch(str(folder), code, digest(code, [file.stamp for file in members]), members, is_reference)

    batches: list[Batch] = []
    rest = [file for file in files if file.stamp in waiting]
    for kind in ("log", "other", "published"):
        batches += map(new, _split(file for file in rest if kind_of(file) == kind))
    if reference_stamps[0] in waiting:
        # Early, so that an error in it stops a long build soon, but after two that keep workers busy meanwhile.
        batches.insert(2, new(reference, is_reference=True))
    return kept, batches


def _is_small(batch: Batch) -> bool:
    is_few = len(batch.files) < _FILES_PER_BATCH // 10 and not batch.is_reference
    return is_few and sum(file.size for file in batch.files) < _BYTES_PER_BATCH // 20


def kind_of(file: RawFile) -> str:
    """Logs go apart, so that editing a small file never has them read again. Published tables are read last."""
    if file.area == "reported":
        return "published"
    return "log" if file.size > 4 * 2**20 or "samples_" in file.name.rpartition("/")[2] else "other"


def _split(files: Iterable[RawFile]) -> Iterator[list[RawFile]]:
    members: list[RawFile] = []
    size = 0
    for file in files:
        members.append(file)
        size += file.size * (32 if file.area == "reported" else 1)  # nearly every byte of a table is a score
        if len(members) >= _FILES_PER_BATCH or size >= _BYTES_PER_BATCH:
            yield members
            members, size = [], 0
    if members:
        yield members

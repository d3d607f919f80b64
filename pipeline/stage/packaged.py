"""The packaged reference tables, which are shipped already staged and validated. `make reference` stages them."""

import shutil
from pathlib import Path

from pipeline.core.resources import STAGED_REFERENCE
from pipeline.stage.cache import Batch
from pipeline.stage.scan import RawFile, digest

KEY = "key.txt"  # says which files the shipped tables were made from
_LARGEST = 2**20  # bytes, which is far above any packaged table


def key_of(files: list[RawFile]) -> str | None:
    """Goes by content, so that a workspace's unedited copies are known too."""
    if any(file.fault or file.size > _LARGEST for file in files):
        return None
    try:
        return digest([(file.name, Path(file.path).read_bytes()) for file in files])
    except OSError:
        return None  # staging says what is wrong with it


def is_shipped(batch: Batch) -> bool:
    return batch.is_reference and key_of(batch.files) == (STAGED_REFERENCE / KEY).read_text(encoding="utf-8").strip()


def copy_shipped(batch: Batch) -> Batch:
    tables = sorted(STAGED_REFERENCE.glob("*.parquet"))
    batch.record([shutil.copyfile(path, Path(batch.folder, f"{path.stem}-{batch.name}.parquet")) for path in tables])
    return batch

"""Says whose fault it is when DuckDB fails during a build."""

import errno
import os
from pathlib import Path

import duckdb

from pipeline.core.errors import DamagedStagingError, FloorboardError, InternalError
from pipeline.core.sqltext import read_parquet

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EROFS)


def internal_error(cause: str) -> InternalError:
    return InternalError(
        f"floorboard itself failed, and the marts are as they were ({cause}). "
        "Please report this, with the files that were added last."
    )


def diagnose(error: duckdb.Error, staged: list[Path]) -> FloorboardError:
    cause = str(error).splitlines()[0]
    if isinstance(error, duckdb.OutOfMemoryException):
        return FloorboardError(f"{cause}. Allow more with, for example, FLOORBOARD_MEMORY=8GB.")
    if any(os.strerror(number) in cause for number in _DISK_ERRORS):
        return FloorboardError(f"the marts could not be written, and are as they were: {cause}")
    if "corrupt" in cause.lower():  # the last build's scores
        return DamagedStagingError(f"{cause}. Run `floorboard build --full`.")
    with duckdb.connect() as connection:
        for path in staged:
            try:
                connection.execute(f"select max(hash(columns(*))) from ({read_parquet([path])})")
            except duckdb.Error:
                return DamagedStagingError(f"{path} is damaged. Run `floorboard build --full`.")
    return internal_error(": ".join([*getattr(error, "__notes__", []), cause]))

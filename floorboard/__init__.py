"""Leaderboards that can be trusted, from lm-evaluation-harness output.

    import floorboard

    floorboard.rank("results/", common=True)
    ws = floorboard.open("my-board")
    ws.board("all")

Tables are polars DataFrames. Nothing is printed, and every expected failure is a FloorboardError.
"""

from pipeline import __version__
from pipeline.api import Build, Workspace, open, rank
from pipeline.core.errors import (
    FloorboardError,
    InternalError,
    NoResultsError,
    NotComparableError,
    NotFoundError,
    QueryError,
    ReferenceDataError,
)

__all__ = [
    "Build",
    "FloorboardError",
    "InternalError",
    "NoResultsError",
    "NotComparableError",
    "NotFoundError",
    "QueryError",
    "ReferenceDataError",
    "Workspace",
    "__version__",
    "open",
    "rank",
]

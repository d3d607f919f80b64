"""What the commands say beside their results, as Python warnings."""

import inspect
import warnings
from collections.abc import Iterable, Sequence

from pipeline.analyse.marts import Marts
from pipeline.analyse.pairs import Pair
from pipeline.analyse.query import SEVERITIES, count_problems, first_problems
from pipeline.core.errors import FloorboardWarning
from pipeline.present.pairs import grouped_remarks
from pipeline.present.problems import problem_line, unused_option_notes

_MOST_PROBLEMS = 10


def warn(notes: Iterable[str]) -> None:
    """Each points at the caller's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("pipeline.", "contextlib")):
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, FloorboardWarning, stacklevel=level)


def warn_of_problems(marts: Marts) -> None:
    counts = count_problems(marts)
    notes = list(map(problem_line, first_problems(marts, _MOST_PROBLEMS, SEVERITIES[:2])))
    if n_more := counts["error"] + counts["warning"] - len(notes):
        notes.append(f"There are {n_more:,} more problems. `floorboard.open(path).problems()` has them all.")
    warn(notes)


def warn_of_inputs(marts: Marts) -> None:
    warn(unused_option_notes(marts))
    warn_of_problems(marts)


def warn_of_unlike(pairs: Sequence[Pair]) -> None:
    warn(grouped_remarks([pair for pair in pairs if pair.changes or pair.is_unordered or not pair.has_same_extent]))

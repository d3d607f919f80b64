"""What runs measured, and how. It says which of them would compete for a cell, and which are only copies."""

import itertools
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from pipeline.core.grouping import group_by
from pipeline.marts.database import Database
from pipeline.marts.factors.offers import File
from pipeline.read.strays import is_note

Settings = dict[str, str]
# These also change with the tool's version. Any other setting differs only because the owner chose it.
_INCIDENTAL = {"prompt", "pattern", "sampler", "split"}
_TASKS = """
    with ways as (
        select
            run_id, lower(coalesce(root, lookup_name, task)) as name, sum(hash(value, task, metric, filter)) as scores,
            (n_shot_used, arg_min(prompt_hash, (root is not null, task)), arg_min(setup, (task, filter, metric))) as way
        from stg_measurement
        where run_id in (select unnest(string_split(?, ' '))::bigint)
        group by run_id, name, n_shot_used
    ),
    tasks as (
        select run_id, name, list_sort(list(way)) as ways, hash(sum(scores)) as scores from ways group by run_id, name
    ),
    runs as (select run_id, list_sort(list((name, ways, scores))) as tasks from tasks group by run_id)
    select [(task[1], task[2]) for task in tasks], list((run_id, [task[3] for task in tasks])) from runs group by 1
"""
_PRINTED = """
    select run_id, list(distinct printf('%.4f', value)) from stg_measurement
    where run_id in (select unnest(string_split(?, ' '))::bigint) group by run_id
"""


class _Way(NamedTuple):
    """What runs of one command share."""

    tasks_id: int
    tool: str
    item_limit: float | None
    has_chat_template: bool


class Measured:
    """Most runs have no rival, so their tasks are read only when asked for."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.tasks: dict[File, dict[str, list[Settings]]] = {}
        self.scores: dict[File, tuple[int, ...]] = {}  # a hash for each of its tasks

    def load(self, files: Iterable[File]) -> None:
        new = [file for file in files if file not in self.tasks]
        by_id = {file.run_id: file for file in new if file.run_id is not None}
        self.tasks |= dict.fromkeys(new, _LOGGED)
        for lines, runs in self.db.rows(_TASKS, " ".join(map(str, by_id))) if by_id else ():
            tasks: dict[str, list[Settings]] = {}
            for task, ways in lines:
                tasks[task] = [_settings(*way) for way in ways]
            for run_id, scores in runs:
                self.tasks[by_id[run_id]], self.scores[by_id[run_id]] = tasks, tuple(scores)

    def rivals(self, files: Iterable[File]) -> Iterator[list[File]]:
        """Sets of these runs in which any two would fill one cell of a row."""
        for own in group_by((file for file in files if not file.original), lambda file: file.at).values():
            ways = group_by(own, self._way)
            yield from (alike for alike in ways.values() if len(alike) > 1)
            holders = group_by(((task, way) for way in ways for task in self.tasks[ways[way][0]]), lambda it: it[0])
            pairs = {(a, b) for held in holders.values() for (_, a), (_, b) in itertools.combinations(held, 2)}
            for a, b in pairs:
                is_met = a[1:] == b[1:] and _meet(self.tasks[ways[a][0]], self.tasks[ways[b][0]])
                if is_met and not self._only_overlap(ways[a], ways[b]):
                    yield ways[a] + ways[b]

    def compete(self, places: Mapping[File, object]) -> bool:
        """Whether runs in different places would fill one cell."""
        return any(len({places[file] for file in own}) > 1 for own in self.rivals(places) if own[0].run_id is not None)

    def _only_overlap(self, some: list[File], others: list[File]) -> bool:
        """Two suites may share a task. If they agree on it to the last digit, there is nothing to choose between."""
        own, theirs = (list(self.tasks[files[0]]) for files in (some, others))
        places = [[tasks.index(task) for task in sorted(set(own) & set(theirs))] for tasks in (own, theirs)]
        a, b = (
            {tuple(self.scores[file][place] for place in shared) for file in files}
            for files, shared in zip((some, others), places, strict=True)
        )
        return own != theirs and (a <= b or b <= a)

    def _way(self, file: File) -> _Way:
        return _Way(id(self.tasks[file]), file.tool, file.item_limit, bool(file.has_chat_template))

    def mark_copies(self, files: list[File]) -> None:
        """A copy has its original's scores, and its time or else its very bytes. So has a table that a run printed."""
        runs = sorted((file for file in files if file in self.scores and not file.original), key=_distance)
        marks = group_by(runs, lambda file: (self.scores[file], file.at, file.checksum or file.time or file))
        for first, *others in marks.values():
            for other in others:
                other.original = first if other.source_file != first.source_file else None
        if len(runs) > 1 and any(file.kind == "console" for file in runs):
            self._mark_printings([file for file in runs if not file.original])

    def _mark_printings(self, runs: list[File]) -> None:
        found = dict(self.db.rows(_PRINTED, " ".join(str(file.run_id) for file in runs)))
        numbers = {file: set(found[file.run_id]) for file in runs}
        holders = group_by(((number, file) for file in runs for number in numbers[file]), lambda it: it[0])
        for file in (file for file in runs if file.kind == "console"):
            sources = (
                other
                for _, other in holders[min(numbers[file])]
                if _distance(other)[:2] < _distance(file)[:2] and numbers[file] <= numbers[other] and not other.original
            )
            file.original = max(sources, key=lambda other: _n_shared_words(file, other), default=None)


_LOGGED: dict[str, list[Settings]] = {}  # for samples logs, whose settings are not known


def _settings(shots: int | None, prompt: str | None, setup: str | None) -> Settings:
    known = json.loads(setup or "{}") | {"shots": shots, "prompt": prompt}
    return {key: str(value) for key, value in known.items() if value is not None}


def _distance(file: File) -> tuple[bool, bool, int, str]:
    """How unlikely it is to be the original."""
    is_retold = file.kind == "console" and file.source_file.lower().endswith(".md") and is_note(file.source_file)
    return file.kind == "console", is_retold, file.source_file.count("/"), file.source_file


def _n_shared_words(file: File, other: File) -> int:
    own, theirs = ("".join(c if c.isalnum() else " " for c in it.source_file).split() for it in (file, other))
    return len(set(own) & set(theirs))


def _meet(a: dict[str, list[Settings]], b: dict[str, list[Settings]]) -> bool:
    """Where the owner changed how one task is measured, that is why there are two runs, whatever else they share."""
    changes = [
        min(({key for key in x.keys() & y.keys() if x[key] != y[key]} for x in a[task] for y in b[task]), key=len)
        for task in a.keys() & b.keys()
    ]
    return not all(changes) and all(changed <= _INCIDENTAL for changed in changes)

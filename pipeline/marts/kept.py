"""Scores are kept from one build to the next, so that a change scores only the entries that it touches.

The steps marked `per: entry` make an entry's rows from that entry's own rows, and from small tables that name no entry,
such as the recipes. A hash of all those is the entry's version, and while that stays the same, so do its rows.
"""

import contextlib
import functools
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import duckdb

from pipeline.core.grouping import group_by
from pipeline.core.sqltext import literal
from pipeline.marts import sqlfile
from pipeline.marts.database import Database
from pipeline.marts.steps import PUBLISHED, Step, steps_for


class Kept(NamedTuple):
    """The marts have the published rows, so only the other steps' rows need a file of their own."""

    new_scores: Path
    old_scores: Path | None = None
    old_marts: Path | None = None


def keeping(db: Database, steps: list[Step], kept: Kept) -> list[Step]:
    """Steps that make the same tables, but take what they can from the last build and save it for the next."""
    db.connection.execute(f"attach {literal(kept.new_scores)} as new_scores (row_group_size 32768)")
    has_old = False
    with contextlib.suppress(duckdb.Error):  # as where someone has the marts open for writing
        if kept.old_scores and kept.old_marts:
            for name, path in (("old_scores", kept.old_scores), ("old_marts", kept.old_marts)):
                db.connection.execute(f"attach {literal(path)} as {name} (read_only)")
            has_old = True
    changed: dict[Step, Step] = {}
    added = []
    for number, own in enumerate(group_by(filter(_is_per_entry, steps), _waits_for).values()):
        wanted = {name for step in steps if step not in own for name in step.reads}
        passing = _Pass(f"pass_{number}", own, wanted, has_old)
        added += passing.added_steps()
        changed |= {step: passing.narrowed(step) for step in own if has_old}
    steps = [changed.get(step, step) for step in steps]
    return [*added, *steps] if has_old else [*steps, *added]


def _is_per_entry(step: Step) -> bool:
    return any(name in sqlfile.paths() and sqlfile.load(name).is_per_entry for name in step.makes)


def _waits_for(step: Step) -> frozenset[Step]:
    """The steps before it that need every entry's scores, as the choice of a column's protocol does."""
    before = (other for other in steps_for(step.reads) if not _is_per_entry(other))
    return frozenset(filter(_follows_scores, before))


@functools.cache
def _follows_scores(step: Step) -> bool:
    return any(map(_is_per_entry, steps_for(step.reads)))


class _Pass:
    """Steps that run on the touched entries alone, in a schema whose tables hide the whole ones."""

    def __init__(self, name: str, steps: list[Step], wanted: set[str], has_old: bool) -> None:
        made = {table for step in steps for table in step.makes}
        self.name, self.has_old = name, has_old
        self.reads = frozenset(table for step in steps for table in step.reads) - made | {"dim_run"}
        self.results = made & wanted
        self.is_narrowed = False
        self.empty: set[str] = set()

    def added_steps(self) -> list[Step]:
        versions = f"{self.name}_versions"
        saved = sorted({versions, *self.results}.difference(PUBLISHED))
        return [
            Step((versions,), self.reads, self._find_touched),
            *(Step((), frozenset([table]), functools.partial(_save, table)) for table in saved),
        ]

    def narrowed(self, step: Step) -> Step:
        return Step(step.makes, step.reads | {f"{self.name}_versions"}, functools.partial(self._run, step))

    def _find_touched(self, db: Database) -> None:
        keys = {table: _key(db, table) for table in sorted({name.partition(".")[0] for name in self.reads})}
        shared = [db.values(f"select sum(hash(t))::varchar from {table} as t") for table in keys if not keys[table]]
        own = " union all ".join(_own_hashes(table, key) for table, key in keys.items() if key)
        versions = f"{self.name}_versions"
        db.create(versions, f"select entry_id, hash(sum(rows), ?) as version from ({own}) group by all", str(shared))
        if not self.has_old:
            return
        db.connection.execute(f"create schema {self.name}")
        same = f"from {versions} natural semi join old_scores.{versions}"
        db.create(f"{self.name}.untouched", f"select entry_id, run_id from ({same}) left join dim_run using (entry_id)")
        self.is_narrowed = f"{self.name}.untouched" not in db.empty
        for table, key in keys.items() if self.is_narrowed else ():
            if key:
                db.create(f"{self.name}.{table}", f"from {table} anti join {self.name}.untouched using ({key})")

    def _run(self, step: Step, db: Database) -> None:
        if not self.is_narrowed:
            return step.run(db)
        db.connection.execute(f"set search_path = '{self.name},main'")
        step.run(replace(db, empty=self.empty))
        db.connection.execute("reset search_path")
        for table in self.results.intersection(step.makes):
            old = f"{'old_marts' if table in PUBLISHED else 'old_scores'}.{table}"
            kept = f"from {old} semi join {self.name}.untouched using ({_key(db, old)})"
            db.create(table, f"{kept} union all from {self.name}.{table}", as_view=True)
        return None


def _key(db: Database, table: str) -> str | None:
    """The column that says whose a row is."""
    columns = db.connection.sql(f"from {table}").columns
    return next((key for key in ("entry_id", "run_id") if key in columns), None)


def _own_hashes(table: str, key: str) -> str:
    hashes = f"select {key}, hash('{table}', sum(hash(t))) as rows from {table} as t group by {key}"
    return hashes if key == "entry_id" else f"select entry_id, rows from ({hashes}) inner join dim_run using (run_id)"


def _save(table: str, db: Database) -> None:
    db.connection.execute(f"create table new_scores.{table} as from {table}")

"""Finds the rows that each line of the owner's own table is about, by name or by factors."""

import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pipeline.core.errors import did_you_mean
from pipeline.core.grouping import group_by
from pipeline.core.levels import identity
from pipeline.core.names import entry_name
from pipeline.core.values import slug
from pipeline.marts import sqlfile
from pipeline.marts.database import Database
from pipeline.schema.declare import Row
from pipeline.schema.staged import OwnCell, Problem

_NAME_HEADINGS = ("model", "display_name", "model_name", "name")
Line = dict[str, OwnCell]  # by heading


class OwnValue(Row):
    entry_id: str
    heading: str
    text: str | None
    number: float | None
    unit: str | None
    position: int
    source_file: str


def join_own_columns(db: Database) -> None:
    values, problems = join_cells(db, [OwnCell(*row) for row in db.rows("from stg_own_cell")])
    db.store("int_own_value", OwnValue, values)
    db.store("int_own_problem", Problem, problems)


def join_cells(db: Database, cells: Sequence[OwnCell]) -> tuple[list[OwnValue], list[Problem]]:
    if not cells:
        return [], []
    join = _Join(db)
    for _, table in sorted(group_by(cells, lambda cell: (cell.source_file, cell.table_no)).items()):
        lines = [{cell.heading: cell for cell in own} for own in group_by(table, lambda cell: cell.row_no).values()]
        join.add([line for line in lines if line.keys() == lines[0].keys()])  # validation may have set a cell aside
    return join.values(), join.problems


class _Join:
    def __init__(self, db: Database) -> None:
        query = "select entry_id, model, checkpoint, display_name, alias_list from dim_entry"
        self.entries = {row["entry_id"]: row for row in db.records(f"{query} inner join dim_model using (model)")}
        self.by_level: dict[str, dict[str | float, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.by_name: list[dict[str | float, set[str]]] = [defaultdict(set) for _ in range(4)]  # the surest first
        for row in db.records(sqlfile.load("entry_factors").select, ["model"]):
            if row["makes_rows"]:
                self.by_level[slug(row["factor"])][identity(row["value"])].add(row["entry_id"])
            for name in (row["value"], row["value"].rpartition("/")[2]):  # a label, or the weights without theirs
                self.by_name[3][identity(name)].add(row["entry_id"])
        for entry_id, entry in self.entries.items():
            self.by_level["checkpoint"][identity(entry["checkpoint"] or "")].add(entry_id)
            for index, names in zip(self.by_name, _names(entry), strict=False):
                for name in (*names, *(f"{name}@{entry['checkpoint']}" for name in names if entry["checkpoint"])):
                    index[name if index is self.by_name[0] else identity(name)].add(entry_id)
        self.found: dict[tuple[str, str], list[tuple[OwnCell, str | None]]] = defaultdict(list)  # with their seeds
        self.problems: list[Problem] = []

    def add(self, lines: list[Line]) -> None:
        factors = [heading for heading in lines[0] if slug(heading) in self.by_level]
        seed = next((heading for heading in lines[0] if slug(heading) == "seed" and heading not in factors), None)
        name = self._name_column(lines, factors)
        for line in lines:
            keys = [cell for heading, cell in line.items() if heading == name or heading in factors]
            own = [cell for heading, cell in line.items() if heading and cell not in keys and heading != seed]
            for entry_id in self._rows_of(line, name, factors, keys):
                for cell in own:
                    self.found[cell.heading, entry_id].append((cell, line[seed].text if seed else None))
            for cell in own:
                if cell.fault:
                    message = f"line {cell.line}: {cell.heading} is {cell.fault}. It is left blank."
                    self.problems.append(Problem(cell.source_file, "warning", "bad_value", message))

    def _name_column(self, lines: list[Line], factors: list[str]) -> str | None:
        """The one that is called so, or else, if no column is a factor, the one that names the most rows."""
        if called := [heading for wanted in _NAME_HEADINGS for heading in lines[0] if slug(heading) == wanted]:
            return called[0]
        return None if factors else max(lines[0], key=lambda own: sum(bool(self._named(it[own])) for it in lines))

    def _named(self, cell: OwnCell) -> set[str]:
        keys = (cell.text or "", *[identity(cell.text or "")] * 3)
        return next((index[key] for index, key in zip(self.by_name, keys, strict=True) if key and key in index), set())

    def _rows_of(self, line: Line, name: str | None, factors: list[str], keys: list[OwnCell]) -> list[str]:
        rows = set(self.entries) if name is None else self._named(line[name])
        for heading in factors:
            levels = self.by_level[slug(heading)]
            # A baseline often lacks a factor, such as bits, that the table still gives a value.
            rows = rows & levels.get(identity(line[heading].text or ""), set()) or (
                set() if name is None and line[heading].text else rows.difference(*levels.values())
            )
        said = ", ".join(cell.text or "(blank)" for cell in keys)[:120]
        models = sorted({self.entries[entry_id]["display_name"] for entry_id in rows})
        if not rows:
            hint = did_you_mean(said, map(entry_name, self.entries.values())) if len(self.problems) < 10 else ""
            self._unmatched(keys[0], f"{said} matches no row, so it is not used.{hint}")
        elif len(models) > 1:
            outcome = "so each takes it" if name is None else "so it is not used. Give one row's whole name"
            message = f"{said} matches {len(models)} rows, such as {' and '.join(models[:2])}, {outcome}."
            self._unmatched(keys[0], message)
        return sorted(rows) if name is None or len(models) == 1 else []

    def values(self) -> list[OwnValue]:
        positions = {heading: n for n, heading in enumerate(dict.fromkeys(heading for heading, _ in self.found), 1)}
        numeric = {heading for (heading, _), own in self.found.items() for cell, _ in own if cell.number is not None}
        values = []
        for (heading, entry_id), lines in self.found.items():
            given = {
                (seed, cell.number if heading in numeric else cell.text): cell
                for cell, seed in lines
                if cell.text and not cell.fault and (cell.number is not None or heading not in numeric)
            }
            if not (cells := list(given.values())):
                continue
            if len({seed if heading in numeric else None for seed, _ in given}) < len(set(given)) and (
                len({value for _, value in given}) > 1
            ):
                message = f"{heading} of {entry_name(self.entries[entry_id])} differs from line {cells[0].line}'s"
                self._unmatched(cells[-1], f"{message}, so it is left blank. Keep one of them.")
                continue
            numbers = [cell.number for cell in cells if cell.number is not None]
            text, number = (None, statistics.fmean(numbers)) if numbers else (cells[0].text, None)
            unit, source_file = cells[0].unit, cells[0].source_file
            values.append(OwnValue(entry_id, heading, text, number, unit, positions[heading], source_file))
        return values

    def _unmatched(self, cell: OwnCell, message: str) -> None:
        self.problems.append(Problem(cell.source_file, "warning", "unmatched_line", f"line {cell.line}: {message}"))


def _names(entry: dict[str, Any]) -> tuple[list[str], ...]:
    """As written, in any spelling, and without the owner or the path. A mere part could be another model's name."""
    whole = [entry["model"], entry["display_name"], *entry["alias_list"]]
    return whole, whole, [re.sub(r"^[^(]*/", "", name) for name in whole]

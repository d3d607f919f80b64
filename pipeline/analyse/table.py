"""Rows and columns, as an answer."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from pipeline.core.grouping import group_by

Record = dict[str, Any]


def grouped(rows: list[Record], *keys: str) -> dict[Any, list[Record]]:
    return group_by(rows, itemgetter(*keys))


@dataclass
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    notes: list[str] = field(default_factory=list)
    best: set[tuple[int, int]] = field(default_factory=set)  # the rows and columns to set in bold
    errors: dict[tuple[int, int], float] = field(default_factory=dict)  # to print after those cells
    marks: dict[tuple[int, int], str] = field(default_factory=dict)  # which the notes explain
    subheads: dict[int, str] = field(default_factory=dict)  # a second line for those columns' headers
    caption: str | None = None
    gaps: dict[tuple[int, int], tuple[float, str]] = field(default_factory=dict)  # in brackets there, with a mark
    signed: set[int] = field(default_factory=set)  # the columns that hold gaps
    digits: dict[int, int] = field(default_factory=dict)  # for the columns that keep their own decimals
    breaks: set[int] = field(default_factory=set)  # the rows that start a block
    foot: str | None = None  # the one of the notes that must be seen, even where there is no caption

    @classmethod
    def of(cls, records: Sequence[Record], columns: Sequence[str] = ()) -> "Table":
        columns = columns or (list(records[0]) if records else [])
        return cls(columns, [[record.get(column) for column in columns] for record in records])

    @classmethod
    def filled(cls, records: Sequence[Record]) -> "Table":
        """Without the columns that are empty throughout."""
        return cls.of(records, [name for name in records[0] if any(record[name] is not None for record in records)])

    @classmethod
    def fetch(cls, relation: Any) -> "Table":
        # Python can't hold a time zone without another package.
        casts = ["::varchar" if str(kind) == "TIMESTAMP WITH TIME ZONE" else "" for kind in relation.types]
        plain = (
            relation.project(", ".join(f"#{i}{cast}" for i, cast in enumerate(casts, 1))) if any(casts) else relation
        )
        return cls(relation.columns, plain.fetchall())

    def records(self) -> list[Record]:
        """A query may give two columns one name. The later one is then numbered, so that neither is lost."""
        keys: dict[str, None] = {}
        for name in self.columns:
            numbered = (f"{name}_{number}" for number in itertools.count(1))
            free = (key for key in numbered if key not in keys and key not in self.columns)
            keys[next(free) if name in keys else name] = None
        return [dict(zip(keys, row, strict=True)) for row in self.rows]

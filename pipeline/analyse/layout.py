"""The columns that an author may ask for, by name."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import duckdb

from pipeline.analyse.board import Board
from pipeline.analyse.choice import benchmark_of
from pipeline.analyse.traits import Trait
from pipeline.core.errors import FloorboardError, NotFoundError, did_you_mean
from pipeline.core.sqltext import identifier

_ENDINGS = ("", "_stderr", "_stddev", "_delta", "_significant", "_delta_significant")


class Layout(NamedTuple):
    columns: tuple[str, ...] = ()
    errors: bool = False
    caption: str | None = None


PLAIN = Layout()


def columns_named(names: Sequence[str], known: Collection[str], board: Board | None = None) -> list[str]:
    """A board's benchmark may also go by the name that it is shown with, or by its task's."""
    spellings = {b["name"].lower(): b["benchmark"] for b in board.benchmarks} if board else {}
    spellings |= {column.lower(): column for column in known}
    found = []
    for name in names:
        column = spellings.get(name.lower()) or (board and benchmark_of(board.marts, name.lower(), known))
        if not column or column not in known:
            hint = did_you_mean(name, known) or f" The columns are {', '.join(list(known)[:40])}."
            raise NotFoundError(f"there is no column {name}.{hint}")
        found.append(column)
    return list(dict.fromkeys(found))


def sort_key(key: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.+?)[: ]+(asc|desc)", key, re.IGNORECASE)
    return (found[1], found[2].lower()) if found else (key, "")


def arranged(relation: duckdb.DuckDBPyRelation, layout: Layout, sort: Sequence[str]) -> duckdb.DuckDBPyRelation:
    """Any table that is not a board. Ties keep their order."""
    if layout.errors:
        raise FloorboardError("--errors is for a board. A table has its errors as columns.")
    known = relation.columns
    if terms := [
        f"{identifier(columns_named([name], known)[0])} {way} nulls last" for name, way in map(sort_key, sort)
    ]:
        numbered = relation.project("*, row_number() over () as sorted_from")
        relation = numbered.order(f"{', '.join(terms)}, sorted_from").project("* exclude (sorted_from)")
    chosen = columns_named(layout.columns, known)
    return relation.project(", ".join(map(identifier, chosen))) if chosen else relation


def trait_columns(board: Board, asked: Sequence[str] = ()) -> dict[str, Trait]:
    """Those that make the blocks, the factors, the own columns, and any other factor that is asked for.

    Each has its own name, unless one of the board's columns has it, as `rank` may be both.
    """
    taken = {name.lower() + end for name in (*board.wide_columns, "delta") for end in _ENDINGS}
    taken |= {"baseline", "notes", "ranks", "listed_at", "n_raw_benchmarks"}
    others = (board.traits.find(name) for name in asked if name.lower() not in taken)
    columns: dict[str, Trait] = {}
    for trait in (*board.grouping, *board.traits.factors, *board.traits.own, *filter(None, others)):
        if trait not in columns.values() and any(trait.of(row) is not None for row in board.rows):
            name = trait.name
            while name.lower() in taken and not trait.is_of_entry:
                name += "_own" if trait.is_own else "_factor"
            columns[name] = trait
            taken.add(name.lower())
    return columns

"""What is known of each row besides its scores: its factors, and the owner's own columns."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record, grouped
from pipeline.core.errors import BadFile, FloorboardError, NotFoundError, did_you_mean
from pipeline.core.grouping import group_by
from pipeline.core.levels import as_numbers, identity, natural
from pipeline.core.values import slug, tidy, whole

_OF_ENTRIES = ("checkpoint", "step", "architecture", "params")
_CONDITION = re.compile(r"([^=!<>]+)(==?|!=|<=?|>=?)(.*)")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass
class Trait:
    name: str
    values: dict[str, Any] = field(default_factory=dict)  # by entry_id
    is_own: bool = False
    is_from_paths: bool = False
    is_of_entry: bool = False  # so that the board has its column already
    unit: str | None = None

    def of(self, row: Record) -> Any:
        return self.values.get(row["entry_id"])

    def levels(self, rows: list[Record]) -> list[Any]:
        return sorted({self.of(row) for row in rows} - {None}, key=lambda level: (natural(level), str(level)))


class Block(NamedTuple):
    levels: dict[str, Any]  # of the traits that make the blocks
    rows: list[Record]


class Traits:
    def __init__(self, marts: Marts, own_tables: Sequence[Path] = ()) -> None:
        self.marts, self.has_asked_for_steps = marts, False
        self.problems: list[Record] = []  # of those tables
        self.own_tables = own_tables

    @cached_property
    def factors(self) -> list[Trait]:
        """Those that make rows."""
        return self._factors([])

    def _factors(self, named: list[str]) -> list[Trait]:
        found = grouped(self.marts.ask("entry_factors", named), "factor")
        pattern = (self.marts.inputs.workspace.request.paths or "").lower() if self.marts.inputs else ""
        return [
            Trait(name, {row["entry_id"]: row["value"] for row in own}, is_from_paths=bool(own[0]["is_from_paths"]))
            for name, own in sorted(found.items(), key=lambda it: len(pattern.partition(f"{{{it[0]}}}")[0]))
        ]

    @cached_property
    def own(self) -> list[Trait]:
        """A column of a table that was named takes the place of the workspace's."""
        columns = grouped(self.marts.records("from dim_own_value order by position"), "heading")
        for path in self.own_tables:
            columns |= grouped(self._joined(path), "heading")
        return [Trait(name, _values(own), is_own=True, unit=own[0]["unit"]) for name, own in columns.items()]

    def _joined(self, path: Path) -> list[Record]:
        from msgspec.structs import asdict

        from pipeline.core.text import open_bytes
        from pipeline.marts.database import Database
        from pipeline.marts.python.own_columns import join_cells
        from pipeline.read.own_table import read_own_table
        from pipeline.read.rows import Rows
        from pipeline.schema.staged import OwnCell

        if not path.is_file():
            raise NotFoundError(f"{path} is not a file.")
        try:
            with open_bytes(str(path)) as file:
                read_own_table(file, rows := Rows(str(path)))
        except BadFile as error:
            raise FloorboardError(f"{path}: {error}") from None
        values, problems = join_cells(Database(self.marts.connection), rows.of(OwnCell))
        if not values:
            cause = problems[0].message if problems else "it has no column besides those that name the rows."
            known = ", ".join(trait.name for trait in self.factors)
            fix = f"Name the rows in a column `model`{f', or by their factors: {known}' if known else ''}."
            raise NotFoundError(f"{path} gives no row a value: {cause} {fix}")
        self.problems += map(asdict, problems)
        return list(map(asdict, values))

    def find(self, name: str) -> Trait | None:
        wanted = slug(name)
        others = [] if wanted in _OF_ENTRIES else [name.lower()]
        known = (trait for trait in (*self.factors, *self.own) if slug(trait.name) == wanted)
        if trait := next(known, None) or next((it for it in self._factors(others) if slug(it.name) == wanted), None):
            return trait
        if wanted == "base":
            from pipeline.analyse.bases import base_names

            return Trait(wanted, base_names(self.marts))
        if wanted not in _OF_ENTRIES:
            return None
        self.has_asked_for_steps |= wanted in ("checkpoint", "step")
        rows = self.marts.records(f"select entry_id, {wanted} from dim_entry where {wanted} is not null")
        return Trait(wanted, {row["entry_id"]: row[wanted] for row in rows}, is_of_entry=True)

    def named(self, name: str) -> Trait:
        if trait := self.find(name.strip()):
            return trait
        known = self.marts.values("select distinct factor from dim_factor where role <> 'repeat' order by all")
        known = list(dict.fromkeys([*known, *(trait.name for trait in self.own), "base", *_OF_ENTRIES]))
        hint = did_you_mean(name, known) or f" There are {', '.join(known[:20])}."
        fix = (
            "--split-by seed makes it one"
            if slug(name) == "seed"
            else "--paths '{size}/{method}/**' names a path's parts"
        )
        raise NotFoundError(f"the rows have no factor {name}.{hint} {fix}.")

    def where(self, rows: list[Record], conditions: Sequence[str]) -> list[Record]:
        """The rows that meet them all. `size=1b,7b` takes either, and a value may be a glob."""
        for text in (own for given in conditions for own in re.split(r"[,;](?=[^,;=!<>()]+[=!<>])", tidy(given))):
            if not (found := _CONDITION.fullmatch(text)):
                raise FloorboardError(f"the condition {text[:80]} should be FACTOR=VALUE, such as size=1b.")
            trait, wanted = self.named(found[1]), [own.strip(" '\"") for own in (found[3], *found[3].split(","))]
            levels = trait.levels(rows)
            if found[2] in _ORDERS:
                kept = _within(text, trait, levels, _ORDERS[found[2]], wanted[0])
            else:
                is_wanted = found[2] != "!="
                kept = {level for level in (*levels, None) if any(_is(level, own) for own in wanted) == is_wanted}
            if not (rows := [row for row in rows if trait.of(row) in kept]):
                known = f"The values of {trait.name} are {', '.join(map(level_text, levels[:20]))}."
                raise NotFoundError(f"no row has {text}. {known if levels else 'Is the row on another --board?'}")
        return rows


def blocks_of(rows: list[Record], traits: Sequence[Trait]) -> list[Block]:
    """In their natural order, with the rows that lack a value last."""
    found = group_by(rows, lambda row: tuple(None if (own := it.of(row)) is None else identity(own) for it in traits))
    blocks = [Block({trait.name: trait.of(own[0]) for trait in traits}, own) for own in found.values()]
    return sorted(blocks, key=lambda it: [(own is None, natural(own or 0), str(own)) for own in it.levels.values()])


def block_numbers(blocks: list[Block]) -> dict[str, int]:
    """By entry_id."""
    return {row["entry_id"]: number for number, block in enumerate(blocks) for row in block.rows}


def _values(cells: list[Record]) -> dict[str, Any]:
    is_whole = all(cell["number"] is not None and whole(cell["number"]) is not None for cell in cells)
    return {cell["entry_id"]: int(cell["number"]) if is_whole else cell["text"] or cell["number"] for cell in cells}


def level_text(level: Any) -> str:
    return "none" if level is None else f"{level:.12g}" if isinstance(level, float) else str(level)


def _within(
    condition: str, trait: Trait, levels: list[Any], holds: Callable[[float, float], bool], limit: str
) -> set[Any]:
    numbers = as_numbers(list(map(level_text, levels)))
    bound = identity(limit.lower().removesuffix((trait.unit or "").lower()))
    if numbers is None or isinstance(bound, str):
        cause = f"{trait.name} is not a number in every row" if numbers is None else f"{limit} is no number"
        raise FloorboardError(f"{condition[:80]} can't be judged, as {cause}. Name the values with =.")
    return {level for level, own in zip(levels, numbers, strict=True) if holds(own, bound)}


def _is(level: Any, wanted: str) -> bool:
    if level is None:
        return not wanted
    text = level_text(level).lower()
    return identity(level) == identity(wanted) or any(fnmatchcase(text, own + wanted.lower()) for own in ("", "*/"))

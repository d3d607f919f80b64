"""How a table is declared: one class gives its column types, its key and its checks."""

import datetime as dt
import functools
import typing
from typing import Annotated, ClassVar, NamedTuple

import msgspec

SQL_TYPES: dict[type, str] = {
    str: "varchar",
    int: "bigint",
    float: "double",
    bool: "boolean",
    dt.date: "date",
    dt.datetime: "timestamp",
}


class Must(NamedTuple):
    """A check on a column: a SQL condition that nulls pass, and what to say when it fails."""

    condition: str
    expected: str


def one_of(column: str, *values: str) -> Must:
    quoted = ", ".join(f"'{value}'" for value in values)
    return Must(f"{column} in ({quoted})", f"expected one of {', '.join(values)}")


class Row(msgspec.Struct, gc=False):
    table: ClassVar[str]
    key: ClassVar[tuple[str, ...]] = ()
    place: ClassVar[str] = ""  # how a message points at a row, as a format string over its columns


class Column(NamedTuple):
    name: str
    type: type
    nullable: bool
    has_default: bool
    checks: tuple[Must, ...]


@functools.cache
def columns(row: type[Row]) -> tuple[Column, ...]:
    hints = typing.get_type_hints(row, include_extras=True)
    found = []
    for field in msgspec.structs.fields(row):
        hint, checks = hints[field.name], []
        if typing.get_origin(hint) is Annotated:
            hint, *checks = typing.get_args(hint)
        options = typing.get_args(hint) or (hint,)
        found.append(Column(field.name, options[0], len(options) > 1, not field.required, tuple(checks)))
    return tuple(found)

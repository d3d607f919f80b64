"""Declared tables as polars frames."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import polars as pl

from pipeline.core.values import whole_characters
from pipeline.schema.declare import SQL_TYPES, Row, columns

TYPES: dict[Any, Any] = {kind: pl.DataType.from_python(kind) for kind in SQL_TYPES}


def series(name: str, values: list[Any], kind: Any) -> pl.Series:
    try:
        return pl.Series(name, values, TYPES[kind])
    except UnicodeError:
        return pl.Series(name, [value and whole_characters(value) for value in values], pl.String)


def flatten(row_type: type[Row], rows: Sequence[Row]) -> pl.DataFrame:
    return pl.DataFrame(series(c.name, list(map(attrgetter(c.name), rows)), c.type) for c in columns(row_type))


def as_declared(row_type: type[Row], frame: pl.DataFrame) -> pl.DataFrame:
    """The declared columns in their order. One that the frame lacks has its default."""
    return frame.select(
        (pl.col(c.name) if c.name in frame.columns else pl.lit(c.default)).cast(TYPES[c.type]).alias(c.name)
        for c in columns(row_type)
    )

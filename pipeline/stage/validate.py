"""Validates frames with pandera, against their one declaration."""

import contextlib
import functools
from typing import Any

import pandera.polars as pa
import polars as pl
from pandera.errors import SchemaError, SchemaErrors

from pipeline.core import secrets
from pipeline.schema.declare import Must, Row, columns
from pipeline.schema.frames import TYPES
from pipeline.schema.staged import Problem

_MANY_ROWS = 10_000


def _check(must: Must) -> pa.Check:
    passes = pl.sql_expr(must.condition).fill_null(True)
    return pa.Check(lambda data: data.lazyframe.select(passes), error=must.expected)


@functools.cache
def _schema(row_type: type[Row]) -> pa.DataFrameSchema:
    return pa.DataFrameSchema(
        {
            column.name: pa.Column(TYPES[column.type], list(map(_check, column.checks)), column.nullable)
            for column in columns(row_type)
            if column.checks or not column.nullable or column.name in row_type.key  # flattening gave the types
        },
        unique=list(row_type.key) or None,
    )


@functools.cache
def _quick_schema(row_type: type[Row]) -> pa.DataFrameSchema:
    """All the same checks as one, which can't say what failed. On a small table, pandera's cost is per check."""
    conditions = [must.condition for column in columns(row_type) for must in column.checks]
    filled = [pl.col(column.name).is_not_null() for column in columns(row_type) if not column.nullable]
    passes = pl.all_horizontal(*filled, *(pl.sql_expr(condition).fill_null(True) for condition in conditions))
    check = pa.Check(lambda data: data.lazyframe.select(passes.all()))
    return pa.DataFrameSchema(checks=[check], unique=list(row_type.key) or None)


def validate(row_type: type[Row], frame: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    frame, warnings = _without_tokens(frame)
    frame, errors = _checked(row_type, frame)
    return frame, warnings + errors


def _without_tokens(frame: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """Readers redact free text. A token is also known by its shape, wherever else it was pasted."""
    files: set[str] = set()
    texts = pl.col(pl.String).exclude("source_file", "folder").drop_nulls().unique(maintain_order=True)
    hinted = texts.filter(texts.str.contains_any(list(secrets.SHAPE_HINTS), ascii_case_insensitive=True))
    for name, [found] in frame.select(hinted.implode()).to_dict(as_series=False).items():
        if clean := {text: redacted for text in found if (redacted := secrets.redact_shapes(text)) != text}:
            files.update(frame.filter(pl.col(name).is_in(list(clean)))["source_file"])
            frame = frame.with_columns(pl.col(name).replace(clean))
    return frame, [Problem(file, "warning", "secret", secrets.WARNING) for file in sorted(files)]


def _checked(row_type: type[Row], frame: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """Reports every failure. A bad value is blanked, or takes its row with it where the row needs it."""
    if frame.height < _MANY_ROWS:
        with contextlib.suppress(SchemaError):
            return _quick_schema(row_type).validate(frame), []
    try:
        return _schema(row_type).validate(frame, lazy=True), []
    except SchemaErrors as errors:
        failures = errors.failure_cases.select("index", "column", "check").sort("index", "column", "check")
    nullable = {column.name for column in columns(row_type) if column.nullable}
    problems, dropped = [], set()
    blanked: dict[str, list[int]] = {}
    first_with_key: dict[tuple[Any, ...], str] = {}
    for index, column, check in failures.iter_rows():
        row = frame.row(index, named=True)
        place = row_type.place.format(**row).strip()[:200]
        if "uniqueness" in check:
            key = tuple(row[name] for name in row_type.key)
            if any(row[name] is None for name in row_type.key if name not in nullable):
                continue  # a missing key is reported as missing
            if key not in first_with_key:
                first_with_key[key] = place
                continue
            repeated = ", ".join(part for part in key if isinstance(part, str) and part != row["source_file"])
            message = f"{place}: duplicate of {first_with_key[key]} ({repeated}). Keep one of them."
            column = None
        elif check == "not_nullable" and row[column] is not None:
            continue  # NaN, which the column's own check reports
        else:
            subject = place if column in ("value", "score") else f"{place}: {column}".removeprefix(": ")
            fault = "is missing. Fill it in" if check == "not_nullable" else f"is {_show(row[column])}, {check}"
            message = f"{subject} {fault}."
        problems.append(Problem(row["source_file"], "error", "bad_value" if column else "duplicate", message))
        if column in nullable:
            blanked.setdefault(column, []).append(index)
        else:
            dropped.add(index)
    position = pl.int_range(pl.len())
    frame = frame.with_columns(
        pl.when(~position.is_in(indexes)).then(pl.col(name)).alias(name) for name, indexes in blanked.items()
    )
    return frame.filter(~position.is_in(sorted(dropped))), problems


def _show(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)[:80] if str(value).strip() else "blank"

"""Validates frames with pandera, against their one declaration."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import pandera.polars as pa
import polars as pl
from pandera.errors import SchemaErrors

from pipeline.core import secrets
from pipeline.schema.declare import Must, Row, columns
from pipeline.schema.frames import TYPES
from pipeline.schema.staged import Problem


def _holds(must: Must) -> pl.Expr:
    return pl.sql_expr(must.condition).fill_null(True)


def _check(must: Must) -> pa.Check:
    return pa.Check(lambda data: data.lazyframe.select(_holds(must)), error=must.expected)


@functools.cache
def _passes(row_type: type[Row]) -> dict[str, pl.Expr]:
    """For each column that has a rule, whether a row keeps them all. Flattening gave the types."""
    return {
        column.name: pl.all_horizontal(*map(_holds, column.checks), pl.col(column.name).is_not_null() | column.nullable)
        for column in columns(row_type)
        if column.checks or not column.nullable
    }


@functools.cache
def _schema(row_type: type[Row]) -> pa.DataFrameSchema:
    """All the checks as one, as most of pandera's cost is per check. It can't say what failed."""
    passes = pl.all_horizontal(_passes(row_type).values()).all()
    check = pa.Check(lambda data: data.lazyframe.select(passes))
    return pa.DataFrameSchema(checks=[check], unique=list(row_type.key) or None)


def _failures(row_type: type[Row], frame: pl.DataFrame) -> Iterator[tuple[int, str, str]]:
    """Each one's row, column and check. Only the rows and the columns that have one are checked again."""
    passes = frame.select(**_passes(row_type))
    failing = {name for name in passes.columns if not passes[name].all()}
    is_suspect = ~passes.select(pl.all_horizontal(pl.all())).to_series()
    key: tuple[str, ...] = ()
    if row_type.key and (repeats := frame.select(row_type.key).is_duplicated()).any():
        key, is_suspect = row_type.key, is_suspect | repeats
    suspects = is_suspect.arg_true()
    checked = {
        column.name: pa.Column(TYPES[column.type], list(map(_check, column.checks)), column.nullable)
        for column in columns(row_type)
        if column.name in failing or column.name in key
    }
    try:
        pa.DataFrameSchema(checked, unique=list(key) or None).validate(frame[suspects], lazy=True)
    except SchemaErrors as errors:
        found = errors.failure_cases.select("index", "column", "check").sort("index", "column", "check")
        yield from ((suspects[index], column, check) for index, column, check in found.iter_rows())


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
    with contextlib.suppress(SchemaErrors):  # the error that it raises unless lazy is a cycle, and would keep the batch
        return _schema(row_type).validate(frame, lazy=True), []
    nullable = {column.name for column in columns(row_type) if column.nullable}
    problems, dropped = [], set()
    blanked: dict[str, list[int]] = {}
    first_with_key: dict[tuple[Any, ...], str] = {}
    column: str | None
    for index, column, check in _failures(row_type, frame):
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

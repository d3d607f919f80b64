"""Validates all the reference tables. Any error stops the build, with every error listed."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, cast

import polars as pl

from pipeline.core.errors import ReferenceDataError, did_you_mean
from pipeline.read.reference.files import read_reference_file
from pipeline.schema.frames import flatten
from pipeline.schema.staged import Problem
from pipeline.stage.scan import RawFile
from pipeline.stage.validate import validate

_SHIPPED_SETS = {"core", "extended", "catalog", "oll-v1", "oll-v2"}


def load_reference(files: list[RawFile]) -> dict[str, pl.DataFrame]:
    frames: dict[str, pl.DataFrame] = {}
    problems: list[Problem] = []
    for file in files:
        tables = read_reference_file(file.path, file.name.removeprefix("reference/"), file.fault).tables
        problems += cast(list[Problem], tables.pop(Problem, []))
        for row_type, rows in tables.items():
            frame, failures = validate(row_type, flatten(row_type, rows))
            own = frames.get(row_type.table)
            frames[row_type.table] = frame if own is None else _own_first(own, frame, row_type.key)
            problems += failures
    problems += [
        *_unknown_floor_sets(frames),
        *_shared_aliases(frames),
        *_uneven_recipes(frames),
        *_contrary_recipes(frames),
        *_near_duplicates(frames),
    ]
    raise_errors(problems)
    return frames | {Problem.table: validate(Problem, flatten(Problem, problems))[0]}


def _own_first(own: pl.DataFrame, packaged: pl.DataFrame, key: Sequence[str]) -> pl.DataFrame:
    """A workspace's line of facts goes before the packaged ones, and replaces the one that has its key."""
    rest = packaged.join(own, list(key), how="anti", nulls_equal=True, maintain_order="left")
    return pl.concat([own, rest.with_columns(pl.col("line") + (own["line"].max() or 0))])


def raise_errors(problems: list[Problem]) -> None:
    errors = [f"  raw/{p.source_file}: {p.message}" for p in problems if p.severity == "error"]
    if errors:
        errors.sort(key=lambda error: (error.partition(":")[0], [int(n) for n in re.findall(r"line (\d+)", error)]))
        raise ReferenceDataError("\n".join(["the reference data is invalid, so the marts are as they were.", *errors]))


def _rows(frames: dict[str, pl.DataFrame], table: str) -> list[dict[str, Any]]:
    return frames[table].to_dicts() if table in frames else []


def _error(row: dict[str, str], message: str) -> Problem:
    return Problem(row["source_file"], "error", "bad_value", f"line {row['line']}: {message}")


def _unknown_floor_sets(frames: dict[str, pl.DataFrame]) -> Iterator[Problem]:
    known = _SHIPPED_SETS | {row["floor_set"] for row in _rows(frames, "chance_floors")}
    for board in _rows(frames, "boards"):
        for name in board["floor_sets"] or ["(none)"]:
            if name not in known:
                hint = did_you_mean(name, known)
                yield _error(board, f"the floor set {name} is not in chance_floors.csv.{hint}")


def _shared_aliases(frames: dict[str, pl.DataFrame]) -> Iterator[Problem]:
    models = _rows(frames, "models")
    owners = {row["model"].lower(): row["model"] for row in models}
    for row in models:
        for alias in row["alias_list"] or []:
            if owners.setdefault(alias.lower(), row["model"]) != row["model"]:
                yield _error(row, f"the alias {alias} already names {owners[alias.lower()]}. Keep one of them.")


def _uneven_recipes(frames: dict[str, pl.DataFrame]) -> Iterator[Problem]:
    has_floor: dict[tuple[str, str], bool] = {}
    for row in _rows(frames, "recipes"):
        if row["role"] == "member":
            own = row["chance"] is not None
            if has_floor.setdefault((row["floor_set"], row["benchmark"]), own) != own:
                yield _error(row, f"give every member of {row['benchmark']} a floor of its own, or none.")


def _contrary_recipes(frames: dict[str, pl.DataFrame]) -> Iterator[Problem]:
    """A benchmark's members are combined in one way, and a task writes a metric on one scale."""
    for column, key in (("combine", ("benchmark", "floor_set")), ("scale", ("task", "metric"))):
        first: dict[tuple[str, ...], dict[str, Any]] = {}
        for row in filter(lambda row: row[column], _rows(frames, "recipes")):
            other = first.setdefault(tuple(row[name] for name in key), row)
            if other[column] != row[column]:
                said = f"{column} is {row[column]}, but line {other['line']} has {other[column]} for {row[key[0]]}"
                yield _error(row, f"{said}. Make them agree.")


def _near_duplicates(frames: dict[str, pl.DataFrame]) -> Iterator[Problem]:
    """A price in other letter case would outlive its delisting, and two such boards would share one view."""
    for table, key in (("prices", ("model", "provider")), ("boards", ("board",))):
        first: dict[str, str] = {}
        for row in _rows(frames, table):
            name = ", ".join(row[column] for column in key)
            plain = name.lower().replace("-", "_") if table == "boards" else name.lower()
            if first.setdefault(plain, row["line"]) != row["line"]:
                yield _error(row, f"duplicate of line {first[plain]} ({name}), but for its spelling. Keep one.")

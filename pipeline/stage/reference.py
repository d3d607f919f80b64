"""Reads and validates all the reference tables. Any error stops the build, with every error listed."""

import re
from collections.abc import Iterator
from typing import Any, cast

import polars as pl

from pipeline.core import text
from pipeline.core.errors import BadFile, ReferenceDataError, did_you_mean
from pipeline.read.reference.boards import read_boards
from pipeline.read.reference.csv_table import read_csv_table
from pipeline.read.rows import Rows
from pipeline.schema.frames import flatten
from pipeline.schema.reference import CSV_TABLES
from pipeline.schema.staged import Problem
from pipeline.stage.scan import RawFile, unreadable
from pipeline.stage.validate import validate

_BY_FILE = {f"{row_type.table}.csv": row_type for row_type in CSV_TABLES}
_SHIPPED_SETS = {"core", "extended", "oll-v1", "oll-v2"}


def read_reference_file(path: str, name: str) -> Rows:
    rows = Rows(f"reference/{name}")
    try:
        with text.open_bytes(path) as opened:
            data = text.read_all(opened)
        if data.startswith(b"PK\3\4"):
            raise BadFile("invalid_csv", "is a workbook under another name. Save it as CSV.")
        if name in _BY_FILE:
            read_csv_table(_BY_FILE[name], text.decode(data), rows)
        else:
            read_boards(text.decode(data), rows)
    except BadFile as error:
        rows.report("error", error.code, str(error))
    except RecursionError:
        rows.report("error", "too_deep", "is nested hundreds of levels deep.")
    except OSError as error:
        rows.report("error", "unreadable", unreadable(error))
    return rows


def load_reference(files: list[RawFile]) -> dict[str, pl.DataFrame]:
    frames: dict[str, pl.DataFrame] = {}
    problems: list[Problem] = []
    for file in files:
        if file.fault:
            problems.append(Problem(file.name, "error", *file.fault[1:]))
            continue
        tables = read_reference_file(file.path, file.name.removeprefix("reference/")).tables
        problems += cast(list[Problem], tables.pop(Problem, []))
        for row_type, rows in tables.items():
            frames[row_type.table], failures = validate(row_type, flatten(row_type, rows))
            problems += failures
    problems += [
        *_unknown_floor_sets(frames),
        *_shared_aliases(frames),
        *_uneven_recipes(frames),
        *_near_duplicates(frames),
    ]
    raise_errors(problems)
    return frames | {Problem.table: validate(Problem, flatten(Problem, problems))[0]}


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


def _near_duplicates(frames: dict[str, pl.DataFrame]) -> Iterator[Problem]:
    """A price in other letter case would outlive its delisting, and two such boards would share one view."""
    for table, key in (("prices", ("model", "provider")), ("boards", ("board",))):
        first: dict[str, str] = {}
        for row in _rows(frames, table):
            name = ", ".join(row[column] for column in key)
            plain = name.lower().replace("-", "_") if table == "boards" else name.lower()
            if first.setdefault(plain, row["line"]) != row["line"]:
                yield _error(row, f"duplicate of line {first[plain]} ({name}), but for its spelling. Keep one.")

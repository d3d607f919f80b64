"""Runs the steps, checks their keys, and writes a complete marts folder."""

import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import duckdb

from pipeline import __version__
from pipeline.core.errors import UserError
from pipeline.core.output import share
from pipeline.core.sqltext import FORMULA_STARTS, as_spreadsheet_text, identifier, literal
from pipeline.core.workspace import DATABASE, ITEMS
from pipeline.marts import sqlfile
from pipeline.marts.database import Database
from pipeline.marts.failure import diagnose, internal_error
from pipeline.marts.steps import PUBLISHED, STEPS
from pipeline.marts.wide import wide_view


def write_marts(staged: list[Path], calibration: Path, folder: Path, on_step: Callable[[], None]) -> None:
    try:
        _write_marts(staged, calibration, folder, on_step)
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        raise diagnose(error, staged) from error


def _write_marts(staged: list[Path], calibration: Path, folder: Path, on_step: Callable[[], None]) -> None:
    config: dict[str, Any] = {
        "temp_directory": str(folder / "spill"),
        "autoinstall_known_extensions": False,
    }
    with duckdb.connect(config=config) as connection:
        connection.execute("set enable_progress_bar = false")
        _limit_memory(connection)
        connection.execute(f"create macro floorboard_version() as {literal(__version__)}")
        connection.execute(
            f"attach {literal(folder / DATABASE)} as marts (storage_version 'v1.2.0', row_group_size 32768)"
        )
        db = Database(connection, staged, calibration)
        db.load_staged()
        # Most steps keep only one core busy, so finished tables are written on another meanwhile.
        with ThreadPoolExecutor(1) as writer:
            writes = []
            for step in STEPS:
                if isinstance(step, str):
                    db.run(step)
                else:
                    step(db)
                on_step()
                if step in PUBLISHED:
                    writes.append(writer.submit(_publish, db.cursor(), sqlfile.load(step), folder))
            for name in PUBLISHED:
                _check(db, sqlfile.load(name))
            views = [wide_view(db, board) for (board,) in db.rows("select board from dim_board")]
            for view in views:
                _write_csv(db, f"({view.select})", folder / f"{view.name}.csv")
            for write in writes:
                write.result()
        _link_items(db.files_of("item"), folder / ITEMS)
        connection.execute("use marts")
        for view in views:
            connection.execute(f"create view {view.name} as {view.select}")
            _comment(db, "view", view.name, view)
        connection.execute("use memory; checkpoint marts; detach marts")
    shutil.rmtree(folder / "spill", ignore_errors=True)


def _limit_memory(connection: duckdb.DuckDBPyConnection) -> None:
    limit = os.environ.get("FLOORBOARD_MEMORY", "").strip() or "2GB"  # beyond it, tables spill to disk
    try:
        connection.execute(f"set memory_limit = {literal(limit)}")
    except duckdb.Error:
        raise UserError(f"FLOORBOARD_MEMORY is {limit}, expected a size with its unit, such as 8GB.") from None


def _publish(db: Database, table: sqlfile.SqlFile, folder: Path) -> None:
    db.connection.execute(f"create table marts.{table.name} as from {table.name}")
    _comment(db, "table", f"marts.{table.name}", table)
    if table.name.startswith("mart_"):
        db.connection.execute(
            f"copy {table.name} to {literal(folder / f'{table.name}.parquet')} (write_bloom_filter false)"
        )
        _write_csv(db, table.name, folder / f"{table.name}.csv")


def _comment(db: Database, kind: str, name: str, table: sqlfile.SqlFile) -> None:
    comments = [f"comment on {kind} {name} is {literal(table.description)}"]
    for column in db.connection.sql(f"from {name}").columns:
        comments.append(f"comment on column {name}.{identifier(column)} is {literal(table.doc(column))}")
    for start in range(0, len(comments), 100):  # until its commit, each comment keeps a copy of all the columns
        db.connection.execute(";".join(["begin", *comments[start : start + 100], "commit"]))


def _write_csv(db: Database, source: str, path: Path) -> None:
    relation, selected = db.connection.sql(f"from {source}"), []
    for name, kind in zip(relation.columns, relation.types, strict=True):
        value = identifier(name)
        if kind == "VARCHAR":
            value = f"if(ascii({value}) in {tuple(map(ord, FORMULA_STARTS))}, '''' || {value}, nullif({value}, ''))"
        selected.append(f"{value} as {identifier(as_spreadsheet_text(name))}")
    db.connection.execute(f"copy (select {', '.join(selected)} from {source}) to {literal(path)} (header)")


def _check(db: Database, table: sqlfile.SqlFile) -> None:
    checks = {}
    if key := ", ".join(table.key):
        has_null = " or ".join(f"{column} is null" for column in table.key)
        checks[f"its key ({key}) is null or repeats"] = (
            f"select {key} from {table.name} group by all having count(*) > 1 or {has_null}"
        )
    for column, parent in table.references:
        checks[f"its {column} is not in {parent}"] = (
            f"select {column} from {table.name} anti join {parent} using ({column}) where {column} is not null"
        )
    for fault, query in checks.items():
        if found := db.rows(f"{query} limit 1"):
            raise internal_error(f"{table.name} failed its check: {fault}, at {found[0]}")


def _link_items(files: list[Path], folder: Path) -> None:
    """Items can run to a billion rows, so the marts share the staged files instead of copying them."""
    if files:
        folder.mkdir()
    for path in files:
        share(path, folder / path.name)

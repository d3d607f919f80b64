"""The in-memory database in which the steps run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

import duckdb

from pipeline.core.sqltext import identifier, read_parquet
from pipeline.marts import sqlfile
from pipeline.schema.declare import SQL_TYPES, Row, columns
from pipeline.schema.reference import REFERENCE
from pipeline.schema.staged import STAGED, Metric, Problem


def empty_table(row_type: type[Row]) -> str:
    nulls = ", ".join(f"null::{SQL_TYPES[c.type]} as {identifier(c.name)}" for c in columns(row_type))
    return f"select {nulls} where false"


@dataclass(frozen=True)
class Database:
    connection: duckdb.DuckDBPyConnection
    staged: list[Path]
    calibration: Path
    is_temporary: bool = False  # for running steps over marts that are open read-only

    def cursor(self) -> "Database":
        """The same database, for use from another thread."""
        return replace(self, connection=self.connection.cursor())

    def create_table(self, name: str, definition: str) -> None:
        self.connection.execute(f"create or replace {'temp' if self.is_temporary else ''} table {name} {definition}")

    def files_of(self, table: str) -> list[Path]:
        return [path for path in self.staged if path.name.startswith(f"{table}-")]

    def load_staged(self) -> None:
        self.connection.execute(sqlfile.macros())
        self.connection.execute(f"create table int_step_problem as {empty_table(Problem)}")
        for prefix, row_types in (("stg", STAGED), ("ref", REFERENCE)):
            for row_type in row_types:
                files = self.files_of(row_type.table)
                select = read_parquet(files) if files else empty_table(row_type)
                kind = "view" if row_type is Metric else "table"  # copying the metrics costs more than rereading them
                self.connection.execute(f"create {kind} {prefix}_{row_type.table} as {select}")

    def run(self, name: str) -> None:
        file = sqlfile.load(name)
        if file.is_view:
            self.connection.execute(f"create view {name} as {file.select}")
        else:
            self.create_table(name, f"as {file.select}")

    def rows(self, query: str, *parameters: object) -> list[tuple[Any, ...]]:
        return self.connection.execute(query, parameters).fetchall()

    def create(self, row_type: type[Row], rows: Sequence[Row]) -> None:
        self.create_table(row_type.table, f"as {empty_table(row_type)}")
        self._insert(row_type.table, row_type, rows)

    def report(self, problems: Sequence[Problem]) -> None:
        self._insert("int_step_problem", Problem, problems)

    def _insert(self, table: str, row_type: type[Row], rows: Sequence[Row]) -> None:
        if rows:
            self.insert(table, {c.name: list(map(attrgetter(c.name), rows)) for c in columns(row_type)})

    def insert(self, table: str, values: Mapping[str, Any]) -> None:
        """`values` has a list or an array for each column."""
        import pyarrow

        self.connection.register("arrived", pyarrow.table(values))
        self.connection.execute(f"insert into {table} by name from arrived")
        self.connection.unregister("arrived")

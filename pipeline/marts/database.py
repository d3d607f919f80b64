"""The in-memory database in which the steps run."""

import contextlib
import json
import os
import typing
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

import duckdb

from pipeline import __version__
from pipeline.core.errors import FloorboardError
from pipeline.core.request import Request
from pipeline.core.resources import CATALOG, TOOL_CATALOG, n_cores
from pipeline.core.sqltext import literal, read_parquet
from pipeline.core.workspace import table_of
from pipeline.marts import sqlfile
from pipeline.marts.failure import diagnose
from pipeline.schema.declare import SQL_TYPES, Row, columns, empty_table
from pipeline.schema.reference import REFERENCE, CatalogTask, CatalogToolTask
from pipeline.schema.staged import STAGED, Measurement

_SMALL_BYTES = 2**20
# DuckDB misjudges the sizes of staged tables, and would hash the large side. So joins run in the order written.
_REORDERING = ("join_order", "build_side_probe_side", "compressed_materialization", "statistics_propagation")
_FRUITLESS = ("common_subplan", "projection_pullup", "join_filter_pushdown")  # they only lengthen the steps' planning
_PACKAGED: dict[type[Row], Path] = {CatalogTask: CATALOG, CatalogToolTask: TOOL_CATALOG}
_REFERENCE: tuple[type[Row], ...] = (*REFERENCE, *_PACKAGED)
INPUTS: dict[str, type[Row]] = {f"stg_{row.table}": row for row in STAGED} | {
    f"ref_{row.table}": row for row in _REFERENCE
}


def _sql_type(kind: Any) -> str:
    if kind in SQL_TYPES:
        return SQL_TYPES[kind]
    if inner := typing.get_args(kind):
        return _sql_type(inner[0]) + ("[]" if typing.get_origin(kind) is Sequence else "")
    return f"struct({', '.join(f'{name} {_sql_type(own)}' for name, own in kind.__annotations__.items())})"


@dataclass(frozen=True)
class Database:
    connection: duckdb.DuckDBPyConnection
    staged: list[Path] = field(default_factory=list)
    calibration: Path = Path()
    request: Request = field(default_factory=Request)
    empty: set[str] = field(default_factory=set)  # the tables that were made with no rows
    is_temporary: bool = False  # for running steps again over finished marts, whose tables these then hide

    @property
    def is_small(self) -> bool:
        return sum(path.stat().st_size for path in self.staged) < _SMALL_BYTES

    def over(self, staged: list[Path]) -> "Database":
        """Gives it the staged files, which need not exist when it is opened."""
        self.staged.extend(staged)
        # Two steps run at once, each on a thread of ours. Sharing out a small query costs more than it saves.
        self.connection.execute(f"set threads = {1 if self.is_small else max(n_cores() - 1, 1)}")
        return self

    def cursor(self) -> "Database":
        """The same database, for use from another thread."""
        return replace(self, connection=self.connection.cursor())

    def create(self, name: str, select: str, *parameters: object, as_view: bool = False) -> None:
        kind = f"{'temp ' if self.is_temporary else ''}{'view' if as_view else 'table'}"
        if self.rows(f"create or replace {kind} {name} as {select}", *parameters) in ([(0,)], []) and not as_view:
            self.empty.add(name)

    def drop(self, names: Iterable[str]) -> None:
        for name in names:
            with contextlib.suppress(duckdb.CatalogException):  # a view takes no room
                self.connection.execute(f"drop table if exists {name}")

    def files_of(self, table: str) -> list[Path]:
        return [path for path in self.staged if table_of(path) == table]

    def load(self, name: str) -> None:
        """Makes a stg_ or ref_ table. Copying the metrics or the catalogue would cost more than rereading them."""
        row_type = INPUTS[name]
        files = [_PACKAGED[row_type]] if row_type in _PACKAGED else self.files_of(row_type.table)
        select = read_parquet(files) if files else empty_table(row_type)
        self.create(name, select, as_view=row_type is CatalogTask or (row_type is Measurement and not self.is_small))

    def load_request(self) -> None:
        """It goes as JSON, as DuckDB takes one text much faster than a list."""
        records = {name: [own._asdict() for own in getattr(self.request, name)] for name in ("sides", "floors")}
        fields = self.request._asdict() | records
        self.create("request", f"select unnest(json(?)::{_sql_type(Request)})", json.dumps(fields))

    def run(self, name: str) -> None:
        file = sqlfile.load(name)
        if file.needs and file.needs <= self.empty:
            self.create(name, f"{file.select}\nwith no data")
        else:
            self.create(name, file.select, as_view=file.is_built_as_view or file.is_published_as_view)

    def rows(self, query: str, *parameters: object) -> list[tuple[Any, ...]]:
        return self.connection.execute(query, parameters).fetchall()

    def records(self, query: str, *parameters: object) -> list[dict[str, Any]]:
        result = self.connection.execute(query, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def values(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *parameters)]

    def store(self, name: str, row_type: type[Row], rows: Sequence[Row] = ()) -> None:
        self.create(name, empty_table(row_type))
        if rows:
            self.insert(name, {c.name: list(map(attrgetter(c.name), rows)) for c in columns(row_type)})

    def insert(self, name: str, values: Mapping[str, Any]) -> None:
        """`values` has a list or an array for each column."""
        import pyarrow

        # As a bare stream, or DuckDB would import pyarrow.dataset, which takes longer than the insert.
        self.connection.register("arrived", pyarrow.table(values).__arrow_c_stream__())
        self.connection.execute(f"insert into {name} by name from arrived")
        self.connection.unregister("arrived")
        self.empty.discard(name)


@contextlib.contextmanager
def open_database(calibration: Path, spill: Path, request: Request) -> Iterator[Database]:
    config: dict[str, Any] = {"temp_directory": str(spill), "autoinstall_known_extensions": False, "threads": 1}
    config["disabled_optimizers"] = ",".join((*_REORDERING, *_FRUITLESS))
    staged: list[Path] = []
    limit = os.environ.get("FLOORBOARD_MEMORY", "").strip() or "2GB"  # beyond it, tables spill to disk
    with duckdb.connect(config=config) as connection:
        try:
            connection.execute(f"set enable_progress_bar = false; set memory_limit = {literal(limit)}")
        except duckdb.Error:
            raise FloorboardError(
                f"FLOORBOARD_MEMORY is {limit}, expected a size with its unit, such as 8GB."
            ) from None
        try:
            macros = (f"macro floorboard_version() as {literal(__version__)};", *sqlfile.macros().values())
            connection.execute("".join(f"create {macro}" for macro in macros))
            yield Database(connection, staged, calibration, request)
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except duckdb.Error as error:
            raise diagnose(error, staged) from error

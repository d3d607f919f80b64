"""Finished marts, open for reading."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from pipeline import __version__
from pipeline.analyse.table import Record
from pipeline.core.errors import FloorboardError, NotFoundError, did_you_mean
from pipeline.core.names import entry_name, find_entries, find_part, full_name
from pipeline.core.output import ITEMS
from pipeline.core.request import Request
from pipeline.core.sqltext import literal, read_parquet
from pipeline.core.workspace import Workspace, find_database
from pipeline.marts import sqlfile
from pipeline.schema.declare import empty_table
from pipeline.schema.staged import Item
from pipeline.stage.inputs import Inputs


class Marts:
    def __init__(
        self, connection: duckdb.DuckDBPyConnection, path: Path | None = None, items: Sequence[Path] = ()
    ) -> None:
        """Without a path, the connection is to a build that is only in memory, whose item files are `items`."""
        self.connection, self.path, self.items = connection, path, items
        self.inputs: Inputs | None = None  # where they were built for this command
        self.workspace: Workspace | None = None  # whose results they are of
        self.request, self._macros = Request(), set(() if path else sqlfile.macros())
        connection.execute(f"use {'floorboard' if path else 'memory'}; set enable_progress_bar = false")

    @classmethod
    def open(cls, place: Path) -> "Marts":
        if not (path := find_database(place)):
            raise NotFoundError(
                f"there are no marts in {place.resolve()}. Run `floorboard build`, or name a workspace with -C. "
                "For a folder of results, `floorboard rank FOLDER --out DIR` keeps marts for `-C DIR`."
            )
        # Attached to a database of our own, so that a connection which the user has open to the file is not shared.
        connection = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": ""})
        try:
            connection.execute(
                f"attach {literal(path.absolute())} as floorboard (read_only); from floorboard.dim_build"
            )
        except duckdb.Error as error:
            cause = str(error).splitlines()[0]
            raise FloorboardError(f"{path} can't be opened as marts ({cause}). Run `floorboard build`.") from None
        return cls(connection, path)

    def __enter__(self) -> "Marts":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        with self.connection:
            if isinstance(error, duckdb.ProgrammingError | KeyError) and self.version != __version__:
                raise FloorboardError(
                    f"{self.path} was made by floorboard {self.version}, and lacks what this command needs. "
                    "Make it again with `floorboard rank --out` or `floorboard build`."
                ) from None

    def fork(self) -> "Marts":
        """The same marts, with temporary tables of their own. So a question leaves nothing behind for the next."""
        fork = Marts(self.connection.cursor(), self.path, self.items)
        fork.inputs, fork.workspace = self.inputs, self.workspace
        return fork

    @property
    def version(self) -> str:
        return str(self.values("select version from dim_build")[0])

    def records(self, query: str, *parameters: object) -> list[Record]:
        """A row that has a `model` gains its `display_name`."""
        return list(self._as_records(self._execute(query, parameters).fetchall()))

    def tuples(self, name: str, *parameters: object) -> Iterator[tuple[Any, ...]]:
        """Runs a file of sql/queries whose rows are too many to hold. Nothing else may be asked until they end."""
        result = self._execute(sqlfile.load(name).select, parameters)
        return (row for rows in iter(lambda: result.fetchmany(1000), []) for row in rows)

    def stream(self, name: str, *parameters: object) -> Iterator[Record]:
        """The same, as records."""
        _ = self._display_names  # whose own query would end this one
        return self._as_records(self.tuples(name, *parameters))

    def _as_records(self, values: Iterable[tuple[Any, ...]]) -> Iterator[Record]:
        """Of the last query."""
        names = [column[0] for column in self.connection.description]
        rows = (dict(zip(names, row, strict=True)) for row in values)
        return map(self._with_display_name, rows) if "model" in names and "display_name" not in names else rows

    def _with_display_name(self, row: Record) -> Record:
        row["display_name"] = self._display_names.get(row["model"]) or row["model"]
        return row

    @cached_property
    def _display_names(self) -> dict[str, str]:
        """The marts of the first release, which `diff` may be given, have none."""
        models = self.connection.sql("from dim_model")
        return dict(models.project("model, display_name").fetchall()) if "display_name" in models.columns else {}

    def values(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self._execute(query, parameters).fetchall()]

    def ask(self, name: str, *parameters: object) -> list[Record]:
        """Runs a file of sql/queries."""
        return self.records(sqlfile.load(name).select, *parameters)

    def keep(self, name: str, *parameters: object, into: str | None = None) -> None:
        """The same, into a temporary table of that name or another."""
        self.put(into or name, sqlfile.load(name).select, *parameters)

    def remake(self, tables: Sequence[str], replaced: Sequence[str] = (), **asked: Any) -> None:
        """Runs the build's own steps again, for a changed request or `replaced` tables. Only this fork sees them."""
        from pipeline.marts.database import Database  # slow to load, and most boards are shown as they were built
        from pipeline.marts.run import run_again

        changed = [f"request.{name}" for name, value in asked.items() if value != getattr(self.request, name)]
        self.request = self.request._replace(**asked)
        self.add_macros()
        run_again(Database(self.connection, request=self.request, is_temporary=True), tables, [*changed, *replaced])

    def put(self, table: str, select: str, *parameters: object) -> None:
        """Makes a temporary table, which hides any other of that name."""
        self._execute(f"create or replace temp table {table} as {select}", parameters)

    def put_view(self, view: str, select: str) -> None:
        self._execute(f"create or replace temp view {view} as {select}")

    def put_ids(self, table: str, **columns: Iterable[object]) -> None:
        """The same, from ids or numbers, as texts. DuckDB takes one string much faster than a list."""
        select = ", ".join(f"unnest(string_split(?, ',')) as {name}" for name in columns)
        self.put(table, f"select {select}", *(",".join(map(str, own)) for own in columns.values()))

    def put_columns(self, table: str, columns: dict[str, list[Any]]) -> None:
        """The same, from Python's values. A column that has none is taken to be of numbers."""
        import pyarrow

        arrays = {
            name: pyarrow.array(own, None if any(value is not None for value in own) else pyarrow.float64())
            for name, own in columns.items()
        }
        self.connection.register("arrived", pyarrow.table(arrays).__arrow_c_stream__())
        self.put(table, "from arrived")
        self.connection.unregister("arrived")

    def add_macros(self, select: str | None = None) -> None:
        """Those that this SQL calls, or else all."""
        wanted = sqlfile.macros() if select is None else sqlfile.macros_in(select)
        if new := [name for name in wanted if name not in self._macros]:
            self.connection.execute("".join(f"create temp {sqlfile.macros()[name]}" for name in new))
            self._macros.update(new)

    def _execute(self, query: str, parameters: Sequence[object] = ()) -> duckdb.DuckDBPyConnection:
        self.add_macros(query)
        return self.connection.execute(query, parameters)

    def add_items(self, view: str = "fct_item") -> None:
        files = sorted((self.path.parent / ITEMS).glob("item-*.parquet")) if self.path else list(self.items)
        select = sqlfile.load(view).select.format(items=read_parquet(files) if files else empty_table(Item))
        self.put_view(view, select)

    def board(self, name: str | None) -> Record:
        boards = {board["board"]: board for board in self.records("from dim_board order by position")}
        if name is None:
            return next(board for board in boards.values() if board["is_default"])
        if name.lower() not in boards:
            raise NotFoundError(
                f"there is no board {name}.{did_you_mean(name, boards)} The boards are {', '.join(boards)}."
            )
        return boards[name.lower()]

    def comparison_board(self, name: str | None) -> str:
        """The board whose recipes and floors curves and comparisons take."""
        return str((self.board(name) if name else self.ask("int_comparison_board")[0])["board"])

    def shot_counts(self) -> str:
        return ", ".join(
            map(str, self.values("select distinct n_shot from fct_score where n_shot is not null order by all"))
        )

    def lead_board(self) -> str:
        return str(self.ask("lead_board")[0]["board"])

    def flags(self) -> dict[str, Record]:
        return {row["flag"]: row for row in self.records("from dim_flag order by position")}

    def pick(self, rows: list[Record], names: tuple[str, ...], where: str) -> list[Record]:
        """The rows of the named models, or all if none is named. A part of a name will do if one model has it."""
        if not names:
            return rows
        entries = self._spelt(rows)
        places: set[int] = set()
        for name in names:
            found = find_entries(name, entries) or _one_model(name, find_part(name, entries))
            if not found:
                known = [*map(entry_name, entries), *map(full_name, entries)]
                raise NotFoundError(f"{where} no model {name}.{did_you_mean(name, known)}")
            places.update(entry["place"] for entry in found)
        return [rows[place] for place in sorted(places)]

    def find(self, rows: list[Record], name: str, by_part: bool = True) -> list[Record]:
        """All the rows that a name could stand for."""
        entries = self._spelt(rows)
        found = find_entries(name, entries) or (find_part(name, entries) if by_part else [])
        return [rows[entry["place"]] for entry in found]

    def _spelt(self, rows: list[Record]) -> list[Record]:
        models = {row["model"]: row for row in self.records("select model, display_name, alias_list from dim_model")}
        return [
            models.get(row["model"], {"model": row["model"], "display_name": None, "alias_list": []})
            | {"place": place, "checkpoint": row.get("checkpoint")}
            for place, row in enumerate(rows)
        ]

    def entries(self, name: str) -> list[Record]:
        """The entries of the one model that a name stands for."""
        return _one_model(
            name, self.pick(self.records("from dim_entry order by model, checkpoint"), (name,), "there is")
        )


def _one_model(name: str, entries: list[Record]) -> list[Record]:
    if len(models := sorted({entry["display_name"] or entry["model"] for entry in entries})) > 1:
        raise NotFoundError(f"{name} could be {' or '.join(models[:5])}. Name one of them.")
    return entries

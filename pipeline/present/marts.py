"""Opens the marts for reading."""

from pathlib import Path
from typing import Any

import duckdb

from pipeline.core.errors import UserError, did_you_mean
from pipeline.core.sqltext import read_parquet
from pipeline.core.workspace import DATABASE, ITEMS

Record = dict[str, Any]

_ITEMS = """
    create temp view fct_item as
    select source_file, entry_id, model, checkpoint, totals.task, doc_id, doc_hash, totals.filter, metric, items.value
    from ({items}) as items
    inner join fct_item_total as totals using (source_file, metric)
    where items.filter = totals.logged_filter
"""
_NO_ITEMS = "select '' source_file, 0 doc_id, '' doc_hash, '' \"filter\", '' metric, 0.0::double \"value\" where false"


def find_database(place: Path) -> Path:
    """`place` is a workspace, a marts folder, or the database itself."""
    for path in (place, place / "marts" / DATABASE, place / DATABASE):
        if path.is_file():
            return path
    raise UserError(f"there are no marts in {place.resolve()}. Run `floorboard build`, or name a workspace with -C.")


class Marts:
    def __init__(self, place: Path) -> None:
        self.path = find_database(place)
        config: Any = {"autoinstall_known_extensions": False, "temp_directory": ""}
        try:
            self.connection = duckdb.connect(self.path.absolute(), read_only=True, config=config)
            self.connection.execute("set enable_progress_bar = false; from dim_build")
        except duckdb.Error as error:
            cause = str(error).splitlines()[0]
            raise UserError(f"{self.path} can't be opened as marts ({cause}). Run `floorboard build`.") from None

    def __enter__(self) -> "Marts":
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def records(self, query: str, *parameters: object) -> list[Record]:
        result = self.connection.execute(query, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def values(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.connection.execute(query, parameters).fetchall()]

    def add_items(self) -> None:
        files = sorted((self.path.parent / ITEMS).glob("item-*.parquet"))
        self.connection.execute(_ITEMS.format(items=read_parquet(files) if files else _NO_ITEMS))

    def board(self, name: str | None) -> Record:
        boards = {board["board"]: board for board in self.records("from dim_board")}
        if name is None:
            return next(board for board in boards.values() if board["is_default"])
        if name.lower() not in boards:
            raise UserError(
                f"there is no board {name}.{did_you_mean(name, boards)} The boards are {', '.join(boards)}."
            )
        return boards[name.lower()]

    def entries(self, name: str) -> list[Record]:
        """The entries that a name stands for: MODEL or MODEL@CHECKPOINT, an alias, or a name without its owner."""
        entries = self.records("from dim_entry inner join (select model, aliases from dim_model) using (model)")
        for fits in (
            lambda e: name in (e["model"], entry_name(e)),
            lambda e: name.lower() in (e["model"].lower(), entry_name(e).lower(), *_aliases(e)),
            lambda e: any(text.lower().endswith(f"/{name.lower()}") for text in (e["model"], entry_name(e))),
        ):
            found = list(filter(fits, entries))
            if len({entry["model"] for entry in found}) == 1:
                return found
        raise UserError(f"there is no model {name}.{did_you_mean(name, map(entry_name, entries))}")


def _aliases(entry: Record) -> list[str]:
    return [alias.strip() for alias in (entry["aliases"] or "").lower().replace(";", "|").replace(",", "|").split("|")]


def entry_name(row: Record) -> str:
    return f"{row['model']}@{row['checkpoint']}" if row["checkpoint"] else str(row["model"])

"""Checks the finished tables, and writes them as a marts folder."""

import functools
from collections.abc import Iterator
from pathlib import Path

from pipeline.core.disk import share
from pipeline.core.output import DATABASE, ITEMS
from pipeline.core.progress import Progress
from pipeline.core.sqltext import identifier, literal, spreadsheet_columns
from pipeline.marts import sqlfile
from pipeline.marts.database import Database
from pipeline.marts.failure import internal_error
from pipeline.marts.kept import Kept, keeping
from pipeline.marts.run import run_steps
from pipeline.marts.steps import BULKY, PUBLISHED, Step, scoring_tables, steps_for
from pipeline.marts.wide import wide_views


def publish(db: Database, folder: Path, keep_steps: bool, progress: Progress, kept: Kept | None = None) -> None:
    _write_tables(db, folder, keep_steps, progress, kept)
    for path in db.files_of("item"):  # items can run to a billion rows, so the marts share the staged files
        (folder / ITEMS).mkdir(exist_ok=True)
        share(path, folder / ITEMS / path.name)


def _write_tables(db: Database, folder: Path, keep_steps: bool, progress: Progress, kept: Kept | None) -> None:
    """Runs every step, and writes each table as soon as a core is free."""
    # Trying these takes a fifth of the writing, and saves little room.
    db.connection.execute("set disabled_compression_methods = 'fsst,zstd,alprd,alp'")
    db.connection.execute(
        f"attach {literal(folder / DATABASE)} as marts (storage_version 'v1.2.0', row_group_size 32768)"
    )
    files = [sqlfile.load(name) for name in (*PUBLISHED, *(scoring_tables() if keep_steps else ()))]
    writes = [step for file in files if not file.is_published_as_view for step in _writing(file, folder)]
    wide = Step(
        (), frozenset(["mart_bracket", "int_wide_column", "dim_benchmark"]), functools.partial(_write_wide, folder)
    )
    steps = [*steps_for(["int_rank", *PUBLISHED]), *writes, wide]
    run_steps(db, keeping(db, steps, kept) if kept else steps, progress, BULKY)
    boards = wide_views(db)
    db.connection.execute("use marts")
    for view in (*boards, *(file for file in files if file.is_published_as_view)):
        db.connection.execute(f"create view {view.name} as {view.select}")
        _comment(db, "view", view.name, view)
    db.connection.execute("use memory; checkpoint marts; detach marts; detach database if exists new_scores")


def _writing(table: sqlfile.SqlFile, folder: Path) -> Iterator[Step]:
    """A step for each part, as one large table would otherwise keep a single core busy at the end."""
    name = table.name
    yield Step((), frozenset([name]), functools.partial(_store, table))
    if name in PUBLISHED:
        yield Step((), frozenset([name, *dict(table.references).values()]), functools.partial(_check, table=table))
    if name.startswith("mart_"):
        yield Step((), frozenset([name]), functools.partial(_write_csv, source=name, path=folder / f"{name}.csv"))
        yield Step((), frozenset([name]), functools.partial(_write_parquet, name, folder))


def _store(table: sqlfile.SqlFile, db: Database) -> None:
    db.connection.execute(f"create table marts.{table.name} as from {table.name}")
    _comment(db, "table", f"marts.{table.name}", table)


def _write_parquet(name: str, folder: Path, db: Database) -> None:
    db.connection.execute(f"copy {name} to {literal(folder / f'{name}.parquet')} (write_bloom_filter false)")


def _write_wide(folder: Path, db: Database) -> None:
    for view in wide_views(db, is_view=False):
        _write_csv(db, f"({view.select})", folder / f"{view.name}.csv")


def _comment(db: Database, kind: str, name: str, table: sqlfile.SqlFile) -> None:
    comments = [f"comment on {kind} {name} is {literal(table.description)}"]
    for column in db.connection.sql(f"from {name}").columns:
        comments.append(f"comment on column {name}.{identifier(column)} is {literal(table.doc(column))}")
    for start in range(0, len(comments), 100):  # until its commit, each comment keeps a copy of all the columns
        db.connection.execute(";".join(["begin", *comments[start : start + 100], "commit"]))


def _write_csv(db: Database, source: str, path: Path) -> None:
    relation = db.connection.sql(f"from {source}")
    selected = spreadsheet_columns(relation.columns, list(map(str, relation.types)))
    db.connection.execute(f"copy (select {selected} from {source}) to {literal(path)} (header)")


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

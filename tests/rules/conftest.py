"""Runs one file of sql/ on a few given rows."""

import functools
from pathlib import Path

import pytest

from pipeline.core.request import Request
from pipeline.marts import sqlfile
from pipeline.marts.database import open_database
from pipeline.marts.run import run_steps
from pipeline.marts.steps import steps_for


@pytest.fixture(scope="session")
def empty_marts(tmp_path_factory):
    """Every table with its columns, and no rows."""
    with open_database([], Path(), tmp_path_factory.mktemp("spill"), Request()) as db:
        run_steps(db, steps_for(["int_rank", "int_conflict", "int_entry"]))
        yield db


def run_step(db, edit, name, columns, **given):
    """Returns the named columns of the step's rows, sorted. A column that a given row lacks is null, but for `tool`."""
    with db.connection.cursor() as cursor:
        cursor.execute(edit(sqlfile.macros()).replace("create macro", "create temp macro"))
        for table, rows in given.items():
            cursor.execute(f"create temp table {table} as from memory.{table} limit 0")
            usual = {"tool": "lm_eval"} if "tool" in cursor.table(table).columns else {}
            for row in (usual | row for row in rows):
                cursor.execute(
                    f"insert into temp.{table} ({', '.join(row)}) values ({', '.join('?' * len(row))})",
                    list(row.values()),
                )
        return cursor.execute(f"select {columns} from (\n{edit(sqlfile.load(name).select)}\n) order by all").fetchall()


@pytest.fixture
def step_with(empty_marts):
    return lambda edit: functools.partial(run_step, empty_marts, edit)


@pytest.fixture
def step(step_with):
    return step_with(lambda sql: sql)

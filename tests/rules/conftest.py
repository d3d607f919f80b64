"""`given(*rows, **request)` takes rows of any tables, and returns a function that reads any table made from them.

It runs only the steps between the two. The other tables are made once, from `rows.USUAL`.
"""

import contextlib
import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest
from rows import USUAL, Row

from pipeline.core.request import Request
from pipeline.marts.database import INPUTS, empty_table, open_database
from pipeline.marts.steps import steps_for
from pipeline.schema.declare import columns


def flat(rows):
    for row in rows:
        yield from [row] if isinstance(row, Row) else flat(row)


def store(db, rows):
    """Returns the tables that it has filled. Runs, lines and positions are numbered in the order given."""
    tables, types = defaultdict(list), {}

    def add(row, outer):
        if row.table not in types:
            table = db.connection.table(row.table)
            types[row.table] = dict(zip(table.columns, table.types, strict=True))
        kinds = types[row.table]
        assert row.values.keys() <= kinds.keys(), f"{row.table} lacks {row.values.keys() - kinds.keys()}"
        usual = {c.name: c.default for c in columns(INPUTS[row.table])} if row.table in INPUTS else {}
        usual |= dict.fromkeys(("run_id", "line", "position"), len(tables[row.table]) + 1) | outer | row.values
        values = {name: usual.get(name) for name in kinds}
        tables[row.table].append({name: own(values) if callable(own) else own for name, own in values.items()})
        for inner in flat(row.inner):
            add(inner, {name: tables[row.table][-1][name] for name in ("run_id", "source_file", "tool")})

    for row in flat(rows):
        add(row, {})
    for name, values in tables.items():
        fields = ", ".join(f'"{column}" {kind}' for column, kind in types[name].items())
        db.empty.discard(name)
        db.create(name, f"select unnest(json(?)::struct({fields})[], max_depth := 2)", json.dumps(values))
    return set(tables)


def rounded(value):
    if isinstance(value, list | tuple):
        return type(value)(map(rounded, value))
    return round(value, 9) if isinstance(value, float) else value


@pytest.fixture(scope="session")
def usual_marts(tmp_path_factory):
    with open_database(Path(), tmp_path_factory.mktemp("spill"), Request()) as db:
        for name, row_type in INPUTS.items():
            db.create(name, empty_table(row_type))
        store(db, USUAL)
        for step in steps_for(["int_rank", "fct_score", "dim_factor"], INPUTS):
            step.run(db)
        yield db


@pytest.fixture
def given(usual_marts):
    def give(*rows, **request):
        cursor = cursors.enter_context(usual_marts.connection.cursor())
        db = replace(usual_marts, connection=cursor, request=Request(**request), empty=set(usual_marts.empty), is_temporary=True)  # fmt: skip
        changed = store(db, rows) | {f"request.{name}" for name in request}
        ready = set(changed)
        if request:
            db.load_request()

        def read(table, wanted, by="all", **where):
            """Sorted rows, or bare values for one column. Numbers are rounded to nine decimals."""
            for step in steps_for({table} - ready, ready):
                ready.update(step.makes)
                if step.reads & changed:
                    db.empty.difference_update(step.makes)
                    step.run(db)
                    changed.update(set(step.makes) - (db.empty & usual_marts.empty))
            conditions = "".join(f" and {name} = ?" for name in where)
            found = db.rows(f"select {wanted} from {table} where true{conditions} order by {by}", *where.values())
            return rounded([row[0] if len(row) == 1 else row for row in found])

        return read

    with contextlib.ExitStack() as cursors:
        yield give

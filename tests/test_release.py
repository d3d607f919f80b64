"""What a release wrote and offered still works. tests/release/ keeps each one."""

import csv
import dataclasses
import inspect
import json
import operator
import re
import shutil
import tarfile
import warnings
from collections import Counter

import click
import duckdb
import pytest
from helpers import REPO, Space, read_csv, results, run

import floorboard
from pipeline.cli import cli

RELEASES = sorted(path.parent for path in REPO.glob("tests/release/*/raw"))
WITH_API = [release for release in RELEASES if (release / "api.csv").exists()]
NAMING = ("board", "model", "checkpoint", "benchmark", "setting", "source_file", "code", "place")


def unpack(release, root):
    shutil.copytree(release / "raw", root / "raw")
    with tarfile.open(release / "generated.tar.xz") as archive:
        archive.extractall(root, filter="data")
    return Space(root)


def text_of(value):
    """A number has seven digits, as a fitted one's last may differ between processors."""
    text = "" if value is None else str(value)
    return f"{float(text):.7g}" if re.fullmatch(r"-?\d+\.\d+(e[-+]\d+)?", text) else text


def numbered(rows):
    return [row | {"place": place} for place, row in enumerate(rows, 1)]


def moved_values(table, before, after):
    """A line for each value that differs, or for a whole row where it has no counterpart. New columns are passed over."""
    columns = list(before[0] if before else after[0] if after else ())
    old, new = (Counter(tuple(text_of(row[column]) for column in columns) for row in rows) for rows in (before, after))
    named = {}
    for side, rows in enumerate((old - new, new - old)):
        for row in sorted(rows.elements()):
            row = dict(zip(columns, row, strict=True))
            named.setdefault(" ".join(filter(None, map(row.get, NAMING))), ([], []))[side].append(row)
    for name, (gone, came) in sorted(named.items()):
        if len(gone) == len(came) == 1:
            yield from ([table, name, c, gone[0][c], came[0][c]] for c in columns if gone[0][c] != came[0][c])
        else:
            yield from ([table, name, "(row)", " | ".join(row.values()), ""] for row in gone)
            yield from ([table, name, "(row)", "", " | ".join(row.values())] for row in came)


def assert_pinned(moved, name, tmp_path):
    pinned, found = REPO / "tests/release/moved" / name, tmp_path / name
    with found.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([["table", "row", "column", "was", "is"], *moved])
    assert read_csv(found) == read_csv(pinned), f"If each of these moved on purpose, copy {found} over {pinned}."


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def old(release, tmp_path_factory):
    return unpack(release, tmp_path_factory.mktemp("old"))


@pytest.fixture(scope="module")
def new(release, tmp_path_factory):
    return unpack(release, tmp_path_factory.mktemp("new")).build("--strict")


def test_every_table_and_column_is_still_there_with_its_type(release, new):
    offered = new.sql("select table_name, column_name, data_type from duckdb_columns() where not internal")
    assert [column for column in read_csv(release / "columns.csv") if column not in offered] == []


def test_no_new_column_makes_an_old_join_ambiguous(release, new):
    released = {(column["table_name"], column["column_name"]) for column in read_csv(release / "columns.csv")}
    tables, names = (set(part) for part in zip(*released, strict=True))
    offered = {tuple(row.values()) for row in new.sql("select table_name, column_name from duckdb_columns()")}
    assert {(table, name) for table, name in offered - released if table in tables and name in names} == set()


def test_every_generated_file_is_still_written(old, new):
    assert {path.name for path in old.root.glob("marts/*")} <= {path.name for path in new.root.glob("marts/*")}


def test_every_command_option_and_choice_is_still_offered(release):
    for line in read_csv(release / "options.csv"):
        [parameter, *_] = [
            parameter
            for parameter in cli.get_command(None, line["command"]).params
            if line["option"] in (parameter.opts if isinstance(parameter, click.Option) else ["(argument)"])
        ]
        assert set(line["choices"].split()) <= set(getattr(parameter.type, "choices", [])), line


def test_every_value_is_the_same_or_is_pinned_anew(release, old, new, tmp_path):
    moved = []
    for table in sorted(row["name"] for row in old.sql("show tables")):
        moved += moved_values(table, old.sql(f"from {table}"), new.sql(f"from {table}"))
    for path in sorted(old.root.glob("marts/wide_*.csv")):
        moved += moved_values(
            path.name, *(numbered(read_csv(space.root / "marts" / path.name)) for space in (old, new))
        )
    assert_pinned(moved, f"{release.name}-tables.csv", tmp_path)


def test_a_moved_value_a_lost_row_and_a_repeated_one_are_each_seen():
    a, b = {"model": "a", "avg": 1.0}, {"model": "b", "avg": 2.0}
    assert list(moved_values("t", [a, b], [b | {"new": 1}, a | {"new": 2}])) == []
    assert list(moved_values("t", [a, b], [a | {"avg": 1.000001}, b])) == [["t", "a", "avg", "1", "1.000001"]]
    assert list(moved_values("t", [a, b], [a, a])) == [
        ["t", "a", "(row)", "", "a | 1"],
        ["t", "b", "(row)", "b | 2", ""],
    ]


@pytest.mark.parametrize("release", WITH_API, ids=lambda path: path.name)
def test_every_python_name_and_parameter_is_still_offered(release):
    for line in read_csv(release / "api.csv"):
        offered = operator.attrgetter(line["name"])(floorboard)
        if line["kind"] == "field":
            assert line["parameter"] in [field.name for field in dataclasses.fields(offered)], line
        elif line["parameter"]:
            parameters = inspect.signature(offered).parameters
            own = parameters[line["parameter"]]
            place = str(list(parameters).index(own.name)) if "POSITIONAL" in own.kind.name else ""
            default = "" if own.default is own.empty else repr(own.default)
            assert [line["name"], own.name, own.kind.name.lower(), place, default] == list(line.values())


@pytest.mark.parametrize("release", WITH_API, ids=lambda path: path.name)
def test_a_python_program_gets_the_same_answers_or_they_are_pinned_anew(release, tmp_path, monkeypatch):
    monkeypatch.chdir(unpack(release, tmp_path / "space").root)
    moved, names = [], {"floorboard": floorboard, "ws": floorboard.open(".")}
    for call, before in json.loads((release / "answers.json").read_bytes()).items():
        with warnings.catch_warnings(action="ignore"):
            answer = eval(call, names)
        after = [{"line": line} for line in answer.splitlines()] if isinstance(answer, str) else answer.to_dicts()
        moved += moved_values(call, numbered(before), numbered(after))
    assert_pinned(moved, f"{release.name}-python.csv", tmp_path)


def test_its_workspaces_marts_are_rebuilt_before_they_are_read(release, old, tmp_path):
    space = unpack(release, tmp_path)
    assert old.sql("select version from dim_build") != [{"version": floorboard.__version__}], "raise the version"
    assert space.json("sql", "select version from dim_build") == [{"version": floorboard.__version__}]
    assert space.json("show", "--board", "all", "--common")[0]["model"] == "example/dense"
    items = "select count(*) as n from fct_item"
    assert space.json("sql", items) == json.loads(
        run("sql", "-C", old.root / "marts", items, "--format", "json").stdout
    )
    space.run("site")


def test_its_marts_alone_are_read_as_they_are_or_refused_plainly(old):
    marts, before = old.root / "marts", (old.root / "marts/floorboard.duckdb").read_bytes()
    assert "example/dense" in run("sql", "-C", marts, "select model from wide_all").stdout
    assert "example/dense" in run("export", "mart_bracket", "-C", marts).stdout
    assert "was made by floorboard 0.1.0" in run("gate", "ssm-large", "ssm-small", "-C", marts, status=2).stderr
    assert (marts / "floorboard.duckdb").read_bytes() == before


def test_comparing_tables_sees_each_kind_of_change(tmp_path):
    space = Space(tmp_path, {"runs/a.json": results("a", {"piqa": 0.6, "hellaswag": 0.5})}).build()
    other = shutil.copy(tmp_path / "marts/floorboard.duckdb", tmp_path / "other.duckdb")
    assert run("diff", "--tables", space.root, other).stdout == "No differences.\n"
    with duckdb.connect(other) as database:
        database.execute(
            "drop table mart_price; alter table dim_model drop column licence; alter table dim_run add note text; "
            "alter table dim_setting alter value type blob; update fct_metric set value = 0.61 where task = 'piqa'; "
            "insert into dim_bracket from dim_bracket limit 1"
        )
    found = json.loads(run("diff", "--tables", space.root, other, "--format", "json", status=1).stdout)
    assert [tuple(change.values()) for change in found] == [
        ("all_metrics", None, "rows only in old", 1),
        ("all_metrics", None, "rows only in new", 1),
        ("all_metrics", "value", "values differ", None),
        ("dim_bracket", None, "rows only in new", 1),
        ("dim_model", "licence", "column removed", None),
        ("dim_run", "note", "column added", None),
        ("dim_setting", "value", "type was VARCHAR, is BLOB", None),
        ("fct_metric", None, "rows only in old", 1),
        ("fct_metric", None, "rows only in new", 1),
        ("fct_metric", "value", "values differ", None),
        ("mart_price", None, "table removed", None),
    ]

"""What `rank` does on plain results, which is most of its time on a few files. A change here should be on purpose."""

import json
import runpy
import subprocess
import sys

import polars as pl
import pytest
from helpers import REPO, Space, packaged, results

from pipeline.core.resources import STAGED_REFERENCE
from pipeline.stage import reference

# With one core nothing is forked, so this one process sees every import.
WATCHED = """
import atexit, json, sys
from pipeline.core import resources

sys.modules["hypothesis"] = None  # which pandera imports wherever it is installed
resources.n_cores, made = lambda: 1, []
from pipeline.marts.database import Database

create = Database.create
Database.create = lambda db, name, select, *rest, **more: (
    made.append([name, select.endswith("with no data")]), create(db, name, select, *rest, **more)
)
atexit.register(lambda: print(json.dumps({"made": made, "modules": [name for name, own in sys.modules.items() if own]})))
from pipeline.cli import main
main()
"""
PACKAGES = {
    *("click", "duckdb", "filelock", "msgspec", "numpy", "pandera", "pipeline", "polars", "pyarrow", "rich"),
    # which those import
    *("cloudpickle", "dateutil", "mypy_extensions", "packaging", "pydantic", "pydantic_core", "six"),
    *("typing_extensions", "typing_inspect", "typing_inspection"),
}


def packages(modules):
    tops = {name.partition(".")[0] for name in modules}
    return {top for top in tops - sys.stdlib_module_names - {"sitecustomize"} if not top.startswith(("_", "cython"))}


@pytest.fixture(scope="module")
def ranking(tmp_path_factory):
    runs = {f"runs/{name}.json": results(name, {"hellaswag": 0.4, "piqa": 0.6}) for name in ("owl", "jay")}
    command = [sys.executable, "-c", WATCHED, "rank", Space(tmp_path_factory.mktemp("plain"), runs).root / "raw/runs"]
    return json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1])


def test_rank_runs_no_more_steps_than_it_did(ranking):
    skipped = [is_skipped for _, is_skipped in ranking["made"]]
    assert (skipped.count(False), skipped.count(True)) == (113, 13)


def test_rank_imports_no_more_than_it_did(ranking):
    assert packages(ranking["modules"]) <= PACKAGES
    assert sum(name.startswith("pipeline.") for name in ranking["modules"]) <= 138


def test_a_build_with_nothing_to_do_prints_the_same_again_but_for_another_width_or_strict(tmp_path, monkeypatch):
    space = Space(tmp_path, {"runs/a.json": results("owl", {"hellaswag": 0.4, "piqa": 0.6}), "runs/results.json": "{"})
    first, again = space.run("build"), space.run("build")
    assert "owl" in again.stdout == first.stdout
    assert again.stderr == "Nothing has changed since the last build.\n" + first.stderr
    for _ in range(2):
        space.run("build", "--strict", status=1)
    monkeypatch.setenv("COLUMNS", "300")
    assert space.run("build").stderr.count("\n") < again.stderr.count("\n")


def test_the_shipped_reference_tables_are_those_of_raw_reference(tmp_path):
    runpy.run_path(REPO / "catalog/stage_reference.py")["stage_into"](tmp_path)
    new, shipped = (
        {path.name: pl.read_parquet(path).to_dicts() if path.suffix == ".parquet" else path.read_text() for path in folder.iterdir()}
        for folder in (tmp_path, STAGED_REFERENCE)
    )  # fmt: skip
    assert new == shipped, "run `make reference`"


@pytest.mark.parametrize(("added", "n_staged"), [("", 0), ("mine,25\n", 1)])
def test_reference_tables_are_staged_only_once_they_are_edited(tmp_path, monkeypatch, added, n_staged):
    calls, load = [], reference.load_reference
    monkeypatch.setattr(reference, "load_reference", lambda files: (calls.append(files), load(files))[1])
    space = Space(tmp_path, {"reference/chance_floors.csv": packaged("chance_floors.csv") + added}).build()
    assert len(calls) == len(space.sql("from dim_chance_floor where benchmark = 'mine'")) == n_staged

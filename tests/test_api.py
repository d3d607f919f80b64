"""import floorboard"""

import gc
import io
import itertools
import subprocess
import sys
import tempfile

import duckdb
import polars as pl
import pytest
from helpers import Space, built, entry, results, run, samples, snapshot, typed
from polars.testing import assert_frame_equal

import floorboard

FILES = {
    "runs/a/r.json": results("lab/a", {"hellaswag": 0.4, "piqa": 0.7, "arc_easy": 1.0, "sst": entry(0.8, "acc")}),
    "runs/b/r.json": results("lab/b", {"hellaswag": 0.55, "piqa": 0.8}, args=",revision=step5"),
    "runs/c/submission.toml": typed("lab/c", {"piqa": 60}),
    "runs/broken.json": "{",
    "reference/models.csv": "model,aliases\nlab/a,first|primo\n",
}
space = built(FILES)


def test_rank_gives_what_the_command_prints_as_csv(space, capfd):
    frame = floorboard.rank(space.root / "raw/runs", common=True)
    assert capfd.readouterr() == ("", "")
    assert frame.select("rank", "model", "avg").rows() == [(1, "lab/b", 50), (2, "lab/a", 30), (None, "lab/c", None)]
    printed = run("rank", space.root / "raw/runs", "--common", "--format", "csv").stdout
    expected = pl.read_csv(io.StringIO(printed), schema=frame.schema)
    assert_frame_equal(frame.with_columns(pl.col("flags").replace("", None)), expected)


def test_calls_give_the_same_answers_in_any_order(space):
    ws = floorboard.open(space.root)
    calls = [
        lambda: ws.board("all"),
        lambda: ws.board("all", benchmarks="piqa", models=["primo", "b"]),
        lambda: ws.compare("first", "b"),
        lambda: ws.sql("select avg from mart_bracket where board = ? order by listed_at", ["all"]),
    ]
    answers = [call() for call in calls]
    assert answers[0]["avg"].to_list() == answers[3]["avg"].to_list() == [pytest.approx(55), 50, None]
    assert answers[1].select("model", "avg").rows() == [("lab/b", 60), ("lab/a", 40)]
    assert answers[2]["difference"].to_list() == pytest.approx([-15, -10, -20])
    for first, second in itertools.permutations(range(len(calls)), 2):
        calls[first]()
        assert_frame_equal(calls[second](), answers[second])


def test_all_metrics_has_every_number_under_its_current_name(space):
    frame = floorboard.open(space.root).sql("from all_metrics order by model, task")
    assert frame.select("model", "checkpoint", "task", "written_task", "value").rows() == [
        ("lab/a", None, "arc_easy", "arc_easy", 1),
        ("lab/a", None, "hellaswag", "hellaswag", 0.4),
        ("lab/a", None, "piqa", "piqa", 0.7),
        ("lab/a", None, "sst2", "sst", 0.8),
        ("lab/b", "step5", "hellaswag", "hellaswag", 0.55),
        ("lab/b", "step5", "piqa", "piqa", 0.8),
        ("lab/c", None, "piqa", "piqa", 60),
    ]


def test_a_folder_of_results_is_built_elsewhere_and_again_when_asked(tmp_path, monkeypatch, capfd):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    given = Space(tmp_path / "in", FILES | {"runs/a/samples_piqa.jsonl": samples([1, 0])})
    before, ws = snapshot(given.root), floorboard.open(given.root / "raw/runs")
    assert ws.board()["model"].to_list() == ["lab/a", "lab/b", "lab/c"] and ws.sql("from fct_item").height == 2
    assert snapshot(given.root) == before
    assert (ws.build().changed, ws.build().n_errors) == (False, 1) and "invalid_json" in ws.problems()["code"]
    given.write({"runs/d.json": results("lab/d", {"hellaswag": 1.0, "piqa": 1.0})})
    assert ws.build().changed and ws.board()["model"][0] == "lab/d"
    assert ws.explain("d")["benchmark"].to_list() == ["hellaswag", "piqa"]
    del ws
    gc.collect()
    assert not list((tmp_path / "tmp").iterdir()) and capfd.readouterr() == ("", "")


def test_a_folder_of_results_may_have_a_raw_of_its_own(tmp_path):
    Space(tmp_path, {"r.json": FILES["runs/a/r.json"], "../final/r.json": FILES["runs/b/r.json"]})
    assert floorboard.open(tmp_path).board().height == 2 and not (tmp_path / "marts").exists()


def test_each_failure_has_its_name(space, tmp_path):
    ws = floorboard.open(space.root)
    bad = Space(tmp_path / "bad", {"reference/chance_floors.csv": "benchmark,chance\npiqa,100"})
    (tmp_path / "empty").mkdir()
    for error, call in [
        (floorboard.NotFoundError, lambda: floorboard.open(tmp_path / "nowhere")),
        (floorboard.NotFoundError, lambda: floorboard.rank(tmp_path / "nowhere")),
        (floorboard.NotFoundError, lambda: ws.board("none")),
        (floorboard.NotFoundError, lambda: ws.compare("a", "nobody")),
        (floorboard.NoResultsError, lambda: floorboard.rank(tmp_path / "empty")),
        (floorboard.NotComparableError, lambda: ws.board("all", benchmarks="piqa", common=True)),
        (floorboard.QueryError, lambda: ws.sql("drop table dim_run")),
        (floorboard.QueryError, lambda: ws.sql("select model::integer from dim_run")),
        (floorboard.QueryError, lambda: ws.sql("select interval 1 day")),
        (floorboard.ReferenceDataError, floorboard.open(bad.root).build),
    ]:
        with pytest.raises(error):
            call()


def test_a_connection_of_the_users_own_blocks_nothing_and_hides_no_rebuild(tmp_path):
    space = Space(tmp_path, FILES).build()
    ws = floorboard.open(tmp_path)
    with duckdb.connect(tmp_path / "marts/floorboard.duckdb", read_only=True):
        assert ws.sql("from dim_run").height == 3
        space.write({"runs/d.json": results("lab/d", {"piqa": 0.5})})
        assert ws.build().changed and ws.sql("from dim_run").height == 4


def test_the_scoring_steps_can_be_kept_and_every_column_is_documented(tmp_path):
    space = Space(tmp_path, FILES).build().build("--keep-steps", commented=True)
    assert space.sql("select avg from int_average where board = 'all' and n_benchmarks = 2") == [{"avg": 50}]
    assert not space.sql("from duckdb_columns() where not internal and coalesce(comment, '') = ''")
    assert space.json("show", "--board", "all", "--common")[0]["model"] == "lab/b"
    assert not space.build().sql("from duckdb_tables() where table_name like 'int%'")


def test_a_script_with_no_main_guard_runs_once_though_workers_stage(space, tmp_path):
    (tmp_path / "script.py").write_text(
        "import floorboard, pipeline.stage.workers as workers\nworkers._WORTH_WORKERS_BYTES = 0\nprint('started')\n"
        f"print(floorboard.rank({str(space.root / 'raw/runs')!r}).height)"
    )
    done = subprocess.run(
        [sys.executable, "-W", "ignore::UserWarning", tmp_path / "script.py"], capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("started\n3\n", "")

"""Paths are a workspace, and options reach the steps as one request."""

import json
import random

import pytest
from helpers import Space, built, entry, results, run, snapshot

import floorboard
from pipeline.analyse.marts import Marts
from pipeline.build import build_in_memory
from pipeline.core.workspace import Workspace
from pipeline.marts.database import Database
from pipeline.marts.run import run_steps
from pipeline.marts.steps import steps_for
from pipeline.stage.inputs import Inputs


def scored(model, piqa, args=""):
    return results(model, {"piqa": piqa / 1838, "arc_easy": 0.625, "mine": entry(0.5, "acc", 200)}, args=args)


FILES = {
    "runs/run1/r.json": scored("a/owl", 1400, ",dtype=float16,batch_size=8"),
    "runs/run2/r.json": scored("a/owl", 1410, ",dtype=float32"),
    "runs/small/r.json": scored("a/owl", 919, ",load_in_4bit=True,revision=step10"),
}
space = built(FILES)


def answer(*args):
    return json.loads(run(*args, "--format", "json").stdout)


def test_show_explain_and_sql_answer_for_paths_as_for_their_workspace(space):
    runs = space.root / "raw/runs"
    assert answer("show", runs) == space.json("show", "--board", "all")
    assert answer("explain", "owl (4bit)", runs) == space.json("explain", "owl (4bit)")
    query = "select model, avg from mart_bracket where board = 'all' and rank = 2"
    assert answer("sql", query, runs) == [{"model": "a/owl (4bit)", "avg": (0 + 50) / 2}]


def test_a_site_of_paths_may_lie_among_them_and_is_never_read_back(tmp_path):
    runs = Space(tmp_path, FILES).root / "raw/runs"
    run("site", runs, "--split-by", "dtype", "--out", runs / "site")
    assert "owl (dtype=float16)" in (runs / "site/models.html").read_text(encoding="utf-8")
    assert answer("sql", "select source_file from mart_problem where 'site' in source_file", runs) == []
    assert not (tmp_path / "marts").exists()


def test_diff_takes_a_folder_of_results(space, tmp_path):
    runs = Space(tmp_path, FILES | {"runs/jay.json": scored("a/jay", 900)}).root / "raw/runs"
    assert [change["model"] for change in answer("diff", space.root, runs, "--board", "all")] == ["a/jay"]


def test_options_on_a_workspace_hold_for_that_command_alone(space):
    before = snapshot(space.root)
    rows = space.json("show", "--board", "all", "--split-by", "dtype", "--floor", "mine=20", "--exclude", "small")
    assert [(row["model"], row["n_benchmarks"]) for row in rows] == [
        ("a/owl (dtype=float32)", 3),
        ("a/owl (dtype=float16)", 3),
    ]
    assert snapshot(space.root) == before


@pytest.mark.parametrize("place", ["", "raw/runs"])
def test_an_opened_folder_keeps_its_options_for_every_call(space, place):
    before = snapshot(space.root)
    opened = floorboard.open(space.root / place, paths="{model}/**", floors={"mine": 20}, exclude="small")
    assert opened.board("all").select("model", "n_benchmarks").rows() == [("run2", 3), ("run1", 3)]
    assert opened.sql("select distinct source from dim_factor where factor = 'model'").rows() == [("paths",)]
    assert opened.compare("run1", "run2")["benchmark"].to_list() == ["mine", "arc_easy", "piqa", "avg"]
    assert not opened.build().changed and snapshot(space.root) == before


def test_dim_factor_says_what_describes_a_run_and_where_it_is_from(space):
    query = (
        "select factor, value, source, role, label from dim_factor join dim_run using (run_id) where ? in source_file"
    )
    assert [tuple(row.values()) for row in space.sql(f"{query} order by all", "small")] == [
        ("backend", "hf", "arguments", "other", None),
        ("checkpoint", "step10", "file", "name", None),
        ("load_in_4bit", "true", "arguments", "name", "4bit"),
        ("model", "a/owl", "file", "name", None),
    ]
    assert {row["factor"] for row in space.sql(query, "run1")} == {"backend", "dtype", "model"}


def test_a_step_looks_the_same_in_a_folder_and_in_a_name(tmp_path):
    steps = ["1000-steps", "2k_steps", "ckpt3000", "iter_4000"]
    files = {f"runs/{step}/r.json": scored("a/owl", 1000) for step in steps}
    space = Space(tmp_path, files | {f"runs/{n}.json": scored(f"a/jay-{step}", 1001) for n, step in enumerate(steps)})
    entries = space.build().sql("select list(step order by step) as steps from dim_entry group by model")
    assert entries == [{"steps": [1000, 2000, 3000, 4000]}] * 2


def test_only_the_steps_that_read_a_changed_option_run_again(space, monkeypatch):
    ran, run_step = [], Database.create
    monkeypatch.setattr(
        Database, "create", lambda db, name, *rest, **how: ran.append(name) or run_step(db, name, *rest, **how)
    )
    with Marts.open(space.root) as marts:
        marts.remake(["mart_bracket"], shots=None)
        assert ran == ["request"]
        marts.remake(["mart_bracket"], folded=["none"])
        assert "int_rank" in ran and not {"mart_benchmark", "mart_estimate", "fct_score"} & set(ran)


@pytest.mark.parametrize("seed", range(2))
def test_an_entrys_scores_depend_only_on_its_own_runs_int_task_and_its_columns_protocols(tmp_path, seed):
    """The runs of others settle the scale of `mine`, the metric of its column and the parts of the group."""
    dice = random.Random(seed)

    def some_run(model):
        tasks = {"piqa": dice.random(), "mine": entry(dice.choice([0.4, 40]), dice.choice(["f1", "exact_match"]))}
        tasks |= {
            f"blimp_{name}": entry(dice.random(), "acc")
            for name in dice.sample(["wh_island", "causative", "transitive"], 2)
        }
        return results(model, tasks, shots=dice.choice([0, 5]), date=1.7e9 + dice.randrange(9))

    space = Space(tmp_path, {f"runs/{model}/run{n}.json": some_run(model) for model in "abcd" for n in range(3)})
    own = "from int_choice where starts_with(source_file, 'runs/a/') order by floor_set, benchmark, preference"
    with build_in_memory(Inputs(Workspace(space.root)), ["int_choice"]) as db:
        together = db.rows(own)
        shared = {name: db.connection.table(name).to_arrow_table() for name in ("int_task", "int_protocol")}
    with build_in_memory(Inputs(Workspace(space.root, exclude=("b", "c", "d"))), ["int_choice"]) as db:
        assert db.rows(own) != together
        for name, rows in shared.items():
            db.connection.from_arrow(rows).create(f"their_{name}")
            db.create(name, f"from their_{name}")
        run_steps(db, steps_for(["int_choice"], given=shared))
        assert db.rows(own) == together

"""A build scores only the entries that a change touches, and gives what a full build gives."""

import os
import random
import shutil
import subprocess
import sys

import pytest
from helpers import Space, entry, members, packaged, results, run, samples, typed

from pipeline.marts.database import Database

SUMS = list(members("arithmetic"))


@pytest.fixture
def scored(monkeypatch):
    """For each build from now on, the models whose scores were worked out, and those whose scores were chosen."""
    found, create = {"int_benchmark_score": [], "int_choice": []}, Database.create

    def watched(db, name, *others, as_view=False):
        create(db, name, *others, as_view=as_view)
        if name in found and not as_view:  # the view joins them to the kept ones
            models = f"select distinct model from {name} inner join memory.main.dim_run using (run_id)"
            found[name].append(set(db.values(models)))

    monkeypatch.setattr(Database, "create", watched)
    return found


def plain(model, score=0.4, **others):
    return results(model, {"hellaswag": score, "piqa": 0.6}, **others)


def three_models(root):
    return Space(root, {f"runs/{name}.json": plain(name) for name in ("owl", "jay", "kite")}).build()


def assert_equals_a_full_build(space, folder):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(space.root / "raw", folder / "raw")
    Space(folder).build()
    own, full = (
        {path.name: path.read_bytes() for kind in ("csv", "parquet") for path in root.glob(f"marts/*.{kind}")}
        for root in (space.root, folder)
    )
    assert own.keys() == full.keys() and [name for name in own if own[name] != full[name]] == []
    run("diff", "--tables", space.root, folder)


def test_only_the_entries_that_a_change_touches_are_scored_again(tmp_path, scored):
    space = three_models(tmp_path)
    space.write({"runs/new.json": plain("wren")}).build()
    space.write({"runs/owl.json": plain("owl", 0.7)}).build()
    (tmp_path / "raw/runs/jay.json").unlink()
    space.build()
    assert scored["int_benchmark_score"][1:] == scored["int_choice"][1:] == [{"wren"}, {"owl"}, set()]
    assert space.sql("select model, score from mart_benchmark where (board, benchmark) = ('all', 'hellaswag')") == [
        {"model": "kite", "score": 40},
        {"model": "owl", "score": 70},
        {"model": "wren", "score": 40},
    ]


def test_every_entry_chooses_again_when_a_column_takes_another_protocol(tmp_path, scored):
    space = three_models(tmp_path).write({"runs/owl5.json": plain("owl", 0.9, shots=5)}).build()
    assert space.cells("owl")["hellaswag"]["score"] == 40
    space.write({f"runs/{name}.json": plain(name, shots=5) for name in ("wren", "tern", "lark")}).build()
    assert scored["int_benchmark_score"][-1] == {"wren", "tern", "lark"} and len(scored["int_choice"][-1]) == 6
    assert space.cells("owl")["hellaswag"]["score"] == 90


def test_a_new_floor_reaches_the_entries_that_were_kept(tmp_path):
    floors = packaged("chance_floors.csv").replace("piqa,50", "piqa,20")
    space = three_models(tmp_path).write({"reference/chance_floors.csv": floors}).build()
    assert space.cells("jay")["piqa"]["normalized"] == 50


def test_nothing_of_a_deleted_run_stays_in_a_generated_file(tmp_path):
    space = three_models(tmp_path).write({"runs/x.json": plain("unreleased-model")}).build()
    (tmp_path / "raw/runs/x.json").unlink()
    assert "unreleased" not in space.build().generated_text()


@pytest.mark.parametrize("name", ["staged/scores.duckdb", "marts/floorboard.duckdb"])
@pytest.mark.parametrize("start", [0, 12288])
def test_kept_scores_that_were_damaged_unnoticed_are_worked_out_again(tmp_path, name, start):
    space, path = three_models(tmp_path / "space"), tmp_path / "space" / name
    status = path.stat()
    path.write_bytes(path.read_bytes()[:start].ljust(status.st_size, b"x"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert_equals_a_full_build(space.write({"runs/new.json": plain("wren")}).build(), tmp_path / "full")


def test_marts_that_someone_has_open_for_writing_are_not_waited_for(tmp_path, scored):
    space = three_models(tmp_path)
    script = "import duckdb, sys; own = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    command = [sys.executable, "-c", script, tmp_path / "marts/floorboard.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as analyst:
        analyst.stdout.readline()
        space.write({"runs/new.json": plain("wren")}).build()
        analyst.communicate(b"\n")
    assert scored["int_choice"][-1] == {"owl", "jay", "kite", "wren"}


def some_run(dice, model):
    """Between them, these take every road through the scoring: pools, seeds, filters, limits, faults and rivals."""

    def share():
        return dice.randrange(2, 9) / 10

    filters = entry(share(), "exact_match", name="strict-match") | entry(0.8, "exact_match", name="flexible-extract")
    tasks = dice.choice([
        {"hellaswag": share(), "piqa": share(), "gsm8k": filters},
        {"hellaswag": share(), "piqa": share(), "arc_easy": entry(dice.choice([0.5, 999]), "bypass")},
        {task: entry(share(), "acc", 2000) for task in SUMS[:5]},
        {task: entry(share(), "acc", 2000) for task in SUMS[5:]},
        {"piqa": entry(share(), "acc"), "mine": entry(dice.choice([0.4, 40]), "f1")},
    ])  # fmt: skip
    config = {"limit": dice.choice([None] * 5 + [100]), "random_seed": dice.choice([0, 0, 1])}
    args = dice.choice(["", "", "", ",revision=step100", ",dtype=float16"])
    return results(model, tasks, dice.choice([0, 0, 0, 5]), args, config, date=1.7e9 + dice.randrange(99))


@pytest.mark.parametrize("seed", range(int(os.environ.get("KEPT_SEEDS", 2))))
def test_any_order_of_additions_edits_and_deletions_equals_a_full_build(tmp_path, scored, seed):
    dice, models = random.Random(seed), [f"m{number}" for number in range(8)]
    files = {f"runs/{model}/results{n}.json": some_run(dice, model) for model in models for n in range(8)}
    space = Space(tmp_path / "space", files).build()

    def some(pattern="results*.json"):
        return dice.choice(sorted(space.root.glob(f"raw/runs/*/{pattern}")) or [tmp_path / "none"])

    def write(name, content):
        space.write({f"runs/{dice.choice(models)}/{name}": content})

    changes = [
        lambda: write(f"results{dice.randrange(12)}.json", some_run(dice, dice.choice([*models, "new"]))),
        lambda: space.write({(path := some()): some_run(dice, path.parent.name)}),
        lambda: some().unlink(),
        lambda: some().write_text("{"),
        lambda: shutil.copy(some(), some().with_name(f"results{dice.randrange(20, 99)}.json")),
        lambda: write("samples_piqa.jsonl", samples(dice.choices([0, 1], k=5))),
        lambda: write("submission.toml", typed(dice.choice(models), {"piqa": 70}, architecture="ssm")),
        lambda: write("submission.toml", 'exclude = ["results1.json"]'),
        lambda: some("submission.toml").unlink(missing_ok=True),
        lambda: space.write({"reported/t.csv": f"model,piqa\n{dice.choice(models)},{dice.randrange(50, 99)}\n"}),
    ]
    n_kept = 0
    for _ in range(6):
        for change in [changes[0], *dice.sample(changes, 2)]:
            change()
        space.build()
        n_scored = len(scored["int_choice"][-1])
        assert_equals_a_full_build(space, tmp_path / "full")
        n_kept += n_scored < len(scored["int_choice"][-1])
    assert n_kept  # or this would have compared only full builds

"""Nothing is written or deleted through a link, over an input, or over a file that the user did not name."""

import json
import os
import shutil
import signal
import subprocess

import pytest
from helpers import FLOORBOARD, CommonSpace, Space, results, run, samples, signalled_at, snapshot, typed

import floorboard
from pipeline.core.output import MANIFEST

RESULTS = results("a/b", {"hellaswag": 0.5, "piqa": 0.6})


@pytest.fixture
def space(tmp_path):
    return CommonSpace(tmp_path / "space", {"runs/r.json": RESULTS, "runs/samples_piqa.jsonl": samples([1, 0])})


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    space = Space(tmp_path_factory.mktemp("generated"), {"runs/r.json": RESULTS, "runs/samples_x.jsonl": samples([1])})
    space.build().run("site")
    return space.root


@pytest.mark.parametrize(
    ("name", "command"),
    [
        *((name, ["site"]) for name in ("site/data", "site/index.html", f"site/{MANIFEST}", "site/.nojekyll")),
        *(
            (name, ["build", "--full"])
            for name in (
                *("marts/fct_item", "marts/wide_all.csv", "marts/floorboard.duckdb", f"marts/{MANIFEST}"),
                *("staged/build.lock", "staged/last-build.json", f"staged/{MANIFEST}"),
            )
        ),
    ],
)
def test_what_a_link_in_a_generated_folder_leads_to_is_never_touched(generated, tmp_path, name, command):
    space, mine = Space(shutil.copytree(generated, tmp_path / "space")), tmp_path / "mine"
    mine.mkdir()
    (space.root / name).symlink_to((space.root / name).rename(mine / "own"))
    for path in snapshot(mine):
        path.write_bytes(path.read_bytes() + b"mine\n")
    before = snapshot(mine)
    for words in (command, ["clean"]):
        assert space.run(*words, status=None).exit_code in (0, 2)
        assert snapshot(mine) == before


@pytest.mark.parametrize("line", ["n/thesis.tex", "./n/thesis.tex", "n//thesis.tex", "a/n/thesis.tex", "n/empty/x"])
def test_a_manifest_cannot_name_a_file_behind_a_link(generated, tmp_path, line):
    space = Space(shutil.copytree(generated, tmp_path / "space"))
    (tmp_path / "notes/empty").mkdir(parents=True)
    (tmp_path / "notes/thesis.tex").write_text("mine")
    (space.root / "site/a").mkdir()
    for link in ("site/n", "site/a/n"):
        (space.root / link).symlink_to(tmp_path / "notes")
    with open(space.root / "site" / MANIFEST, "a") as manifest:
        manifest.write(f"{line}\n")
    space.run("clean")
    assert sorted(os.listdir(tmp_path / "notes")) == ["empty", "thesis.tex"]
    assert not (space.root / "site/index.html").exists()


def test_a_generated_folder_may_itself_be_a_link(space, tmp_path):
    for name in ("marts", "staged"):
        (tmp_path / name).mkdir()
        (space.root / name).symlink_to(tmp_path / name)
    assert space.build().build("--full").row("a/b")["rank"] == 1 and (tmp_path / "marts/wide_all.csv").is_file()
    space.run("clean")
    assert not snapshot(tmp_path / "marts") and (space.root / "marts").is_symlink()


def test_init_and_export_do_not_write_through_a_link_that_leads_nowhere(space, tmp_path):
    space.build()
    for name in (".gitignore", "marts/table.csv"):
        (space.root / name).symlink_to(tmp_path / "elsewhere")
    run("init", space.root)
    assert "through a link" in space.run("export", "--out", space.root / "marts/table.csv", status=2).stderr
    assert not (tmp_path / "elsewhere").exists()


def test_a_site_does_not_take_the_place_of_the_marts_that_it_reads(space):
    before = snapshot(space.build().root / "marts")
    assert "another command's output" in space.run("site", "--out", space.root / "marts", status=2).stderr
    assert snapshot(space.root / "marts") == before


@pytest.mark.parametrize("name", ["r.json", "samples_piqa.jsonl", "submission.toml", "cut.json", "link.csv"])
def test_an_export_never_replaces_an_input(space, name):
    runs = space.write({"runs/submission.toml": "params = 5000", "runs/cut.json": '{"results": {"pi'}).root / "raw/runs"
    (space.root / "link.csv").symlink_to(runs / "r.json")
    out, before = space.root / name if name == "link.csv" else runs / name, snapshot(runs)
    assert "inputs" in run("export", runs, "--out", out, status=2).stderr
    assert "inputs" in space.build().run("export", "--out", out, status=2).stderr
    with pytest.raises(floorboard.FloorboardError, match="inputs"):
        floorboard.export(runs, out=out)
    assert snapshot(runs) == before


def test_an_export_never_replaces_a_reference_table_or_the_database(space, tmp_path):
    space.write({"reference/models.csv": "model\nmine\n", "reported/t.csv": "model,piqa\nx,70\n"}).build()
    for name in ("reference/models.csv", "reported/t.csv"):
        assert "inputs" in space.run("export", "--out", space.root / "raw" / name, status=2).stderr
    copy = shutil.copy(space.root / "marts/floorboard.duckdb", tmp_path)
    assert "inputs" in run("export", "-C", tmp_path, "--out", copy, status=2).stderr


@pytest.mark.parametrize("name", ["table.csv", "table.md", "README.md", ".eval_results/scores.yaml"])
def test_an_earlier_export_among_the_results_is_replaced_when_it_is_named(space, name):
    runs = space.root / "raw/runs"
    run("export", runs, "--out", runs / name)
    space.write({"runs/r.json": results("a/b", {"hellaswag": 0.5, "piqa": 0.875})})
    run("export", runs, "--out", runs / name)
    assert "87.5" in (runs / name).read_text()


def test_an_export_into_a_folder_replaces_nothing_of_the_users(space, tmp_path):
    runs, paper = space.root / "raw/runs", tmp_path / "paper"
    paper.mkdir()
    for _ in range(2):
        run("export", runs, "--out", paper)
        run("export", runs, "--out", paper, "--format", "eee")
    for path in snapshot(paper):
        path.write_text("mine")
    assert f"--out {paper / 'all.csv'}" in run("export", runs, "--out", paper, status=2).stderr
    run("export", runs, "--out", paper, "--format", "eee", status=2)
    assert list(snapshot(paper).values()) == [b"mine", b"mine"]
    shutil.rmtree(paper / "data")
    (paper / "data").symlink_to(space.root)
    assert "is a link" in run("export", runs, "--out", paper, "--format", "eee", status=2).stderr


def test_calibrate_replaces_neither_its_input_nor_a_calibration_that_was_not_named(space):
    own = space.write({"reference/metabench.npz": "mine"}).root / "raw/reference/metabench.npz"
    assert f"--out {own}" in space.run("calibrate", own, own, status=2).stderr
    assert "inputs" in space.run("calibrate", own, own, "--out", own, status=2).stderr


@pytest.mark.parametrize("command", ["submit", "record"])
def test_what_is_filed_is_on_the_disk_before_it_is_announced(space, tmp_path, monkeypatch, command):
    (source := tmp_path / "new.json").write_text(json.dumps(results("c/d", {"piqa": 0.5})))
    (harness := tmp_path / "lm_eval").write_text(f"#!/bin/sh\ncp {source} {tmp_path}/out.json\n")
    harness.chmod(0o755)
    synced, fsync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda descriptor: (synced.add(os.fstat(descriptor).st_ino), fsync(descriptor)))
    words = ["--harness-commit", "0.4.8", "--", harness, "--tasks", "piqa", "--output_path", tmp_path / "out.json"]
    space.run(command, *([source] if command == "submit" else words))
    home = space.root / "raw/runs/c__d"
    assert len(snapshot(home)) == 2 and {p.stat().st_ino for p in (*home.rglob("*"), home, home.parent)} <= synced


def test_the_marts_and_an_export_are_on_the_disk_too(space, tmp_path, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    space.build().run("export", "--out", tmp_path / "t.csv")
    assert {path.stat().st_ino for path in (*space.root.glob("marts/**/[!.]*.*"), tmp_path / "t.csv")} <= synced


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_terminated_command_leaves_no_scratch_folder(space, tmp_path, monkeypatch, number):
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("the tests were started with that signal ignored")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    for words in (["build", "-C", space.root], ["rank", space.root / "raw"]):
        assert signalled_at(number, "pipeline.marts.database.Database.run", 20, *words).returncode == 128 + number
        assert not list(tmp_path.rglob(".floorboard-*/"))


@pytest.mark.parametrize(("score", "status"), [(0.6, 0), (0.3, 1)])
def test_a_closed_pipe_does_not_change_the_status(space, score, status):
    runs = space.write({"runs/c.json": results("c/d", {"hellaswag": 0.5, "piqa": score})}).root / "raw/runs"
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([*FLOORBOARD, "gate", "a/b", "c/d", runs], stdout=writer, stderr=writer).returncode == status
    os.close(writer)


def test_a_fault_of_our_own_is_not_status_1():
    script = "import pipeline.cli as c; c.cli.main = lambda **_: 1 / 0; c.main()"
    done = subprocess.run([FLOORBOARD[0], "-c", script], capture_output=True, text=True)
    assert done.returncode == 2 and "floorboard itself failed" in done.stderr


def test_csv_and_json_pass_no_control_character_on(space):
    name = "a\x1b]0;title\x07\x9bb"
    space.write({"runs/t/submission.toml": typed(name, {"piqa": 70, "hellaswag": 50})}).build()
    query = "select 'a' || chr(27) || ']0;title' || chr(7) || chr(155) || 'b' as model"
    for words in (["show", "--board", "all"], ["export", "--board", "all"], ["sql", query]):
        for style in ("csv", "json"):
            assert space.run(*words, "--format", style).stdout.replace("\n", "").isprintable()
    assert space.json("sql", query) == [{"model": name}]


def test_an_export_takes_the_board_that_has_the_entries(space):
    done = space.build().run("export")
    assert "a/b" in done.stdout and "placeholder" not in done.stdout and "so this is --board all" in done.stderr
    assert floorboard.open(space.root).export(format="csv") == done.stdout

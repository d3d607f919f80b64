"""A build is atomic and repeatable, whatever happens to it."""

import errno
import fcntl
import gzip
import itertools
import os
import random
import resource
import shutil
import signal
import socket
import subprocess
import sys
import time

import duckdb
import filelock
import pytest
from helpers import CommonSpace, Space, packaged, results, run, samples, signalled_at, snapshot, spawn, typed

from pipeline.core import output
from pipeline.marts import sqlfile
from pipeline.stage import batch, cache, record, workers
from pipeline.stage.scan import scan_workspace


def run_file(model, score):
    return results(model, {"hellaswag": score, "piqa": 0.6, "arc_easy": score / 2})


def assert_tidy(space):
    assert sorted(path.name for path in space.root.iterdir()) == ["marts", "raw", "staged"]
    assert not list(space.root.glob("*/.floorboard-*/"))


def assert_equals_a_full_build(space, tmp_path):
    fresh = tmp_path / "fresh"
    shutil.rmtree(fresh, ignore_errors=True)
    shutil.copytree(space.root / "raw", fresh / "raw")
    fresh = Space(fresh).build()
    assert space.csv_files() == fresh.csv_files()
    run("diff", "--tables", space.root, fresh.root)


@pytest.fixture
def space(tmp_path):
    files = {f"runs/m{i}/r.json": run_file(f"m{i}", 0.3 + i / 20) for i in range(6)}
    return CommonSpace(tmp_path / "space", files | {"runs/m0/samples_piqa.jsonl": samples([1, 0])}).build()


@pytest.mark.parametrize("seed", range(2))
def test_incremental_equals_full_after_any_changes(space, tmp_path, seed, monkeypatch):
    monkeypatch.setattr(cache, "_FILES_PER_BATCH", 3)
    rng, runs = random.Random(seed), space.root / "raw/runs"

    def existing(pattern="r*.json"):
        return rng.choice(sorted(runs.rglob(pattern)) or [runs / "none"])

    changes = [
        lambda: space.write(
            {f"runs/m{rng.randrange(9)}/r{rng.randrange(3)}.json": run_file(f"m{rng.randrange(9)}", rng.random())}
        ),
        lambda: existing().write_text(rng.choice(["{", ""])),
        lambda: existing().rename(existing().with_name(f"renamed{rng.randrange(99)}.json")),
        lambda: existing().unlink(),
        lambda: (existing().parent / "submission.toml").write_text(
            typed(f"s{rng.randrange(3)}", {"piqa": 70}, architecture="ssm")
        ),
        lambda: existing("submission.toml").unlink(missing_ok=True),
        lambda: space.write(
            {
                "reference/chance_floors.csv": packaged("chance_floors.csv").replace(
                    "piqa,50", f"piqa,{rng.randrange(60)}"
                )
            }
        ),
        lambda: (space.root / "raw/reference/chance_floors.csv").unlink(missing_ok=True),
        lambda: space.write({"reported/t.csv": f"model,piqa,Owl\nm0,{rng.randrange(50, 99)},40\n"}),
        lambda: space.write({"reported/t.toml": rng.choice(["shots = 5", "shots = ", "skip = true"])}),
        lambda: space.write({"cards/c.md": f"---\nid: b{rng.randrange(9)}\nname: Owl\n---\n"}),
    ]
    for _ in range(3):
        for change in rng.sample(changes, 6):
            change()
        assert_equals_a_full_build(space.build(), tmp_path)


def test_nothing_is_redone_when_nothing_changed_but_an_edit_that_keeps_size_and_time_is_seen(space):
    assert "Nothing has changed" in space.run("build").stderr
    path = space.root / "raw/runs/m0/r.json"
    before = path.stat()
    path.write_text(path.read_text().replace("0.6,", "0.9,"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert space.build().cells("m0")["piqa"]["score"] == 90


def test_only_what_a_change_touches_is_read_again(space, monkeypatch):
    space.write({"reported/t.csv": "model,piqa,Owl\nm0,70,40\n"}).build()
    read, read_file = [], batch.read_file
    monkeypatch.setattr(
        batch, "read_file", lambda path, *others: (read.append(os.path.basename(path)), read_file(path, *others))
    )
    space.write({"runs/new.json": run_file("new", 0.5)}).build()
    assert read == ["new.json"]
    space.write({"cards/c.md": "---\nid: wise\nname: Owl\n---\n"}).build()
    assert read[1:] == ["c.md", "t.csv"] and "wise" in space.cells("m0", "published")


def test_a_file_still_being_written_waits_for_the_next_build(space, monkeypatch):
    read_file = batch.read_file

    def read_while_it_grows(path, *others):
        read_file(path, *others)
        with open(path, "a") as file:
            file.write("\n")

    with monkeypatch.context() as patch:
        patch.setattr(batch, "read_file", read_while_it_grows)
        assert "still_being_written" in space.write({"runs/late.json": run_file("late", 0.5)}).build().problems("late")
    assert space.build().row("late")["status"] == "ranked"


@pytest.mark.parametrize("damage", ["deleted", "truncated", "overwritten unnoticed", "receipts", "marts"])
def test_damaged_output_is_rebuilt(space, damage):
    before, path = space.csv_files(), next(space.root.glob("staged/measurement-*"))
    status = path.stat()
    if damage == "deleted":
        shutil.rmtree(space.root / "staged")
    elif damage == "truncated":
        path.write_bytes(b"PAR1")
    elif damage == "receipts":
        for receipt in space.root.glob("staged/*.json"):
            receipt.write_text("[1]")
    else:
        (space.root / "marts/mart_bracket.csv").unlink()
    if damage == "overwritten unnoticed":
        path.write_bytes(bytes(status.st_size))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert space.build().csv_files() == before


def test_an_upgrade_stages_everything_again(space, monkeypatch):
    before = {path.name for path in space.root.glob("staged/*.parquet")}
    monkeypatch.setattr(cache, "__version__", "99")
    after = {path.name for path in space.build().root.glob("staged/*.parquet")}
    assert len(after) == len(before) and not after & before


def test_a_failed_key_check_keeps_the_old_marts(space, monkeypatch):
    before, load = space.csv_files(), sqlfile.load
    monkeypatch.setattr(
        sqlfile, "load", lambda name: load(name)._replace(key=["board"]) if name == "mart_bracket" else load(name)
    )
    assert (
        "mart_bracket failed its check"
        in space.write({"runs/new.json": run_file("new", 0.5)}).run("build", status=2).stderr
    )
    assert space.csv_files() == before
    assert_tidy(space)


def test_our_own_error_is_not_blamed_on_the_staged_files(space, monkeypatch):
    load = sqlfile.load
    monkeypatch.setattr(
        sqlfile,
        "load",
        lambda name: load(name)._replace(select="select error('a slip')") if name == "dim_run" else load(name),
    )
    message = space.write({"runs/new.json": run_file("new", 0.5)}).run("build", status=2).stderr
    assert "floorboard itself failed" in message and "a slip" in message and "damaged" not in message


@pytest.mark.parametrize(("limit", "said"), [("8", "with its unit"), ("lots", "with its unit"), ("1MB", "Allow more")])
def test_a_bad_memory_limit_is_explained(space, monkeypatch, limit, said):
    monkeypatch.setenv("FLOORBOARD_MEMORY", limit)
    assert said in space.run("build", "--full", status=2).stderr


@pytest.mark.parametrize(
    ("function", "call_no", "is_swapped"),
    [
        ("os.replace", 2, False),  # between a batch's files and its receipt
        ("pipeline.marts.publish._write_csv", 3, False),
        ("pipeline.core.output.exchange", 1, False),
        ("shutil.rmtree", 3, True),  # just after the exchange, with the old marts still in the scratch folder
        ("pipeline.core.output.Output.keep_only", 1, True),
    ],
)
def test_a_build_killed_at_each_stage_leaves_old_or_new_marts(space, tmp_path, function, call_no, is_swapped):
    old, raw = space.csv_files(), snapshot(space.write({"runs/m0/r.json": run_file("m0", 0.9)}).root / "raw")
    assert signalled_at(signal.SIGKILL, function, call_no, "build", "-C", space.root).returncode == -signal.SIGKILL
    left = space.csv_files()
    assert space.cells("m0")["hellaswag"]["score"] == (90 if is_swapped else 30)
    assert snapshot(space.root / "raw") == raw
    time.sleep(0.3)  # for its worker, which shares its locks, to follow it
    new = space.build().csv_files()
    assert old != new and left == (new if is_swapped else old)
    assert_tidy(space)


@pytest.mark.parametrize(
    "function", ["os.replace", "pipeline.marts.publish._write_csv", "pipeline.core.output.exchange"]
)
def test_ctrl_c_at_each_stage(space, function):
    before = space.csv_files()
    done = signalled_at(
        signal.SIGINT, function, 1, "build", "-C", space.write({"runs/new.json": run_file("new", 0.5)}).root
    )
    assert (done.returncode, done.stderr.strip(), space.csv_files()) == (
        130,
        "Interrupted. Nothing was replaced.",
        before,
    )
    assert_tidy(space)


@pytest.mark.parametrize("room", [2_000, 200_000], ids=["while staging", "while writing the marts"])
def test_a_full_disk(space, room):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    before = space.csv_files()
    process = spawn("build", "-C", space.write({"runs/new.json": run_file("new", 0.5)}).root, preexec_fn=fill_disk)
    message = process.communicate()[1]
    assert (process.returncode, space.csv_files()) == (2, before), message
    assert space.build().row("new")["status"] == "ranked"
    assert_tidy(space)


def test_rebuilds_beside_an_open_database_on_nfs(space, monkeypatch):
    """NFS can't exchange folders, and renames an open file to .nfsXXXX when it is deleted."""
    unlink, held = os.unlink, (space.root / "marts/floorboard.duckdb").stat().st_ino

    def silly_unlink(path, *, dir_fd=None):
        status = os.lstat(path, dir_fd=dir_fd)
        if (status.st_ino, status.st_nlink) != (held, 1):
            return unlink(path, dir_fd=dir_fd)
        if ".nfs" in str(path):
            raise OSError(errno.EBUSY, "Device or resource busy")
        return os.rename(path, os.path.join(os.path.dirname(path), ".nfs0001"), src_dir_fd=dir_fd, dst_dir_fd=dir_fd)

    with monkeypatch.context() as patch:
        patch.setattr(output, "exchange", lambda *_: False)
        patch.setattr(os, "unlink", silly_unlink)
        for name in ("first", "second"):
            assert space.write({f"runs/{name}.json": run_file(name, 0.5)}).build().row(name)["status"] == "ranked"
        assert list(space.root.glob(".floorboard-*/*/.nfs0001"))
    assert "Nothing has changed" in space.run("build").stderr
    assert_tidy(space)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP], ids=errno.errorcode.get)
def test_a_file_system_without_flock(space, monkeypatch, number):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", refuse)
    assert space.write({"runs/new.json": run_file("new", 0.5)}).build().row("new")["status"] == "ranked"
    assert_tidy(space)


def test_an_old_write_ahead_log_goes_with_its_database(space):
    (space.root / "marts/floorboard.duckdb.wal").write_bytes(b"an analyst's unfinished change")
    assert not (space.build("--full").root / "marts/floorboard.duckdb.wal").exists()


def test_a_second_build_waits_and_an_open_database_blocks_nothing(space):
    with duckdb.connect(space.root / "marts/floorboard.duckdb") as analyst:
        with filelock.FileLock(space.root / "staged" / record.LOCK):
            process = spawn("build", "-C", space.root, "--full")
            assert "Another build is running" in process.stderr.readline()
            space.write({"runs/new.json": run_file("new", 0.5)})
        process.communicate()
        assert (process.returncode, analyst.sql("select count(*) from dim_run").fetchall()) == (0, [(6,)])
    assert len(space.sql("from dim_run")) == 7


def test_hostile_files_are_refused_by_name_under_a_memory_cap(space):
    block = gzip.compress(b" " * 2**24)
    first = gzip.compress(samples([1]).encode())
    space.write(
        {"runs/bomb.json.gz": gzip.compress(b'{"results":') + block * 200, "runs/line.jsonl.gz": first + block * 200}
    )
    space.write({"runs/deep.json": '{"results":' + "[" * 10**6, "cards/deep.md": "---\na: " + "[" * 10**4 + "\n---\n"})
    runs = space.root / "raw/runs"
    with open(runs / "huge.json", "wb") as file:
        file.write(b'{"results": "' + b"x" * 5000)
        file.truncate(2**33)
    os.mkfifo(runs / "pipe")
    (runs / "loop").symlink_to(runs)
    (runs / "self").symlink_to("self")
    (runs / "dangling").symlink_to("nowhere")
    process = spawn(
        "build", "-C", space.root, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
    )
    message = process.communicate(timeout=120)[1]
    assert process.returncode == 0, message
    assert {
        p["source_file"].partition("/")[2]: p["code"] for p in space.sql("from mart_problem where severity = 'error'")
    } == {
        "bomb.json.gz": "too_large",
        "huge.json": "too_large",
        "line.jsonl.gz": "damaged_samples",
        "deep.json": "too_deep",
        "deep.md": "too_deep",
        "pipe": "not_a_file",
        "loop": "symlink_loop",
        "self": "unreadable",
        "dangling": "unreadable",
    }
    assert len(space.sql("from dim_run")) == 6


def test_local_workers_give_the_same_marts(space, monkeypatch):
    before = space.csv_files()
    monkeypatch.setattr("pipeline.stage.workers._WORTH_WORKERS_BYTES", 0)
    assert space.build("--full").csv_files() == before


def test_a_cluster_forgets_each_finished_batch_so_that_a_lost_worker_costs_none(space):
    import distributed

    files = scan_workspace(space.root / "raw")
    batches = [cache.Batch(str(space.root / "staged"), "", str(n), [file]) for n, file in enumerate(files)]
    options = {"n_workers": 1, "processes": False, "dashboard_address": None, "host": "127.0.0.1", "protocol": "tcp://"}
    with distributed.LocalCluster(**options) as cluster:
        staging = workers.Stager(batches, cluster.scheduler_address).stage_all(batches, lambda: None)
        for _ in batches:
            next(staging)
        deadline = time.monotonic() + 30
        while cluster.scheduler.tasks and time.monotonic() < deadline:
            time.sleep(0.01)
        assert not cluster.scheduler.tasks
        staging.close()


def test_a_cluster_gives_the_same_marts_even_if_a_worker_is_killed(tmp_path, monkeypatch):

    import distributed

    monkeypatch.setattr(cache, "_FILES_PER_BATCH", 2)
    files = {f"runs/m{i}/r.json": run_file(f"m{i}", i / 100) for i in range(80)}
    packed = Space(tmp_path / "packed", {"r.json": run_file("packed", 0.9)}).root
    shutil.make_archive(packed / "a", "zip", packed / "raw")
    files |= {"runs/a.zip": (packed / "a.zip").read_bytes(), "runs/t/t.csv": "model,piqa\nmine,70.1\n"}
    space = Space(tmp_path / "space", files | {"runs/m0/samples_piqa.jsonl": samples([1, 0])}).build()
    local = space.csv_files()
    shutil.rmtree(space.root / "staged")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    scheduler = [
        *dask,
        "scheduler",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    worker = [
        *dask,
        "worker",
        address,
        "--host",
        "127.0.0.1",
        "--nthreads",
        "1",
        "--no-nanny",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in (scheduler, worker, worker)]
    add, n_added = output.Output.add, itertools.count(1)

    def add_and_kill_halfway(*args):
        if next(n_added) == 15:
            processes[1].kill()
        add(*args)

    monkeypatch.setattr(output.Output, "add", add_and_kill_halfway)
    try:
        with distributed.Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        assert space.build("--scheduler", address).csv_files() == local
        assert processes[1].wait(timeout=30) == -signal.SIGKILL
    finally:
        for process in processes:
            process.kill()
            process.wait()

"""Small workspaces, and harness output to put in them."""

import csv
import json
import math
import signal
import subprocess
import sys
from pathlib import Path
from typing import ClassVar
from unittest import mock

import duckdb
import pytest
from click.testing import CliRunner

from pipeline.cli import cli
from pipeline.marts import publish

REPO = Path(__file__).resolve().parents[1]
SHARED = REPO.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared, which holds the real files, is absent")
FLOORBOARD = [sys.executable, "-m", "pipeline"]
SIZES = {"hellaswag": 10042, "piqa": 1838, "arc_easy": 2376, "arc_challenge": 1172, "winogrande": 1267, "gsm8k": 1319}


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


RECIPES = read_csv(REPO / "raw/reference/recipes.csv")
# From the benchmarks' papers and the harness's task lists, so that a slip in the shipped recipes fails the tests.
N_MEMBERS = {"mmlu": 57, "mmlu_pro": 14, "arithmetic": 10, "glue": 8, "bbh": 24}
N_ITEMS = {"mmlu": 14042, "mmlu_pro": 12032}


def members(benchmark, floor_set="core"):
    rows = (r for r in RECIPES if (r["floor_set"], r["benchmark"], r["role"]) == (floor_set, benchmark, "member"))
    sizes = {row["task"]: int(row["n_items"]) for row in rows}
    assert len(sizes) == N_MEMBERS[benchmark] and N_ITEMS.get(benchmark) in (None, sum(sizes.values()))
    return sizes


def run(*args, status=0):
    result = CliRunner().invoke(cli, list(map(str, args)), catch_exceptions=False)
    assert status in (None, result.exit_code), result.output
    return result


def spawn(*args, **options):
    # A background job ignores Ctrl-C, and so would its children.
    options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*FLOORBOARD, *map(str, args)], **pipes, **options)


def signalled_at(number, function, call_no, *args):
    """Runs a command that sends itself a signal just before the nth call of a function, such as os.replace."""
    script = f"""
import os, pkgutil, itertools
owner, _, name = {function!r}.rpartition(".")
owner, calls = pkgutil.resolve_name(owner), itertools.count(1)
original = getattr(owner, name)
def signalling(*args, **options):
    if next(calls) == {call_no}:
        os.kill(os.getpid(), {int(number)})
    return original(*args, **options)
setattr(owner, name, signalling)
from pipeline.cli import main
main()
"""
    command = [sys.executable, "-c", script, *map(str, args)]
    return subprocess.run(
        command, capture_output=True, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )


def entry(value, metric="acc_norm", n=None, name="none"):
    """One task's results, with the standard error that the harness would give n items."""
    stderr = math.sqrt(value * (1 - value) / (n - 1)) if n else "N/A"
    return {f"{metric},{name}": value, f"{metric}_stderr,{name}": stderr}


def results(model, tasks, shots=0, args="", config=None, **top):
    """A 0.4 results file. A task's value is its entry, or just its acc_norm."""
    tasks = {
        task: value if isinstance(value, dict) else entry(value, n=SIZES.get(task)) for task, value in tasks.items()
    }
    config = {"model": "hf", "model_args": f"pretrained={model}{args}", "limit": None, **(config or {})}
    return {"results": tasks, "n-shot": dict.fromkeys(tasks, shots), "config": config, **top}


def printed_table(*rows):
    """As the harness prints it. A row is a task, its right answers and its items, or else its cells from the metric on."""
    lines = ["|Tasks|Version|Filter|n-shot|Metric|   |Value|   |Stderr|", "|---|---:|---|---:|---|---|---:|---|---:|"]
    for task, *rest in rows:
        if len(rest) == 2:
            value, stderr = entry(rest[0] / rest[1], n=rest[1]).values()
            rest = ["acc_norm" if task in SIZES else "acc", f"{value:.4f}", f"{stderr:.4f}"]
        lines.append(f"|{task}|1|none|0|{rest[0]}|↑|{rest[1]}|±|{rest[2]}|")
    return "\n".join(lines) + "\n"


def header_line(args, limit=None):
    return f"vllm (pretrained={args}), gen_kwargs: (None), limit: {limit}, num_fewshot: None, batch_size: auto\n"


def typed(model, scores, **keys):
    lines = [f"{key} = {json.dumps(value)}" for key, value in {"model": model, **keys}.items()]
    return "\n".join([*lines, "[scores]", *(f"{name} = {score}" for name, score in scores.items())]) + "\n"


def samples(outcomes, metric="acc", **fields):
    records = (
        {"doc_id": i, "doc": {"text": "a\u2028b"}, "resps": [], "doc_hash": f"h{i}", **fields, metric: value}
        for i, value in enumerate(outcomes)
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def packaged(name):
    return (REPO / "raw/reference" / name).read_text(encoding="utf-8")


class Space:
    def __init__(self, root, files=None):
        self.root = root
        (root / "raw").mkdir(parents=True, exist_ok=True)
        self.write(files or {})

    def write(self, files):
        for name, content in files.items():
            path = self.root / "raw" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            content = json.dumps(content, indent=2) if isinstance(content, dict | list) else content
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def run(self, command, *args, status=0):
        return run(command, "-C", self.root, *args, status=status)

    def json(self, command, *args):
        return json.loads(self.run(command, *args, "--format", "json").stdout)

    def build(self, *args, commented=False):
        """Commenting the columns is a sixth of a small build, and few tests read the comments."""
        with mock.patch.object(publish, "_comment", publish._comment if commented else lambda *_: None):
            self.run("build", *args)
        return self

    def sql(self, query, *parameters):
        with duckdb.connect(self.root / "marts/floorboard.duckdb", read_only=True) as connection:
            result = connection.execute(query, parameters)
            return [dict(zip([c[0] for c in result.description], row, strict=True)) for row in result.fetchall()]

    def row(self, model, board="all"):
        [found] = self.sql("from mart_bracket where model = ? and board = ?", model, board)
        return found

    def cells(self, model, board="all"):
        return {c["benchmark"]: c for c in self.sql("from mart_benchmark where model = ? and board = ?", model, board)}

    def problems(self, part):
        """Code to message, for the files whose path holds `part`."""
        return {p["code"]: p["message"] for p in self.sql("from mart_problem where contains(source_file, ?)", part)}

    def csv_files(self):
        return {path.name: path.read_bytes() for path in (self.root / "marts").glob("*.csv")}

    def generated_text(self):
        """All that a build made, with Parquet and the database decoded."""
        texts = [path.name for folder in ("staged", "marts") for path in (self.root / folder).rglob("*")]
        for path in [*self.root.glob("staged/*"), *self.root.glob("marts/**/*.*")]:
            is_parquet = path.suffix == ".parquet"
            texts.append(
                str(duckdb.read_parquet(str(path)).fetchall()) if is_parquet else path.read_text(errors="replace")
            )
        tables = self.sql("select table_name from duckdb_tables()")
        return "\n".join([*texts, *(str(self.sql(f"from {table['table_name']}")) for table in tables)])


class CommonSpace(Space):
    """One that many tests start from. Its first build stages its files, but copies the marts of an equal earlier one."""

    earlier: ClassVar = {}

    def build(self, *args):
        if args or (self.root / "staged").exists():
            return super().build(*args)
        raw = self.root / "raw"
        key = frozenset((path.relative_to(raw), content) for path, content in snapshot(raw).items())

        def publish_once(db, folder, keep_steps, progress, kept):
            if key not in self.earlier:
                write_marts(db, folder, keep_steps, progress, kept)
                self.earlier[key] = {path.name: path.read_bytes() for path in (*folder.iterdir(), kept.new_scores)}
            for name, content in self.earlier[key].items():
                (kept.new_scores if name == kept.new_scores.name else folder / name).write_bytes(content)

        write_marts = publish._write_tables
        with mock.patch.object(publish, "_write_tables", publish_once):
            return super().build()


def answer(*args):
    return json.loads(run(*args, "--format", "json").stdout)


def said(*args, status=0):
    return " ".join(run(*args, status=status).output.split())


def folder(tmp_path, files):
    return Space(tmp_path, files).root / "raw"


def built(files):
    """A module's workspace, built once."""

    @pytest.fixture(scope="module")
    def space(tmp_path_factory):
        return Space(tmp_path_factory.mktemp("space"), files).build()

    return space

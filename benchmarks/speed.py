"""Times whole floorboard processes in turn with a baseline's, and prints the ratios and the peak memory."""

import argparse
import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
LOGS = {"samples": "samples", "written": "written answers"}
Command = list[str | Path]


def measure(command: Command) -> tuple[float, float]:
    """Seconds, and the peak of the summed resident memory of the process and its children, in GB."""
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    ended = threading.Event()

    def watch() -> None:
        nonlocal peak
        while not ended.wait(0.2):
            with contextlib.suppress(psutil.Error):
                own = psutil.Process(process.pid)
                peak = max(peak, sum(p.memory_info().rss for p in (own, *own.children(recursive=True))))

    threading.Thread(target=watch, daemon=True).start()
    status = process.wait()
    ended.set()
    if status:
        sys.exit(f"{command} failed with status {status}")
    return time.perf_counter() - started, peak / 1e9


def measure_with_cpu(command: Command) -> tuple[float, float, float]:
    """The same, and then its CPU seconds."""
    before, measured, after = os.times(), measure(command), os.times()
    return *measured, after.children_user + after.children_system - before.children_user - before.children_system


def run_load(options: argparse.Namespace, kind: str, size: str, root: Path) -> None:
    runs = root / "raw/runs"
    subprocess.run([sys.executable, options.generator, kind, runs, size], check=True)
    baseline: Command = [options.baseline_python, options.baseline, kind, runs, root / "baseline"]
    floorboard: Command = [options.python, "-P", "-m", "pipeline"]
    build, rank = [*floorboard, "build", "-C", root], [*floorboard, "rank", runs]

    def start_over() -> None:
        (runs / "added.json").unlink(missing_ok=True)
        for folder in ("staged", "marts"):
            shutil.rmtree(root / folder, ignore_errors=True)

    def add_file() -> None:
        text = min(runs.glob("*/results_*.json")).read_text(encoding="utf-8")
        (runs / "added.json").write_text(text.replace("load/model-", "load/added-"), encoding="utf-8")

    label = f"{int(size):,} results files" if kind == "results" else f"{size} GB of {LOGS[kind]}"
    cases: dict[str, tuple[Callable[[], object], Command]] = {f"First build, {label}": (start_over, build)}
    if kind == "results":
        cases |= {"Nothing changed": (lambda: None, build), "One file added": (add_file, build)}
        cases = (cases if int(size) >= 1000 else {}) | {f"`rank`, {label}": (lambda: None, rank)}
    else:
        cases["50 items of them, once built"] = lambda: None, [*floorboard, "items", "-C", root, "--limit", "50"]
    baselines = []
    ours: dict[str, list[tuple[float, float, float]]] = {name: [] for name in cases}
    for _ in range(options.repeats):
        warm(runs)
        baselines.append(measure(baseline)[0])
        warm(runs)
        for name, (prepare, command) in cases.items():
            prepare()
            ours[name].append(measure_with_cpu(command))
    for name, measured in ours.items():
        seconds, memory, cpu = zip(*measured, strict=True)
        ratios = [own / theirs for own, theirs in zip(seconds, baselines, strict=True)]
        spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if options.repeats > 1 else ""
        times = " | ".join(f"{statistics.median(own):.2f}" for own in (seconds, baselines, ratios))
        print(f"| {name} | {times}{spread} | {statistics.median(cpu):.1f} | {max(memory):.2f} |", flush=True)


def warm(folder: Path) -> None:
    """Reads the load, so that neither side waits for the disk."""
    for path in folder.rglob("*.json*"):
        path.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline-python", required=True, help="a Python with pandas and pyarrow")
    parser.add_argument("--python", default=sys.executable, help="a Python with floorboard")
    parser.add_argument("--generator", default=HERE / "load.py")
    parser.add_argument("--baseline", default=HERE / "baseline.py")
    parser.add_argument("--results", nargs="*", default=["10000", "40"], metavar="FILES")
    parser.add_argument("--samples", nargs="*", default=["5"], metavar="GB")
    parser.add_argument("--written", nargs="*", default=["5"], metavar="GB")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print("| Case | Seconds | Baseline's | Ratio | CPU seconds | Peak GB |\n|---|---|---|---|---|---|")
    for kind in ("results", *LOGS):
        for size in getattr(options, kind):
            with tempfile.TemporaryDirectory() as root:
                run_load(options, kind, size, Path(root))


if __name__ == "__main__":
    main()

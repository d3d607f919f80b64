"""Writes the sites of 5,000 models and of 3,000 checkpoints, and times the former's largest board in Chromium."""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from load import write_checkpoints
from playwright.sync_api import Browser, sync_playwright
from speed import measure

BENCHMARKS = ("hellaswag", "arc_easy", "arc_challenge", "piqa", "gsm8k", "mmlu", "glue", "winogrande", "sciq", "asdiv")
ACTIONS = {
    "sort": "document.querySelector('[data-key=\"b:piqa\"] button').click()",
    "switch the scale": "document.querySelector('[value=normalized]').click()",
    "rank again on one": "document.querySelector('[value=piqa]').click()",
    "rank again on a category": "document.querySelector('[data-category=commonsense]').click()",
    "filter": "controls.q.value = 'model-4'; controls.q.dispatchEvent(new Event('input', {bubbles: true}))",
    "reset": "controls.reset()",
}
UNTIL_PAINTED = """async () => {{
    const holder = document.querySelector("#scatter .chart");
    delete holder.dataset.points;
    const started = performance.now();
    {action};
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await painted();
    while (!holder.dataset.points) await painted();
    return performance.now() - started;
}}"""


def write_models(raw: Path) -> None:
    rng = random.Random(0)
    for number in range(5000):
        skill, folder = rng.uniform(30, 80), raw / "runs" / str(number)
        scores = [f"{name} = {skill + rng.uniform(-9, 9):.1f}" for name in rng.sample(BENCHMARKS, 8)]
        facts = [f'model = "load/model-{number}"', 'architecture = "ssm"', f'params = "{rng.randint(50, 9000)}M"']
        folder.mkdir(parents=True)
        (folder / "submission.toml").write_text("\n".join([*facts, "[scores]", *scores]))


def time_site(label: str, write: Callable[[Path], None], root: Path, pythons: list[str]) -> None:
    """Each Python has a workspace of its own, and they take turns."""
    runs: dict[str, list[tuple[float, float]]] = {python: [] for python in pythons}
    for number, python in enumerate(pythons):
        write(root / str(number) / "raw")
        measure([python, "-P", "-m", "pipeline", "build", "-C", root / str(number)])
    for _ in range(3):
        for number, python in enumerate(pythons):
            runs[python].append(measure([python, "-P", "-m", "pipeline", "site", "-C", root / str(number)]))
    seconds = [statistics.median(time for time, _ in own) for own in runs.values()]
    for python, time in zip(pythons, seconds, strict=True):
        peak = max(memory for _, memory in runs[python])
        print(f"{label}, {python}: {time:.1f} s, {time / seconds[-1]:.2f} of the last, {peak:.2f} GB", flush=True)


def time_board(browser: Browser, path: Path) -> dict[str, float]:
    """Milliseconds until the table and the charts are drawn."""
    with browser.new_page() as page:
        page.goto(path.as_uri(), timeout=120_000)
        page.wait_for_selector("#scatter [data-points]")
        times = {"load": page.evaluate("performance.now()")}
        for name, action in ACTIONS.items():
            page.wait_for_timeout(1000)
            times[name] = page.evaluate(UNTIL_PAINTED.format(action=action))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="PYTHON", help="a Python that has another version of floorboard")
    pythons = [sys.executable, *filter(None, [parser.parse_args().against])]
    with tempfile.TemporaryDirectory() as root, sync_playwright() as playwright:
        time_site("3,000 checkpoints", write_checkpoints, Path(root, "checkpoints"), pythons)
        time_site("5,000 models", write_models, Path(root, "models"), pythons)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        pages = [Path(root, f"models/{number}/site/boards/all.html") for number in range(len(pythons))]
        rounds = [[time_board(browser, page) for page in pages] for _ in range(5)]
        for action in rounds[0][0]:
            times = [statistics.median(own[number][action] for own in rounds) for number in range(len(pages))]
            print(f"{action}: {times[0]:.0f} ms, {times[0] / times[-1]:.2f} of the last")


if __name__ == "__main__":
    main()

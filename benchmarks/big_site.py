"""Builds the site for 5,000 models, and times it and its sorting and filtering in Chromium."""

import random
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from speed import measure

BENCHMARKS = ("hellaswag", "arc_easy", "arc_challenge", "piqa", "gsm8k", "mmlu", "glue", "winogrande", "sciq", "asdiv")
ACTIONS = {
    "sort": "document.querySelector('[data-key=\"b:piqa\"] button').click()",
    "switch the scale": "document.querySelector('[value=normalized]').click()",
    "search": "controls.q.value = 'model-4'; controls.dispatchEvent(new Event('input'))",
}
UNTIL_PAINTED = """async () => {{
    const started = performance.now();
    {action};
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - started;
}}"""


def main() -> None:
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as root, sync_playwright() as playwright:
        for number in range(5000):
            skill, folder = rng.uniform(30, 80), Path(root, "raw/runs", str(number))
            scores = [f"{name} = {skill + rng.uniform(-9, 9):.1f}" for name in rng.sample(BENCHMARKS, 8)]
            facts = [f'model = "load/model-{number}"', 'architecture = "ssm"', f'params = "{rng.randint(50, 9000)}M"']
            folder.mkdir(parents=True)
            (folder / "submission.toml").write_text("\n".join([*facts, "[scores]", *scores]))
        for command in ("build", "site"):
            seconds, memory = measure([sys.executable, "-m", "pipeline", command, "-C", root])
            print(f"{command}: {seconds:.1f} s, {memory:.2f} GB", flush=True)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page()
        page.goto(Path(root, "site/boards/all.html").as_uri(), timeout=120_000)
        for name, action in ACTIONS.items():
            page.wait_for_timeout(1500)
            print(f"{name}: {page.evaluate(UNTIL_PAINTED.format(action=action)):.0f} ms")


if __name__ == "__main__":
    main()

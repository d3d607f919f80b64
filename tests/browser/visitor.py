"""A visitor's steps, and the files of the made-up site."""

import csv
import re
import shutil

import pytest
from answer_files import CUT_OFF, RIGHT, WRONG, answered
from helpers import Space, entry, members, packaged, results, samples, typed

from pipeline.present.records import safe_name

NAMES = ["=SUM(A1:A9)", "<b>x</b>", "a|b_c&50%", "../x"]
COMMAND = "lm_eval --model_args pretrained=lab/big --tasks hellaswag,piqa,wikitext"
PRICES = (
    "lab/big,dear,2,4,listed,2025-06-01\nlab/big,cheap,1,8,listed,2025-06-01\nlab/big-llama-8b,free,0,0,listed,2025-06-01\n"
    "=SUM(A1:A9),free,0,0,listed,2025-06-01\nlab/big-llama-128b,far,30,60,listed,2025-06-01\n"
    "lab/big,gone,0.0731,1,deprecated,2025-06-01,2025-05-01,https://example.org/bye\n"
)
BY_CATEGORY = '[boards.kinds]\naverage = "categories"\ncheckpoints = "latest"\nfloor_sets = ["core", "extended"]\n'
STAMP = "2025-01-02T03-04-05.000006"
OLL_V1 = {"arc_challenge": 50, "hellaswag": 60, "mmlu": 40, "truthfulqa": 45, "winogrande": 70, "gsm8k": 5}


def logged(model, n_right):
    tasks = {"piqa": n_right / 1838, "hellaswag": 0.5}
    outcomes = samples([1] * n_right + [0] * (1838 - n_right), "acc_norm")
    return {f"runs/{model}/results_{STAMP}.json": results(model, tasks), f"runs/{model}/samples_piqa_{STAMP}.jsonl": outcomes}  # fmt: skip


FILES = {
    **{
        f"runs/{i}/submission.toml": typed(name, {"hellaswag": 40 - 10 * i, "piqa": 50 + i}, architecture="rnn", params=f"{i + 1}B", source="javascript:alert(1)")
        for i, name in enumerate(NAMES)
    },
    "runs/big/submission.toml": typed(
        "lab/big", {"hellaswag": 70, "piqa": 80, "wikitext": 12}, architecture="ssm", params="7B", command=COMMAND,
        harness_commit="0.4.8", source="https://example.org/big",
    ),
    "runs/vague/submission.toml": typed("lab/vague", {"hellaswag": 45, "piqa": 60, "sciq": 90, "humaneval": 30}),
    "runs/v1/submission.toml": typed("lab/v1", OLL_V1),
    "runs/close.json": results("lab/close", {"hellaswag": 0.765, "piqa": 0.8, "lambada_openai": entry(0.6, "acc", 5153) | {"perplexity,none": 4, "perplexity_stderr,none": 0.1}}),
    "runs/near.json": results("lab/near", {"hellaswag": 0.768, "piqa": 0.7, "lambada_openai": entry(0.6, "acc", 5153) | {"perplexity,none": 9, "perplexity_stderr,none": 0.2}}),
    "runs/shots.json": results("lab/shots", {"hellaswag": 0.9, "piqa": 0.9}, shots=5),
    "runs/mixed/r.json": results("lab/mixed", {"hellaswag": 0.6}),
    "runs/mixed/more/submission.toml": typed("lab/mixed", {"piqa": 66}),
    "runs/twice/run1.json": results("lab/twice", {"hellaswag": 0.3, "piqa": 0.6}),
    "runs/twice/run2.json": results("lab/twice", {"hellaswag": 0.6, "piqa": 0.6}),
    "runs/subjects.json": results("lab/subjects", {task: entry(0.5, "acc", n) for task, n in members("mmlu").items()}),
    **{
        f"runs/steps/{step}.json": results("lab/steps", {"hellaswag": score, "piqa": 0.5 + score / 2}, args=f",revision=step{step}")
        for step, score in ((100, 0.26), (200, 0.4), (300, 0.3))
    },
    **logged("lab/full", 1400),
    **logged("lab/full-int4", 1330),
    "reported/t.csv": "Model,MMLU,MATH-500,PIQA\n" + "".join(f"p{i},{30 + i / 4},{i / 2 + 2},70\n" for i in range(130)),
    "reported/u.csv": "Model,MMLU,PIQA,MATH-500 (4-shot)\nlacking,60,60,33\n",
    "reference/prices.csv": packaged("prices.csv") + PRICES,
    "reference/models.csv": "model,open,baseline,publisher\nlab/full*,,lab/full,\nlab/big,yes,,Lab\nlab/near,no,lab/nowhere,\nlab/idle,,,\n",
    "reference/boards.toml": packaged("boards.toml").replace("[h_score]", f'{BY_CATEGORY}[h_score]\ntop_three = ["p129", "p128", "p127"]').replace("[site]", '[site]\ntitle = "</script>Ours"'),
}  # fmt: skip

STUDY = {
    "runs/sweep/submission.toml": 'paths = "{size}/{method}/seed{seed}/**"',
    **{
        f"runs/sweep/{size}/{method}/seed{seed}/r.json": results("lab/tiny", {"piqa": base + seed / 50, "hellaswag": base - 0.2})
        for size, method, base in (("1b", "plain", 0.66), ("1b", "narrow", 0.7), ("3b", "plain", 0.75), ("3b", "narrow", 0.76))
        for seed in range(3)
    },
    **answered("talker-cut", {"riddles": [RIGHT] * 20 + [WRONG] * 20 + [CUT_OFF] * 60}, folder="runs/cut"),
    **answered("talker-fine", {"riddles": [RIGHT] * 50 + [WRONG] * 50}, folder="runs/fine"),
    **{
        f"runs/trainee/{n}00.json": results("lab/trainee", {"piqa": 0.5 + n / 200, "hellaswag": 0.3 + n / 100}, args=f",revision=step{n}00")
        for n in range(1, 41)
    },
    **{
        f"runs/owl/{n}.json": results(f"lab/Owl-{name}", {"piqa": 0.6 + n / 100, "hellaswag": 0.4 + n / 100}, args=args)
        for n, (name, args) in enumerate([("7B-v0.1", ""), ("7B-Instruct-v0.1", ""), ("7B-Instruct-v0.1", ",load_in_4bit=True"), ("7B-Instruct-v0.1-GPTQ", ""), ("70B", "")])
    },
    "reported/t.csv": "Model,PIQA\nOwl 7B,71\n",
    "reference/prices.csv": packaged("prices.csv") + "lab/Owl-7B-v0.1,host,1,2,listed,2025-06-01\nlab/Owl-70B,gone,,,shut_down,2025-06-01,2025-05-01,https://example.org/bye\n",
}  # fmt: skip
# Firefox's driver does not report downloads, so there the page keeps what it was to save.
KEEP_DOWNLOAD = """() => {
    const make = URL.createObjectURL;
    URL.createObjectURL = (blob) => make((window.saved = blob));
    HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download; };
}"""

# Firefox's driver can't tap, turn scripts off, or hold back a file.
chromium_only = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


def site_of(space):
    return space.root / "under/a/path"


def board_page(board):
    return "index.html" if board == "non-transformer" else f"boards/{board}.html"


def model_page(model):
    return f"models/{safe_name(model)}.html"


def benchmark_page(benchmark):
    return f"benchmarks/{safe_name(benchmark)}.html"


def text_of(space, path):
    """Without a browser."""
    html = re.sub(r"(?s)<script.*?</script>", "", (site_of(space) / path).read_text(encoding="utf-8"))
    return " ".join(re.sub("<[^>]+>", " ", html).split())


def entry_id(space, model):
    return space.sql("from dim_entry where model = ? order by lateness desc", model)[0]["entry_id"]


class Visitor:
    def __init__(self, page):
        self.page, self.faults, self.home = page, [], None
        self.is_firefox = page.context.browser.browser_type.name == "firefox"
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith((self.home, "blob:")) or self.faults.append(sent.url))

    def open(self, space, path="index.html", wait_until="load"):
        self.home = site_of(space).as_uri()
        self.page.goto(f"{self.home}/{path}", wait_until=wait_until)
        return self.page

    def copy_site(self, space, folder):
        shutil.copytree(site_of(space), site_of(copy := Space(folder)))
        return copy

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def text(self, selector):
        return " ".join(" ".join(self.page.locator(selector).all_inner_texts()).split())

    def names(self, within="main"):
        return self.page.locator(f"{within} tbody th > a").all_inner_texts()

    def rows(self):
        """A board's rows, each as its cells' texts by their columns' keys."""
        return self.page.evaluate("""() => [...document.querySelectorAll("tbody tr[data-name]")].map((tr) => ({
            name: tr.dataset.name, status: tr.className,
            part: [...tr.parentElement.querySelectorAll(".apart")].findLast((it) => it.rowIndex < tr.rowIndex)?.textContent ?? "",
            ...Object.fromEntries([...tr.closest("table").tHead.rows[0].cells].map(
                (th, n) => [th.dataset.key, tr.cells[n].innerText.replace(/\\s+/g, " ").trim()])),
        }))""")

    def download(self, button):
        if self.is_firefox:
            self.page.evaluate(KEEP_DOWNLOAD)
            self.press(button)
            name, text = self.page.evaluate("async () => [savedAs, await saved.text()]")
        else:
            with self.page.expect_download() as download:
                self.press(button)
            name, text = download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")
        return name, list(csv.DictReader(text.splitlines())) if "CSV" in button else text

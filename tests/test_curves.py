"""Training curves, their pictures, and the benchmarks' signal."""

import gzip
import json
import re
import shutil
import statistics

import pytest
from helpers import SHARED, Space, built, entry, needs_shared, results, run
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from pytest import approx
from scipy import stats

import floorboard
from pipeline.present.charts.axes import log_ticks

PYTHIA = SHARED / "studies/pythia"
STEPS = [0, 100, 200, 300, 1000, 2000]
SCORES = {
    "small": {
        "piqa": [50, 55, 60, 59, 62, 61],
        "hellaswag": [25, 26, 25, 24, 26, 25],
        "arc_easy": [70, 61, 58, 64, 52, 55],
    },
    "large": {
        "piqa": [50, 70, 72, 74, 75, 75],
        "hellaswag": [25, 25, 26, 25, 25, 26],
        "arc_easy": [70, 62, 66, 50, 58, 57],
    },
}
ODD_NAME = "</script><b>'x\"&"


def checkpoint(model, step, scores, shots=0, **top):
    tasks = {task: score if isinstance(score, dict) else score / 100 for task, score in scores.items()}
    return results(model, tasks, shots, f",revision=step{step}", **top)


FILES = {
    f"runs/{model}/{step}.json": checkpoint(f"lab/{model}", step, {task: own[i] for task, own in tasks.items()})
    for model, tasks in SCORES.items()
    for i, step in enumerate(STEPS)
}
FILES |= {
    "runs/small/late.json": checkpoint("lab/small", 2000, {"winogrande": entry(0.9, "acc", 1267)}),
    "runs/small/five_a.json": checkpoint("lab/small", 100, {"piqa": 70, "hellaswag": 40}, 5),
    "runs/small/five_b.json": checkpoint("lab/small", 200, {"piqa": 80, "hellaswag": 55}, 5),
    "runs/small/final.json": results("lab/small", {"piqa": 0.99}),
    "reference/models.csv": "model,display_name,tokens_per_step\nlab/small,Owl S,2M\n",
}
space = built(FILES)


def curve(rows, model, benchmark, shots=0, key="score"):
    return {r["step"]: r[key] for r in rows if (r["model"], r["benchmark"], r["n_shot"]) == (model, benchmark, shots)}


def test_each_shot_count_is_a_curve_whose_average_ignores_a_benchmark_that_came_late(space):
    rows = space.sql("from mart_curve")
    assert list(curve(rows, "lab/small", "piqa").items()) == list(
        zip(STEPS, map(approx, SCORES["small"]["piqa"]), strict=True)
    )
    assert curve(rows, "lab/small", "piqa", 5) == approx({100: 70, 200: 80})
    assert curve(rows, "lab/small", "avg", 5) == approx({100: (40 + 20) / 2, 200: (60 + 40) / 2})
    assert curve(rows, "lab/small", "avg")[2000] == approx((22 + 0 + 40) / 3)
    assert curve(rows, "lab/small", "winogrande", key="counted") == {2000: False}
    assert curve(rows, "lab/small", "piqa", key="stderr")[0] == approx(100 * (0.25 / 1837) ** 0.5)
    assert curve(rows, "lab/small", "piqa", key="tokens")[300] == 600_000_000
    assert curve(rows, "lab/large", "piqa", key="tokens")[300] is None


def test_paths_a_workspace_and_python_give_the_same_rows(space):
    runs, key = (
        space.root / "raw/runs",
        lambda rows: [(r["entry_id"], r["benchmark"], r["n_shot"], r["score"]) for r in rows],
    )
    stored = key(space.sql("from mart_curve"))
    assert key(json.loads(run("curves", runs, "--format", "json").stdout)) == stored
    assert key(space.json("curves")) == key(space.json("curves", "--board", "all")) == stored
    assert key(floorboard.curves(runs).to_dicts()) == key(floorboard.open(space.root).curves().to_dicts()) == stored


def test_the_options_narrow_the_rows_and_the_average(space):
    rows = space.json(
        "curves",
        "--models",
        "large",
        "--benchmarks",
        "avg,PIQA",
        "--avg-of",
        "piqa,hellaswag",
        "--shots",
        0,
        "--tokens-per-step",
        "1k",
    )
    assert {(row["model"], row["benchmark"]) for row in rows} == {("lab/large", "avg"), ("lab/large", "piqa")}
    assert curve(rows, "lab/large", "avg")[100] == approx(20) and rows[-1]["tokens"] == 2_000_000


def test_the_table_has_a_sparkline_for_each_curve_and_says_what_it_left_out(space):
    text = space.run("curves", "--benchmarks", "piqa").stdout
    assert re.search(r"large +0  ▁▆▆▇▇▇  75.00  75.00  1K", text) and re.search(r"Owl S +5   ▆█     80.00", text)
    assert "for want of a step: Owl S." in text


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--benchmarks", "piqaa"], "Did you mean piqa?"),
        (["--shots", 3], "Scores have 0, 5 shots"),
        (["--models", "large", "--x", "tokens"], "--tokens-per-step"),
        (["--out", "curves.jpg"], ".svg, .png, .pdf or .html"),
        (["--avg-of", "piqa"], "needs two"),
        (["--exclude", "*"], "no entry has a training step"),
    ],
)
def test_what_cannot_be_done_is_said_with_its_fix(space, args, message):
    assert message in space.run("curves", *args, status=2).stderr


def test_a_point_that_was_measured_in_another_way_is_marked_and_stays_out_of_the_average(tmp_path):
    files = {f"{step}.json": checkpoint("m", step, {"piqa": 60, "hellaswag": 40, "arc_easy": 55}) for step in (1, 2, 3)}
    files["3.json"]["results"]["piqa"] = entry(0.9, "acc", 1838)
    rows = Space(tmp_path, files).build().sql("from mart_curve")
    assert curve(rows, "m", "piqa", key="note") == {1: None, 2: None, 3: "metric acc in place of acc_norm"}
    assert curve(rows, "m", "avg") == approx({1: 30, 2: 30, 3: 30})


def test_a_new_harness_and_a_half_done_checkpoint_are_named(tmp_path):
    both = {"piqa": 60, "hellaswag": 40}
    files = {
        "1.json": checkpoint("m", 1, both, lm_eval_version="0.4.8"),
        "2.json": checkpoint("m", 2, both, lm_eval_version="0.4.9"),
        "3.json": checkpoint("m", 3, {"piqa": 70}),
    }
    text = " ".join(run("curves", Space(tmp_path, files).root / "raw").stdout.split())
    assert "m@step2: harness 0.4.9 after 0.4.8" in text and "m@step3 lacks hellaswag" in text


def test_a_run_that_has_barely_begun_adds_no_signal(tmp_path):
    stub = Space(tmp_path, FILES | {"runs/stub.json": checkpoint("stub", 1, {"piqa": 10})}).root / "raw/runs"
    assert floorboard.signal(stub, benchmarks="piqa")["signal"][0] == approx(14 / 68)


def test_a_suite_with_other_shots_for_each_benchmark_has_one_average(tmp_path):
    files = {
        f"{n}-{task}.json": checkpoint("m", n, {task: 70}, shots)
        for n in (1, 2)
        for task, shots in (("piqa", 0), ("hellaswag", 10))
    }
    assert curve(Space(tmp_path, files).build().sql("from mart_curve"), "m", "avg", None) == approx({1: 50, 2: 50})


def test_more_checkpoints_of_one_model_move_nobodys_fair_average_or_h_score(tmp_path):
    tasks = ("piqa", "hellaswag", "arc_easy", "arc_challenge")
    files = {
        f"{i}.json": results(
            f"m{i}", {task: 0.5 + 0.04 * i + 0.03 * k for k, task in enumerate(tasks) if i > 1 or k != i}
        )
        for i in range(6)
    } | {"last.json": checkpoint("run", 99, dict.fromkeys(tasks, 95))}
    many = {
        f"run{n}.json": checkpoint("run", n, dict(zip(tasks, (90 + n / 10, 91, 92, 30 + 3 * n), strict=True)))
        for n in range(20)
    }
    query = "select model, round(fair_avg, 6), round(h_score, 6) from mart_bracket join mart_hscore using (entry_id, model) where board = 'all' and model <> 'run' order by model"
    before = Space(tmp_path / "one", files).build().sql(query)
    assert len(before) == 6 and Space(tmp_path / "many", files | many).build().sql(query) == before


def test_signal_agrees_with_scipy(space):
    rows = {row["benchmark"]: row for row in space.json("signal")}
    piqa = [SCORES[model]["piqa"] for model in SCORES]
    noise = statistics.mean(statistics.stdev(own[-5:]) / statistics.mean(own[-5:]) for own in piqa)
    assert [rows["piqa"][key] for key in ("above_chance", "monotonicity", "noise", "signal", "snr")] == approx(
        [
            statistics.mean((own[-1] - 50) / (own[-1] * (100 - own[-1]) / 1837) ** 0.5 for own in piqa),
            statistics.mean(stats.spearmanr(STEPS, own).statistic for own in piqa),
            noise,
            14 / 68,
            14 / 68 / noise,
        ]
    )
    verdicts = {"piqa": "good", "winogrande": "too_few", "arc_easy": "erratic", "hellaswag": "near_chance"}
    assert [(name, row["verdict_code"]) for name, row in rows.items()] == list(verdicts.items())


def test_one_model_has_no_signal_and_few_checkpoints_have_no_noise(space):
    [row] = floorboard.signal(space.root / "raw/runs", models="small", benchmarks="piqa", shots=5).to_dicts()
    assert (row["signal"], row["noise"], row["n_checkpoints"]) == (None, None, 2)


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_pictures_are_of_the_kind_that_their_names_say(space, tmp_path, kind, start):
    floorboard.open(space.root).curves(out=tmp_path / f"c.{kind}", x="tokens", log=True)
    assert (tmp_path / f"c.{kind}").read_bytes().startswith(start)


def test_the_picture_has_a_panel_a_benchmark_and_a_line_and_a_band_a_curve(space, tmp_path):
    space.run("curves", "--benchmarks", "piqa,hellaswag", "--log", "--out", tmp_path / "c.svg")
    svg = etree.parse(tmp_path / "c.svg")
    kinds = svg.xpath("//@aria-roledescription")
    assert [kinds.count(f"{kind} mark") for kind in ("line", "area", "rule")] == [6, 6, 2]
    assert {"PIQA", "HellaSwag", "Owl S", "large", "5-shot", "0", "1K"} <= set(
        svg.xpath("//*[local-name()='text']/text()")
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_page_works_offline_and_a_name_stays_text(tmp_path):
    from playwright.sync_api import sync_playwright

    files = {
        f"{i}{n}.json": checkpoint("m", n, {"piqa": 60 + n + 9 * i, "hellaswag": 40 + i}) | {"model_name": "m"}
        for i in (0, 1)
        for n in (1, 2)
    }
    files = {f"runs/{name[0]}/{name}": content for name, content in files.items()}
    named = {f"runs/{i}/submission.toml": f"model = {json.dumps(name)}" for i, name in enumerate((ODD_NAME, "plain"))}
    run("curves", Space(tmp_path, files | named).root / "raw/runs", "--out", tmp_path / "c.html")
    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
        page.goto((tmp_path / "c.html").as_uri())
        page.get_by_text(ODD_NAME, exact=True).click(force=True)
        page.wait_for_function("document.querySelectorAll('.mark-line path[opacity=\"0.125\"]').length == 3")
        page.locator(".mark-symbol.role-mark path").last.hover(force=True)
        page.wait_for_selector("#vg-tooltip-element >> text=step2")
    assert faults == []


@given(st.floats(1e-3, 1e13), st.floats(1.01, 1e9))
@settings(derandomize=True)
def test_a_log_axis_has_a_few_ticks_within_its_range(low, factor):
    ticks = log_ticks(low, low * factor, 6)
    assert 2 <= len(ticks) <= 6 and all(low <= tick <= low * factor for tick in ticks)


@needs_shared
def test_every_point_of_pythias_curves_equals_its_file():
    rows, files = json.loads(run("curves", PYTHIA, "--format", "json").stdout), {}
    for path in PYTHIA.rglob("*.json.gz"):
        files[path.relative_to(PYTHIA.parent).as_posix()] = json.loads(gzip.decompress(path.read_bytes()))
    points = [row for row in rows if row["benchmark"] != "avg"]
    for point in points:
        file, task, metric = files[point["source_file"]], point["benchmark"], point["metric"]
        assert re.search(r"step(\d+)", point["source_file"])[1] == str(point["step"])
        assert point["n_shot"] == file["config"]["num_fewshot"]
        if task == "mmlu":  # the harness of the day gave no total, so the subjects' sizes come from their errors
            own = [r for name, r in file["results"].items() if name.startswith("hendrycksTest")]
            sizes = [round(r["acc"] * (1 - r["acc"]) / r["acc_stderr"] ** 2) + 1 for r in own]
            assert point["score"] == approx(100 * statistics.fmean([r["acc"] for r in own], sizes))
        else:
            task = task.replace("mmlu_", "hendrycksTest-").removesuffix("_perplexity")
            metric = "ppl" if metric == "perplexity" else metric
            written = [
                file["results"][task][key] * (100 if point["unit"] == "percent" else 1)
                for key in (metric, f"{metric}_stderr")
            ]
            assert [point["score"], point["stderr"]] == approx(written)
    assert sum(point["benchmark"] == "piqa" for point in points) == len(files) == 5 * (27 + 15)
    for name in ("mmlu_anatomy", "lambada_openai_perplexity"):
        assert sum(point["benchmark"] == name for point in points) == len(files)
    assert len(rows) - len(points) == len(files)


@needs_shared
@pytest.mark.parametrize("models", ["*-70m,*-160m", "*-70m*,*-160m*"])
def test_signal_on_the_small_pythias(models):
    verdicts = dict(floorboard.signal(PYTHIA, models=models).select("benchmark", "verdict_code").rows())
    assert set(list(verdicts)[:4]) == {"lambada_openai", "sciq", "arc_easy", "piqa"}
    assert set(list(verdicts.values())[:4]) == {"good"}
    assert {verdicts[name] for name in ("arc_challenge", "logiqa", "wsc")} == {"near_chance"}

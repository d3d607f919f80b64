"""The search, the lists, the calculator, the way to submit, and what every page owes its visitors."""

import json
import os
import re
import subprocess
import sys

import pytest
from helpers import FLOORBOARD, Space, results
from playwright.sync_api import expect
from visitor import benchmark_page, chromium_only, entry_id, model_page, site_of

from pipeline.core import values


def test_one_search_finds_models_and_benchmarks(anyone, real):
    page = anyone.open(real, "method.html")
    for typed, title in (("hellaswag", "HellaSwag"), ("RWKV7 2.9b world", "rwkv7-2.9B-world")):
        page.get_by_label("Search all models and benchmarks").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text(title)
    page.get_by_label("Search all models and benchmarks").fill("((no such")
    expect(page.get_by_role("option")).to_have_text("Nothing matches.")


def half_loaded(visitor, space, path):
    """The page is on the screen, but its deferred scripts wait until the returned function is called."""
    page, held = visitor.page, []
    deferred = re.findall(r'src="[./]*(static/[\w-]+\.js)" defer', (site_of(space) / path).read_text(encoding="utf-8"))
    page.route(f"**/{deferred[0]}", lambda route: held.append(route), times=1)
    visitor.open(space, path, wait_until="commit")
    page.wait_for_function("document.readyState === 'interactive'")
    return lambda: held[0].continue_()


@chromium_only
def test_the_search_works_while_a_page_is_still_loading(desktop, own):
    half_loaded(desktop, own, benchmark_page("piqa"))
    desktop.page.get_by_label("Search all models and benchmarks").fill("hellaswag")
    desktop.page.keyboard.press("Enter")
    expect(desktop.page.locator("h1")).to_have_text("HellaSwag")


@pytest.mark.parametrize("path", ["boards/all.html", "models.html", "cost.html", "compare.html", "submit.html"])
@chromium_only
def test_no_control_is_offered_before_it_works(desktop, own, path):
    finish = half_loaded(desktop, own, path)
    controls = desktop.page.locator("main :is(input, select, button):visible")
    assert not controls.count()
    finish()
    expect(controls.first).to_be_visible()


@pytest.mark.parametrize("path", ["models.html", "h-score.html", benchmark_page("piqa")])
def test_a_list_filters_and_sorts(anyone, real, path):
    page = anyone.open(real, path)
    page.locator("[name=q]").fill("mamba")
    anyone.press("Model")
    names = [name.lower() for name in anyone.names(".scroll:has(.list) >> nth=0 >>")]
    assert len(names) > 2 and all("mamba" in name for name in names) and names == sorted(names)
    page.locator("[name=q]").fill("zzz")
    assert "No row matches" in anyone.text("tbody") and anyone.text("#count").startswith("0 of ")


def test_lists_sort_numbers_as_numbers_and_filter_by_their_facts(anyone, own):
    anyone.open(own, "models.html?vram=20")
    anyone.press("Size")
    assert anyone.names()[:3] == ["big-llama-8b", "big", "../x"]
    assert "hidden as they lack a known VRAM at 16 bits" in anyone.text("#count")
    anyone.open(own, "benchmarks.html?category=commonsense&risk=high")
    assert sorted(anyone.names()) == ["HellaSwag", "PIQA"]


def costs(visitor):
    return [row.split("\t")[1:3] for row in visitor.page.locator("tbody tr").all_inner_texts()]


def test_the_calculator_reads_units_and_refuses_what_it_cannot_read(anyone, own):
    page = anyone.open(own, model_page("lab/big"))
    page.get_by_text("Price a workload").click()
    page.get_by_label("Input tokens").fill("2M")
    page.get_by_label("Output tokens").fill("400K")
    assert costs(anyone) == [["$5.20", "cheap"], ["$5.60", "dear"]]
    lines = anyone.download("Download as CSV")[1]
    assert [(line["Cost"], line["Provider"]) for line in lines] == [("5.2", "cheap"), ("5.6", "dear")]
    assert "the model is lab/big. For 2,000,000 input tokens and 400,000 output tokens" in lines[0]["Filters"]
    page.get_by_label("Output tokens").fill("")
    page.reload()
    assert costs(anyone) == [["$2.00", "cheap"], ["$4.00", "dear"]] and anyone.text("#output-read") == "0 tokens"
    page.get_by_label("Input tokens").fill("2 Mio")
    assert [cost for cost, _ in costs(anyone)] == ["–", "–"] and "can't be read" in anyone.text("#input-read")
    anyone.press("Show every model")
    page.locator("[name=q]").fill("llama 8b")
    assert anyone.names() == ["big-llama-8b"]


def test_a_real_price_list_is_searched_by_words_and_a_models_link_shows_that_model(anyone, large):
    page = anyone.open(large, model_page("gpt-4"))
    page.get_by_text("Price a workload").click()
    expect(page.locator("tbody th").first).to_have_text("gpt-4")
    assert set(anyone.names()) == {"gpt-4"}
    anyone.open(large, "cost.html?q=llama+8b")
    assert len(anyone.names()) > 10 and all("8b" in name.lower() for name in anyone.names())


def test_a_count_is_read_as_the_command_line_reads_it(desktop, own):
    page = desktop.open(own, "cost.html")
    good = [
        "2M",
        "500k",
        " 1.5 m ",
        "1,5M",
        "250,000",
        "1.000.000",
        "1 000 000",
        "1_000",
        "1e6",
        "2 million",
        "0",
        "1.3B",
    ]
    assert [page.evaluate("floorboard.count", text) for text in good] == list(map(values.count, good))
    bad = ["", "M", "-5", "1.5", "1,500M", "2MM", "ten", "1,00", "0x10", "1e99", "Infinity"]
    assert [page.evaluate("floorboard.count", text) for text in bad] == [None] * len(bad)


HARNESS = """#!{python}
import json, pathlib, sys
given = dict(zip(sys.argv[1:], sys.argv[2:]))
found = {results}
found["config"]["model_args"] = given["--model_args"]
folder = pathlib.Path(given["--output_path"])
folder.mkdir(exist_ok=True)
(folder / "results_2025-01-02T03-04-05.000006.json").write_text(json.dumps(found))
"""


@pytest.mark.parametrize(
    ("model", "architecture", "board", "bracket"),
    [("lab/it's-new", "hybrid", "non-transformer", "hybrid"), ("lab/new", "rnn", "non-transformer", "pure"), ("lab/new", "transformer", "all", "all")],
)  # fmt: skip
def test_the_submit_pages_own_commands_lead_to_the_right_bracket(anyone, own, tmp_path, model, architecture, board, bracket):  # fmt: skip
    page = anyone.open(own, "submit.html")
    assert page.locator("#record button").is_disabled()
    page.get_by_label("Model", exact=True).fill(f"https://huggingface.co/{model}")
    page.get_by_label("Architecture").select_option(architecture)
    page.get_by_label("Size").fill("1.5B")
    if board == "all":
        assert "takes no transformer. Choose “All models”" in anyone.text("#outcome")
        page.locator("[name=board]").select_option("all")
    assert "git clone https://example.org/lab/board && cd board" in anyone.text("#install")
    assert "'lm-eval[hf,ifeval,math]'" in anyone.text("#install") and (
        board == "all" or f"{bracket} bracket" in anyone.text("#outcome")
    )

    space, tools = Space(tmp_path / "board"), tmp_path / "bin"
    made = results(model, {"hellaswag": 0.5, "piqa": 1287 / 1838}, lm_eval_version="0.4.8")
    scripts = {
        "lm_eval": HARNESS.format(python=sys.executable, results=f"json.loads({json.dumps(made)!r})"),
        "floorboard": f'#!/bin/sh\nexec {" ".join(FLOORBOARD)} "$@"\n',
    }
    tools.mkdir()
    for name, text in scripts.items():
        (tools / name).write_text(text)
        (tools / name).chmod(0o755)
    steps = " && ".join(page.locator("#record code, #check code").all_inner_texts())
    env = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(steps, shell=True, cwd=space.root, env=env, capture_output=True, text=True)
    assert (
        done.returncode == 0
        and f"{model.removeprefix('lab/')}: rank 1{f' in {bracket}' * (board != 'all')};" in done.stdout
    ), done.stdout + done.stderr
    row = space.build().row(model, board)
    assert (row["bracket"], row["rank"], row["params"]) == (bracket, 1, 1_500_000_000)


def test_axe_finds_nothing_serious_and_no_page_is_wider_than_the_screen(anyone, real):
    from axe_playwright_python.sync_playwright import Axe

    pair = "&".join(
        f"pick={entry_id(real, model)}" for model in ("fla-hub/rwkv7-2.9B-world", "state-spaces/mamba2-2.7b")
    )
    paths = ["index.html", "boards/all.html?benchmark=piqa&q=mamba", "h-score.html?q=mamba", "submit.html", "models.html?q=mamba"]  # fmt: skip
    paths += [
        "cost.html?q=gpt-4o",
        f"compare.html?{pair}",
        "benchmarks.html?q=arc",
        "method.html",
        "search.html?q=mamba",
    ]
    paths += [model_page("fla-hub/rwkv7-1.5B-world"), benchmark_page("wikitext"), benchmark_page("metabench")]
    for path in paths:
        page = anyone.open(real, path)
        for button in page.locator(".opens").all():
            button.click()
        if page.locator("#scatter").count():
            page.wait_for_selector("#scatter [data-points]")
        if "compare" in path:
            page.wait_for_selector(".verdict")
            page.locator("#search").fill("rwkv")
            page.wait_for_selector("[role=option]")
        violations = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
        assert [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")] == [], (
            path
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], path

"""Samples logs, paired comparisons and metabench."""

import gzip
import json
import math

import numpy as np
import polars as pl
import pytest
from helpers import Space, built, entry, results, run, samples
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from pipeline.core import resources
from pipeline.stage import batch
from pipeline.stats import significance
from pipeline.stats.metabench import BENCHMARKS, GROUP_SIZE, Calibration

STAMP = "2025-01-02T03-04-05.000006"
RECORDS = [json.loads(line) for line in samples([1.0, 0.0, 1.0, 1.0]).split("\n")[:-1]]
LAYOUTS = {
    f"lines/samples_piqa_{STAMP}.jsonl": samples([1.0, 0.0, 1.0, 1.0]),
    f"named/samples_piqa_{STAMP}.json.gz": gzip.compress(samples([True, False, True, True], filter="none").encode()),
    f"windows/samples_piqa_{STAMP}.jsonl": samples([1, 0, 1, 1]).replace("\n", "\r\n").encode("utf-16"),
    "array/pretrained__a__array,dtype__auto_piqa.jsonl": json.dumps(RECORDS, indent=2),
    "old/piqa_write_out_info.json": [
        {"doc_id": r["doc_id"], "prompt_0": "x", "logit_0": -1, "truth": "y", "acc": str(r["acc"])} for r in RECORDS
    ],
}
GOOD = samples([1, 0, 1])
DAMAGED = {"joined": GOOD.replace("}\n{", "}{", 1), "cut": GOOD[:-9], "array_cut": json.dumps(RECORDS, indent=2)[:-40]}
STRICT, FLEXIBLE = (
    samples([0, 1], "exact_match", filter="strict-match"),
    samples([1, 1], "exact_match", filter="flexible-extract"),
)
A = {"piqa": [1] * 30 + [0] * 10, "hellaswag": [1] * 20 + [0] * 20}
B = {"piqa": [0] * 12 + [1] * 20 + [0] * 8, "hellaswag": [0] * 3 + [1] * 18 + [0] * 19}


def logged(model, outcomes, alter=lambda text: text, unlogged=None):
    tasks = {task: entry(sum(own) / len(own), n=len(own)) for task, own in outcomes.items()} | (unlogged or {})
    logs = {
        f"runs/{model}/samples_{task}_{STAMP}.jsonl": alter(samples(own, "acc_norm")) for task, own in outcomes.items()
    }
    return logs | {f"runs/{model}/results_{STAMP}.json": results(model, tasks)}


def metabench_logs(model, variant, right, missing=None):
    calibration, files = Calibration(resources.REFERENCE / "metabench.npz"), {}
    for name in BENCHMARKS:
        items = calibration.items(variant, name) or ["1"]
        metric = {"arc": "acc_norm", "hellaswag": "acc_norm", "gsm8k": "exact_match"}.get(name, "acc")
        docs = (
            dict(zip(("metabench_idx", "subject"), item.split(".")[::-1], strict=False))
            for item in items[name == missing :]
        )
        lines = (json.dumps({"doc_id": i, "doc": doc, metric: float(i % 10 < right)}) for i, doc in enumerate(docs))
        suffix = "_secondary" if variant == "secondary" else ""
        files[f"runs/lab__{model}/samples_metabench_{name}{suffix}_{STAMP}.jsonl"] = "\n".join(lines)
    return files


space = built(
    {f"runs/{name}": content for name, content in LAYOUTS.items()}
    | {f"runs/damaged/{name}/samples_piqa_{STAMP}.jsonl": content for name, content in DAMAGED.items()}
    | {
        "runs/array/results.json": results("a/array", {"piqa": entry(0.75, "acc")}),
        f"runs/filters/samples_gsm8k_{STAMP}.jsonl": STRICT + FLEXIBLE,
        f"runs/unnamed/samples_gsm8k_{STAMP}.jsonl": samples([0, 1], "exact_match") + samples([1, 1], "exact_match"),
    }
    | logged("a", A, unlogged={"arc_easy": entry(0.5, n=2376)})
    | logged("b", B, unlogged={"arc_easy": entry(0.25, n=2376)})
    | logged("shuffled", B, lambda text: text.replace('"h', '"other'))
    | logged("edited", A, lambda text: text.replace(": 1}", ": 0}", 1))
    | metabench_logs("weak", "secondary", 2)
    | metabench_logs("strong", "secondary", 8)
    | metabench_logs("strong", "primary", 3)
    | metabench_logs("gappy", "secondary", 5, missing="mmlu")
)


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_items(space, name):
    rows = space.json(
        "sql",
        f"select task, doc_id, filter, metric, value from fct_item where source_file = 'runs/{name}' order by doc_id",
    )
    assert [tuple(row.values()) for row in rows] == [
        ("piqa", i, "none", "acc", value) for i, value in enumerate([1, 0, 1, 1])
    ]


@pytest.mark.parametrize("folder", ["filters", "unnamed"])
def test_gsm8ks_filters_are_never_pooled(space, folder):
    totals = space.sql(
        "select filter, n_items, value from fct_item_total where contains(source_file, ?)", f"/{folder}/"
    )
    assert {tuple(row.values()) for row in totals} == {("strict-match", 2, 0.5), ("flexible-extract", 2, 1)}


@pytest.mark.parametrize(
    ("name", "place"), [("joined", "line 1: two records"), ("cut", "line 3"), ("array_cut", "line 29")]
)
def test_a_damaged_log_is_named_with_its_line_and_gives_nothing(space, name, place):
    assert place in space.problems(f"damaged/{name}/")["damaged_samples"]
    assert not space.json("sql", "from fct_item where source_file like '%damaged%'")


def test_scores_are_recomputed_from_samples(space):
    assert {name: cell["is_verified"] for name, cell in space.cells("a").items()} == {
        "hellaswag": True,
        "piqa": True,
        "arc_easy": False,
    }
    assert space.cells("a/array")["piqa"]["is_verified"]
    assert "integrity_samples" in space.row("edited")["flags"]
    assert "integrity_samples" not in space.row("a")["flags"]


def test_a_long_log_is_written_in_parts_which_are_dropped_with_it_or_never_copied(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "_ITEMS_PER_PART", 10)
    long = samples([1] * 35)
    space = Space(tmp_path, {"runs/x/samples_good.jsonl": long, "runs/x/samples_torn.jsonl": long[:-5]}).build()
    assert pl.read_parquet(tmp_path / "marts/fct_item/*.parquet")["task"].to_list() == ["good"] * 35
    inodes = {path.stat().st_ino for path in tmp_path.glob("marts/fct_item/*")}
    space.write({"runs/new.json": results("new", {"piqa": 0.5})}).build()
    assert len(inodes) == 4 and inodes == {path.stat().st_ino for path in tmp_path.glob("marts/fct_item/*")}


def test_compare_agrees_with_scipy(space):
    result = space.run("compare", "a", "b", "--format", "json")
    rows = {row["benchmark"]: row for row in json.loads(result.stdout)}
    assert [(name, row["paired"]) for name, row in rows.items()] == [
        ("hellaswag", True),
        ("arc_easy", False),
        ("piqa", True),
        ("avg", False),
    ]
    assert (rows["piqa"]["difference"], rows["piqa"]["p_value"]) == approx((25, stats.binomtest(2, 14).pvalue))
    assert rows["piqa"]["p_adjusted"] == approx(2 * rows["piqa"]["p_value"])
    assert 0 < rows["piqa"]["low"] < 25 < rows["piqa"]["high"]
    stderr = 100 * math.sqrt((0.25 + 0.1875) / 2375)
    assert (rows["arc_easy"]["low"], rows["arc_easy"]["high"]) == approx(stats.norm.interval(0.95, 25, stderr))
    assert rows["avg"]["difference"] == approx((5 / 0.75 + 25 / 0.75 + 25 / 0.5) / 3)
    assert result.stderr.startswith("a is better than b") and result.stderr.count("\n") == 1


def test_items_with_other_hashes_are_not_paired_and_differing_ones_can_be_listed(space):
    assert [row["paired"] for row in space.json("compare", "a", "shuffled")] == [False] * 3
    listed = space.json("compare", "a", "b", "--items")
    assert [row["doc_id"] for row in listed if row["task"] == "hellaswag"] == [0, 1, 2, 20]


@given(st.integers(0, 3000), st.integers(1, 3000))
def test_mcnemar_is_the_exact_binomial_test(first, second):
    assert significance.mcnemar(first, second) == approx(
        stats.binomtest(first, first + second).pvalue, rel=1e-8, abs=1e-300
    )


def test_holm_by_hand():
    assert significance.holm([0.04, 0.01, 0.03, 0.9]) == approx([0.09, 0.04, 0.09, 0.9])


def reconstruction(space, model, variant):
    return {
        row["benchmark"]: row
        for row in space.sql("from mart_metabench where model = ? and variant = ?", f"lab/{model}", variant)
    }


def test_metabench_reconstructs_from_the_shipped_calibration_and_never_counts(space):
    weak, strong = reconstruction(space, "weak", "secondary"), reconstruction(space, "strong", "secondary")
    for name in BENCHMARKS:
        assert weak[name]["low"] <= weak[name]["reconstructed"] < strong[name]["reconstructed"] <= strong[name]["high"]
        assert weak[name]["ability"] < strong[name]["ability"]
    six = [strong[name]["reconstructed"] for name in BENCHMARKS]
    assert min(six) < strong["mean"]["reconstructed"] < max(six)
    assert (strong["mean"]["raw_score"], weak["mean"]["n_items"]) == (approx(80, abs=1), 751)
    assert strong["arc"]["raw_score"] == approx(80)
    assert strong["mean"]["calibration"] and "MC1" in strong["truthfulqa"]["note"]
    assert not space.cells("lab/strong")


def test_missing_items_and_the_primary_variant_give_reasons_not_numbers(space):
    gappy, primary = reconstruction(space, "gappy", "secondary"), reconstruction(space, "strong", "primary")
    assert [name for name, row in gappy.items() if row["reconstructed"] is None] == ["mmlu", "mean"]
    assert "101 of the 102" in gappy["mmlu"]["reason"]
    assert [name for name, row in primary.items() if row["reconstructed"] is not None] == ["arc", "gsm8k"]
    assert "metabench_secondary" in primary["mmlu"]["reason"] and primary["mmlu"]["raw_score"] == 100


def test_the_shipped_calibration_is_small_and_holds_no_models_responses():
    path = resources.REFERENCE / "metabench.npz"
    arrays = Calibration(path).arrays
    assert path.stat().st_size < 2_000_000
    for variant in ("primary", "secondary"):
        counts = np.hstack(
            [array for name, array in arrays.items() if name.startswith(variant) and name.endswith("counts")]
        )
        assert (counts % GROUP_SIZE).any(axis=1).all()


def test_calibrate_learns_a_known_relation(tmp_path):
    rng = np.random.default_rng(0)
    skill = rng.normal(size=200)
    correct = rng.random((200, 60)) < 1 / (1 + np.exp(-2 * skill[:, None] + np.linspace(-3, 3, 60)))
    rows = [("secondary", "arc", f"m{m:03}", str(i), int(correct[m, i])) for m in range(200) for i in range(60)]
    pl.DataFrame(rows, ["variant", "benchmark", "model", "item", "correct"], orient="row").write_parquet(
        tmp_path / "responses"
    )
    pl.DataFrame({"model": [f"m{m:03}" for m in range(200)], "arc": 50 + 10 * skill}).write_csv(tmp_path / "full.csv")
    paths = (tmp_path / "responses", tmp_path / "full.csv", "--out", tmp_path / "own.npz")
    report = json.loads(run("calibrate", *paths, "--format", "json").stdout)
    assert report[0]["rmse"] < 3 and report[0]["coverage"] > 88  # guessing the mean would give 10
    assert len(Calibration(tmp_path / "own.npz").items("secondary", "arc")) == 60
    assert "lacks the column" in run("calibrate", paths[1], *paths[1:], status=2).stderr

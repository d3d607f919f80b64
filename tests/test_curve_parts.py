"""Curves of subtasks, perplexities, seeds and compute, and signal by size."""

import statistics

import pytest
from helpers import Space, built, entry, members, results
from pytest import approx

SUBJECTS = members("mmlu")


def checkpoint(seed, step):
    tasks = {task: entry(0.3 + seed / 100 * (task == "mmlu_anatomy"), "acc", n) for task, n in SUBJECTS.items()}
    tasks |= {
        "piqa": 0.6 + seed * step / 10000,
        "lambada_openai": {"acc,none": 0.2 - seed / 100, "perplexity,none": 9000 / step + seed},
    }
    return results(f"lab/owl-1b-seed{seed}", tasks, args=f",revision=step{step}")


seeded = built({f"runs/seed{seed}/{step}.json": checkpoint(seed, step) for seed in (1, 2, 4) for step in (100, 300)})
SPREAD = statistics.stdev([1, 2, 4])


def test_a_subject_and_a_perplexity_have_curves_with_the_spread_of_their_seeds(seeded):
    points = seeded.json("curves", "--benchmarks", "mmlu_anatomy,lambada_openai_perplexity")
    assert {(p["benchmark"], p["step"]): (p["score"], p["seed_stddev"], p["seed_count"]) for p in points} == {
        **{("mmlu_anatomy", step): approx((30 + 7 / 3, SPREAD, 3)) for step in (100, 300)},
        **{("lambada_openai_perplexity", step): approx((9000 / step + 7 / 3, SPREAD, 3)) for step in (100, 300)},
    }
    assert "anatomy" not in seeded.run("curves").stdout.partition("--all adds")[0]


def test_the_averages_band_is_the_spread_of_each_seeds_own_average(seeded, tmp_path):
    points = seeded.json("curves", "--benchmarks", "avg", "--avg-of", "piqa,lambada_openai")
    assert [point["seed_stddev"] for point in points] == approx([SPREAD * (2 * n - 1) / 2 for n in (1, 3)])
    seeded.run("curves", "--out", tmp_path / "a.svg")
    assert "Bands are one standard deviation over the seeds." in (tmp_path / "a.svg").read_text()


def test_compute_is_six_times_parameters_times_tokens(seeded, tmp_path):
    options = ("--benchmarks", "piqa", "--x", "compute")
    assert [point["compute"] for point in seeded.json("curves", *options, "--tokens-per-step", "2M")] == [
        1.2e18,
        3.6e18,
    ]
    seeded.run("curves", *options, "--tokens-per-step", "2M", "--out", tmp_path / "a.svg")
    assert "Training compute (FLOPs)" in (tmp_path / "a.svg").read_text()
    assert "--tokens-per-step" in seeded.run("curves", *options, status=2).stderr


@pytest.mark.parametrize(
    ("gains", "verdict", "watch_from"),
    [
        ((0, 0, 0, 0.06, 0.07), "watch from 2.8B", 2.8e9),  # the mean over sizes is under three standard errors
        ((0.2, 0, 0, 0.2, 0.3), "watch from 2.8B", 2.8e9),
        ((0.1, 0.2, 0.3, 0.4, 0.5), "worth watching", None),
        ((0.3, 0.3, 0.3, 0.3, 0), "skip: not clear of chance", None),
    ],
)
def test_signal_says_from_which_size_a_benchmark_is_worth_watching(tmp_path, gains, verdict, watch_from):
    sizes = ("70m", "410m", "1b", "2.8b", "12b")
    files = {
        f"runs/{size}/{step}.json": results(
            f"a/owl-{size}", {"arc_challenge": 0.25 + gain * (0.9 + step / 1000)}, args=f",revision=step{step}"
        )
        for size, gain in zip(sizes, gains, strict=True)
        for step in (25, 50, 100)
    }
    space = Space(tmp_path, files).build()
    [row] = space.json("signal")
    assert (row["verdict"], row["watch_from"]) == (verdict, watch_from) and verdict in space.run("signal").stdout
    by_size = [(row["size"], row["verdict_code"]) for row in space.json("signal", "--by-size")]
    assert by_size == [
        (size, "good" if gain else "near_chance")
        for size, gain in zip((70e6, 410e6, 1e9, 2.8e9, 12e9), gains, strict=True)
    ]


def test_a_model_of_unknown_size_is_judged_too(tmp_path):
    files = {
        f"runs/{name}/{step}.json": results(f"a/{name}", {"piqa": 0.5 + gain * step}, args=f",revision=step{step}")
        for name, gain in (("owl-70m", 0), ("owl-160m", 0), ("mine", 0.05))
        for step in (1, 2, 3)
    }
    text = Space(tmp_path, files).build().run("signal").stdout
    assert "worth watching" in text and "160M  unknown" in text


def test_a_point_with_fewer_seeds_than_its_curve_is_named(tmp_path):
    files = {f"runs/seed{seed}/{step}.json": checkpoint(seed, step) for seed, step in ((1, 100), (2, 100), (1, 300))}
    assert [p["note"] for p in Space(tmp_path, files).build().json("curves", "--benchmarks", "piqa")] == [
        None,
        "only 1 of 2 seeds",
    ]

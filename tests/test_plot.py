"""One column against another."""

import random
import re
import statistics

import pytest
from helpers import built, results
from pytest import approx

import floorboard
from pipeline.stats.frontier import on_frontier

SCORES = {("370m", "plain"): 0.40, ("370m", "<b>gated"): 0.44, ("1b", "plain"): 0.55, ("1b", "<b>gated"): 0.50}
space = built(
    {
        f"runs/{size}/{method}/seed{seed}/r.json": results(
            f"/w/{size}-{n}-seed{seed}", {"hellaswag": score + seed / 100, "piqa": 0.7}
        )
        for n, ((size, method), score) in enumerate(SCORES.items())
        for seed in (0, 1, 2)
    }
    | {
        "runs/submission.toml": "paths = '{size}/{method}/seed{seed}/**'\n",
        "reference/columns.csv": "size,method,tok/s,memory\n370m,plain,90,1\n370m,<b>gated,80,3\n1b,plain,20,4\n1b,<b>gated,10,2\n",
    }
)


def points(space, *axes, **options):
    return floorboard.open(space.root).plot(*axes, board="all", **options).to_dicts()


def test_a_factor_gives_a_line_for_each_other_factor_with_the_seeds_spread(space):
    assert [
        (p["series"], p["x"], p["y"], p["y_error"], p["on_frontier"]) for p in points(space, "size", "hellaswag")
    ] == [
        (method, size, approx(100 * SCORES[name, method] + 1), approx(statistics.stdev([0, 1, 2])), None)
        for method in ("<b>gated", "plain")
        for name, size in (("370m", 370e6), ("1b", 1e9))
    ]


@pytest.mark.parametrize(("x", "best"), [("tok/s", [20, 80, 90]), ("memory", [1, 2, 4]), ("memory:max", [4])])
def test_the_frontier_knows_a_speed_from_a_cost(space, x, best):
    assert [point["x"] for point in points(space, x) if point["on_frontier"]] == best


@pytest.mark.parametrize("seed", range(20))
def test_the_frontier_is_what_nothing_beats(seed):
    draw = random.Random(seed)
    own = [(draw.randrange(6), draw.randrange(6)) for _ in range(12)]
    assert on_frontier(own) == [not any(it != (x, y) and it[0] >= x and it[1] >= y for it in own) for x, y in own]


def test_a_gap_is_drawn_with_its_error(space):
    [point] = [p for p in points(space, "method", "hellaswag_delta", baseline="plain", where="size=1b") if p["y"]]
    items = sum(100**2 * score * (1 - score) / 10041 for score in (0.51, 0.56))
    assert (point["x"], point["y"], point["y_error"]) == (
        "<b>gated",
        approx(-5),
        approx((items + 2 / 3) ** 0.5, abs=1e-3),
    )


def test_a_figure_names_its_points_and_says_what_its_bars_are(space, tmp_path):
    space.run(
        "plot", "--board", "all", "--x", "tok/s", "--group-by", "size", "--by", "raw", "--out", tmp_path / "a.svg"
    )
    svg = (tmp_path / "a.svg").read_text()
    texts = re.findall(r">([^<]+)</(?:text|tspan)>", svg)
    assert texts.count("&lt;b&gt;gated") == texts.count("plain") == 2 and "Mean score (%)" in texts
    assert "one standard deviation over 3 seeds" in " ".join(texts) and "higher tok/s" in " ".join(texts)


@pytest.mark.parametrize(("name", "start"), [("a.pdf", b"%PDF"), ("a.png", b"\x89PNG"), ("a.html", b"<!doctype")])
def test_each_kind_of_file_is_written(space, tmp_path, name, start):
    space.run("plot", "--board", "all", "--x", "size", "--out", tmp_path / name)
    assert (tmp_path / name).read_bytes().lower().startswith(start.lower())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--x memroy", "Did you mean memory?"),
        ("--x size --y method", "it can only be --x"),
        ("--x size --y delta", "no column delta"),
    ],
)
def test_a_column_that_cant_be_drawn_is_refused(space, tmp_path, options, message):
    assert (
        message in space.run("plot", "--board", "all", *options.split(), "--out", tmp_path / "a.svg", status=2).stderr
    )
    assert not (tmp_path / "a.svg").exists()


@pytest.mark.parametrize(
    ("title", "is_gain"),
    [("tokens_per_second", True), ("Samples/sec", True), ("speedup", True), ("ms per step", False), ("accelerators", False), ("ms/step", False)],
)  # fmt: skip
def test_a_columns_name_says_whether_more_is_better(space, tmp_path, title, is_gain):
    (tmp_path / "own.csv").write_text(f"size,method,{title}\n370m,plain,2\n1b,plain,1\n")
    assert [p["x"] for p in points(space, title, with_columns=tmp_path / "own.csv") if p["on_frontier"]] == [1, 2][
        : 1 + is_gain
    ]

"""From a sweep to its table: factors, blocks, the plain mean, gaps and seeds."""

import json
import math
import random
import re
import shutil
import statistics
import subprocess

import pytest
from helpers import (
    REPO,
    SHARED,
    answer,
    built,
    entry,
    folder,
    needs_shared,
    read_csv,
    results,
    run,
    said,
    samples,
)
from pytest import approx

import floorboard
from pipeline.core.levels import as_numbers, identity, natural

PATTERN = "{size}/{method}/seed{seed}/**"
# Right answers on HellaSwag's 10,042 items and PIQA's 1,838, for each seed.
RIGHT = {
    ("370m", "plain"): ((4000, 1200), (4020, 1210), (4040, 1190)),
    ("370m", "gated"): ((4600, 1205), (4610, 1215), (4650, 1195)),
    ("370m", "alibi"): ((3990, 1190), (4010, 1205), (4030, 1190)),
    ("1b", "plain"): ((5500, 1300), (5520, 1310), (5510, 1320)),
    ("1b", "gated"): ((5480, 1300), (5500, 1290), (5520, 1310)),
    ("1b", "alibi"): ((6000, 1400), (6030, 1410), (6060, 1420)),
}
FILES = {
    f"runs/{size}/{method}/seed{seed}/results.json": results(
        f"/ckpt/{size}-{method}-seed{seed}/hf",
        {
            "hellaswag": hellaswag / 10042,
            "piqa": piqa / 1838,
            "lambada_openai": entry(2000 / 5153, "acc", 5153) | {"perplexity,none": 20.0 + seed},
        },
    )
    for (size, method), seeds in RIGHT.items()
    for seed, (hellaswag, piqa) in enumerate(seeds, 1)
}
sweep = built(FILES | {"runs/submission.toml": f"paths = '{PATTERN}'\n"})
BLOCKS = ("--board", "all", "--group-by", "size", "--baseline", "plain")


def raw_means(size, method):
    return [100 * (hellaswag / 10042 + piqa / 1838 + 2000 / 5153) / 3 for hellaswag, piqa in RIGHT[size, method]]


def mean(size, method, task):
    return statistics.mean(100 * seed[task] / (10042, 1838)[task] for seed in RIGHT[size, method])


def test_blocks_are_in_natural_order_and_each_has_its_own_ranks_and_baseline(sweep):
    rows = sweep.json("show", *BLOCKS, "--by", "raw")
    assert [(row["size"], row["method"], row["rank"]) for row in rows] == [
        *(("370m", "gated", 1), ("370m", "plain", 2), ("370m", "alibi", 3)),
        *(("1b", "alibi", 1), ("1b", "plain", 2), ("1b", "gated", 3)),
    ]
    for row in rows:
        own, plain = (row["size"], row["method"]), (row["size"], "plain")
        assert row["raw_avg"] == approx(statistics.mean(raw_means(*own)))
        assert row["raw_avg_stddev"] == approx(statistics.stdev(raw_means(*own)))
        assert row["delta"] == approx(row["raw_avg"] - statistics.mean(raw_means(*plain)), abs=1e-9)
        assert row["piqa_delta"] == approx(mean(*own, 1) - mean(*plain, 1), abs=1e-9)
        assert (row["lambada_openai_perplexity"], row["lambada_openai_perplexity_stddev"]) == approx((22, 1))
    marks = [
        (row["delta_significant"], row["hellaswag_delta_significant"], row["piqa_delta_significant"]) for row in rows
    ]
    assert marks[:3] == [(True, True, False), (None, None, None), (False, False, False)]


def test_avg_keeps_its_meaning_and_delta_follows_the_average_in_use(sweep):
    by_avg, by_raw = (sweep.json("show", *BLOCKS, *by)[0] for by in ((), ("--by", "raw")))
    gaps = [
        (mean("370m", "gated", task) - mean("370m", "plain", task)) / share for task, share in enumerate((0.75, 0.5))
    ]
    assert by_avg["avg"] == by_raw["avg"] and by_avg["delta"] == approx(sum(gaps) / 3)
    normalized = sweep.json("show", *BLOCKS, "--scores", "normalized")[0]
    assert normalized["hellaswag_delta"] == approx(gaps[0])
    assert normalized["piqa_stddev"] == approx(2 * statistics.stdev([1205, 1215, 1195]) / 18.38)


def test_a_gap_is_marked_where_compare_finds_it_and_samples_make_it_a_paired_test(tmp_path):
    files = {}
    for name, n_right in (("base", 300), ("better", 312)):
        files[f"{name}/results_2025-01-01T00-00-00.json"] = results(
            f"a/{name}", {"quiz": entry(n_right / 500, "acc", 500)}, **{"n-samples": {"quiz": {"original": 500, "effective": 500}}}
        )  # fmt: skip
    unpaired = answer("rank", folder(tmp_path, files), "--baseline", "base")[0]
    for name, n_right in (("base", 300), ("better", 312)):
        files[f"{name}/samples_quiz_2025-01-01T00-00-00.jsonl"] = samples([1.0] * n_right + [0.0] * (500 - n_right))
    paired = answer("rank", folder(tmp_path, files), "--baseline", "base")[0]
    assert (unpaired["quiz_delta"], unpaired["quiz_delta_significant"]) == (approx(2.4), False)
    assert (paired["quiz_delta"], paired["quiz_delta_significant"]) == (approx(2.4), True)  # 12 flips to 0: p = 2^-11


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("method", "370m plain,370m alibi,370m gated,1b plain,1b alibi,1b gated"),
        ("size:desc,method:desc", "1b plain,1b gated,1b alibi,370m plain,370m gated,370m alibi"),
        ("piqa", "370m gated,370m plain,370m alibi,1b alibi,1b plain,1b gated"),
    ],
)
def test_a_factor_sorts_in_its_own_order_with_the_baseline_first(sweep, sort, order):
    assert ",".join(f"{r['size']} {r['method']}" for r in sweep.json("show", *BLOCKS, "--sort", sort)) == order
    for style in ("table", "markdown"):
        text = sweep.run("show", *BLOCKS, "--sort", sort, "--format", style).stdout
        assert ",".join(map(" ".join, re.findall(r"(370m|1b)[ |]+(plain|gated|alibi)", text)[:6])) == order


def test_levels_sort_as_their_owners_would():
    orders = (
        ["70m", "160M", "1b", "1.4b", "12B"], ["lr3e-5", "lr1e-4", "lr0.001"], ["gpt2", "gpt2-medium", "gpt2-large", "gpt2-xl"],
        ["-1", "0", "2", "10"], ["mag5", "mag10"], ["phase4a", "phase4b", "phase4c"], ["2bit", "4bit", "16bit"],
    )  # fmt: skip
    for order in orders:
        assert sorted(random.Random(0).sample(order, len(order)), key=natural) == order
    assert (
        identity("1B") == identity("1000m") and identity(4) == identity("4.0") and identity("v3.1") != identity("v3.10")
    )
    assert as_numbers(["mag10", "mag5"]) == [10, 5] and as_numbers(["4bit", "mag5"]) is None


@pytest.mark.parametrize(
    ("conditions", "kept"),
    [
        (["size=1B"], ["1b alibi", "1b plain", "1b gated"]),
        (["size<1b", "method!=gated"], ["370m plain", "370m alibi"]),
        (["method=gated,alibi,size=370m"], ["370m gated", "370m alibi"]),
        (["method = ga*"], ["1b gated", "370m gated"]),
    ],
)
def test_where_keeps_rows_and_ranks_them_among_themselves(sweep, conditions, kept):
    rows = sweep.json("show", "--board", "all", *(text for own in conditions for text in ("--where", own)))
    assert [(row["rank"], f"{row['size']} {row['method']}") for row in rows] == list(enumerate(kept, 1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--where size=7b", "no row has size=7b. The values of size are 370m, 1b."),
        ("--where sise=1b", "Did you mean size?"),
        ("--where method<5", "method is not a number in every row"),
        ("--where 1b", "should be FACTOR=VALUE"),
        ("--group-by seed", "--split-by seed makes it one"),
        ("--baseline plain", "as with --group-by size."),
        ("--baseline plian", "Did you mean plain"),
    ],
)
def test_a_choice_that_cant_be_met_says_why(sweep, options, message):
    assert message in " ".join(sweep.run("show", "--board", "all", *options.split(), status=2).stderr.split())


def test_a_block_without_the_baseline_is_named_and_borrows_no_others(tmp_path):
    runs = folder(tmp_path, {name: own for name, own in FILES.items() if "1b/plain" not in name}) / "runs"
    done = run("rank", runs, "--paths", PATTERN, *BLOCKS, "--format", "json")
    assert [row["delta"] is None for row in json.loads(done.stdout)] == [False] * 3 + [True] * 2
    assert "There is no baseline, and so no gap, where size=1b." in done.stderr


def test_a_block_on_another_protocol_has_its_own_bold(tmp_path):
    files = {
        f"{size}/{method}/r.json": results(f"a/{size}", {"hellaswag": score, "piqa": 0.7}, shots=5 * (size == "7B"))
        for size, method, score in (
            ("1b", "a", 0.3),
            ("1B", "b", 0.4),
            ("1b", "c", 0.35),
            ("7B", "a", 0.6),
            ("7B", "b", 0.5),
        )
    }
    text = said("export", folder(tmp_path, files), "--paths", "{size}/{method}/**", "--group-by", "size", "--columns", "hellaswag", "--format", "markdown")  # fmt: skip
    assert re.findall(r"\*\*[\d.]+\*\*†?", text) == ["**40.00**", "**60.00**†"]


def test_a_factor_that_is_named_as_a_column_is_keeps_both(tmp_path):
    files = {f"{rank}/r.json": results("a/owl", {"hellaswag": rank / 100 + 0.3, "piqa": 0.7}) for rank in (8, 16)}
    rows = answer("rank", folder(tmp_path, files), "--paths", "{rank}/**", "--where", "rank>=8")
    assert [(row["rank"], row["rank_factor"]) for row in rows] == [(1, "16"), (2, "8")]
    assert [row["rank"] for row in answer("rank", tmp_path / "raw", "--paths", "{rank}/**", "--sort", "rank")] == [2, 1]


def test_quantised_copies_are_grouped_with_their_base(tmp_path):
    names = ("a/Owl-7B", "b/Meta-Owl-7B-GPTQ-Int4", "a/Jay-3B", "c/Jay-3B-FP8")
    files = {f"{n}.json": results(name, {"hellaswag": 0.6 - n / 100, "piqa": 0.7}) for n, name in enumerate(names)}
    rows = answer("rank", folder(tmp_path, files), "--group-by", "base", "--baseline", "Owl-7B,Jay-3B")
    assert [(row["base"], row["rank"], row["hellaswag_delta"]) for row in rows] == [
        (base, rank, approx(1 - rank)) for base in ("Jay-3B", "Owl-7B") for rank in (1, 2)
    ]


def test_a_score_with_fewer_seeds_than_its_row_is_not_passed_off_as_having_them_all(tmp_path):
    files = {name: own for name, own in FILES.items() if "370m" in name}
    files["runs/370m/plain/seed2/results.json"] = results("/ckpt/370m-plain-seed2/hf", {"hellaswag": 0.4})
    text = said("export", folder(tmp_path, files) / "runs", "--paths", PATTERN, "--format", "markdown")
    assert "over 2 to 3 seeds" in text and text.count("| 2–3 |") >= 1 and "| Seeds |" in text


def test_the_plain_mean_needs_no_floor_and_leaves_out_what_is_no_whole_share(tmp_path):
    def scores(hellaswag, piqa, quiz):
        return {
            "hellaswag": hellaswag,
            "piqa": piqa,
            "quiz": {"acc,none": quiz},
            "wikitext": {"word_perplexity,none": 9.0},
        }

    files = {"a.json": results("a", scores(0.5, 0.8, 0.1)), "b.json": results("b", scores(0.5, 0.7, 0.6))}
    files["cut.json"] = results("a", {"arc_easy": 0.9}, config={"limit": 10})
    runs = folder(tmp_path, files)
    assert [(r["model"], r["raw_avg"]) for r in answer("rank", runs)] == [("a", approx(140 / 3)), ("b", approx(60))]
    assert [(r["model"], r["rank"]) for r in answer("rank", runs, "--by", "raw")] == [("b", 1), ("a", 2)]
    assert [r["raw_avg"] for r in answer("rank", runs, "--by", "raw", "--benchmarks", "piqa,quiz,wikitext")] == approx(
        [65, 45]
    )


def test_a_gap_between_rows_with_other_benchmarks_is_over_those_that_they_share(tmp_path):
    files = {
        "a.json": results("base", {"hellaswag": 0.5, "piqa": 0.7, "arc_easy": 0.9}),
        "b.json": results("other", {"hellaswag": 0.54, "piqa": 0.72}),
    }
    options = (folder(tmp_path, files), "--by", "raw", "--baseline", "base")
    assert [row["delta"] for row in answer("rank", *options)] == approx([0, 3])
    assert (
        "+3.00\\*¶" in (text := said("export", *options, "--format", "markdown")) and "¶ marks a gap over only" in text
    )


def test_a_checkpoint_is_set_against_the_baseline_at_the_same_step(tmp_path):
    files = {
        f"{name}/{step}.json": results(
            name, {"hellaswag": step / 1000 + gain, "piqa": 0.7}, args=f",revision=step{step}"
        )
        for name, gain in (("base", 0), ("new", 0.02))
        for step in (300, 500)
    }
    rows = answer("rank", folder(tmp_path, files), "--baseline", "base", "--by", "raw")
    assert [(row["model"], row["delta"]) for row in rows] == [("new", approx(1)), ("base", 0)] * 2
    (tmp_path / "raw/new/500.json").unlink()
    assert re.search(
        r"new@step300 +51\.00 +\+1\.00", run("rank", tmp_path / "raw", "--baseline", "base", "--by", "raw").stdout
    )


def test_the_caption_says_which_spread_it_is_and_each_block_has_its_bold(sweep):
    latex = sweep.run("export", *BLOCKS, "--by", "raw", "--format", "latex").stdout
    assert (
        re.search(r"\\caption\{.*\$\\pm\$ is the standard deviation over 3 seeds", latex)
        and latex.count(r"\midrule") == 2
    )
    for block in (("370m", "gated"), ("1b", "alibi")):
        cell = f"{statistics.mean(raw_means(*block)):.2f}", f"{statistics.stdev(raw_means(*block)):.2f}"
        assert r"\textbf{%s}{\scriptsize\,$\pm$\,%s}" % cell in latex  # noqa: UP031
        assert "**{}** ± {}".format(*cell) in sweep.run("export", *BLOCKS, "--by", "raw", "--format", "markdown").stdout
    errors = sweep.run("export", *BLOCKS, "--errors", "--format", "markdown").stdout
    assert "± is one standard error of the items" in errors and "standard deviation over 3" not in errors
    bare = sweep.run("export", "--board", "all", "--format", "latex").stdout
    assert r"\caption" not in bare and r"{\scriptsize $\pm$ is the standard deviation over 3 seeds.}" in bare


def test_every_format_and_python_give_the_same_table(sweep, tmp_path):
    import openpyxl
    import polars as pl

    expected = sweep.json("show", *BLOCKS, "--by", "raw", "--sort", "method")
    for name in ("t.csv", "t.xlsx", "t.parquet"):
        sweep.run("export", *BLOCKS, "--by", "raw", "--sort", "method", "--out", tmp_path / name)
    options = {"group_by": "size", "baseline": "plain", "by": "raw", "sort": "method"}
    header, *rows = openpyxl.load_workbook(tmp_path / "t.xlsx").active.values
    tables = (
        read_csv(tmp_path / "t.csv"),
        [dict(zip(header, row, strict=True)) for row in rows],
        pl.read_parquet(tmp_path / "t.parquet").to_dicts(),
        floorboard.rank(sweep.root / "raw/runs", **options).to_dicts(),
        floorboard.open(sweep.root).board("all", **options).to_dicts(),
        json.loads(floorboard.export(sweep.root / "raw/runs", format="json", **options)),
    )
    for table in tables:
        assert [list(row) for row in table] == [list(row) for row in expected]
        assert [(row["method"], float(row["delta"])) for row in table] == [
            (row["method"], approx(row["delta"])) for row in expected
        ]
    assert floorboard.open(sweep.root).board("all", where={"size": "1b", "method": ["plain", "gated"]}).height == 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_the_sweeps_table_compiles_and_fits_the_page(tmp_path):
    example = REPO / "examples/sweep"
    options = ("--paths", PATTERN, *BLOCKS, "--by", "raw", "--with", example / "speeds.csv")
    run("export", example / "runs", *options, "--out", tmp_path / "table.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{table}\end{document}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout


@pytest.mark.parametrize("seed", range(3))
def test_a_block_is_ranked_as_it_would_be_alone(tmp_path, seed):
    draw = random.Random(seed)
    files = {
        f"{size}/{method}/r.json": results(
            f"lab/{method}", {task: draw.randrange(30, 90) / 100 for task in ("hellaswag", "piqa")}
        )
        for size in ("1b", "7b")
        for method in "abcd"
    }
    options = (
        folder(tmp_path, files),
        "--paths",
        "{size}/{method}/**",
        "--baseline",
        "method=a",
        "--by",
        draw.choice(["avg", "raw"]),
    )
    keys = ("size", "method", "rank", "rank_low", "rank_high", "delta", "piqa_delta", "piqa_delta_significant")
    alone = [row for size in ("1b", "7b") for row in answer("rank", *options, "--where", f"size={size}")]
    assert [[row[key] for key in keys] for row in answer("rank", *options, "--group-by", "size")] == [
        [row[key] for key in keys] for row in alone
    ]


def test_recovery_takes_each_blocks_own_baseline(sweep):
    rows = [
        row for row in sweep.json("recovery", "--baseline", "plain", "--group-by", "size") if row["benchmark"] == "piqa"
    ]
    assert [(row["size"], row["recovery"]) for row in rows] == [
        (size, approx(100 * mean(size, method, 1) / mean(size, "plain", 1)))
        for size in ("370m", "1b")
        for method in ("alibi", "gated")
    ]
    card = sweep.run("recovery", "--baseline", "plain", "--group-by", "size", "--format", "markdown").stdout
    assert re.findall(r"(?m)^\| (\w+)/plain", card) == ["370m", "1b"]


@pytest.mark.parametrize(
    ("baseline", "kept", "left_out"),
    [
        ("a/Owl-7B", ["b/Owl-7B-FP8", "/w/owl-int4"], ["c/Jay-7B", "c/Jay-7B-FP8", "a/Owl-70B-FP8"]),
        ("a/owl", ["a/owl-fp8", "/w/run17"], ["a/jay", "a/jay-gptq"]),
        ("a/Owl-7B", ["a/Owl-7B-AWQ", "a/Owl-7B-distilled"], ["a/Owl-7B-Instruct", "a/Owl-7B-Instruct-AWQ"]),
        (
            "a/Owl-3.1-8B",
            [
                "a/Owl-3.1-8B-sparse",
                "a/Owl-3.1-8B-sparse-w4a16",
                "/w/owl31-awq",
                "/w/owl31-gptq",
                "/w/wanda-50",
                "/w/sparsegpt-50",
            ],
            [],
        ),
        (
            "a/Owl2-7B-Instruct",
            ["b/Owl2-7B-Instruct-AWQ", "b/Sparse-Owl2-7B-Instruct"],
            ["a/Owl2-Coder-7B-Instruct", "a/Owl2-7B"],
        ),
        ("a/Owl-7B", ["b/Pruned-4B", "b/Student-1B"], []),  # none is its own variant, so all must be meant
    ],
)
def test_recovery_keeps_to_the_baselines_own_variants(tmp_path, baseline, kept, left_out):
    names = [baseline, *kept, *left_out]
    runs = folder(tmp_path, {f"{n}.json": results(name, {"piqa": 0.7 + n / 100}) for n, name in enumerate(names)})
    done = run("recovery", runs, "--baseline", baseline, "--format", "json")
    assert {row["model"] for row in json.loads(done.stdout)} == set(kept)
    assert ("another base model" in done.stderr) == bool(left_out)
    assert ("these are other models" in done.stderr) == ("b/Student-1B" in kept)
    assert {row["model"] for row in answer("recovery", runs, "--baseline", baseline, "--models", "*")} == set(names[1:])


def owners_table(name, *options):
    """Its Markdown, by the last part of each row's name, with every cell of the owner's that is traced to a file."""
    lines = run("export", SHARED / "owners" / name, *options, "--format", "markdown").stdout.splitlines()
    header, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|"))
    titles = [title.partition(" (")[0] for title in header]
    rows = [dict(zip(titles, row, strict=True)) for row in rows]
    cells = {}
    for cell in read_csv(SHARED / "owners/expected.csv"):
        cells.setdefault(cell["row"], []).extend([float(cell["value"])] if cell["set"] == name else [])
    for wanted in cells.values():
        numbers = ([float(found) for found in re.findall(r"\d+\.\d+", " ".join(row.values()))] for row in rows)
        assert any(
            all(any(math.isclose(own, value, abs_tol=0.0051) for own in row) for value in wanted) for row in numbers
        )
    return {row["Model"].rpartition("/")[2]: row for row in rows}


@needs_shared
def test_an_owners_table_of_kernels_has_gaps_to_its_baseline_and_their_own_speeds(tmp_path):
    """The figures are from docs/04-end-to-end-integration-journey.md of bundle-adjuster/llm-inference-kernels."""
    speeds = "step,tok/s,VRAM\nvanilla,335.8,18.50 GB\nphase4a_attention,344.1,18.57\nphase4b_kv_int4,521.7,18.41\nphase4c_w4a16,40.9,9.05\n"
    (tmp_path / "speeds.csv").write_text(speeds)
    options = ("--baseline", "vanilla", "--sort", "model", "--with", tmp_path / "speeds.csv", "--columns", "model,tok/s,VRAM,mmlu,hellaswag,arc_challenge")  # fmt: skip
    assert [
        list(row.values())[1:] for row in owners_table("bundle-adjuster__llm-inference-kernels", *options).values()
    ] == [
        ["335.8", "18.50", "68.32", "79.51", "60.84"],
        ["344.1", "18.57", "68.32 (0.00)", "79.51 (0.00)", "60.84 (0.00)"],
        ["521.7", "18.41", "67.29 (-1.03)", "79.07 (-0.44)", "61.43 (+0.60)"],
        ["40.9", "9.05", r"62.40 (-5.93\*)", r"77.51 (-1.99\*)", r"55.72 (-5.12\*)"],
    ]


@needs_shared
def test_an_owners_table_of_distillations_has_its_errors_and_its_best_in_bold():
    """The figures are from the README of leahphw/babylm, at commit 279a94f."""
    options = ("--errors", "--columns", "model,blimp_filtered,blimp_supplement")
    rows = owners_table("leahphw__babylm", *options)
    assert [list(rows[name].values())[1:] for name in ("base", "dkds-a5-b3", "Baby-Llama-58M-DSKD-1-Teacher")] == [
        ["66.73 ± 0.16", "58.03 ± 0.53"], ["68.51 ± 0.16", "58.42 ± 0.53"], ["64.68 ± 0.17", "54.21 ± 0.60"],
    ]  # fmt: skip
    latex = run("export", SHARED / "owners/leahphw__babylm", *options, "--format", "latex").stdout
    assert re.findall(r"textbf\{(.*?)\}", latex) == ["68.51", "58.42"]


@needs_shared
def test_an_owners_table_of_two_languages_has_a_block_for_each_family_in_order_of_size():
    """The figures are from analysis/bertaqa.ipynb of juletx/BertaQA."""
    options = ("--paths", "{family}/{model}/**", "--group-by", "family", "--sort", "model", "--by", "raw", "--benchmarks", "bertaqa_eu,bertaqa_en")  # fmt: skip
    rows = owners_table("juletx__BertaQA", *options)
    assert len(rows) == 34
    assert [(name, row["bertaqa_eu"], row["bertaqa_en"]) for name, row in rows.items() if row["family"] == "llama-2"] == [
        ("Llama-2-7b-hf", "36.00", "53.01"), ("Llama-2-13b-hf", "38.96", "57.06"), ("Llama-2-70b-hf", "**45.86**", "**63.50**"),
    ]  # fmt: skip


@needs_shared
def test_the_plain_mean_of_an_owners_suite_is_the_one_in_their_spreadsheet():
    name = "PhakphumAdev__MS-thesis"
    means = [row["raw_avg"] for row in answer("rank", SHARED / "owners" / name, "--by", "raw")]
    for row in read_csv(SHARED / "owners" / name / "all-results.csv")[:3]:
        assert min(abs(mean - 50 * (float(row["average_en"]) + float(row["average_th"]))) for mean in means) < 0.005

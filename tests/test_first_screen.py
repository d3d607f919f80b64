"""What `rank` and `explain` first print must read by itself."""

import random
import re

import pytest
from helpers import SHARED, Space, entry, needs_shared, results, run

from pipeline.present.shorten import folded, names


def screen(tmp_path, monkeypatch, files, *options, width=80):
    monkeypatch.setenv("COLUMNS", str(width))
    text = run("rank", Space(tmp_path, files).root / "raw", *options).stdout
    assert max(map(len, text.splitlines())) <= width
    return text


def over(text, word, n_lines):
    """What stands in the lines above or below a word's last letter."""
    lines = text.splitlines()
    number, end = next((n, found.end()) for n, line in enumerate(lines) if (found := re.search(rf" {word}\b", line)))
    return lines[number + n_lines][:end].split()[-1]


@pytest.mark.parametrize("width", [80, 160])
def test_headers_give_shots_metric_and_scale_and_a_mark_is_a_word(tmp_path, monkeypatch, width):
    files = {
        f"{name}.json": results(name, {"hellaswag": score, "piqa": 0.75}) for name, score in (("a", 0.5), ("b", 0.4))
    }
    files["c.json"] = results("c", {"hellaswag": 0.3, "piqa": 0.6}, shots=5)
    files["d.json"] = results("d", {"hellaswag": entry(0.26, "acc"), "piqa": 0.6})
    text = screen(tmp_path, monkeypatch, files, width=width)
    assert (over(text, "hellaswag", 1), over(text, "hellaswag", 2)) == ("0-shot", "acc_norm")
    scales, header = text.splitlines()[3:5]
    assert scales.index("normalised") <= header.index("avg") < header.index("raw_avg") < scales.index("raw scores")
    assert re.search(r" a +41\.67 .* 62\.50 +50\.00 +75\.00", text)
    assert re.search(r" c +5-shot ", text) and re.search(r" d +≠metric ", text)


@pytest.mark.parametrize("seed", range(30))
def test_a_name_loses_only_what_every_name_has(seed):
    draw, words = random.Random(seed), ["intervention", "pythia", "v1.1", "6.9b", "deduped", "instruct", "w4a16"]
    start, end = draw.choice(["", "laboratory-owl-"]), draw.choice(["", "-checkpoint-final"])
    own = list(dict.fromkeys("-".join(draw.sample(words, draw.randint(1, 6))) for _ in range(draw.randint(1, 5))))
    short = names([{"model": start + name + end, "checkpoint": None} for name in own], 20)
    assert len(set(short)) == len(own)
    for name, text in zip(own, short, strict=True):
        assert all(word in text or all(word in other for other in own) for word in name.split("-"))
        assert folded(text, 20).replace("\n  ", "") == text and max(map(len, folded(text, 20).split("\n"))) <= 20


@pytest.mark.parametrize(
    ("rival", "note"),
    [
        ((0.52, 0.72, 0.10), "gsm8k alone puts a first: without it, b would be ahead."),
        ((0.45, 0.65, 0.10), None),  # it is ahead on all
        ((0.45, 0.78, 0.41), None),  # it needs two of them
    ],
)
def test_a_lead_that_one_benchmark_alone_gives_is_pointed_out(tmp_path, monkeypatch, rival, note):
    files = {
        f"{name}.json": results(
            name, {"hellaswag": hellaswag, "piqa": piqa, "gsm8k": entry(gsm8k, "exact_match", name="strict-match")}
        )
        for name, (hellaswag, piqa, gsm8k) in (("a", (0.5, 0.7, 0.55)), ("b", rival))
    }
    assert re.findall(r".* alone puts .*", screen(tmp_path, monkeypatch, files)) == ([note] if note else [])


@needs_shared
def test_a_real_study_has_its_perplexity_and_no_subtasks_and_is_explained_in_two_screens(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")
    text = run("rank", SHARED / "studies/pythia", "--out", tmp_path).stdout
    assert "perplexity↓" in text and "142.43" in text and "religion" not in text and "20 more subtasks" in text
    assert "religion" in run("show", "-C", tmp_path, "--board", "all", "--all").stdout
    assert "religion" not in run("export", "-C", tmp_path, "--board", "all", "--format", "markdown").stdout
    monkeypatch.setenv("COLUMNS", "80")
    lines = run("explain", "pythia-v1.1-160m", "-C", tmp_path).stdout.splitlines()
    assert lines[0] == "pythia-v1.1-160m@step143000" and len(lines) <= 48 and max(map(len, lines)) <= 80
    assert "= 11.87 ± 1.20" in " ".join(lines)
    assert "100 × (61.64 − 50)" in run("explain", "pythia-v1.1-160m", "-C", tmp_path, "--benchmarks", "piqa").stdout

"""The comparison's page, beside `floorboard compare`."""

import itertools
import random
import re

import pytest
from helpers import Space, results
from playwright.sync_api import expect
from pytest import approx
from visitor import benchmark_page, entry_id, model_page, site_of

from pipeline.analyse.compare import compare
from pipeline.analyse.marts import Marts
from pipeline.core.errors import NotComparableError
from pipeline.core.names import TOOLS
from pipeline.present.compare import conclusion, for_programs
from pipeline.present.pairs import change_text

COMPARED = """async ([board, ...ids]) => {
    const files = await Promise.all(ids.map((id) => floorboard.load(`data/entries-${id[0]}`)));
    const [a, b] = files.map(({entries, abouts}, n) => ({name: entries[ids[n]].name, scores: entries[ids[n]].scores[board].map(
        ([about, score, stderr, normalized]) => ({...abouts[about], score, stderr, normalized}))}));
    const {verdict, rows, pairs} = floorboard.compare(a, b, files[0].tools);
    return [verdict, rows.map((it) => [it.benchmark, it.a, it.b, it.p, it.adjusted]), pairs.some((it) => it.canPair)];
}"""


def compared(visitor, space, *models):
    page = visitor.open(space, "compare.html?" + "&".join(f"pick={entry_id(space, model)}" for model in models))
    page.wait_for_selector(".verdict")
    return page


def bold(page, title):
    return page.locator("tr", has=page.get_by_role("rowheader", name=title, exact=True)).locator("b").all_inner_texts()


@pytest.mark.parametrize("board", ["all", "published"])
def test_numbers_and_verdicts_equal_the_commands_where_it_is_unpaired(desktop, real, board):
    page, rng, n_equal = desktop.open(real, "compare.html"), random.Random(board), 0
    entries = real.sql("from dim_entry inner join (select model, display_name from dim_model) using (model) where entry_id in (select entry_id from mart_benchmark where board = ?) order by entry_id", board)  # fmt: skip
    with Marts.open(real.root) as marts:
        for _ in range(25):
            first, second = rng.sample(entries, 2)
            verdict, rows, can_pair = page.evaluate(COMPARED, [board, first["entry_id"], second["entry_id"]])
            try:
                found = compare(marts, board, first, second, (None, None))
            except NotComparableError:
                assert verdict is None
                continue
            records = for_programs(found).records()
            if any(record["paired"] for record in records):
                assert can_pair
                continue
            keys = ("a", "b", "p_value", "p_adjusted")
            assert rows == [
                [it["benchmark"], *(it[key] and approx(it[key], rel=1e-5, abs=1e-200) for key in keys)]
                for it in records
            ]
            assert verdict == conclusion(found)
            n_equal += 1
    assert n_equal >= 5


def test_bold_means_really_better_in_the_measures_own_direction(anyone, own):
    page = compared(anyone, own, "lab/near", "lab/close")
    assert [bold(page, name) for name in ("HellaSwag", "PIQA", "LAMBADA perplexity ↓")] == [[], ["80.00"], ["4.00"]]
    assert "76.80 ± 0.42" in anyone.text("tbody") and "-0.9 to 1.5, p = 0.615" in anyone.text("tbody")
    assert anyone.text(".verdict").startswith("close is better than near, by 6.53 points on average")
    assert "Average of 3 shared benchmarks" in anyone.text("tbody tr:first-child")
    page = compared(anyone, own, "lab/near", "lab/close", "lab/big")
    assert bold(page, "PIQA") == [] and page.locator(".verdict").count() == 3  # two of them have 80


def test_marks_go_wherever_a_score_goes_and_an_unlike_score_is_never_bold(anyone, own):
    page = compared(anyone, own, "lab/shots", "lab/mixed")
    assert not bold(page, "HellaSwag") and "not measured alike (5-shot against 0-shot)" in anyone.text(".verdict")
    assert "5-shot off protocol" in anyone.text("tr:has-text('PIQA')") and "typed" in anyone.text("tr:has-text('PIQA')")
    assert not bold(page, "PIQA") and "On PIQA, one has unusual shots" in anyone.text("#verdicts")
    compared(anyone, own, "../x", "lab/big")
    assert "-7.00 ± 1.18 over 2, unranked" in anyone.text("tr:has-text('AVG on Non-transformer')")
    anyone.open(own, benchmark_page("piqa"))
    assert "5-shot off protocol" in anyone.text("tr:has-text('shots')")
    assert "unconfirmed" in anyone.text("tr:has-text('p12')")


def test_it_says_when_a_paired_test_is_to_be_had(anyone, own):
    compared(anyone, own, "lab/full", "lab/full-int4")
    assert "samples of piqa, so floorboard compare full full-int4 can pair" in anyone.text("#verdicts")
    compared(anyone, own, "lab/full", "lab/big")
    assert "can pair" not in anyone.text("#verdicts")


def test_each_pair_is_compared_on_the_source_that_it_shares(anyone, own):
    compared(anyone, own, "p129", "p3")
    alone = anyone.text("#verdicts .verdict")
    page = compared(anyone, own, "p129", "p3", "lab/near", "lab/close")
    cards = [" ".join(text.split()) for text in page.locator("#verdicts .leader").all_inner_texts()]
    sources = page.locator("#verdicts .kicker").all_text_contents()
    assert sources == ["From published numbers", *["From published numbers against runs"] * 4, "From runs"]
    assert len(cards) == 6 and alone in cards[0] and "close is better than near" in cards[5]
    assert all("Its 95% interval is" in card for card in cards[1:]) and "Average of" not in anyone.text("#comparison")
    page.get_by_text("The gap on each benchmark").last.click()
    expect(page.locator("#verdicts tr", has_text="PIQA").first).to_contain_text("Average of 3 shared benchmarks")
    assert "-10.00 -12.8 to -7.2, p < 0.001" in anyone.text("#verdicts table")


def test_unlike_scores_still_get_their_gap_and_interval_and_what_differs(anyone, own):
    compared(anyone, own, "lab/shots", "lab/near")
    error = 100 * ((0.9 * 0.1 + 0.768 * 0.232) / 10041 / 0.75**2 + (0.9 * 0.1 + 0.7 * 0.3) / 1837 / 0.5**2) ** 0.5 / 2
    said = f"shots minus near is +28.80. Its 95% interval is {28.8 - 1.96 * error:.1f} to {28.8 + 1.96 * error:.1f}"
    assert said in anyone.text(".the-gap") and "What differs: 5-shot against 0-shot on every benchmark." in anyone.text("#verdicts")  # fmt: skip
    compared(anyone, own, "lab/close", "p3")
    assert "On PIQA, close minus p3 is +10.00. Its 95% interval is 7.2 to 12.8" in anyone.text(".the-gap")
    assert "only one of them records its shots" in anyone.text("#verdicts")
    assert "What differs: a run against a published number on PIQA" in anyone.text("#verdicts")


@pytest.mark.parametrize("seed", range(3))
def test_real_pairs_that_share_a_benchmark_all_get_a_gap_whose_interval_agrees_with_p(anyone, real, seed):
    query = "select entry_id, list(distinct benchmark) as own from mart_benchmark where board in ('all', 'published') and is_complete and unit = 'percent' and score is not null group by 1 order by 1"
    chosen = random.Random(seed).sample([row for row in real.sql(query) if len(row["own"]) > 3], 6)
    page = anyone.open(real, "compare.html?" + "&".join(f"pick={row['entry_id']}" for row in chosen))
    expect(page.locator("#verdicts .leader")).to_have_count(15)
    for (a, b), card in zip(itertools.combinations(chosen, 2), page.locator("#verdicts .leader").all(), strict=True):
        assert card.locator(".the-gap").count() or not set(a["own"]) & set(b["own"])
    page.locator("#verdicts details").evaluate_all("(all) => all.forEach((it) => (it.open = true))")
    expect(page.locator("#verdicts table")).to_have_count(page.locator("#verdicts details").count())
    tests = re.findall(r"(-?[\d.]+) to (-?[\d.]+), p [=<] (\d\.\d+)", anyone.text("#verdicts"))
    assert tests and all((float(low) * float(high) > 0) == (float(p) < 0.05) for low, high, p in tests if p != "0.050")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_from_a_model_to_a_comparison_in_which_both_are_in_view(anyone, real):
    page = anyone.open(real, model_page("fla-hub/rwkv7-2.9B-world"))
    page.get_by_text("Compare with another model").click()
    page.get_by_label("Add a model").fill("rwkv7 1.5b world")
    page.get_by_role("option", name=re.compile(r"^rwkv7-1\.5B-world")).first.click()
    expect(page.locator("thead a")).to_have_count(2)
    page.get_by_role("rowheader", name="PIQA", exact=True).evaluate("(it) => it.scrollIntoView({block: 'center'})")
    for shown in (*page.locator("thead a").all(), *page.locator("tr:has(th > a:text-is('PIQA')) td").all()):
        expect(shown).to_be_in_viewport(ratio=0.9)


def test_picked_rows_are_compared(anyone, own):
    page = anyone.open(own)
    for name in ("big", "<b>x</b>"):
        page.get_by_label(f"Pick {name}").check()
    page.get_by_text("Compare picked (2)").click()
    expect(page.locator("thead a")).to_have_text(["big", "<b>x</b>"])


def test_the_page_allows_for_seeds_as_the_command_does(desktop, tmp_path):
    files = {
        f"runs/{model}/seed{n}.json": results(model, {"piqa": 0.7 + gap, "hellaswag": 0.5 + gap * n})
        for model, gaps in (("a", (0.01, 0.03, 0.02)), ("b", (0, -0.02)))
        for n, gap in enumerate(gaps)
    }
    space = Space(tmp_path, files).build()
    space.run("site", "--out", site_of(space))
    page = compared(desktop, space, "a", "b")
    verdict, rows, _ = page.evaluate(COMPARED, ["all", entry_id(space, "a"), entry_id(space, "b")])
    found = space.json("compare", "a", "b")
    assert [row[3] for row in rows] == approx([row["p_value"] for row in found], rel=1e-5)
    assert "t over seeds and items" in verdict
    assert "{low:.1f} to {high:.1f}".format(**found[0]) in desktop.text("main").replace("−", "-")


def test_protocols_differ_on_the_page_as_they_do_in_sql(desktop, own):
    page = desktop.open(own, "compare.html")
    protocols = [
        "protocol_of('lm_eval', '5-shot', 'exact_match', 'strict-match', null, false, is_early := false)",
        "protocol_of('lm_eval', '0-shot', 'acc', 'none', 'cot', true, 'abc', is_early := true)",
        "protocol_of('inspect', null, 'exact_match', 'match', null, null, 'def')",
        """protocol_of('lm_eval', '5-shot', 'exact_match', 'strict-match', null, false, 'a', setup := '{"pattern": "a", "split": "test"}')""",
        """protocol_of('lm_eval', '5-shot', 'exact_match', 'other', null, false, 'b', setup := '{"pattern": "b", "split": "dev", "pass_k": "4"}')""",
        "protocol_of(null, '5-shot', null, 'flexible-extract', null, null)",
    ]
    on_page = """([a, b, tools]) => floorboard.compare(
        ...[a, b].map((protocol) => ({scores: [{protocol, score: 50, is_complete: true}]})), tools
    ).pairs[0].protocol"""
    with Marts.open(own.root) as marts:
        marts.add_macros()
        for a, b in itertools.permutations(protocols, 2):
            [found] = marts.records(f"select {a} as a, {b} as b, differences(a, b) as changes")
            assert page.evaluate(on_page, [found["a"], found["b"], TOOLS]) == list(map(change_text, found["changes"]))

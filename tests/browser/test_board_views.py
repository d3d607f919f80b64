"""What a board shows of an experiment, what a sort may mix, and that a download is the view."""

import csv
import itertools

import pytest
from playwright.sync_api import expect
from pytest import approx
from visitor import benchmark_page, site_of

HEADERS = "(ths) => ths.map((th) => [th.dataset.key, Math.round(th.offsetLeft)])"


def parts(visitor):
    """The rows' names under each heading."""
    rows = itertools.groupby(visitor.rows(), lambda row: row["part"])
    return [(part, [row["name"] for row in own]) for part, own in rows]


def test_factors_filter_and_seeds_show_their_spread_on_either_scale(anyone, study):
    page = anyone.open(study, "boards/all.html")
    anyone.press("Filters")
    page.get_by_label("method").select_option("narrow")
    page.locator("[name='f:size']").select_option("1b")
    [row] = anyone.rows()
    assert row["b:piqa"] == "72.00 s.d. 2.00 mean of 3 seeds" and row["avg"].endswith("s.d. 2.00, 3 seeds")
    assert "method is narrow" in anyone.text("#count") and "size is 1b" in anyone.text("#count")
    page.get_by_text("Normalised", exact=True).click()
    assert anyone.rows()[0]["b:piqa"] == "44.00 s.d. 4.00 mean of 3 seeds"
    [line] = anyone.download("CSV")[1]
    assert (line["Factor: method"], float(line["AVG s.d. over seeds"])) == ("narrow", approx(2))


def test_a_lead_within_the_seeds_spread_is_not_called_clear_once_benchmarks_are_picked(desktop, study):
    desktop.open(study, "boards/all.html?benchmark=hellaswag&benchmark=piqa&f:size=1b")
    assert "narrow" in desktop.text("#new-leaders .who") and "overlaps" in desktop.text("#new-leaders")


def test_a_header_gives_its_columns_protocol_and_the_scale(anyone, own):
    page = anyone.open(own, "boards/all.html")
    assert anyone.text("[data-key='b:piqa']") == "PIQA 0-shot, acc_norm chance 50"
    page.get_by_text("Normalised", exact=True).click()
    assert anyone.text("[data-key='b:piqa']") == "PIQA 0-shot, acc_norm normalised"


def test_failed_answers_are_marked_wherever_the_score_stands(anyone, study):
    page = anyone.open(study, "boards/all.html?q=talker")
    assert {row["name"]: row["b:riddles"] for row in anyone.rows()} == {"talker-cut": "20.00 failed answers", "talker-fine": "50.00"}  # fmt: skip
    page.locator(".score", has_text="failed answers").get_by_role("link").click()
    expect(page.locator(".marked")).to_contain_text("60 of the 80 wrong answers were cut off")
    anyone.open(study, benchmark_page("riddles"))
    assert "failed answers" in anyone.text("tr:has-text('talker-cut')")


def test_every_typed_number_is_marked_and_a_rows_tags_follow_the_picks(anyone, own):
    anyone.open(own, "boards/all.html?benchmark=hellaswag&benchmark=piqa")
    rows = {row["name"]: row for row in anyone.rows()}
    assert [rows[name]["b:piqa"] for name in ("big", "close")] == ["80.00 typed shots?", "80.00"]
    assert "typed" in rows["mixed"]["model"]
    anyone.open(own, "boards/all.html?benchmark=hellaswag")
    assert next(row for row in anyone.rows() if row["name"] == "mixed")["model"] == "mixed integrity count"


def test_no_typed_number_of_the_shipped_site_is_bare(anyone, small):
    anyone.open(small, "boards/all.html?benchmark=hellaswag&benchmark=piqa")
    scores = [row[key] for row in anyone.rows() for key in ("b:hellaswag", "b:piqa") if row[key] != "–"]
    assert len(scores) > 20 and all("typed" in score for score in scores)


@pytest.mark.parametrize("sort", ["", "-fair", "fair", "rank"])
def test_other_groups_and_unplaced_rows_stay_apart(anyone, real, sort):
    anyone.open(real, f"boards/all.html?sort={sort}&rows=999")
    placed = real.sql(
        "select display_name || coalesce('@' || checkpoint, '') as name, fair_group from mart_bracket "
        "inner join dim_model using (model) where board = 'all' and fair_rank is not null"
    )
    first, second, *rest = parts(anyone)
    for group, (title, names) in enumerate((first, second), 1):
        assert set(names) == {row["name"] for row in placed if row["fair_group"] == group}
        assert title.startswith("Group 2") if group == 2 else not title
    assert "too few benchmarks in common" in rest[0][0]


def test_a_sort_by_avg_orders_only_averages_of_the_same_benchmarks(anyone, real):
    anyone.open(real, "boards/all.html?sort=-avg&rows=999")
    query = """select display_name || coalesce('@' || checkpoint, '') as name, list((benchmark, on_column) order by benchmark)::varchar as own,
        avg(normalized) as avg from mart_benchmark inner join dim_model using (model) where board = 'all' and counted group by 1"""
    known = {row["name"]: row for row in real.sql(query)}
    found = [names for title, names in parts(anyone) if title.startswith("AVG over")]
    assert found and all(title.startswith(("AVG over", "Not sorted", "No AVG")) for title, _ in parts(anyone))
    for names in found:
        averages = [round(known[name]["avg"], 6) for name in names]
        assert len({known[name]["own"] for name in names}) == 1 and averages == sorted(averages, reverse=True)


def test_a_sort_by_a_score_keeps_other_protocols_apart(anyone, own):
    anyone.open(own, "boards/all.html?sort=-b:hellaswag")
    (_, alike), *others = parts(anyone)
    assert alike[:2] == ["near", "close"]  # though shots has 90
    assert others == [("Measured differently: 5-shot", ["shots"]), ("No score on HellaSwag", ["subjects"])]


def test_columns_stay_put_so_a_second_click_reverses_the_sort(anyone, real):
    page = anyone.open(real, "boards/all.html")
    headers = page.locator("thead th:not(.name)")
    before = headers.evaluate_all(HEADERS)
    for key in [key for key, _ in before if key.startswith("b:")][3:9:2]:
        page.locator(f"[data-key='{key}']").evaluate("(it) => it.scrollIntoView({block: 'center', inline: 'end'})")
        box = page.locator(f"[data-key='{key}']").bounding_box()
        ways = []
        for _ in range(2):
            page.mouse.click(box["x"] + box["width"] - 15, box["y"] + 15)
            ways.append(page.locator(f"[data-key='{key}']").get_attribute("aria-sort"))
            assert headers.evaluate_all(HEADERS) == before
        assert sorted(ways) == ["ascending", "descending"]


def test_a_download_has_the_views_rows_and_columns_in_their_order_and_says_its_filters(anyone, real):
    page = anyone.open(real, "boards/all.html?q=mamba&size_max=2&sort=-b:piqa")
    shown, (_, lines) = anyone.rows(), anyone.download("CSV")
    said = anyone.text("#count")
    assert "matching “mamba”; the size in billions is at most 2." in said and len(shown) > 2
    assert [(line["Display name"], line["Heading"]) for line in lines] == [(row["name"], row["part"]) for row in shown]
    assert {(line["Filters"], line["Sorted by"]) for line in lines} == {(said, "PIQA, falling")}
    titles = page.locator("thead [data-key^='b:'] button").evaluate_all("(all) => all.map((it) => it.firstChild.textContent)")  # fmt: skip
    assert [name.removesuffix(" marks") for name in lines[0] if name.endswith(" marks")] == titles
    assert said in anyone.download("Markdown")[1]


def test_the_whole_boards_csv_is_in_the_pages_order(desktop, real):
    desktop.open(real, "boards/all.html")
    with (site_of(real) / "data/all.csv").open(encoding="utf-8") as file:
        names = ["@".join(filter(None, (line["display_name"], line["checkpoint"]))) for line in csv.DictReader(file)]
    shown = [row["name"] for row in desktop.rows()]
    assert names[: len(shown)] == shown


def test_the_h_score_downloads_as_it_is_shown_and_says_that_a_gap_has_no_sign(anyone, own):
    anyone.open(own, "h-score.html?q=lacking")
    [line] = anyone.download("Download as CSV")[1]
    assert (line["Model"], line["H-Score"], line["Filters"]) == ("lacking", "60", anyone.text("#count"))
    assert "matching “lacking”" in line["Filters"] and "A gap ignores its sign" in anyone.text(".leader")
    assert [value for value in line.values() if value.startswith("estimate")] == ["estimate; not used: 33.0, 4-shot"]


def test_hiding_incomplete_rows_keeps_every_row_that_has_a_rank(anyone, real):
    anyone.open(real, "boards/all.html?rows=999")
    before = anyone.rows()
    anyone.open(real, "boards/all.html?rows=999&complete=1")
    after = anyone.rows()
    assert [row["name"] for row in after] == [row["name"] for row in before if row["rank"] != "–"]
    assert len(after) < len(before)
    anyone.open(real, "boards/all.html?rows=999&measured=1&ranked=1")
    assert [row["name"] for row in anyone.rows()] == [row["name"] for row in after if "~" not in row["fair"]]


def test_a_range_of_scores_means_the_same_on_either_scale(anyone, own):
    for scale in ("", "normalized"):
        anyone.open(own, f"boards/all.html?range=b:piqa&min=79&scale={scale}")
        assert sorted(anyone.names()) == ["big", "close", "shots"]
        assert "the raw score on PIQA is at least 79" in anyone.text("#count")


def test_a_row_keeps_its_reason_for_having_no_rank_when_benchmarks_are_picked(anyone, small):
    for benchmark, name, reason in (("piqa", "mamba2-2.7b", "no command"), ("gsm8k", "Mamba2InLlama_1", "no harness commit")):  # fmt: skip
        anyone.open(small, f"index.html?benchmark={benchmark}")
        assert f"Unranked: {reason}" in next(row["model"] for row in anyone.rows() if row["name"] == name)


@pytest.mark.parametrize("path", ["index.html", "boards/all.html?rows=999", "boards/published.html?rows=999", "h-score.html", benchmark_page("mmlu")])  # fmt: skip
def test_a_phone_has_a_score_in_view_beside_each_name_and_no_row_fills_it(phone, real, path):
    page = phone.open(real, path)
    found = page.locator(".long tbody tr:not(.placeholder):has(th)").evaluate_all("""(trs) => trs.map((tr) => {
        const [next, edge] = [tr.querySelector("th + td"), tr.closest(".scroll").getBoundingClientRect().right];
        return [tr.querySelector("th").innerText, next.getBoundingClientRect().right <= edge, /\\d/.test(next.textContent),
            tr.querySelector(".score") !== null, tr.offsetHeight];
    })""")
    assert found and [name for name, is_in_view, *_, height in found if not is_in_view or height > 330] == []
    assert [name for name, _, has_number, has_score, _ in found if has_score and not has_number] == []
    if "benchmarks" in path:
        assert max(height for *_, height in found) < 170
    elif "h-score" not in path:
        first = page.locator("thead [data-key^='b:']").first.bounding_box()
        assert first["x"] + first["width"] <= 390


def test_escape_closes_the_picker_and_tab_goes_on_from_the_new_rows(anyone, own):
    page = anyone.open(own, "boards/published.html")
    anyone.press("Benchmarks")
    page.get_by_role("checkbox", name="PIQA").press("Escape")
    expect(page.locator("#picker")).to_be_hidden()
    expect(page.get_by_role("button", name="Benchmarks")).to_be_focused()
    page.get_by_role("button", name="Show more").press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("tr[data-name]").nth(50).get_by_role("checkbox")).to_be_focused()

"""Ranking again, filtering, finding one's way in a long table, and downloading it."""

import random

import pytest
from playwright.sync_api import expect
from pytest import approx
from visitor import NAMES, board_page, chromium_only

PURE = "[data-bracket=pure]"


def assert_ranks_as_the_command_does(visitor, space, board, benchmarks):
    visitor.open(space, f"{board_page(board)}?" + "&".join(f"benchmark={name}" for name in benchmarks))
    _, rows = visitor.download("CSV")
    found = {
        row["Model"].removeprefix("'"): [float(row[key]) if row[key] else None for key in ("Rank", "AVG", "AVG error")]
        for row in rows
        if row["AVG"]
    }
    shown = space.json("show", "--board", board, "--benchmarks", ",".join(benchmarks))
    assert found == {
        "@".join(filter(None, (row["model"], row["checkpoint"]))): approx([row["rank"], row["avg"], row["avg_stderr"]])
        for row in shown
        if row["avg"] is not None
    }
    return found


@pytest.mark.parametrize("board", ["non-transformer", "all", "published", "oll-v1"])
def test_any_picked_benchmarks_rank_as_on_the_command_line(desktop, real, board):
    page = desktop.open(real, board_page(board))
    commonest = [box.get_attribute("value") for box in page.locator("[name=benchmark]").all()][:14]
    rng, n_averages = random.Random(board), 0
    for size in (1, 2, 3, 5):
        n_averages += len(assert_ranks_as_the_command_does(desktop, real, board, rng.sample(commonest, min(size, len(commonest)))))  # fmt: skip
    assert n_averages


def test_categories_and_latest_checkpoints_rank_as_on_the_command_line(desktop, own):
    found = assert_ranks_as_the_command_does(desktop, own, "kinds", ["hellaswag", "piqa", "sciq"])
    assert found["lab/vague"][:2] == approx([1, ((20 / 0.75 + 20) / 2 + 65 / 0.75) / 2])
    found = assert_ranks_as_the_command_does(desktop, own, "kinds", ["hellaswag", "piqa"])
    assert found["lab/steps@step200"][0] is None and found["lab/steps@step300"][0]


def test_a_part_never_counts_beside_its_whole(desktop, large):
    assert assert_ranks_as_the_command_does(desktop, large, "all", ["mmlu", "mmlu_stem", "piqa"])


def test_three_clicks_pick_three_benchmarks_and_the_leader_does_not_lose_them_all(anyone, real):
    page = anyone.open(real, "boards/all.html")
    anyone.press("Benchmarks")
    for name in ("HellaSwag", "PIQA", "MMLU"):
        page.get_by_role("checkbox", name=name, exact=True).check()
    first, second = anyone.rows()[:2]
    keys = {key for key in first if key.startswith("b:")}
    assert keys == {"b:hellaswag", "b:piqa", "b:mmlu"} and (first["rank"], first["n"], second["rank"]) == (
        "1",
        "3",
        "2",
    )
    assert any(float(first[key].split()[0]) > float(second[key].split()[0]) for key in keys)
    assert "Ranked again on" in anyone.text("#ranked-on") and first["name"] in anyone.text("#new-leaders")
    anyone.press("Pick none")
    assert "Ranked on Fair AVG" in anyone.text("#ranked-on")


def test_a_category_ranks_on_its_benchmarks(anyone, own):
    anyone.open(own, "boards/all.html")
    anyone.press("Benchmarks")
    anyone.press("commonsense")
    first = anyone.rows()[0]
    assert (first["name"], first["avg"][:5]) == ("shots", "83.33")
    assert "HellaSwag, PIQA alone" in anyone.text("#ranked-on")


def test_a_board_in_fair_order_leads_with_it_and_with_the_columns_that_its_rows_have(anyone, real):
    page = anyone.open(real, "boards/all.html")
    assert list(anyone.rows()[0])[3:6] == ["rank", "model", "fair"]
    assert page.locator("#ranked-on").bounding_box()["y"] < page.locator(".board").bounding_box()["y"]
    before = [key for key in anyone.rows()[0] if key.startswith("b:")]
    assert sum(row[before[0]] != "–" for row in anyone.rows()) == max(sum(row[key] != "–" for row in anyone.rows()) for key in before)  # fmt: skip
    page.get_by_label("Filter models by name").fill("mamba")
    rows = anyone.rows()
    after = [key for key in rows[0] if key.startswith("b:")]
    assert all(any(row[key] != "–" for row in rows) for key in after)
    assert [key for key in after if key in before] == [key for key in before if key in after]


def test_the_first_screen_names_the_leader_and_says_where_nobody_is_ranked(anyone, real):
    page = anyone.open(real, "boards/all.html")
    [leader] = real.sql(
        "from mart_bracket inner join dim_model using (model) where board = 'all' and fair_rank = 1 and fair_group = 1"
    )
    expect(page.locator("#leaders").get_by_role("link", name=leader["display_name"], exact=True)).to_be_in_viewport()
    expect(page.locator("#intervals")).to_be_in_viewport()
    assert "Among them it is no. 1 of" in anyone.text("#leaders")
    anyone.open(real)
    assert "nobody is ranked in hybrid yet" in anyone.text("#leaders").lower()
    expect(page.locator("#leaders .who > a").first).to_be_in_viewport()  # of another board, if this one has none
    assert "Nobody is ranked here yet" in anyone.text("[data-bracket=hybrid] h2")


def test_a_filter_says_how_many_rows_it_hides_for_want_of_data(anyone, real):
    page = anyone.open(real, "boards/all.html")
    anyone.press("Filters")
    page.locator("[name=size_max]").fill("3")
    [n] = real.sql("select count(*) filter (params <= 3e9) as kept, count(*) as total, total - count(params) as unknown from mart_bracket where board = 'all'")  # fmt: skip
    assert (
        anyone.text("#count")
        == "{kept} of {total} rows: the size in billions is at most 3. {unknown} are hidden as they lack a known size.".format(
            **n
        )
    )
    assert not page.get_by_label("Open weights").count()  # no model says


def test_the_leader_follows_the_filters_and_a_reset_keeps_the_picks(anyone, own):
    page = anyone.open(own, "boards/all.html?q=steps")
    assert "steps@step200" in anyone.text("#new-leaders .who") and "is clear of" in anyone.text("#new-leaders")
    page.get_by_label("Pick steps@step100").check()
    anyone.press("Filters")
    page.get_by_label("Latest checkpoints only").check()
    assert [row["name"] for row in anyone.rows()] == ["steps@step300"]
    anyone.press("Reset")
    expect(page.get_by_text("Compare picked (1)")).to_be_in_viewport()
    assert len(anyone.rows()) > 10


def test_open_weights(desktop, own):
    for answer, model in (("yes", "big"), ("no", "near")):
        desktop.open(own, f"boards/all.html?open={answer}")
        assert desktop.names() == [model] and "hidden as they lack word on" in desktop.text("#count")


def test_sorting_by_keyboard_puts_missing_scores_last(desktop, own):
    page = desktop.open(own)
    assert desktop.names(PURE) == ["big", *NAMES]
    page.locator(PURE).get_by_role("button", name="PIQA").press("Enter")
    assert desktop.names(PURE) == ["big", *NAMES[::-1]]
    page.keyboard.press("Enter")
    assert desktop.names(PURE) == [*NAMES, "big"]
    assert desktop.rows()[-1]["status"] == "placeholder"


def test_filters_live_in_the_address_and_back_undoes_each(anyone, own):
    page = anyone.open(own, "boards/all.html")
    everyone = anyone.names()
    anyone.press("Filters")
    page.get_by_label("Architecture").select_option("rnn")
    page.get_by_label("Filter models by name").press_sequentially("<B>")
    page.reload()
    assert anyone.names() == ["<b>x</b>"]
    page.go_back()
    expect(page.locator("tbody th > a")).to_have_text(NAMES)
    page.go_back()
    expect(page.locator("tbody th > a")).to_have_text(everyone)


def test_the_header_and_the_names_stay_in_view_and_back_keeps_the_place(anyone, large):
    page = anyone.open(large, "boards/published.html")
    assert page.locator("tr[data-name]").count() == 50
    anyone.press("Show more")
    link = page.locator("tr[data-name]").nth(100).locator("th > a")
    link.evaluate("(a) => { a.scrollIntoView({block: 'center'}); a.closest('.scroll').scrollLeft = 500; }")
    expect(link).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Model", exact=True)).to_be_in_viewport(ratio=1)
    scores = page.locator("tr[data-name]").nth(100).locator("td").evaluate_all("(tds) => tds.map((td) => td.getBoundingClientRect().toJSON())")  # fmt: skip
    name = link.locator("..").bounding_box()
    assert any(
        name["x"] + name["width"] <= box["left"] and box["right"] <= page.viewport_size["width"] for box in scores
    )
    before = link.bounding_box()
    page.mouse.click(before["x"] + 5, before["y"] + 5)
    page.wait_for_url("**/models/*")
    page.go_back()
    expect(link).to_be_in_viewport()
    assert (
        link.bounding_box() == approx(before, abs=2)
        and page.locator(".scroll").evaluate("(it) => it.scrollLeft") == 500
    )


def test_the_focus_never_hides_under_the_pinned_names(anyone, real):
    page = anyone.open(real, "boards/all.html?q=rwkv7-2.9B")
    links = page.locator("tr[data-name]").first.locator(".score a")
    links.last.focus()
    for _ in range(links.count() - 1):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate("""() => {
            const box = document.activeElement.getBoundingClientRect();
            return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === document.activeElement;
        }""")


@pytest.mark.parametrize("controls", ["tbody .score a", "thead [data-key^='b:'] button"])
def test_a_half_covered_control_comes_out_whole_when_it_takes_the_focus(phone, small, controls):
    page = phone.open(small, "boards/all.html?q=rwkv7-2.9B")
    covered, following = page.locator(controls).nth(1), page.locator(controls).nth(2)
    following.focus()
    name = page.locator("tbody th").first
    edge = name.bounding_box()["x"] + name.bounding_box()["width"]
    covered.evaluate(
        """(it, edge) => {
            const box = it.getBoundingClientRect();
            it.closest(".scroll").scrollLeft += box.x + box.width / 2 - edge;
        }""",
        edge,
    )
    assert covered.bounding_box()["x"] < edge
    page.keyboard.press("Shift+Tab")
    expect(covered).to_be_focused()
    assert covered.bounding_box()["x"] >= edge


def test_marks_stand_in_the_table_and_tags_are_explained_on_the_page(anyone, own):
    page = anyone.open(own, "boards/all.html?scale=normalized")
    rows = {row["name"]: row for row in anyone.rows()}
    assert (rows["mixed"]["b:piqa"], rows["mixed"]["b:hellaswag"]) == ("32.00 typed shots?", "46.67")
    assert rows["shots"]["b:piqa"] == "80.00 5-shot" and rows["vague"]["avg"].endswith("± ?")
    assert rows["vague"]["rank"].endswith("± ?")
    assert rows["big"]["b:wikitext"] == "12.00 typed" and rows["lab/v1"]["b:truthfulqa"] == "45.00 typed"
    page.locator("tbody").get_by_role("link", name="conflicting runs").click()
    expect(page.locator(".key").get_by_text("conflicting runs")).to_be_in_viewport()


def test_the_v1_board_does_not_claim_to_rescale(anyone, real):
    anyone.open(real, "boards/oll-v1.html")
    said = anyone.text("#ranked-on, thead")
    assert "no allowance for guessing" in said and "rescaled" not in said and "chance" not in said


def test_a_download_says_what_it_holds_and_loses_no_mark(anyone, own):
    anyone.open(own, "boards/all.html?architecture=rnn&size_max=3&scale=normalized")
    assert anyone.text("#download-holds") == "Download this view, 3 rows:"
    name, rows = anyone.download("CSV")
    assert name == "all-normalised-3-rows.csv" and {row["Scores"] for row in rows} == {"normalised"}
    assert [(row["Model"], round(float(row["HellaSwag (0-shot, acc_norm)"]))) for row in rows] == [("'" + NAMES[0], 20), (NAMES[1], 7), (NAMES[2], -7)]  # fmt: skip
    anyone.open(own, "boards/all.html")
    rows = {row["Model"]: row for row in anyone.download("CSV")[1]}
    assert (rows["lab/shots"]["PIQA marks"], rows["lab/big"]["WikiText marks"]) == ("5-shot; off protocol", "typed; not counted")  # fmt: skip
    assert float(rows["lab/shots"]["PIQA error"]) == approx(100 * (0.9 * 0.1 / 1837) ** 0.5)
    error = ((0.7 * 0.3 / 10041) / 0.75**2 + (0.8 * 0.2 / 1837) / 0.5**2) ** 0.5 * 100 / 2
    line = next(line for line in anyone.download("Markdown")[1].splitlines() if "big " in line)
    assert all(
        part in line
        for part in ("| 7B |", f"| 60.00 ± {error:.2f} |", "| 12.00 ± ? (typed; not counted) |", "| 3 (3–4) |")
    )


def test_a_download_has_every_row_as_the_page_prints_it(desktop, real):
    desktop.open(real, "boards/all.html")
    shown, text = desktop.rows(), desktop.download("Markdown")[1]
    lines = [line.replace("\\", "").split(" | ") for line in text.splitlines() if line.startswith("| all")]
    assert f"this view, {len(lines)} rows" in desktop.text("#download-holds") and "Scores are raw" in text
    for row, line in zip(shown, lines, strict=False):
        printed = [cell.replace("(", "").replace(")", "") for cell in (line[1], *line[3:5], line[6])]
        assert printed == [row["rank"], row["fair"].replace("~ −", "~-"), row["avg"], row["params"]]


@chromium_only
def test_tables_show_without_javascript(browser, own):
    page = browser.new_page(java_script_enabled=False)
    for path, n_rows in (("boards/published.html", 131), ("cost.html", 5)):
        page.goto((own.root / "under/a/path" / path).as_uri())
        assert page.locator("tbody tr:not(.apart):visible").count() == n_rows
    page.goto((own.root / "under/a/path/boards/all.html").as_uri())
    assert page.locator("#intervals svg").get_by_text("shots").is_visible()
    widths = page.locator("tr").evaluate_all(
        "(trs) => trs.map((tr) => [...tr.cells].reduce((n, td) => n + td.colSpan, 0))"
    )
    assert len(set(widths)) == 1
    page.close()

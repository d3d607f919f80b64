"""The site, in a real browser where there is one."""

import csv
import os
import re
import shutil
from urllib.parse import unquote, urlparse

import pytest
from helpers import Space, packaged, typed

NAMES = ["=SUM(A1:A9)", "<b>x</b>", "a|b_c&50%", "../x"]
COMMAND = "lm_eval --model_args pretrained=lab/big --tasks hellaswag,piqa,wikitext"
PRICES = "lab/big,dear,2,4,listed,2025-06-01\nlab/big,cheap,1,8,listed,2025-06-01\nlab/big,gone,0.0731,1,deprecated,2025-06-01,2025-05-01,https://example.org/bye\n"
FILES = {
    **{
        f"runs/{i}/submission.toml": typed(
            name,
            {"hellaswag": 40 - 10 * i, "piqa": 50 + i},
            architecture="rnn",
            params=f"{i + 1}B",
            source="javascript:alert(1)",
        )
        for i, name in enumerate(NAMES)
    },
    "runs/big/submission.toml": typed(
        "lab/big",
        {"hellaswag": 70, "piqa": 80, "wikitext": 12},
        architecture="ssm",
        params="7B",
        command=COMMAND,
        harness_commit="0.4.8",
        source="https://example.org/big",
    ),
    "reported/t.csv": "Model,MMLU,MATH-500,PIQA\n" + "".join(f"p{i},{30 + i / 4},{i / 2 + 2},70\n" for i in range(130)),
    "reference/prices.csv": packaged("prices.csv") + PRICES,
    "reference/boards.toml": packaged("boards.toml").replace("[site]", '[site]\ntitle = "</script>Ours"'),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    space = Space(tmp_path_factory.mktemp("site"), FILES).build()
    space.run("site", "--out", space.root / "under/a/path")
    return space.root / "under/a/path"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH, so the browser tests are skipped")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, site):
    """The front page. The test fails if a page logs an error or asks for anything outside the site."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith((site.as_uri(), "blob:")) or faults.append(request.url))
    page.goto((site / "index.html").as_uri())
    yield page
    page.close()
    assert not faults


def shown(page):
    return page.locator("[data-bracket=pure] tbody th > a").all_inner_texts()


def test_every_link_leads_somewhere_and_only_web_sources_are_links(site):
    for path in site.rglob("*.html"):
        text = path.read_text(encoding="utf-8")
        assert "<b>x</b>" not in text and "</script>Ours" not in text and "0.0731" not in text
        for link in map(urlparse, set(re.findall(r'(?:href|src)="([^"#][^"]*)"', text))):
            assert link.scheme == "https" or (not link.scheme and (path.parent / unquote(link.path)).is_file()), link
    assert len(list(site.glob("models/*.html"))) >= 135


def test_a_models_page(site):
    text = " ".join(re.sub("<[^>]+>", " ", next(site.glob("models/lab-big*")).read_text(encoding="utf-8")).split())
    for expected in (
        "AVG = (60.00 + 60.00) ÷ 2 = 60.00",
        COMMAND,
        "0.4.8",
        "14.0 GB",
        "cheap Cheapest $1.00",
        "No longer listed gone: deprecated on 2025-05-01",
    ):
        assert expected in text
    assert "self-hosted only" in next(site.glob("models/x-*")).read_text(encoding="utf-8")


def test_the_site_replaces_only_its_own_files(tmp_path):
    space = Space(tmp_path).build()
    (tmp_path / "site").mkdir()
    for _ in range(2):
        (tmp_path / "site/CNAME").write_text("mine")
        space.run("site")
    assert (tmp_path / "site/CNAME").read_text() == "mine"
    (tmp_path / "benchmarks").mkdir()
    assert "did not write" in space.run("site", "--out", tmp_path, status=2).stderr


def test_tables_show_without_javascript(browser, site):
    page = browser.new_page(java_script_enabled=False)
    page.goto((site / "boards/published.html").as_uri())
    assert page.locator("tbody tr:visible").count() == 130
    assert page.locator("tbody tr").first.get_by_text("MATH-500").is_visible()


def test_sorting_by_keyboard_puts_missing_scores_last(page):
    assert shown(page) == ["lab/big", *NAMES]
    page.locator("[data-bracket=pure]").get_by_role("button", name="PIQA").press("Enter")
    assert shown(page) == ["lab/big", *NAMES[::-1]]
    page.keyboard.press("Enter")
    assert shown(page) == [*NAMES, "lab/big"]
    assert page.locator("[data-bracket=pure] tbody tr").last.get_attribute("class") == "placeholder"


def test_filters_live_in_the_url_and_a_download_is_what_is_on_screen(page):
    page.get_by_text("Filters and benchmarks").click()
    page.get_by_label("Architecture").select_option("rnn")
    page.locator("[name=size_max]").fill("3")
    page.get_by_text("Normalised").click()
    page.get_by_role("checkbox", name="PIQA").uncheck()
    page.reload()
    assert shown(page) == NAMES[:3]
    assert page.locator("[data-bracket=pure] tbody tr").first.locator("[data-n]:visible").all_inner_texts() == ["20.00"]
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines()))
    assert [(row["Model"], round(float(row["HellaSwag"]))) for row in rows] == [
        ("'" + NAMES[0], 20),
        (NAMES[1], 7),
        (NAMES[2], -7),
    ]
    assert "PIQA" not in rows[0]
    page.get_by_label("Lowest value").fill("0")
    page.get_by_label("Search models").fill("<B>")
    assert shown(page) == ["<b>x</b>"]


def test_a_long_board_is_paged(page, site):
    page.goto((site / "boards/published.html").as_uri())
    assert page.locator("tbody tr").count() == 50
    page.get_by_role("button", name="Show more").click()
    assert page.locator("tbody tr").count() == 130


def test_picked_models_are_compared_side_by_side(page):
    for name in ("lab/big", "<b>x</b>"):
        page.get_by_label(f"Pick {name}").check()
    page.get_by_text("Compare picked").click()
    page.wait_for_selector("#comparison thead a")
    assert page.locator("thead a").all_inner_texts() == ["lab/big", "<b>x</b>"]
    assert page.locator("tr", has_text="HellaSwag").locator("b").all_inner_texts() == ["70.00"]


def test_the_calculator(page, site):
    page.goto((site / "cost.html").as_uri())
    page.get_by_label("Input tokens").fill("10000000")
    page.reload()
    assert [row.split("\t")[1:3] for row in page.locator("tbody tr").all_inner_texts()] == [
        ["cheap", "$18.00"],
        ["dear", "$24.00"],
    ]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1300), ("dark", 375)])
def test_axe_finds_nothing_serious_and_no_page_is_wider_than_the_screen(browser, site, scheme, width):
    from axe_playwright_python.sync_playwright import Axe

    page = browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    names = (
        "index.html",
        "method.html",
        "submit.html",
        "cost.html",
        "compare.html",
        "models/lab-big*",
        "benchmarks/wikitext*",
    )
    for path in (next(site.glob(name)) for name in names):
        page.goto(path.as_uri())
        violations = Axe().run(page).response["violations"]
        assert [v["id"] for v in violations if v["impact"] in ("serious", "critical")] == [], os.fspath(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= width

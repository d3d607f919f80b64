"""The page that has runs' answers side by side."""

import pytest
from answer_files import CUT_OFF, RIGHT, UNPARSED, WRONG, answered
from helpers import folder, run

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!-- a+b"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    old = {"one": [RIGHT, RIGHT, WRONG, WRONG], "two": [RIGHT] * 300}
    new = {"one": [RIGHT, UNPARSED, RIGHT, (MARKUP, "C", 0)], "two": [CUT_OFF] + [RIGHT] * 299}
    files = answered("old", old, group="both") | answered("<i>new", new, group="both", folder="new")
    root = folder(tmp_path_factory.mktemp("answers"), files | answered("third", {"one": [WRONG] * 4}))
    run("compare", root / "old", root / "new", "--out", root.parent / "pair.html")
    return root


def opened(visitor, path):
    visitor.home = path.as_uri()
    visitor.page.goto(visitor.home)
    return visitor.page


def listed(page):
    return [text.replace(" · ", " ") for text in page.locator("#list .about > :first-child").all_inner_texts()]


def test_it_opens_on_the_flips_and_filters_by_flip_failure_and_subtask(desktop, root):
    page = opened(desktop, root.parent / "pair.html")
    assert listed(page) == ["1 one", "2 one", "0 two"] and desktop.text("#count") == "3 of 304 items"
    assert "2 of the 2 lost items were" in desktop.text("#summary")
    assert desktop.text(".side") == f"A: old right Extracted answer B Response {RIGHT[0]} B: <i>new wrong not parsed Extracted answer [invalid] Response {UNPARSED[0]}"  # fmt: skip
    page.select_option("#flip", "a")
    assert listed(page) == ["1 one", "0 two"] and "Cut off (1)" in page.locator("#kind").text_content()
    page.select_option("#kind", "cut_off")
    assert listed(page) == ["0 two"]
    page.select_option("#task", "one")
    assert listed(page) == [] and desktop.text("#detail") == "No item matches these filters."


def test_it_works_by_keyboard_alone(desktop, root):
    page = opened(desktop, root.parent / "pair.html")
    for key, title in (("j", "one, item 2"), ("ArrowDown", "two, item 0"), ("j", "two, item 0"), ("k", "one, item 2")):
        page.keyboard.press(key)
        assert desktop.text("h2") == title
    assert "worked example" not in desktop.text("#detail")
    page.keyboard.press("p")
    assert desktop.text("#detail").count("Q: A worked example. Q: Riddle 2? A:") == 2
    page.keyboard.press("/")
    for key in ("Shift+Tab", "Shift+Tab", "Shift+Tab", "ArrowUp", "Escape", "End"):
        page.keyboard.press(key)
    assert desktop.text("h2") == "two, item 299" and page.locator("[aria-selected=true]").is_visible()
    page.keyboard.press("/")
    page.keyboard.type("SECOND  one")
    page.keyboard.press("Enter")
    assert listed(page) == ["1 one"] and desktop.text("mark") == "second one"


def test_scrolling_reaches_every_item(desktop, root):
    page = opened(desktop, root.parent / "pair.html")
    page.select_option("#flip", "all")
    assert len(listed(page)) < 304
    page.wait_for_function("() => { list.scrollTop = list.scrollHeight; return list.children.length === 304 }")
    assert len(set(listed(page))) == 304


def test_a_response_is_shown_as_text_and_is_searched_as_text(desktop, root):
    page = opened(desktop, root.parent / "pair.html")
    page.select_option("#flip", "all")
    page.fill("#search", "<!-- a+b")
    assert MARKUP in desktop.text("#detail") and desktop.text("mark") == "<!-- a+b"
    assert page.locator("img, i").count() == 0 and page.title() == "Answers of old and <i>new"


def test_of_more_runs_any_two_can_be_chosen_and_one_stands_alone(desktop, root, tmp_path):
    run("items", root, "--out", tmp_path / "all.html", "--only", "wrong", "--benchmarks", "one")
    page = opened(desktop, tmp_path / "all.html")
    assert listed(page) == ["1 one", "2 one", "3 one"]
    page.select_option("#run-b", label="third")
    assert len(listed(page)) == 4 and "B: third wrong" in desktop.text("#detail")
    run("items", root / "new", "--out", tmp_path / "one.html", "--search", "plums")
    page = opened(desktop, tmp_path / "one.html")
    assert listed(page) == ["0 two"] and page.locator(".side").count() == 1


def test_axe_finds_nothing_serious_and_it_fits_the_screen(anyone, root):
    from axe_playwright_python.sync_playwright import Axe

    page = opened(anyone, root.parent / "pair.html")
    violations = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

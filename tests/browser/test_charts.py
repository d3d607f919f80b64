"""The charts of a board and of a model."""

import math
import re

from playwright.sync_api import expect
from pytest import approx
from visitor import chromium_only, model_page

DOTS = """(holder) => [...holder.querySelectorAll(".dots_marks path")].map((dot) => (
    {...dot.__data__.datum, box: dot.getBoundingClientRect().toJSON(), stroke: getComputedStyle(dot).stroke}))"""


def dots(page, figure, n=None):
    holder = page.locator(f"{figure} .chart").first
    expect(holder).to_have_attribute("data-points", re.compile(r"\d") if n is None else str(n), timeout=20_000)
    holder.scroll_into_view_if_needed()
    return holder.evaluate(DOTS)


def centre(dot):
    return dot["box"]["x"] + dot["box"]["width"] / 2, dot["box"]["y"] + dot["box"]["height"] / 2


def test_hovering_names_a_point_and_a_click_opens_its_model(desktop, real):
    page = desktop.open(real, "boards/all.html")
    best = max(dots(page, "#scatter"), key=lambda dot: dot["value"])
    page.mouse.move(*centre(best))
    expect(page.locator("#scatter .tip a")).to_have_text(best["name"])
    page.mouse.click(*centre(best))
    expect(page.locator("h1")).to_have_text(best["name"].partition("@")[0])


@chromium_only
def test_a_tap_names_a_point_and_offers_its_link(phone, real):
    page = phone.open(real, "boards/all.html")
    best = max(dots(page, "#scatter"), key=lambda dot: dot["value"])
    page.touchscreen.tap(*centre(best))
    page.locator("#scatter .tip").get_by_role("link", name=best["name"]).tap()
    expect(page.locator("h1")).to_have_text(best["name"].partition("@")[0])


def test_the_keyboard_moves_between_points(desktop, real):
    page = desktop.open(real, "boards/all.html")
    first, second = dots(page, "#intervals")[:2]
    page.locator("#leaders a").last.press("Tab")
    expect(page.locator("#intervals .tip a")).to_have_text(first["name"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(second["name"].partition("@")[0])


def test_a_name_covers_no_point_and_is_nearest_to_its_own(anyone, real):
    page = anyone.open(real, "boards/all.html")
    found = dots(page, "#scatter")
    names = page.locator("#scatter .names text:not([opacity='0']):visible").evaluate_all("(all) => all.map((it) => [it.__data__.datum.name, it.getBoundingClientRect().toJSON()])")  # fmt: skip
    assert len(names) >= 4
    for name, box in names:
        away = {
            dot["name"]: math.hypot(
                max(box["left"] - x, 0, x - box["right"]), max(box["top"] - y, 0, y - box["bottom"])
            )
            for dot in found
            for x, y in [centre(dot)]
        }
        assert min(away, key=away.get) == name and away[name] > 0


def test_the_axis_stays_near_the_only_size_in_view(anyone, own):
    page = anyone.open(own, "boards/all.html?q=lab/big")
    assert [dot["short"] for dot in dots(page, "#scatter")] == ["big*"] and "typed scores" in anyone.text("#scatter p")
    ticks = page.locator("#scatter .role-axis-label text").all_text_contents()
    assert [tick for tick in ticks if not re.fullmatch(r"[\d.]+", tick)] == ["5B", "10B"]


def test_charts_lead_follow_the_filters_and_say_what_they_leave_out(anyone, own):
    page = anyone.open(own, "boards/all.html")
    assert page.locator("#scatter").bounding_box()["y"] < page.locator(".board").bounding_box()["y"]
    assert len(dots(page, "#scatter")) == 5
    assert "Left out: 12 rows with no size, 1 row with no average." in anyone.text("#scatter p")
    page.get_by_label("Filter models by name").fill("x")
    assert {dot["name"] for dot in dots(page, "#intervals", 3)} == {"<b>x</b>", "../x", "mixed"}
    anyone.open(own, "boards/all.html?benchmark=piqa&q=lab/big")
    assert [dot["value"] for dot in dots(page, "#scatter")] == approx([60])


def test_brackets_and_publishers_are_told_apart(anyone, real):
    found = dots(anyone.open(real), "#intervals")
    shapes = {(dot["bracket"], dot["shape"]) for dot in found}
    assert shapes == {("hybrid", "circle"), ("pure", "square")}
    owners = {row["display_name"]: row["model"].partition("/")[0] for row in real.sql("from dim_model")}
    colours = [
        {dot["stroke"] for dot in found if owners.get(dot["name"]) == owner} for owner in ("fla-hub", "state-spaces")
    ]
    assert len(colours[0]) == len(colours[1]) == 1 and colours[0] != colours[1]
    assert "● hybrid ■ pure" in anyone.text(".legend") and "state-spaces" in anyone.text(".legend")


def test_an_unknown_error_is_wider_than_any_known_one(anyone, own):
    page = anyone.open(own, "boards/all.html?q=lab/v")
    assert {dot["name"]: dot["low"] is None for dot in dots(page, "#intervals")} == {"vague": True, "lab/v1": False}
    lines = page.locator("#intervals .role-mark line").evaluate_all("(all) => all.map((it) => [it.getBBox().width, it.hasAttribute('stroke-dasharray')])")  # fmt: skip
    assert [is_dotted for _, is_dotted in sorted(lines)] == [False, True]
    assert "the error is unknown" in anyone.text("#intervals p")


def test_a_free_model_leaves_the_price_axis_logarithmic(anyone, own):
    page = anyone.open(own, "boards/all.html?against=price")
    assert len(dots(page, "#scatter")) == 2
    ticks = page.locator("#scatter .role-axis-label text").evaluate_all("(all) => Object.fromEntries(all.map((it) => [it.textContent, it.__data__.x]))")  # fmt: skip
    assert ticks["free"] < ticks["$0.2"] and ticks["$1"] - ticks["$0.5"] == approx(ticks["$0.2"] - ticks["free"])


def test_a_model_with_checkpoints_has_its_curves(anyone, own):
    page = anyone.open(own, model_page("lab/steps"))
    found = dots(page, "figure:has-text('HellaSwag')")
    assert [(dot["x"], dot["value"]) for dot in found] == [(100, approx(26)), (200, approx(40)), (300, approx(30))]
    page.mouse.click(*centre(found[1]))
    assert anyone.text(".tip") == "step200 40.00 ± 0.49, 0-shot"
    assert not anyone.open(own, model_page("lab/big")).locator(".chart").count()


def test_a_variant_has_its_recovery(anyone, own):
    page = anyone.open(own, model_page("lab/full-int4"))
    kept = {dot["name"]: dot["value"] for dot in dots(page, ".recovery")}
    assert kept == approx({"HellaSwag": 100, "PIQA": 95, "Average": 100 * (919 + 1330) / (919 + 1400)})
    assert "paired on its items" in anyone.text("tr:has-text('95.0%')")
    assert not anyone.open(own, model_page("lab/full")).locator("#recovery").count()
    anyone.open(own, model_page("lab/near"))
    assert "There is no recovery: there is no model lab/nowhere" in anyone.text("main")

"""Four sites, and real browsers where there are any."""

import shutil

import pytest
from helpers import REPO, SHARED, Space
from visitor import FILES, STUDY, Visitor

LAUNCH = {
    "chromium": {"args": ["--disable-background-networking"]},
    # The driver loses a page that Back takes from Firefox's cache.
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": {"browser.sessionhistory.max_total_viewers": 0}},
}


def with_site(space, *options):
    space.build().run("site", "--out", space.root / "under/a/path", *options)
    return space


@pytest.fixture(scope="session")
def own(tmp_path_factory):
    """Made-up scores, for which the tests know the answers."""
    return with_site(Space(tmp_path_factory.mktemp("own"), FILES), "--repository", "https://example.org/lab/board.git")


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """A made-up sweep with seeds, a training run, failed answers, and one model under several names."""
    return with_site(Space(tmp_path_factory.mktemp("study"), STUDY))


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """The shipped scores."""
    root = tmp_path_factory.mktemp("small")
    shutil.copytree(REPO / "raw", root / "raw")
    return with_site(Space(root))


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    if not SHARED.is_dir():
        pytest.skip("../shared, which holds the real files, is absent")
    space = Space(tmp_path_factory.mktemp("large"))
    folders = {
        "corpus": "runs/corpus",
        "studies": "runs/studies",
        "other-tools": "runs/tools",
        "published/tables": "reported",
    }
    for source, target in (folders | {"published/cards": "cards"}).items():
        shutil.copytree(SHARED / source, space.root / "raw" / target)
    for prices in sorted((SHARED / "published/prices").iterdir()):
        space.run("import-prices", prices, "--verified-at", "2026-01-01")
    return with_site(space)


@pytest.fixture(params=["small", "large"])
def real(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module", params=LAUNCH)
def browser(request, playwright):
    """Each is the machine's own. Playwright drives a plain Firefox through WebDriver BiDi."""
    name = request.param
    program = next(filter(None, map(shutil.which, (name, f"{name}-browser", f"{name}-esr"))), None)
    if not program:
        pytest.skip(f"there is no {name} on PATH, so its tests are skipped")
    with getattr(playwright, name).launch(executable_path=program, **LAUNCH[name]) as launched:
        yield launched


def visiting(browser, **options):
    """The test fails if a page logs an error or asks for anything outside its site."""
    visitor = Visitor(browser.new_page(**options))
    yield visitor
    visitor.page.close()
    assert not visitor.faults


@pytest.fixture
def desktop(browser):
    yield from visiting(browser, viewport={"width": 1300, "height": 800})


@pytest.fixture
def phone(browser):
    yield from visiting(browser, viewport={"width": 390, "height": 800}, has_touch=True, color_scheme="dark")


@pytest.fixture(params=["desktop", "phone"])
def anyone(request, browser):
    return request.getfixturevalue(request.param)

"""A model's page, the search that leads to it, and what happens when a file does not load."""

import csv
import re

import pytest
from playwright.sync_api import expect
from visitor import benchmark_page, entry_id, model_page, site_of, text_of


def related(visitor, space, model):
    page = visitor.open(space, model_page(model))
    return dict(page.locator("#relatives > div").evaluate_all("(all) => all.map((it) => [it.dataset.kind, [...it.querySelectorAll('a')].map((a) => a.textContent)])"))  # fmt: skip


def offered(visitor, typed, label="Search all models and benchmarks"):
    visitor.page.get_by_label(label).fill(typed)
    expect(visitor.page.locator("[role=option] small").first).to_be_visible()
    return [tuple(text.split("\n")) for text in visitor.page.locator("li[role=option]:visible").all_inner_texts()]


def test_a_page_links_to_its_other_names_its_base_and_its_variants(anyone, study):
    assert related(anyone, study, "lab/Owl-7B-v0.1") == {
        "same": ["Owl 7B"],
        "variants": ["Owl-7B-Instruct-v0.1"],
        "family": ["Owl-7B-Instruct-v0.1 (4bit)", "Owl-7B-Instruct-v0.1-GPTQ"],
    }
    assert related(anyone, study, "lab/Owl-7B-Instruct-v0.1") == {
        "base": ["Owl-7B-v0.1"],
        "variants": ["Owl-7B-Instruct-v0.1 (4bit)", "Owl-7B-Instruct-v0.1-GPTQ"],
        "family": ["Owl 7B"],
    }
    assert related(anyone, study, "lab/Owl-70B") == {}
    assert related(anyone, study, "Owl 7B")["same"] == ["Owl-7B-v0.1"]
    assert "Owl-7B-v0.1 results on 2 benchmarks, 1 price" in anyone.text("#relatives")
    assert "Owl-7B-v0.1, which is probably the same model, has 1 price" in anyone.text("main")


@pytest.mark.parametrize(
    ("typed", "fullest"),
    [("pythia-160m", "EleutherAI/pythia-v1.1-160m"), ("Mistral 7B", "mistralai/Mistral-7B-v0.1"), ("Llama 3 8B", "meta-llama/Meta-Llama-3-8B")],
)  # fmt: skip
def test_a_well_known_name_leads_to_its_fullest_page_in_one_step_at_most(anyone, large, typed, fullest):
    page = anyone.open(large, "method.html")
    found = offered(anyone, typed)
    assert not [name for name, _ in found[:6] if "mixtral" in name.lower()]
    page.keyboard.press("Enter")
    page.wait_for_url("**/models/*")
    if not page.url.endswith(model_page(fullest)):
        expect(page.locator(f"[data-kind=same] a[href$='{model_page(fullest)}']")).to_be_in_viewport()


def test_no_real_page_has_its_base_model_backwards_and_a_name_without_a_size_finds_its_family(desktop, large):
    for name in ("Qwen3-8B-Base", "DeepSeek-V3 Base", "BLOOM (176B)", "Kimi-K2-Instruct"):
        [row] = large.sql("from dim_model where replace(display_name, '-', ' ') = replace(?, '-', ' ')", name)
        assert "base" not in related(desktop, large, row["model"])
    assert "BLOOM (176B)" in related(desktop, large, "bloom-176b")["family"]
    assert any("17B" in name for name in related(desktop, large, "meta/llama-4-maverick")["family"])


def test_search_puts_the_exact_name_first_and_then_the_most_to_show(anyone, study):
    anyone.open(study, "method.html")
    assert offered(anyone, "owl 7b")[:2] == [("Owl 7B", "1 published score; probably the same as lab/Owl-7B-v0.1"), ("Owl-7B-v0.1", "results on 2 benchmarks, 1 price")]  # fmt: skip
    assert offered(anyone, "trainee")[0] == ("trainee", "results on 2 benchmarks, 40 checkpoints")


def test_all_results_have_a_page(anyone, real):
    page = anyone.open(real, "method.html")
    found = offered(anyone, "ma")
    n_results = int(re.fullmatch(r"All (\d+) results", found[-1][0])[1])
    page.get_by_role("option", name=found[-1][0]).click()
    expect(page.locator("#results li")).to_have_count(n_results)
    assert [tuple(text.split("\n")) for text in page.locator("#results li").all_inner_texts()[:10]] == found[:10]
    page.locator("#results a").last.click()
    expect(page.locator(".lead")).to_contain_text("On this page")


def test_a_hub_name_does_not_add_a_local_path_that_ends_in_it(anyone, large):
    page = anyone.open(large, "compare.html")
    names = [name for name, *_ in offered(anyone, "Mistral-7B-v0.1", "Add a model")]
    assert names[0] == "mistralai/Mistral-7B-v0.1" and "Mistral-7B-v0.1" in names[1:]  # which is in models/
    page.get_by_label("Add a model").fill("pythia")
    page.get_by_role("option", name=re.compile(r"^All \d+ results")).click()
    expect(page.locator("li[role=option]").nth(100)).to_be_attached()


def test_a_page_opens_on_the_latest_checkpoint_with_the_others_in_one_table(anyone, study):
    page = anyone.open(study, model_page("lab/trainee"))
    assert "Its latest checkpoint, step4000, has an AVG of 50.00" in anyone.text(".lead")
    expect(page.locator("#curves")).to_be_in_viewport()
    assert page.locator(".checkpoints:visible").count() == 1
    anyone.press("Show 9 more checkpoints")
    assert page.locator(".checkpoints:visible tbody th").all_inner_texts() == [f"step{n}00" for n in range(39, 0, -1)]


def test_a_real_model_with_27_checkpoints_has_a_short_page(desktop, large):
    page = desktop.open(large, model_page("EleutherAI/pythia-v1.1-160m"))
    steps = [int(text.removeprefix("step")) for text in page.locator(".checkpoints:visible tbody th").all_inner_texts()]
    assert len(steps) == 26 and steps == sorted(steps, reverse=True) and page.locator(".card").count() == 3
    assert page.evaluate("document.documentElement.scrollHeight") < 4500


@pytest.mark.parametrize(("step", "score"), [("step4000", "70.00"), ("step300", "51.50")])
def test_the_score_that_was_clicked_is_marked_and_in_view(anyone, study, step, score):
    page = anyone.open(study, "boards/all.html?q=trainee")
    page.locator(f"[data-name='trainee@{step}'] .score a[href*=piqa]").click()
    expect(page.locator(".marked")).to_contain_text(re.compile(rf"{score} ?± 1\.\d\d.*acc_norm.*0-shot", re.DOTALL))
    expect(page.locator(".marked").get_by_text(score).first).to_be_in_viewport()


def test_a_source_leads_to_something_that_a_visitor_can_open(desktop, study):
    page = desktop.open(study, benchmark_page("piqa") + "?q=trainee+step300")
    page.locator("tbody tr", has=page.get_by_text("step300", exact=True)).locator(".file a").click()
    expect(page.locator(".run:target")).to_be_in_viewport()
    link = page.locator(".run:target").get_by_role("link", name="its numbers").get_attribute("href")
    with (site_of(study) / "models" / link).open(encoding="utf-8") as file:
        lines = [line for line in csv.DictReader(file) if line["checkpoint"] == "step300" and line["task"] == "piqa"]
    assert [(line["source_file"], line["value"]) for line in lines] == [("runs/trainee/300.json", "0.515")]


def test_the_list_finds_what_fits_at_four_bits(anyone, study):
    anyone.open(study, "models.html?q=owl&vram4=45")
    assert "Owl-70B" in anyone.names() and "VRAM at 4 bits is at most 45" in anyone.text("#count")
    anyone.open(study, "models.html?q=owl&vram=45")
    assert "Owl-70B" not in anyone.names()


def test_a_model_whose_only_price_is_delisted_says_so(study):
    text = text_of(study, model_page("lab/Owl-70B"))
    assert "No host lists it any longer" in text and "gone: shut down" in text and "self-hosted" not in text


def test_a_benchmarks_page_opens_on_the_best_of_each_source(anyone, large):
    page = anyone.open(large, benchmark_page("mmlu"))
    for board in ("all", "published"):
        [best] = large.sql("select max(score) as score from mart_benchmark where benchmark = 'mmlu' and is_complete and board = ?", board)  # fmt: skip
        expect(page.locator("#leaders").get_by_text(f"{best['score']:.2f}")).to_be_in_viewport()


def test_metabench_says_why_it_has_no_floor_and_no_page_names_a_table_of_ours(real):
    assert "it has no chance floor" in text_of(real, benchmark_page("metabench"))
    pages = [path.relative_to(site_of(real)) for path in site_of(real).glob("benchmarks/metabench*")]
    assert [page for page in (*pages, "method.html") if re.search(r"\b(mart|fct|dim)_", text_of(real, page))] == []


@pytest.fixture
def breakable(anyone, small, tmp_path):
    """A copy of the shipped site, and a function that takes one of its files away until what it returns is called."""
    copy = anyone.copy_site(small, tmp_path)

    def take_away(name, leaving=None):
        content = (path := site_of(copy) / name).read_bytes()
        path.unlink() if leaving is None else path.write_bytes(content[:leaving])
        return lambda: path.write_bytes(content)

    yield copy, take_away
    anyone.faults.clear()  # the browser has logged the failures


@pytest.mark.parametrize("leaving", [None, 500])
def test_a_search_whose_data_fails_says_so_and_recovers_by_itself(anyone, breakable, leaving):
    space, take_away = breakable
    put_back, page = take_away("data/search.js", leaving), anyone.open(space, "method.html")
    page.get_by_label("Search all models and benchmarks").fill("piqa")
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    put_back()
    expect(page.get_by_role("option").first).to_contain_text("PIQA", timeout=20_000)
    expect(page.locator("#failed")).to_be_empty()


def test_compare_says_that_its_data_failed_and_tries_again(anyone, small, breakable):
    space, take_away = breakable
    first, second = (entry_id(small, f"state-spaces/mamba2-{size}") for size in ("1.3b", "2.7b"))
    put_back = take_away(f"data/entries-{first[0]}.js")
    page = anyone.open(space, f"compare.html?pick={first}&pick={second}")
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    put_back()
    expect(page.locator(".verdict")).to_be_visible(timeout=20_000)


def test_a_board_without_its_script_says_so_and_shows_its_table_until_it_is_tried_again(anyone, breakable):
    space, take_away = breakable
    put_back, page = take_away("static/board.js"), anyone.open(space, "boards/all.html")
    page.wait_for_function("window.vegaEmbed !== undefined")  # another file's arrival must not clear the message
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    assert len(anyone.names()) > 10 and not page.locator("#controls").is_visible()
    put_back()
    anyone.press("Try now")
    expect(page.locator(".board.ready")).to_be_visible(timeout=20_000)

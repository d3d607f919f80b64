"""What the site's files say, which needs no browser."""

import re
from urllib.parse import unquote, urlparse

import pytest
from helpers import REPO, Space, entry, read_csv, results, typed
from visitor import COMMAND, benchmark_page, model_page, site_of, text_of


@pytest.mark.parametrize("name", ["own", "small", "large"])
def test_every_link_leads_somewhere_and_only_web_sources_are_links(request, name):
    site = site_of(request.getfixturevalue(name))
    texts = {path: path.read_text(encoding="utf-8") for path in site.rglob("*.html")}
    links = {(path.parent, link) for path, text in texts.items() for link in re.findall(r'(?:href|src)="([^"#][^"]*)"', text)}  # fmt: skip
    for folder, link in ((folder, urlparse(link)) for folder, link in links):
        target = (folder / unquote(link.path)).resolve()
        assert link.scheme in ("http", "https") or (not link.scheme and target.is_file()), link
        assert link.scheme or not link.fragment or f'id="{link.fragment}"' in texts[target], link


def test_names_stay_text_and_a_delisted_price_is_nowhere(own):
    for path in (*site_of(own).rglob("*.html"), *site_of(own).glob("data/*.js")):
        text = path.read_text(encoding="utf-8")
        assert "<b>x</b>" not in text and "</script>Ours" not in text and "0.0731" not in text


def test_a_models_page(own):
    text = text_of(own, model_page("lab/big"))
    parts = ["AVG = (60.00 + 60.00) ÷ 2 = 60.00", "Floor: one of 4 choices", COMMAND, "0.4.8", "14.0 GB"]
    parts += ["cheap Cheapest $1.00", "No longer listed gone: deprecated on 2025-05-01"]
    assert [part for part in parts if part not in text] == []
    assert "This site has no price for it" in text_of(own, model_page("../x"))
    assert "16.0 GB" in text_of(own, model_page("lab/big-llama-8b"))


def test_a_conflict_names_its_runs(own):
    text = text_of(own, model_page("lab/twice")).partition("Runs that conflict")[2].partition("How it was run")[0]
    assert re.findall(r"(\w+) (\d+\.\d+) ± .*? (run\d.json)", text) == [
        ("HellaSwag", "30.00", "run1.json"),
        ("HellaSwag", "60.00", "run2.json"),
    ]


def test_the_h_score_can_be_followed(own):
    text = text_of(own, "h-score.html")
    assert "The top three are p129 , p128 and p127 ." in text and "62.3 unconfirmed" in text
    assert "not used: 33.0, 4-shot" in text and "as its shots differ" in text
    gap = (2.25 / 61.125 + 10 / 65) / 2  # on MMLU and PIQA, from the reference's 62.25 and 70
    text = text_of(own, model_page("lacking"))
    assert f"~{66.5 * (1 - gap):.2f} 66.50 Inferred: 66.50 × (1 − {gap:.4f})" in text
    assert f"H-Score = ({66.5 * (1 - gap):.2f} + 60.00 + 60.00) ÷ 3, which rounds to 60" in text


def test_the_core_benchmarks_and_metabench_have_cards_in_any_workspace(own):
    floors = read_csv(REPO / "raw/reference/chance_floors.csv")
    for name in ("metabench", *(floor["benchmark"] for floor in floors if floor["floor_set"] == "core")):
        [card] = own.sql("from dim_benchmark where benchmark = ?", name)
        assert card["paper_url"] and (card["contamination_risk"] == "unknown") == (not card["contamination_source"])
        assert f"Contamination risk {card['contamination_risk']}" in text_of(own, benchmark_page(name))
    assert "People get about 95% right" in text_of(own, benchmark_page("hellaswag"))
    assert "A regression turns those answers into an estimate" in text_of(own, benchmark_page("metabench"))
    assert "Contamination risk unknown" in text_of(own, benchmark_page("sciq"))


def test_a_workspaces_card_comes_first_and_its_size_is_not_taken_for_the_items_scored(tmp_path):
    card = "---\nid: hellaswag\ndataset: {size: 59950}\ncontamination: {risk: low, note: Ours is new.}\n---\n"
    space = Space(tmp_path, {"cards/h.md": card}).build()
    space.run("site", "--out", site_of(space))
    text = text_of(space, benchmark_page("hellaswag"))
    assert "Items scored 10,042 Size on its card, which may count all splits 59,950" in text
    assert "Contamination risk low Contamination: Ours is new." in text and "Llama" not in text
    assert not list(site_of(space).glob("models/*"))  # though models.csv names some


def test_a_clamped_score_is_marked_and_its_board_says_so(tmp_path):
    space = Space(
        tmp_path, {"runs/r.json": results("a/b", {"leaderboard_mmlu_pro": entry(0.05, "acc", 12032)}, shots=5)}
    )
    space.build().run("site", "--out", site_of(space))
    text = text_of(space, "boards/oll-v2.html")
    assert "5.00 clamped" in text and "raised to 0 where its rules say so" in text
    assert "score below its floor counts as 0" in text_of(space, benchmark_page("mmlu_pro"))


def test_a_line_of_models_csv_alone_makes_no_page(own):
    assert not (site_of(own) / model_page("lab/idle")).exists() and "idle" not in text_of(own, "models.html")


def test_the_repository_comes_from_the_settings_or_else_the_workflow(tmp_path):
    space = Space(
        tmp_path, {"reference/boards.toml": '[boards.a]\n[site]\nrepository = "https://example.org/a"'}
    ).build()
    space.run("site", "--out", site_of(space), "--repository", "https://example.org/b")
    assert "git clone https://example.org/a " in text_of(space, "submit.html")
    assert "expected an address" in space.run("site", "--repository", "javascript:x", status=2).stderr
    assert '--repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"' in (REPO / ".github/workflows/pages.yml").read_text()


def test_the_site_replaces_only_its_own_files(tmp_path):
    space = Space(tmp_path).build()
    (tmp_path / "site").mkdir()
    for _ in range(2):
        (tmp_path / "site/CNAME").write_text("mine")
        space.run("site")
    assert (tmp_path / "site/CNAME").read_text() == "mine"
    (tmp_path / "benchmarks").mkdir()
    assert "did not write" in space.run("site", "--out", tmp_path, status=2).stderr


def test_each_bracket_has_its_own_groups_and_any_name_will_do_for_a_board(tmp_path):
    rules = '[boards.values]\norder = "fair"\nfloor_sets = ["core", "catalog"]\nsources = ["runs", "reported"]\n'
    files = {
        "reference/boards.toml": rules + 'brackets = { items = ["rnn"], others = ["*"] }',
        "runs/a/submission.toml": typed("lone", {"arc_easy": 50, "gsm8k": 9}, architecture="rnn"),
        "runs/b/submission.toml": typed("best", {"piqa": 80, "hellaswag": 70, "mmlu": 60}),
        "runs/c/submission.toml": typed("worst", {"piqa": 60, "hellaswag": 40}),
        "reported/t.csv": "Model,PIQA,HellaSwag\nmiddle,70,50\n",
    }
    space = Space(tmp_path, files).build()
    space.run("site", "--out", site_of(space))
    text = text_of(space, "index.html")
    assert "The only ranked row in items lone typed Its AVG is 21.2" in text and "Nobody" not in text
    assert "Leads in others, of 3 rows that are ranked together best" in text
    assert re.findall(r"\d (?:best|middle|worst)", text_of(space, benchmark_page("piqa"))) == [
        "1 best",
        "2 middle",
        "3 worst",
    ]

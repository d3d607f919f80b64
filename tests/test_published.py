"""Published tables, cards, models and prices."""

import io
import json

import openpyxl
import pytest
from helpers import Space, built, packaged, read_csv, results, typed
from pytest import approx

from pipeline.read.published.markup import markup_grids


def workbook():
    book = openpyxl.Workbook()
    for row in (["Our results"], [], ["Model", "HellaSwag", "PIQA (5-shot)"], ["m1", 0.465, 0.7], ["m2", 0.3, None]):
        book.active.append(row)
    for cell in ("B4", "C4", "B5"):
        book.active[cell].number_format = "0.0%"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


WIDE = "| Model | Size | HellaSwag ↑ | PIQA (5-shot) | Avg |\n|---|---|:-:|---|---|\n| **m1**† | 1B | **46.5** ± 0.5 | 70.0%* | 58 |\n| *Small* |\n| `m2`<sup>2</sup> | 1M | 30 | – | 30 |\n"
SAME = {
    "long.csv": "model,benchmark,score,shots\nm1,hellaswag,46.5,\nm1,piqa,70,5\nm2,hellaswag,30,\nm2,piqa,,5\n",
    "excel.csv": "\ufeffModel;Benchmark;Score;Shots\r\nm1;HellaSwag;46,5\r\n;;;\r\nm1;PIQA;70;5\r\nm2;HellaSwag;30\r\n",
    "fractions.tsv": "Model\tHellaSwag\tPIQA 5-shot\nm1\t0.465\t0.7\nm2\t0.3\tN/A\nRandom\t0.25\t0.5\n".encode(
        "utf-16"
    ),
    "wide.md": WIDE,
    "one_line.txt": "## Scores | Model | HellaSwag | PIQA (5-shot) | | --- | --- | --- | | m1 | 46.5 | 70 | | m2 | 30 | | ## Notes",
    "columns.md": "| | Benchmark | # Shots | m1 | m2 |\n|-|-|-|-|-|\n| | Params | - | 1B | 1M |\n| Sense | HellaSwag | - | 46.5 | 30 |\n| | PIQA | 5-shot | 70 | -- |\n",
    "spans.html": "<table><tr><th rowspan=2>Model<th colspan=2>Common sense<tr><th>HellaSwag<th>PIQA"
    "<tr><td>m1<td><b>46.5<td>70<tr><td colspan=3>Small<tr><td>m2<td>30<td>&mdash;</table><p>5-shot results are used for PIQA.</p>",
    "book.xlsx": workbook(),
    "stacked.csv": "Model,HellaSwag\nm1,46.5\nm2,30\n\nModel,PIQA (5)\nm1,70\n",
    "paper.md": "|Model|HellaSwag|PIQA|\n|-|-|-|\n|m1|46.5<sub>4</sub>||\n|[m2][r]|$\\mathbf{30}$||\n|5-shot|||\n|m1||[70][r]|\n\n[r]: https://example.org",
    "captions.md": "|Model|HellaSwag|\n|-|-|\n|m1|46.5|\n|m2|30|\n\nTable 2: HellaSwag and PIQA, 5-shot\n\n|Model|PIQA|\n|-|-|\n|m1|70|\n",
}
CARD = """---
model-index:
- name: carded
  results:
  - dataset: {name: AI2 Reasoning Challenge, type: ai2_arc, args: {num_few_shot: 25}}
    metrics: [{type: acc_norm, value: 63.91}]
    source: {url: "https://example.org/board"}
---
| Metric | Value |
|---|---|
| Avg. | 50 |
| AI2 Reasoning Challenge (25-Shot) | 63.91 |
| MMLU (5-Shot) | 40 |
"""
SOURCES = """\
model,benchmark,score,shots,source_url,source_type,verified_at,published_at
sourced,MMLU,60,5,https://example.org/card,official_card,2025-03-01,2024-01-01
sourced,MMLU,61,5,https://example.org/blog,,2025-03-01,2025-01-01
sourced,MMLU,55,few,https://example.org/blog
sourced,GSM8K,40,5,https://example.org/old,,,2024-01-01
sourced,GSM8K,30,5,https://example.org/new,,,2025-01-01
sourced,MATH-500,20,,,official_card,2025-03-01
sourced,GPQA-Diamond,33
sourced,HumanEval-Mul,12
sourced,Our Own Test,77
"""
BASE_AND_TUNED = "## Base\n|Model|MMLU|\n|-|-|\n|twice|40|\n\n## Tuned\n|Model|MMLU|\n|-|-|\n|twice|45|\n"
NORMALIZED = "Model,MMLU-PRO,GPQA\nn1,20,4\nn2,11,8\nn3,2,3\n"
PRICES = """\
Org/Tiny,dear,2,1,listed,2025-06-01,,
tiny,cheap,1,3,listed,2025-06-01,,
Org/Tiny,cheapest,1,2,listed,2024-01-01,,
Org/Tiny,gone,0.0731,0.0732,shut_down,2025-06-01,2025-05-01,https://example.org/bye
"""
space = built(
    {f"reported/same/{name}": content for name, content in SAME.items()}
    | {
        "reported/card.md": CARD,
        "reported/sources.csv": SOURCES,
        "reported/units.md": "|Model|Arena Elo|MT-Bench|WikiText|MMLU|\n|-|-|-|-|-|\n|units|[1008](https://example.org/elo)|0.9|12.5|0.5|\n",
        "reported/metrics.csv": "model,benchmark,metric,score\nmet,lambada,perplexity,12.5\nmet,lambada,acc,65\nmet,lambada,acc_stderr,1\nmet,humaneval,pass@10,61\nmet,humaneval,pass@1,33\n",
        "reported/torn.csv": "Model,MMLU,PIQA\nwide,47,2,70,7\npair,71 / 72,#REF!\nfine,40,70\n",
        "reported/german.csv": "Model;MMLU;Arena Elo\ngerman;47,2;1.250\n",
        "reported/low.csv": "Model,GSM8K,HellaSwag\nlow,0.8,30\n",
        "reported/unsure.csv": "Model,GSM8K\nunsure,0.8\n",
        "reported/settled.csv": "Model,GSM8K\nsettled,0.8\n",
        "reported/settled.toml": 'scale = "fraction"\nsource_url = "https://example.org"',
        "reported/mixed.csv": "Model,MMLU,PIQA\nmixed,45,0.7\n",
        "reported/sizes.csv": "Model,Size,MMLU\nFam,1B,30\nFam,7B,50\n",
        "reported/twice.md": BASE_AND_TUNED,
        "reported/apart.md": BASE_AND_TUNED.replace("twice", "apart"),
        "reported/apart.toml": '[tables.2]\nmodel_suffix = "-it"',
        "reported/marked.csv": NORMALIZED,
        "reported/marked.toml": "normalized = true",
        "reported/unmarked.csv": NORMALIZED.replace("\nn", "\nu"),
        "reported/typo.csv": "Model,MMLU\ntypo,50\n",
        "reported/typo.toml": "normalize = true",
        "reported/tiny.csv": "model,benchmark,score\nTiny 3B,hellaswag,52\nTiny 3B,piqa,70\nOrg/Tiny-v1,piqa,60\n",
        "runs/tiny.json": results("tiny", {"hellaswag": 0.5}),
        "cards/piqa.md": "---\nid: piqa\nmetric: {random_baseline: 25}\ncontamination: {risk: high}\npublisher: {authors: [A, B]}\n---\nText",
        "cards/own.json": {
            "page": {"id": "own", "name": "Own", "metric": {"random_baseline": None}, "dataset": {"size": 858}}
        },
        "reference/models.csv": "model,params,aliases,open\nOrg/Tiny,3B,tiny|Tiny 3B,yes\n",
        "reference/prices.csv": packaged("prices.csv") + PRICES,
    }
)


def scores(space, model, columns="score"):
    return {
        r.pop("benchmark"): tuple(r.values())
        for r in space.sql(f"select benchmark, {columns} from mart_reported where model = ? and is_current", model)
    }


@pytest.mark.parametrize("name", SAME)
def test_every_form_of_one_table_gives_the_same_numbers(space, name):
    rows = space.sql(
        "select model, benchmark, n_shot, score from mart_reported where source_file = ?", f"reported/same/{name}"
    )
    assert {tuple(row.values()) for row in rows} == {
        ("m1", "hellaswag", None, 46.5),
        ("m1", "piqa", 5, 70),
        ("m2", "hellaswag", None, 30),
    }
    assert not space.problems(f"same/{name}")


def test_a_model_card_gives_each_number_once(space):
    rows = space.sql("select benchmark, n_shot, score, source_url from mart_reported where model = 'carded'")
    assert [tuple(row.values()) for row in rows] == [
        ("arc_challenge", 25, 63.91, "https://example.org/board"),
        ("mmlu", 5, 40, None),
    ]


def test_official_beats_unconfirmed_then_the_later_wins_and_the_others_stay(space):
    rows = space.sql(
        "select score, is_current, n_values, n_shot, shots from mart_reported where model = 'sourced' and benchmark in ('mmlu', 'gsm8k')"
    )
    assert {row.pop("score"): tuple(row.values()) for row in rows} == {
        60: (True, 2, 5, "5-shot"),
        61: (False, 2, 5, "5-shot"),
        55: (True, 1, None, "few-shot"),
        40: (False, 2, 5, "5-shot"),
        30: (True, 2, 5, "5-shot"),
    }


def test_official_needs_a_link_and_unconfirmed_has_no_date(space):
    assert space.sql(
        "select score from mart_reported where verified_at is not null or source_type <> 'unconfirmed'"
    ) == [{"score": 60}]
    assert "line 7" in space.problems("sources.csv")["unconfirmed"]


def test_variants_stay_in_their_buckets_and_unknown_labels_are_kept(space):
    labels = scores(space, "sourced", "label")
    assert [labels[name] for name in ("math", "gpqa", "humaneval", "our_own_test")] == [
        ("MATH-500",),
        ("GPQA-Diamond",),
        ("HumanEval-Mul",),
        ("Our Own Test",),
    ]
    assert "Our Own Test" in space.problems("sources.csv")["unknown_label"]


def test_scale_comes_from_the_whole_table_and_each_unit(space):
    assert scores(space, "units") == {
        "chatbot_arena_elo": (1008,),
        "mt_bench": (0.9,),
        "wikitext": (12.5,),
        "mmlu": (50,),
    }
    assert scores(space, "units", "source_url")["chatbot_arena_elo"] == ("https://example.org/elo",)
    assert (scores(space, "low")["gsm8k"], scores(space, "settled")["gsm8k"]) == ((0.8,), (80,))


def test_another_metric_is_another_measure_and_a_point_may_mark_thousands(space):
    assert scores(space, "met") == {
        "lambada_openai_perplexity": (12.5,),
        "lambada_openai": (65,),
        "humaneval_pass_10": (61,),
        "humaneval": (33,),
    }
    assert scores(space, "german") == {"mmlu": (47.2,), "chatbot_arena_elo": (1250,)}


def test_a_row_that_cannot_be_read_is_named_not_dropped(space):
    messages = [p["message"][:6] for p in space.sql("from mart_problem where source_file = 'reported/torn.csv'")]
    assert (messages, scores(space, "wide")) == (["line 2", "line 3", "line 3"], {})


def test_an_ambiguous_scale_is_not_guessed(space):
    assert (scores(space, "unsure"), scores(space, "mixed")) == ({}, {"mmlu": (45,)})
    assert 'scale = "fraction" (or "percent") in unsure.toml' in space.problems("unsure")["ambiguous_scale"]
    assert 'scales."PIQA"' in space.problems("mixed")["ambiguous_scale"]


def test_a_repeated_name_is_told_apart_or_held_back(space):
    assert [scores(space, name)["mmlu"] for name in ("Fam 1B", "Fam 7B", "apart", "apart-it")] == [
        (30,),
        (50,),
        (40,),
        (45,),
    ]
    assert (scores(space, "twice"), len(space.sql("from mart_reported where model = 'twice'"))) == ({}, 2)
    assert "model_suffix" in space.problems("twice")["repeated_name"]


def test_a_normalised_table_is_not_normalised_twice(space):
    assert space.row("n1", "published")["avg"] == approx(12)
    assert space.cells("n1", "published")["gpqa"]["score"] == approx(28)
    assert not space.cells("u1", "published")
    assert "normalized = true" in space.problems("unmarked")["looks_normalized"]


def test_a_table_is_not_read_past_a_mistyped_setting(space):
    assert not scores(space, "typo")
    assert "Did you mean normalized" in space.problems("typo.toml")["unknown_key"]


def test_published_numbers_stay_on_their_own_board_and_show_their_gap(space):
    assert space.row("Org/Tiny", "published")["avg"] == approx((36 + 40) / 2)
    assert {name: cell["score"] for name, cell in space.cells("Org/Tiny").items()} == {"hellaswag": 50}
    assert space.sql("select benchmark, gap from mart_reported_gap") == [{"benchmark": "hellaswag", "gap": 2}]


def test_a_near_miss_is_suggested_and_not_merged(space):
    assert "Org/Tiny and Org/Tiny-v1" in space.problems("models.csv")["similar_models"]


def test_cards_fill_dim_benchmark_and_never_give_a_floor(space):
    cards = {row["benchmark"]: row for row in space.sql("from dim_benchmark")}
    assert (cards["piqa"]["contamination_risk"], cards["piqa"]["authors"], cards["own"]["size"]) == (
        "high",
        "A, B",
        858,
    )
    assert list(space.problems("cards/")) == ["card_baseline"]
    assert not space.sql("from dim_chance_floor where benchmark = 'own' or (benchmark = 'piqa' and chance <> 50)")


def test_vram_and_the_cheapest_provider(space):
    [model] = space.sql("from mart_model where model = 'Org/Tiny'")
    keys = (
        "vram_fp16_gb",
        "vram_q4_gb",
        "vram_fp16_context_low_gb",
        "vram_fp16_context_high_gb",
        "cheapest_provider",
        "open",
        "public",
    )
    assert [model[key] for key in keys] == [6, 1.8, 9, 12, "cheapest", True, True]
    assert "line 4" in space.problems("prices.csv")["stale_price"]


def test_a_delisted_row_stays_and_its_rate_goes_nowhere(space):
    assert str(space.sql("from mart_price where provider = 'gone'")[0]["status_changed_at"]) == "2025-05-01"
    assert "0.0731" not in space.generated_text()
    costs = space.json("cost", "--input-tokens", "2M", "--output-tokens", "500000")
    assert [(row["provider"], row["cost_usd"]) for row in costs] == [("cheapest", 3), ("cheap", 3.5), ("dear", 4.5)]


def test_importing_prices_merges_and_never_relists(tmp_path):
    space = Space(
        tmp_path, {"reference/prices.csv": packaged("prices.csv") + PRICES, "runs/submission.toml": typed("a", {})}
    )
    offer = {"input_cost_per_token": 1.5e-7, "output_cost_per_token": 6e-7, "mode": "chat"}
    lists = [
        {
            "sample_spec": offer | {"litellm_provider": "x"},
            **{f"{p}/Org/Tiny": offer | {"litellm_provider": p} for p in ("gone", "dear", "cheapest")},
        },
        {
            "data": [
                {"id": "o/t", "hugging_face_id": "Org/Tiny", "pricing": {"prompt": "0.0000003", "completion": "0"}},
                {"id": "auto", "pricing": {"prompt": "-1", "completion": "-1"}},
            ]
        },
    ]
    for content in lists:
        (tmp_path / "list.json").write_text(json.dumps(content))
        space.run("import-prices", tmp_path / "list.json", "--verified-at", "2025-01-01")
    rates = {row["provider"]: row["input_usd_per_mtok"] for row in read_csv(tmp_path / "raw/reference/prices.csv")}
    assert rates == {"dear": "2", "cheap": "1", "cheapest": "0.15", "gone": "", "openrouter": "0.3"}


@pytest.mark.parametrize(
    ("text", "n_rows"),
    [
        ("<table><center><tbody><tr><td>a<tr><td>b</table>", [2]),
        ("<table><tr><td>a</table></body></html><table><tr><td>b</table>", [1, 1]),
        ("```\n| a | b | c |\n|-|-|\n| 1 | 2 | 3 |\n```", [2]),
        ("<details>\n    a | b\n    -|-\n    1 | 2\ntext\n</details>", [2]),
        ("|a|b|\n|-|-|\n" + "|1" * 40 + "|\n" + "|m|2|\n" * 2000, [2002]),
    ],
    ids=["wrapped rows", "after the end", "fenced and uneven", "indented", "one long row"],
)
def test_untidy_markup_loses_no_row(text, n_rows):
    assert [len(grid.rows) for grid in markup_grids(text)] == n_rows


@pytest.mark.parametrize("table", ["model,benchmark,score,stderr\nOwl,PIQA,70.1,-3\n", "model,piqa,piqa_stderr\nOwl,70.1,-3\n"])  # fmt: skip
def test_a_negative_standard_error_is_reported_and_its_score_stays(tmp_path, table):
    space = Space(tmp_path, {"reported/s.csv": table}).build()
    assert space.sql("select score, stderr from mart_reported") == [{"score": 70.1, "stderr": None}]
    assert "line 2: stderr is -3, expected a number from 0 up" in space.problems("s.csv")["bad_value"]

from itertools import pairwise

from rows import WITH_CATALOG, board, catalog, fact, member, recipe, reported


def test_where_sources_disagree_the_current_number_is_usable_then_official_then_the_latest_then_the_first(given):
    official = {"source_type": "official_card"}
    best_first = [
        official | {"published_at": "2025-01-01", "verified_at": "2025-02-01"},
        official | {"published_at": "2025-01-01", "verified_at": "2025-01-01"},
        official | {"published_at": "2024-01-01", "verified_at": "2026-01-01"},
        {"published_at": "2026-01-01"},
        official | {"published_at": "2027-01-01", "held_back": "looks_normalized"},
    ]
    pairs = ([reported(f"b{n}", 90, **worse), reported(f"b{n}", 10, **better)] for n, (better, worse) in enumerate(pairwise(best_first)))  # fmt: skip
    read = given(pairs, reported("tie", 10), reported("tie", 90), reported("twice", held_back="repeated_name"))
    assert read("mart_reported", "score, n_values", is_current=True) == [(10, 2)] * 5


def test_another_variant_shots_metric_scale_or_tool_is_no_disagreement(given):
    others = {"variant": "v"}, {"shots": "5-shot"}, {"metric": "acc_norm"}, {"is_normalized": True}, {"tool": "helm"}, {"model": "owl-step5"}  # fmt: skip
    read = given(recipe("b"), reported("b"), reported("b", metric="acc"), (reported("b", **own) for own in others))
    assert read("mart_reported", "reported_id", is_current=False) == [2]


def test_a_number_that_is_held_back_superseded_or_on_too_few_items_makes_no_score(given):
    counted = (reported(f"b{n}", n_scored=n, n_items=1000) for n in (989, 990))
    read = given(counted, reported("held", held_back="looks_normalized"), reported("b990", 60))
    assert read("int_published_score", "floor_set, benchmark, score") == [("extra", "b990", 50)]


def test_a_request_for_some_tools_takes_only_their_published_numbers(given):
    assert given(reported("a"), reported("b", tool="helm"), tools=["helm"])("mart_reported", "benchmark") == ["b"]


def test_a_published_share_of_known_items_has_a_derived_error_unless_it_is_a_variant_or_normalised(given):
    recipes = recipe("a", n_items=101), recipe("f", metric="f1", n_items=101), member("mean", "x", n_items=101)
    cases = [
        (reported("a"), 50, None, 5),
        (reported("a", stderr=2, model="jay"), 50, None, 2),
        (reported("a", variant="v"), 50, None, None),
        (reported("a", is_normalized=True), None, 50, None),
        (reported("a", stderr=0, model="kea"), 50, None, 5),
        (reported("several"), 50, None, None),
        (reported("f"), 50, None, None),
        (reported("mean"), 50, None, None),
    ]
    read = given(recipes, recipe("several", n_items=101), fact("several", is_share=True), (case[0] for case in cases))
    assert read("int_published_score", "score, own_normalized, stderr_used", by="reported_id") == [c[1:] for c in cases]


def test_a_published_number_is_off_protocol_only_in_what_it_contradicts(given):
    cases = [
        (reported("a", shots="0-shot cot", n_shot=0, metric="em"), []),
        (reported("a", shots="5-shot", n_shot=5), ["shots"]),
        (reported("a", shots="few-shot"), ["shots"]),
        (reported("five", shots="few-shot"), []),
        (reported("a", metric="acc_norm"), ["metric"]),
        (reported("a", variant="v"), ["variant"]),
    ]
    read = given(recipe("a"), recipe("five", shots=5), (case[0] for case in cases))
    assert read("int_choice", "departures", by="reported_id") == [case[1] for case in cases]


def test_a_set_of_ones_own_takes_published_numbers_only_if_one_of_its_boards_does(given):
    recipes = recipe("a", floor_set="runs_only"), recipe("a", floor_set="mine")
    published = board(floor_sets=["mine"], sources=["reported"])
    assert given(published, board("y", floor_sets=["runs_only"]), recipes, reported("a"))(
        "int_published_score", "floor_set"
    ) == ["extra", "mine"]


def test_a_published_label_that_spells_a_catalogued_task_goes_in_that_tasks_column(given):
    read = given(WITH_CATALOG, catalog("aime25", 0, benchmark="aime_2025"), reported("aime_25"))
    assert read("int_published_score", "floor_set, benchmark") == [("catalog", "aime_2025"), ("extra", "aime_25")]


def test_a_published_label_that_spells_a_catalogued_variant_is_off_protocol_in_its_benchmarks_column(given):
    read = given(WITH_CATALOG, catalog("b_cot", 0, benchmark="b", is_variant=True), reported("b_cot"))
    assert read("int_choice", "benchmark, departures", floor_set="catalog") == [("b", ["variant"])]

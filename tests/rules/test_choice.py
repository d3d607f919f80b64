from rows import WITH_CATALOG, catalog, checked, fact, member, recipe, reported, run, score

RECIPES = recipe("b"), member("b", "x"), member("b", "y"), recipe("any_shots", shots=None)
B, FIVE, UNKNOWN, LATE = score("b"), score("b", n_shot=5), score("b", n_shot=None), {"run_at": "2026-01-01"}


def cut(n_samples):
    return score("b", n_samples=n_samples, n_available=1000)


def test_each_criterion_beats_all_the_later_ones(given):
    best_first = [
        run(B, run_at="2025-06-01", source_file="posted/z"),
        run(B, run_at="2025-01-01", source_file="posted/a", run_no=2),
        run(B, run_at="2025-01-01", source_file="posted/a"),
        run(B, run_at="2025-01-01", source_file="posted/b", run_no=9),
        run(B, source_file="posted/0"),
        run(UNKNOWN, run_at="2026-01-01", folder="posted"),
        run(FIVE, run_at="2027-01-01", folder="posted"),
        run(B, run_at="2028-01-01"),
        run(FIVE, run_at="2028-02-01"),
        run(B, run_at="2028-03-01", tool="helm"),
        run(B, checked("b", False), run_at="2028-04-01", folder="posted"),
        run(score("b", is_partial=True), run_at="2030-01-01", folder="posted"),
        run(score("x"), run_at="2029-01-01", folder="posted"),
    ]
    read = given(RECIPES, best_first)
    assert read("int_choice", "run_id, preference, is_chosen") == [(n, n, n == 1) for n in range(1, 14)]


def test_a_scores_reason_is_the_first_line_of_the_order_on_which_it_lost(given):
    def of(entry, *runs):
        return [own._replace(values=own.values | {"model": entry}) for own in runs]

    seeds = [run(B, tool="helm", arguments={"seed": seed}) for seed in "12"]
    losers_first = {
        "partial run: 10 of its items": [run(cut(10), **LATE), run(B, checked("b", False))],
        "its samples give another score": [run(B, checked("b", False), folder="posted", **LATE), run(B)],
        "another run is reproducible": [run(B, **LATE), run(FIVE, folder="posted")],
        "the harness's own score is preferred": [run(B, score("any_shots"), tool="helm", **LATE), run(score("any_shots", n_shot=5))],
        "another score has the shots of the rest of its row": [run(score("any_shots", n_shot=5), **LATE), run(B, score("any_shots"), has_chat_template=True)],
        "off protocol: 5-shot in place of 0-shot": [run(FIVE, **LATE), run(UNKNOWN)],
        "another score is known to be on protocol": [run(UNKNOWN, **LATE), run(B)],
        "a mean over several seeds, which it is no part of, is preferred": [run(B, tool="helm", **LATE), seeds[0], seeds[1]],
        "another score is more recent": [run(B, run_at="2025-01-01"), run(B, **LATE)],
        "an equally good score comes first by path": [run(B, source_file="b", run_no=2), run(B, source_file="a")],
        "an equally good score stands later in the file": [run(B, source_file="c"), run(B, source_file="c", run_no=2)],
    }  # fmt: skip
    read = given(RECIPES, (of(reason, *runs) for reason, runs in losers_first.items()))
    for reason, runs in losers_first.items():
        first = read("int_run", "min(run_id)", model=reason)[0]
        expected = [(first, reason), (first + 2, "it is one seed of a mean")][: len(runs) - 1]
        assert read("fct_score", "run_id, reason", model=reason, is_chosen=False) == expected
    assert set(read("fct_score", "reason", is_chosen=True)) == {None}


def test_a_tie_goes_to_the_first_path_whatever_the_scores(given):
    runs = (run(score("b", value), source_file=name) for name, value in (("b", 0.9), ("a", 0.5), ("c", 0.1)))
    assert given(RECIPES, runs)("int_choice", "score, is_chosen") == [(10, False), (50, True), (90, False)]


def test_each_departure_from_the_protocol_has_its_code(given):
    cases = [
        (run(B), True, []),
        (run(score("b", metric="acc_norm")), False, ["metric"]),
        (run(score("b", filter="f")), False, ["filter"]),
        (run(FIVE), False, ["shots"]),
        (run(B, has_chat_template=True), False, ["chat_template"]),
        (run(score("chat"), has_chat_template=True), True, []),
        (run(score("b", version="0")), False, ["version"]),
        (run(score("b", filter="f"), tool="helm"), False, ["tool"]),
        (run(score("like_b")), False, ["task"]),
        (run(UNKNOWN), None, []),
        (run(score("any_shots", n_shot=None)), True, []),
        (run(score("no_recipe", n_shot=None)), None, []),
    ]
    facts = recipe("chat"), fact("chat", allows_chat_template=True), fact("b", min_version=1)
    read = given(RECIPES, facts, recipe("b", "like_b", role="fallback"), (case[0] for case in cases))
    assert read("fct_score", "on_protocol, protocol_codes", by="run_id") == [case[1:] for case in cases]


def test_runs_and_published_numbers_each_have_a_winner(given):
    read = given(RECIPES, run(B), reported("b", variant="v"), reported("b"))
    assert read("int_choice", "preference, reported_id, is_chosen") == [(1, None, True), (2, 2, True), (3, 1, False)]


def test_the_benchmark_itself_and_then_its_commonest_variant_come_before_the_date(given):
    variants = (catalog(task, 25, benchmark="b", is_variant=True) for task in ("b_rare", "b_usual"))
    runs = run(score("b_rare"), **LATE), run(score("b_usual"), run_at="2025-01-01"), run(FIVE)
    read = given(RECIPES, WITH_CATALOG, variants, runs, run(score("b_rare"), score("b_usual", filter="f"), model="jay"), (run(score("b_usual"), model=name) for name in ("kea", "lark")))  # fmt: skip
    reason = "another score is of the benchmark itself, or of a commoner variant"
    assert read("fct_score", "label, reason", by="model, preference", floor_set="catalog") == [
        *[("b_usual", None)] * 3,
        (None, None),
        ("b_usual", reason),
        ("b_rare", reason),
    ]


def test_a_task_with_no_protocol_takes_the_shots_of_its_row(given):
    zero, five = run(score("mine"), **LATE), run(score("mine", n_shot=5))
    assert given(RECIPES, run(FIVE), five, zero, zero, zero)("int_choice", "run_id", is_chosen=True) == [1, 2]


def test_a_rows_shots_are_not_those_of_scores_that_lose_to_one_on_protocol_and_else_are_its_commonest(given):
    mine = run(score("mine", n_shot=5), **LATE), run(score("mine"))
    jay = run(score("mine"), model="jay", **LATE), run(score("mine", n_shot=5), score("other", n_shot=5), model="jay")
    read = given(RECIPES, mine, run(B), run(FIVE), run(FIVE), jay)
    assert read("int_choice", "run_id", is_chosen=True, benchmark="mine") == [2, 7]


def test_a_mean_over_seeds_comes_before_a_later_single_run(given):
    seeds = (run(score("b", value), tool="helm", arguments={"seed": seed}) for seed, value in (("1", 0.3), ("2", 0.6)))
    read = given(RECIPES, seeds, run(B, tool="helm", **LATE))
    assert read("int_choice", "run_id, score, is_chosen") == [(1, 45, True), (2, 60, False), (3, 50, False)]


def test_of_any_tools_partial_runs_the_largest_is_shown_but_of_whole_ones_the_latest(given):
    partial = ([run(cut(100), tool=t, model=t), run(cut(2), tool=t, model=t, **LATE)] for t in ("helm", "lm_eval"))
    whole = run(score("b", n_samples=1000)), run(score("b", n_samples=999), **LATE)
    assert given(RECIPES, partial, whole)("int_choice", "run_id", is_chosen=True) == [1, 3, 6]


def test_a_rows_shots_are_not_set_by_a_suite_of_ones_own_and_favour_no_published_number(given):
    suite = [(recipe(task, floor_set="own", shots=5), run(score(task, n_shot=5))) for task in "pq"]
    read = given(RECIPES, run(B), run(score("mine")), run(score("mine", n_shot=5), score("any_shots", n_shot=5), **LATE), suite, reported("any_shots", n_shot=0))  # fmt: skip
    assert read("int_choice", "benchmark, run_id", preference=1, floor_set="core") == [("any_shots", 3), ("b", 1)]
    assert read("int_choice", "run_id", is_chosen=True, benchmark="mine") == [2]

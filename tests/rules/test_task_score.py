from rows import WITH_CATALOG, catalog, fact, floor, member, recipe, run, score, submission, tool_task, typed

EXTENTS = "int_task_score", "is_cut, n_scored", "run_id"


def test_a_fraction_becomes_percent_and_nothing_else_is_scaled(given):
    numbers = score("t", 0.25, stderr=0.01), typed("t", 0.75, stderr=0.5), score("u", 0.625, stderr=2, metric="f1")
    read = given(recipe("u", metric="f1", scale="percent"), run(numbers, score("t", metric="perplexity")))
    assert read("int_task_score", "score, stderr", by="position") == [(25, 1), (0.75, 0.5), (0.625, 2), (0.5, None)]


def test_a_run_is_cut_by_a_limit_below_the_tasks_size(given):
    cases = [
        (run(score("a")), False, 100),
        (run(score("t", n_samples=10, n_available=100)), True, 10),
        (run(score("t", n_samples=999, n_available=1000)), True, 999),
        (run(score("a", is_partial=True)), True, None),
        (run(score("a"), item_limit=10), True, None),
        (run(score("a"), item_limit=100), False, 100),
        (run(score("a"), item_limit=0.5), True, None),
        (run(score("t"), item_limit=10), True, None),
        (run(score("t", n_samples=8, n_available=8), item_limit=10), False, 8),
        (run(score("g", n_leaves=3, n_samples=30, n_available=30), item_limit=10), False, 30),
    ]
    assert given(recipe("a", n_items=100), (case[0] for case in cases))(*EXTENTS) == [case[1:] for case in cases]


def test_a_run_is_cut_by_a_count_below_99_percent_of_the_benchmarks_or_by_errors_that_fit_one(given):
    counted = (run(score("a", n_samples=n, n_available=n)) for n in (989, 990))
    read = given(recipe("a", n_items=1000), counted, run(score("a", stderr=0.0354, decimals=4), records_limit=False))
    assert read(*EXTENTS) == [(True, 989), (False, 990), (True, 200)]


def test_another_tools_task_of_unknown_size_needs_99_percent_of_its_largest_run(given):
    read = given(run(score("mine", n_samples=n, n_available=n), tool="inspect") for n in (989, 990, 1000))
    assert read(*EXTENTS) == [(True, 989), (False, 990), (False, 1000)]


def test_another_tools_run_is_held_to_its_own_split_unless_it_has_more_items_than_that(given):
    runs = (run(score("a", n_samples=n), tool="helm") for n in (200, 300, 500, 1000))
    read = given(recipe("a", n_items=1000), tool_task("a", "a", n_items=300), runs)
    assert read(*EXTENTS) == [(True, 200), (False, 300), (True, 500), (False, 1000)]


def test_an_error_that_is_missing_or_known_to_be_wrong_is_derived_from_the_item_count(given):
    cases = [  # 100 × √(0.5 × 0.5 ÷ 100) = 5
        (score("a"), None, 5),
        (score("a", stderr=0), None, 5),
        (score("a", 1, stderr=0), 0, 0),
        (score("a", 0), None, 0.7),  # as if half an item were right: 100 × √(0.00495 × 0.99505 ÷ 100)
        (score("g", stderr=0.24), 24, 24),
        (score("g", stderr=0.26), None, 5),
        (score("a", stderr=0.26), 26, 26),
        (score("a", metric="f1"), None, None),
        (score("h", stderr=0.26, n_leaves=2), None, None),
        (score("h", stderr=0.26, n_leaves=2, n_members=2), 26, 26),
    ]
    read = given(recipe("a", n_items=101), recipe("g", n_items=101), member("g", "x"), (run(c[0]) for c in cases))
    assert read("int_task_score", "stderr, round(stderr_used, 2)", by="run_id") == [case[1:] for case in cases]


def test_a_number_that_cannot_be_right_has_a_fault(given):
    cases = [
        (score("t", 999, metric="bypass"), "placeholder"),
        (score("ruler", -1), "placeholder"),
        (score("qqp", setup='{"split": "test_matched"}'), "unlabelled_split"),
        (score("qqp", setup='{"split": "validation"}'), None),
        (typed("t", 101), "out_of_range"),
        (score("t", -0.1), "out_of_range"),
        (score("t", 71.4), "not_a_fraction"),
        (score("t", 1), None),
        (typed("high", 0.7), "not_a_percentage"),
        (typed("listed", 0.7), "not_a_percentage"),
        (typed("high", 0), None),
        (typed("low", 0.7), None),
    ]
    facts = fact("ruler", placeholder=-1), fact("qqp", unlabelled_split="test"), floor("high", 20), floor("low", 19)
    read = given(facts, WITH_CATALOG, catalog("listed", 25), (run(case[0]) for case in cases))
    assert read("int_task_score", "fault_code", by="run_id") == [case[1] for case in cases]


def test_the_commands_shots_serve_only_where_the_results_record_none(given):
    command = submission("runs", command="lm_eval --config run.yaml --num_fewshot 5")
    assert given(command, fact("b", pinned_shots=0), run(score("a", n_shot=None), score("b")))(
        "int_task_score", "n_shot", by="task"
    ) == [5, 0]


def test_a_subtask_is_no_extra_benchmark_beside_its_group_unless_it_has_a_floor(given):
    group = score("G", n_leaves=2), score("plain", parent="G"), score("floored", parent="G")
    read = given(recipe("a"), floor("floored", 25), run(group, score("a")), run(score("plain", parent="G")))
    assert read("int_task_score", "run_id, task", is_extra=True) == [(1, "floored"), (1, "g"), (2, "plain")]


def test_lower_is_better_where_the_metric_or_the_file_says_so(given):
    read = given(run(score("a", metric="wer"), score("b", is_falling=True), score("c")))
    assert read("int_task_score", "is_falling", by="task") == [True, True, False]

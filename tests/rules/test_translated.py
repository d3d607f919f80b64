"""Other tools' numbers, in our terms."""

from rows import WITH_CATALOG, defined, floor, recipe, run, score, tool_metric, tool_task


def helm(*scores, **own):
    return run(scores, tool="helm", **own)


def test_the_first_line_of_its_tool_to_match_names_a_task_and_a_metric(given):
    tasks = tool_task("arc", "never", tool="inspect"), tool_task("arc", "arc_easy"), tool_task("a*", "b_*")
    metrics = tool_metric("em", "acc", "binary", method="choice*"), tool_metric("e*", "exact_match", "binary"), tool_metric("score", "acc")  # fmt: skip
    numbers = score("arc", metric="EM", method="Choices"), score("ax", metric="em"), score("known", metric="score"), score("mine", metric="score")  # fmt: skip
    assert given(tasks, metrics, recipe("known"), helm(numbers))("dim_spelling", "task, metric") == [
        ("arc_easy", "acc"),
        ("b_x", "exact_match"),
        ("known", "acc"),
        ("mine", "score"),  # a vague name means nothing on an unknown task
    ]


def test_on_an_unknown_task_a_metric_is_a_share_only_if_something_shows_it_and_no_run_denies_it(given):
    numbers = score("a"), score("b"), score("c", is_share=False), score("d", metric="own", is_share=True), score("e", metric="own"), score("f", metric="own")  # fmt: skip
    read = given(floor("f", 25), recipe("g"), helm(numbers), helm(score("b", 3), score("g", 3)))
    assert read("int_spelling", "task", unit="percent") == ["a", "d", "f", "g"]


def test_a_tool_that_writes_percent_is_not_scaled_and_repeated_items_are_not_binary(given):
    read = given(helm(score("a", 0.5, is_percent=True), score("b", 0.5), score("c", 0.5, is_repeated=True)))
    assert read("int_task_score", "score, is_binary", by="task") == [(0.5, True), (50, True), (50, False)]


def test_of_a_runs_numbers_for_one_task_the_whole_then_the_first_listed_then_the_unrounded_is_kept(given):
    tasks = tool_task("lite", "a", is_partial=True), tool_task("first", "a"), tool_task("second", "a")
    metrics = tool_metric("m1", "acc", "binary"), tool_metric("m2", "acc", "binary")
    read = given(
        [tasks, metrics],
        helm(score("lite", 0.9, metric="m1"), score("second", 0.1, metric="m2")),
        helm(score("second", 0.9, metric="m1"), score("first", 0.2, metric="m2")),
        helm(score("first", 0.9, metric="m2"), score("first", 0.3, metric="m1", decimals=2)),
        helm(score("first", 0.9, metric="m1", decimals=2), score("first", 0.4, metric="m1"), score("b", role="aside")),
        helm(score("lite", 0.5, metric="m1", n_samples=9, n_available=9)),
    )
    whole = [(value, False, None) for value in (0.1, 0.2, 0.3, 0.4)]
    assert read("int_measurement", "value, is_partial, n_samples") == [*whole, (0.5, True, None)]


def test_the_copies_of_a_number_share_what_each_knows(given):
    copies = score("a", 0.5, decimals=2, prompt_hash="ab", source_file="summary.csv"), score("a", 0.504)
    assert given(helm(copies))("int_measurement", "value, prompt_hash") == [(0.504, "ab")]


def test_an_aggregate_serves_only_in_a_printed_table_that_names_it_or_as_a_group_of_unknown_tasks(given):
    def aggregate(task, **own):
        return score(task, role="aggregate", **own)

    parts = score("q1", parent="quiz", stderr=0.06, is_partial=True), score("q2", parent="quiz", stderr=0.08)
    read = given(
        [recipe("a"), recipe("b"), tool_task("a", "a")],
        helm(aggregate("a", decimals=2), aggregate("b", decimals=2)),
        helm(aggregate("a"), aggregate("suite"), score("b", parent="suite")),
        helm(aggregate("quiz", stderr=0.07), parts),
    )
    assert read("int_measurement", "run_id, written_task, parent, n_leaves, stderr, is_partial") == [
        (1, "a", None, None, None, False),
        (2, "b", None, None, None, False),
        (3, "q1", "quiz", None, 0.06, True),
        (3, "q2", "quiz", None, 0.08, False),
        (3, "quiz", None, 2, 0.05, True),
    ]


def test_a_groups_shots_are_those_that_its_tasks_used(given):
    assert given(run(score("g", n_shot=0, n_shot_used=5)))("int_task_score", "n_shot") == [5]


def test_a_floor_makes_no_share_of_a_metric_that_should_be_in_percent_and_never_exceeds_one(given):
    numbers = (score(task, value, metric="own", is_percent=True) for task, value in (("a", 0.4), ("b", 40)))
    assert given(floor("a", 25), floor("b", 25), helm(numbers))("int_spelling", "unit", by="task") == [
        "other",
        "percent",
    ]


def test_a_task_that_is_listed_as_written_freely_has_a_floor_of_zero(given):
    read = given(WITH_CATALOG, tool_task("a", "a", is_written=True), helm(score("a", n_choices=4)))
    assert read("dim_chance_floor", "chance, floor_source") == [(0, "assumed")]


def test_a_vague_metric_is_a_share_on_a_known_benchmark_and_another_tools_line_is_passed_over(given):
    lines = tool_metric("score", "never", tool="inspect"), tool_metric("score", "acc")
    read = given(lines, recipe("a"), helm(score("a", metric="score"), score("mine", metric="score")))
    assert read("int_spelling", "metric, unit", by="task") == [("acc", "percent"), ("score", "other")]


def test_each_shot_count_is_kept_and_an_aggregate_within_another_is_not(given):
    read = given(helm(score("a"), score("a", n_shot=5), score("inner", role="aggregate", parent="outer")))
    assert read("int_measurement", "written_task, n_shot") == [("a", 0), ("a", 5)]


def test_a_line_goes_before_the_tools_definition_and_a_name_before_the_longest_glob(given):
    own = defined("a", "never"), defined("b_*", "short"), defined("b_x_*", "long_*"), defined("b_x_y", "named", n_items=7)  # fmt: skip
    read = given(tool_task("a", "typed"), own, helm(map(score, ("a", "b_z", "b_x_z", "b_x_y"))))
    assert read("int_spelling", "task, n_items") == [("long_z", None), ("named", 7), ("short", None), ("typed", None)]


def test_a_definition_that_names_a_split_holds_only_for_a_run_on_it(given):
    runs = [helm(score("a", setup=setup)) for setup in ('{"split": "dev,test"}', '{"split": "dev"}', None)]
    read = given(defined("a", "joined", split="dev,test"), runs)
    assert read("int_translated", "our_task", by="run_id") == ["joined", "a", "a"]


def test_an_argument_that_picks_other_items_makes_a_run_partial_unless_it_has_the_whole_size(given):
    cases = ("split=dev seed=1", 5), ("split=train", 50), ("split=dev topic=law", 5), ("topic=law_art", 9), (None, 5)
    runs = [helm(score("a", task_args=args, n_available=size)) for args, size in cases]
    read = given(defined("a", picks=["split=dev", "topic="], n_items=9), runs)
    assert read("int_translated", "is_partial", by="run_id") == [False, True, True, False, False]


def test_a_main_metric_comes_first_and_makes_its_scorer_count_only_if_it_names_it(given):
    own = defined("a", metric="harm/rate", scale="percent", is_falling=True), defined("b", metric="rate", scale="none")
    numbers = score("a"), score("a", 40, metric="harm/rate", role="aside"), score("b", metric="x/rate"), score("b", metric="y/rate", role="aside")  # fmt: skip
    assert given(own, helm(numbers))("int_translated", "metric, role, scale, is_share, is_falling", metric_line=0) == [
        ("harm/rate", "score", "percent", True, True),
        ("x/rate", "score", None, False, False),
    ]

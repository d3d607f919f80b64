from rows import fact, log, recipe, run, score, total

TIES = "int_log", "source_file, run_id, model"


def test_a_log_is_tied_to_the_run_that_has_its_timestamp_and_its_task(given):
    runs = run(score("a|b"), name_stamp="t1"), run(score("a|b"), name_stamp="t2", model="jay"), run(score("c"), name_stamp="t3", kind="console")  # fmt: skip
    logs = log("1", "a_b", name_stamp="t2"), log("2", "c", name_stamp="t1"), log("3", "a_b", name_stamp="t9"), log("4", "c", name_stamp="t3")  # fmt: skip
    assert given(runs, logs)(*TIES) == [("1", 2, "jay"), *((name, None, "unknown") for name in "234")]


def test_without_a_timestamp_a_log_is_tied_by_the_longest_task_that_ends_its_name_and_only_if_no_other_could_be(given):
    runs = run(score("easy"), score("arc_easy"), score("twice"), score("one")), run(score("twice"))
    logs = log("1", "x", stem="m_arc_easy"), log("2", "twice"), log("3", "one"), log("4", "one")
    assert given(runs, logs)("int_log", "run_id, task", by="source_file") == [(1, "arc_easy"), (None, "twice"), (None, "one"), (None, "one")]  # fmt: skip


def test_a_log_verifies_a_score_that_its_items_give_and_contradicts_one_that_they_cannot(given):
    cases = [  # the log has 4 of 10 right
        ({"value": 0.4, "n_samples": 10}, True),
        ({"value": 0.5, "n_samples": 10}, False),
        ({"value": 0.5, "n_samples": 12}, None),
        ({"value": 0.4, "n_samples": 20}, None),
        ({"value": 0.75, "n_samples": 12}, False),
        ({"value": 0.5, "stderr": 0.1}, None),  # which shows 26 items
        ({"value": 40, "metric": "exact_match"}, True),
        ({"value": 0.5, "metric": "f1"}, None),
    ]
    numbers = [score(f"t{n}", **own) for n, (own, _) in enumerate(cases)]
    logs = ([log(f"{n}", f"t{n}"), total(f"{n}", 4, 10, metric=own.get("metric", "acc"))] for n, (own, _) in enumerate(cases))  # fmt: skip
    read = given(run(numbers), logs)
    assert read("fct_item_total", "is_verified", by="task") == [case[1] for case in cases]
    assert read("int_task_score", "is_verified, is_contradicted", by="task") == [
        (v is True, v is False) for _, v in cases
    ]


def test_filters_that_only_their_order_tells_apart_are_the_runs_with_the_lenient_last_or_else_those_of_tasks_csv(given):
    numbers = score("a", 0.6, filter="flexible-extract"), score("a", 0.4, filter="strict-match")
    logs = (
        [log(t, t), total(t, 4, 10, filter="#1", filter_no=1), total(t, 6, 10, filter="#2", filter_no=2)] for t in "abc"
    )
    read = given(recipe("a"), fact("b", filters=["one", "two"]), run(numbers), logs)
    assert read("fct_item_total", "filter, is_verified", by="task, value") == [
        ("strict-match", True),
        ("flexible-extract", True),
        *((name, None) for name in ("one", "two", "filter-1", "filter-2")),
    ]


def test_a_log_of_another_time_is_not_tied_even_to_the_only_run(given):
    assert given(run(score("a"), name_stamp="t1"), log("1", "a", name_stamp="t2"))(*TIES) == [("1", None, "unknown")]


def test_a_log_says_nothing_of_a_task_that_its_run_has_twice_or_whose_size_leaves_room_for_the_difference(given):
    logs = ([log(task, task), total(task, 4, 10)] for task in "abc")
    runs = run(score("a"), score("A"), score("b")), run(score("c"), item_limit=10)
    read = given(recipe("b", n_items=99), recipe("c", n_items=99), runs, logs)
    assert read("fct_item_total", "run_id, is_verified", by="task") == [(1, None), (1, None), (2, False)]


def test_of_runs_with_one_timestamp_a_log_takes_the_nearest_and_a_log_that_names_its_run_takes_that(given):
    runs = (run(score("a"), name_stamp="t", folder=name) for name in ("owl", "jay"))
    logs = log("jay/s.jsonl", "a", name_stamp="t", tie="t"), log("x", "a", tie="1"), log("y", "a", tie="1")
    assert given(runs, logs)("int_log", "run_id", by="source_file") == [2, 1, 1]

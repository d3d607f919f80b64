import json

import pytest
from rows import board, floor, recipe, run, score

COLUMN = "int_protocol", "distinct usual.shots"


def shots(*rows, task="b"):
    """Each row's shot counts. The later a run is given, the later it ran."""
    late = {"run_at": lambda row: f"2025-01-{row['run_id']:02}"}
    return [run(score(task, n_shot=n), model=f"m{m}", **late) for m, own in enumerate(rows) for n in own]


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ([(0, 5, 10), (0, 5, 10)], "5-shot"),  # the recipe's
        ([(0, 5), (0,), (0,)], "0-shot"),  # which is the only one that they can be compared on
        ([(10,), (10,), (0,)], "10-shot"),
        ([(10, 3), (10, 3)], "3-shot"),
    ],
)
def test_a_column_has_what_most_rows_have_and_in_a_tie_the_recipes_and_then_the_fewest_shots(given, rows, wanted):
    assert given(recipe("b", shots=5), shots(*rows))(*COLUMN) == [wanted]


def test_a_suite_and_a_board_that_needs_a_command_keep_the_recipes(given):
    runs = shots((0, 5), (0,), (0,))
    assert given(recipe("b", shots=5, floor_set="own"), runs)(*COLUMN, floor_set="own") == ["5-shot"]
    read = given(recipe("b", shots=5), floor("b", 0), board(needs_command=True), runs)
    assert read("int_counted", "run_id") == [2, 3, 4]


def set_up(model, value=0.5, when="2025-01-01", **settings):
    return run(score("b", value, setup=json.dumps(settings)), model=model, run_at=when)


def test_a_tie_in_finer_settings_goes_to_the_latest_and_the_other_way_counts_off_protocol(given):
    runs = set_up("owl", max_gen_toks="256"), set_up("jay", when="2025-02-01", max_gen_toks="999")
    read = given(recipe("b"), floor("b", 0), runs)
    assert read("fct_score", "protocol_note", by="run_id") == ["max_gen_toks 256 in place of 999", None]
    assert read("int_counted", "counted") == [True, True]


@pytest.mark.parametrize("setting", ["split", "pass_k", "context_length"])
def test_a_score_of_something_else_does_not_count_in_the_column(given, setting):
    runs = set_up("owl", **{setting: "2"}), set_up("jay", **{setting: "2"}), set_up("kea", **{setting: "4"})
    read = given(recipe("b"), floor("b", 0), runs)
    assert read("int_counted", "reason_code", by="run_id") == [None, None, "other_measure"]


@pytest.mark.parametrize(
    ("pairs", "wanted"),
    [
        ([(0.3, 0.41), (0.5, 0.4)], [41, 40]),
        ([(0.3, 0.4), (0.5, 0.5)], [30, 50]),
        ([(0.3, 0.9), (0.5, 0.39)], [30, 50]),
    ],
)
def test_a_column_takes_another_filter_if_the_usual_one_costs_over_ten_points_and_it_costs_none(given, pairs, wanted):
    runs = [run(score("b", a), score("b", b, filter="other"), model=f"m{n}") for n, (a, b) in enumerate(pairs)]
    rows, usual = (recipe("b"), floor("b", 0), runs), [100 * a for a, _ in pairs]
    assert given(rows)("int_counted", "normalized", by="run_id") == wanted
    assert given(rows, board(needs_command=True))("int_counted", "normalized", by="run_id") == usual
    assert given(rows, metrics=["b=none"])("int_counted", "normalized", by="run_id") == usual

from rows import board, rows_of

column = rows_of("int_board_benchmark", "benchmark chance", chance=0, board="x", recipe_set="core", clamp=False, is_falling=False, counts_only_alone=False)  # fmt: skip
chosen = rows_of("int_choice", "benchmark score", score=40, entry_id="e", floor_set="core", preference=1, recipe_preference=1, unit="percent", is_complete=True, is_reproducible=True, is_chosen=True)  # fmt: skip
NORMALIZED, REASONS = ("int_counted", "normalized", "benchmark"), ("int_counted", "reason_code", "benchmark")


def test_a_score_is_normalised_off_its_floor_and_is_negative_below_it_unless_clamped(given):
    scores = chosen("a", stderr_used=3), chosen("b")
    read = given(scores, column("a", 25), column("b", 50))
    assert read("int_counted", "benchmark, normalized, normalized_stderr") == [("a", 20, 4), ("b", -20, None)]
    assert given(scores, column("a", 25, clamp=True), column("b", 50, clamp=True))(*NORMALIZED) == [20, 0]


def test_a_score_that_is_normalised_already_is_left_so(given):
    read = given(column("a", 25), chosen("a", own_normalized=7, own_stderr=2, stderr_used=3))
    assert read("int_counted", "normalized, normalized_stderr") == [(7, 2)]


def test_each_reason_not_to_count_has_its_code(given):
    read = given(
        [map(column, "acdefg"), column("b", None), column("errors", is_falling=True)],
        [chosen("a", unit="perplexity"), chosen("b"), chosen("c", unit="elo"), chosen("d", is_complete=False)],
        [chosen("e", part_of="f"), chosen("errors"), chosen("f"), chosen("g", part_of="d")],
    )
    codes = ["lower_is_better", "no_floor", "not_percent", "partial", "subtask", "lower_is_better", None, None]
    assert read("int_counted", "reason_code, counted", by="benchmark") == [(code, code is None) for code in codes]
    assert read(*NORMALIZED)[:4] == [None, None, None, 40]


def test_unreproducible_scores_stay_out_only_where_the_rest_can_rank(given):
    rest, strict = [*map(column, "abc"), chosen("b"), chosen("c", is_reproducible=False)], board(needs_command=True)
    assert given(strict, chosen("a"), rest)(*REASONS) == [None, None, "not_reproducible"]
    assert given(strict, rest)(*REASONS) == [None, None]
    assert given(strict, chosen("a", is_complete=False), rest)(*REASONS) == ["partial", None, None]
    assert given(chosen("a"), rest)(*REASONS) == [None, None, None]


def test_a_board_takes_the_best_chosen_score_of_its_own_sources_and_recipe(given):
    scores = chosen("a", 1, floor_set="other", preference=0), chosen("a", 2, is_chosen=False)
    scores += chosen("a", 3, run_id=None, preference=2), chosen("a", 4, preference=3), column("a")
    assert given(scores)(*NORMALIZED) == [4]
    assert given(scores, board(sources=["runs", "reported"]))(*NORMALIZED) == [3]
    assert given(column("a"), chosen("a"), board(sources=["reported"]))(*NORMALIZED) == []


def test_up_to_four_parts_of_a_group_each_count_and_then_hide_the_incomplete_group(given):
    read = given(
        [(column(name), chosen(name, is_complete=False)) for name in "gh"],
        [
            (column(f"part{n}", counts_only_alone=True), chosen(f"part{n}", part_of=g))
            for n, g in enumerate("ggggghhhh")
        ],
    )
    assert read(*REASONS) == ["partial"] + ["subtask"] * 5 + [None] * 4


def test_a_board_with_shots_takes_the_best_score_that_has_them_or_none(given):
    scores = chosen("a", 1, n_shot=0), chosen("a", 2, n_shot=5, preference=2, is_chosen=False), chosen("b")
    assert given(board(shots=5), map(column, "ab"), scores)("int_counted", "benchmark, normalized") == [("a", 2)]


def test_a_contradicted_score_does_not_count_where_a_command_is_needed(given):
    rows = column("a"), chosen("a", is_contradicted=True)
    assert given(rows, board(needs_command=True))(*REASONS) == ["contradicted"]
    assert given(rows)(*REASONS) == [None]


def test_a_request_may_leave_out_an_entry_or_count_one_benchmark_alone(given):
    read = given(map(column, "ab"), map(chosen, "ab"), chosen("a", entry_id="f"), left_out=["f"], averaged=["b"])
    assert read("int_counted", "entry_id, benchmark, counted") == [("e", "a", False), ("e", "b", True)]


def test_a_partial_part_leaves_the_whole_one_alone_which_then_hides_an_incomplete_subset(given):
    parts = [column(name, counts_only_alone=True) for name in "xy"], chosen("x", part_of="g")
    read = given(
        parts, column("g_subset"), (chosen(name, part_of="g", is_complete=False) for name in ("y", "g_subset"))
    )
    assert read("int_counted", "benchmark, reason_code") == [("x", None), ("y", "partial")]

from rows import board, rows_of

cell = rows_of("int_counted", "entry_id normalized normalized_stderr", board="x", counted=True, min_benchmarks=2)
AVERAGES = "int_average", "entry_id, n_benchmarks, avg, avg_stderr"


def test_the_average_is_over_the_counted_scores_alone(given):
    read = given(
        cell("a", 50, 3), cell("a", -10, 4), cell("a", 99, None, counted=False), cell("a", 9, 9, counted=False)
    )
    assert read(*AVERAGES) == [("a", 2, 20, 2.5)]


def test_one_score_earns_no_average_but_two_do_even_where_a_rank_needs_more(given):
    read = given(cell(*own, min_benchmarks=6) for own in (("a", 50, 3), ("b", 50, 3), ("b", 30, 4)))
    assert read(*AVERAGES) == [("a", 1, None, None), ("b", 2, 40, 2.5)]


def test_one_score_is_the_average_in_a_ranking_on_one_benchmark(given):
    assert given(cell("a", 50, 3, min_benchmarks=1))(*AVERAGES) == [("a", 1, 50, 3)]


def test_one_unknown_error_makes_the_averages_unknown(given):
    assert given(cell("a", 50, 3), cell("a", 30, None))(*AVERAGES) == [("a", 2, 40, None)]


def test_a_board_of_categories_takes_the_mean_of_their_means(given):
    cells = ("x", 10, 6), ("x", 30, 8), ("y", 80, 12)
    read = given(
        [board(name, average=name), [cell("e", *own, board=name, category=kind) for kind, *own in cells]]
        for name in ("benchmarks", "categories")
    )
    assert read("int_average", "board, n_benchmarks, avg, round(avg_stderr, 2)") == [
        ("benchmarks", 3, 40, 5.21),  # √244 ÷ 3
        ("categories", 3, 50, 6.5),  # √(5² + 12²) ÷ 2
    ]


def test_only_counted_scores_are_tallied_as_reproducible_and_a_published_number_is_no_run(given):
    read = given(
        cell("a", is_reproducible=True),
        cell("a", is_reproducible=True, counted=False),
        cell("a", is_reproducible=False, run_id=None),
        cell("b", is_reproducible=False, counted=False),
    )
    assert read("int_average", "entry_id, n_reproducible, has_unreproducible_run") == [("a", 1, False), ("b", 0, True)]

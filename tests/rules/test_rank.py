from rows import board, bracket, floor, recipe, rows_of, run, score

average = rows_of("int_average", "entry_id", board="x", avg=50, n_benchmarks=2, n_reproducible=2, min_benchmarks=2, has_unreproducible_run=False)  # fmt: skip


def entry(name, architecture="ssm", is_latest=True, **own):
    return average(name, **own), rows_of("int_entry")(entry_id=name, architecture=architecture, is_latest=is_latest)


def test_runs_are_ranked_by_the_mean_of_their_normalised_scores(given):
    owl, jay = run(score("a", 0.4), score("b", 0.9)), run(score("a", 1), score("b", 0.25), model="jay")
    read = given(recipe("a"), recipe("b"), floor("a", 25), floor("b", 50), owl, jay)
    assert read("int_rank", "rank, avg") == [(1, 50), (2, 25)]  # (20 + 80) ÷ 2 and (100 − 50) ÷ 2


def test_averages_equal_to_nine_decimals_share_a_rank(given):
    read = given(entry("a", avg=50 + 1e-11), entry("b"), entry("c", avg=50 - 1e-8), entry("d", avg=-5))
    assert read("int_rank", "rank", by="entry_id") == [1, 1, 3, 4]


def test_each_bracket_is_ranked_by_itself_and_an_entry_may_fit_none(given):
    entries = entry("a", avg=9), entry("b", "hybrid", avg=1), entry("c", "rnn"), entry("d", None)
    read = given(entries, bracket("pure", "ssm"), bracket("mixed", "hybrid"))
    assert read("int_rank", "bracket, rank, status, reason_codes", by="entry_id") == [
        ("pure", 1, "ranked", []),
        ("mixed", 1, "ranked", []),
        (None, None, "ineligible", ["no_bracket"]),
        (None, None, "ineligible", ["unknown_architecture"]),
    ]
    read = given(entries, bracket("rest", "*"), bracket("pure", "ssm"))
    assert read("int_rank", "bracket", by="entry_id") == ["pure", "rest", "rest", "rest"]


def test_a_row_that_lacks_something_has_no_rank_and_takes_none(given):
    entries = (
        entry("a", avg=1, has_unreproducible_run=True),
        entry("b", is_latest=False),
        entry("c", n_benchmarks=1, n_reproducible=1),
        entry("d", n_reproducible=1, has_unreproducible_run=True),
    )
    read = given(entries, board(needs_command=True, checkpoints="latest"))
    assert read("int_rank", "rank, status, reason_codes", by="entry_id") == [
        (1, "ranked", []),
        (None, "unranked", ["not_latest"]),
        (None, "unranked", ["too_few_benchmarks"]),
        (None, "unranked", ["not_reproducible"]),
    ]
    assert given(entries)("int_rank", "rank", by="entry_id") == [3, 1, None, 1]


def test_a_folded_entry_has_no_row_and_takes_no_rank(given):
    assert given(entry("a", avg=90), entry("b"), folded=["a"])("int_rank", "entry_id, rank") == [("b", 1)]

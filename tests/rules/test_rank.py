def ranks(step, columns, entries, brackets=None, **board):
    average = {"avg": 50, "n_benchmarks": 2, "n_reproducible": 2, "has_unreproducible_run": False}
    about = {"architecture": "ssm", "is_latest": True}
    return step(
        "int_rank",
        f"entry_id, {columns}",
        dim_board=[{"board": "x", "min_benchmarks": 2, "needs_command": False, "checkpoints": "all"} | board],
        dim_bracket=[
            {"board": "x", "architecture": kind, "bracket": name} for kind, name in (brackets or {"*": "all"}).items()
        ],
        int_average=[
            {"board": "x", "entry_id": name} | {k: own.get(k, v) for k, v in average.items()}
            for name, own in entries.items()
        ],
        int_entry=[{"entry_id": name} | {k: own.get(k, v) for k, v in about.items()} for name, own in entries.items()],
    )


def test_averages_equal_to_nine_decimals_share_a_rank(step):
    entries = {"a": {"avg": 50 + 1e-11}, "b": {"avg": 50}, "c": {"avg": 50 - 1e-8}, "d": {"avg": -5}}
    assert ranks(step, "rank", entries) == [("a", 1), ("b", 1), ("c", 3), ("d", 4)]


def test_each_bracket_is_ranked_by_itself_and_an_entry_may_fit_none(step):
    entries = {
        "a": {"avg": 9},
        "b": {"architecture": "hybrid", "avg": 1},
        "c": {"architecture": "rnn"},
        "d": {"architecture": None},
    }
    assert ranks(step, "bracket, rank, status, reason_codes", entries, {"ssm": "pure", "hybrid": "mixed"}) == [
        ("a", "pure", 1, "ranked", []),
        ("b", "mixed", 1, "ranked", []),
        ("c", None, None, "ineligible", ["no_bracket"]),
        ("d", None, None, "ineligible", ["unknown_architecture"]),
    ]


def test_a_row_that_lacks_something_has_no_rank_and_takes_none(step):
    entries = {
        "a": {"avg": 1},
        "b": {"is_latest": False},
        "c": {"n_benchmarks": 1, "n_reproducible": 1},
        "d": {"n_reproducible": 1, "has_unreproducible_run": True},
    }
    assert ranks(step, "rank, reason_codes", entries, needs_command=True, checkpoints="latest") == [
        ("a", 1, []),
        ("b", None, ["not_latest"]),
        ("c", None, ["too_few_benchmarks"]),
        ("d", None, ["not_reproducible"]),
    ]
    assert ranks(step, "rank", entries) == [("a", 3), ("b", 1), ("c", None), ("d", 1)]

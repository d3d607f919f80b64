from rows import fact, member, run, score


def having(tasks, folder="posted", run_at="2025-01-01", each=(), **own):
    return run((score(t, position="xyz".index(t), **dict(each)) for t in tasks), folder=folder, run_at=run_at, **own)


def borrowed(given, *runs):
    """Who borrows, from whom, and which member."""
    read = given((member("b", task) for task in "xyz"), runs)
    return [
        (borrower, lender, "xyz"[n]) for borrower, lender, n in read("int_borrowed", "borrower_id, run_id, position")
    ]


def test_runs_that_together_have_every_member_are_pooled_under_the_least_reproducible(given):
    assert borrowed(given, having("xy"), having("z")) == [(1, 2, "z")]
    assert borrowed(given, having("xy"), having("z", folder="runs")) == [(2, 1, "x"), (2, 1, "y")]


def test_a_member_that_was_run_twice_is_taken_from_the_later_run_if_that_is_as_reproducible(given):
    runs = having("xy", run_at="2025-09-01"), having("z"), having("z", run_at="2025-06-01")
    assert borrowed(given, runs, having("z", folder="runs", run_at="2025-07-01")) == [(1, 3, "z")]


def test_nothing_is_borrowed_unless_it_makes_the_benchmark_whole_on_one_protocol(given):
    numbers = {"n_shot": 5}, {"is_partial": True}, {"metric": "acc_norm"}, {"filter": "f"}, {"value": -1}, {"parent": "b"}  # fmt: skip
    others = having("yz", model="jay"), having("yz", has_chat_template=True), having("yz", tool="helm"), having("y")
    assert borrowed(given, having("x"), others, (having("yz", each=own) for own in numbers)) == []


def test_a_run_that_has_every_member_lends_none(given):
    assert borrowed(given, having("x", run_at="2025-09-01"), having("xyz")) == []


def test_a_tools_runs_of_one_member_each_are_pooled_even_where_they_fall_short(given):
    def piece(task, is_partial=False):
        return run(score(task, is_piece=True, is_partial=is_partial), tool="helm")

    read = given((member("b", task) for task in "xyz"), piece("x"), piece("y", True), piece("y"), piece("z", True))
    assert read("int_borrowed", "borrower_id, run_id") == [(1, 3), (1, 4)]
    assert given((member("b", t) for t in "xyz"), piece("x"), piece("y"))("int_borrowed", "run_id") == [2]


def test_members_of_an_early_version_are_not_pooled_with_todays(given):
    def lenders(version):
        runs = having("xy", each={"version": "1"}), having("z", each={"version": version})
        return given((member("b", task) for task in "xyz"), fact("*", min_version=1), runs)("int_borrowed", "run_id")

    assert (lenders("0"), lenders("2"), lenders(None)) == ([], [2], [2])

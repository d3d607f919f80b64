from rows import fact, member, recipe, rows_of, run, score

from pipeline.read.setup import Setup

RECIPE = recipe("b"), member("b", "x"), member("b", "y"), recipe("b", "like_b", role="fallback"), fact("b", min_version=1)  # fmt: skip
rival = rows_of(
    "int_rival",
    "score stderr_used",
    stderr_used=4,
    contest=1,
    protocol_id=1,
    is_complete=True,
    score_id=lambda row: row["run_id"],
)
PROTOCOL = rows_of("int_protocol")(protocol_id=1)


def rivals(given, *others):
    """Beside a complete 0-shot run, which is run 1."""
    return given(RECIPE, run(score("b", n_samples=100, version="1")), others)("int_rival", "run_id")


def test_runs_of_one_entry_on_one_protocol_are_rivals_and_what_is_not_recorded_is_as_by_default(given):
    others = run(score("b", n_shot=None)), run(score("b"), has_chat_template=None), run(score("b"))
    assert rivals(given, others) == [1, 2, 3, 4]


def test_a_groups_row_and_a_mean_of_its_members_on_one_protocol_are_rivals(given):
    assert rivals(given, run(score("x"), score("y"))) == [1, 2]


def test_another_entry_or_protocol_makes_no_rival(given):
    numbers = {"n_shot": 5}, {"metric": "acc_norm"}, {"filter": "f"}, {"version": "0"}, {"task": "like_b"}  # fmt: skip
    runs = {"model": "jay"}, {"checkpoint": "step5"}, {"has_chat_template": True}, {"tool": "helm"}
    assert rivals(given, (run(score("b", **own)) for own in numbers), (run(score("b"), **own) for own in runs)) == []


def test_a_cut_run_competes_only_with_one_cut_alike(given):
    counted = (run(score("b", n_samples=n, n_available=100)) for n in (10, 10, 20))
    limited = (run(score("b"), item_limit=n) for n in (30, 30, 40))
    assert rivals(given, counted, limited, run(score("x")), run(score("x"))) == [2, 3, 5, 6]


def test_only_a_whole_score_has_no_extent_and_parts_with_fewer_members_have_another(given):
    runs = (run(map(score, tasks), model=f"m{n}") for n, tasks in enumerate(("xyz", "x", "x", "xy")))
    whole, one, same, two = given((member("b", t) for t in "xyz"), runs)("int_benchmark_score", "extent", by="run_id")
    assert whole is None and one == same and len({whole, one, two}) == 3


def test_two_protocols_differ_in_each_setting_that_both_know_and_tools_have_their_own_filters(given):
    main = "tool", "prompt", "variant", "metric", "filter", "shots", "version", "chat_template"
    usual = dict.fromkeys((*main, *Setup.__annotations__), "1")
    cases = [({}, []), *(({key: "b"}, [key]) for key in usual), *(({key: None}, []) for key in usual)]
    cases += [({"tool": "b", "filter": "b", "split": "b"}, ["tool"]), ({"tool": None, "filter": "b", "shots": "b"}, ["shots", "filter"])]  # fmt: skip
    read = given(
        rows_of("int_protocol")(protocol_id=n, protocol=usual | own, recipe=usual) for n, (own, _) in enumerate(cases)
    )
    assert read("int_protocol", "differing(protocol, recipe)", by="protocol_id") == [case[1] for case in cases]


def conflicts(given, *others):
    """Against a score of 50 ± 3. Another has ± 4, so their difference has ± 5."""
    return given(run(), run(), run(), PROTOCOL, rival(50, 3), others)("int_conflict", "score_id")


def test_runs_conflict_beyond_three_standard_errors_of_their_difference(given):
    assert conflicts(given, rival(65)) == []
    assert conflicts(given, rival(65.1)) == [1, 2]


def test_a_noisy_run_does_not_hide_a_conflict_between_two_others(given):
    assert conflicts(given, rival(70), rival(80, 30)) == [1, 2, 3]


def test_a_partial_run_or_one_on_another_protocol_conflicts_with_nothing(given):
    assert conflicts(given, rival(90, is_complete=False), rival(90, contest=2)) == []

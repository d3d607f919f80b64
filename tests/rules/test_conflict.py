def conflicts(step, *others):
    """Against a score of 50 ± 3. Another has ± 4, so their difference has ± 5."""
    usual = {
        "floor_set": "core",
        "benchmark": "b",
        "stderr_used": 4,
        "n_found": 1,
        "n_parts": 1,
        "is_cut": False,
        "shots_used": 0,
    }
    scores = [usual | {"run_id": n} | own for n, own in enumerate([{"score": 50, "stderr_used": 3}, *others])]
    runs = [{"run_id": score["run_id"], "entry_id": "e"} for score in scores]
    return step("int_conflict", "run_id", int_benchmark_score=scores, dim_run=runs)


def test_runs_conflict_beyond_three_standard_errors_of_their_difference(step):
    assert conflicts(step, {"score": 65}) == []
    assert conflicts(step, {"score": 65.1}) == [(0,), (1,)]


def test_a_partial_run_or_one_on_another_protocol_conflicts_with_nothing(step):
    assert conflicts(step, {"score": 90, "is_cut": True}, {"score": 90, "shots_used": 5}) == []

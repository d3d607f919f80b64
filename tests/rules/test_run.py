"""What submissions and commands add to a run."""

import datetime as dt
import json

from rows import log, recipe, rows_of, run, score, submission

argument = rows_of("ref_arguments", "argument effect")


def test_for_each_key_the_nearest_submission_that_gives_it_wins(given):
    keys = (
        "model",
        "checkpoint",
        "architecture",
        "params",
        "command",
        "harness_commit",
        "harness_repo",
        "source",
        "date",
    )
    far = "far", "step1", "ssm", 1, "far.sh", "0.4.1", "far.git", "far.org", "2021-01-01"
    near = "near", "step2", "rnn", 2, "near.sh", "0.4.2", "near.git", "near.org", "2022-01-01"
    nearer = ([submission(f"a/{k}", **{k: v}), run(folder=f"a/{k}/deep")] for k, v in zip(keys, near, strict=True))
    read = given(submission("a", **dict(zip(keys, far, strict=True))), nearer, run(folder="ab"))
    wanted = "model, checkpoint, architecture, submitted_params, command, harness_commit, harness_repo, source_url, date::date::varchar"  # fmt: skip
    expected = [(*far[:n], near[n], *far[n + 1 :]) for n in range(len(keys))]
    assert read("int_run", wanted, by="run_id") == [*expected, ("owl", *[None] * 8)]
    assert read("int_run", "submission_file, architecture_file", run_id=1) == [("a/model/submission.toml", "a/submission.toml")]  # fmt: skip


def test_any_submission_above_a_file_may_exclude_it_but_not_its_own_typed_scores(given):
    above = submission("a", exclude=["bad/*", "*.toml"]), submission("a/bad", exclude=["other"])
    runs = [
        run(score("t"), folder="a/bad"),
        run(score("t"), folder="a/bad", tool="helm"),
        run(score("t"), folder="a/good"),
    ]
    read = given(above, runs, run(source_file="a/submission.toml"), run(folder="bad"), log("a/bad/s.jsonl", "t"))
    assert read("int_run", "run_id") == [3, 4, 5]
    assert read("int_measurement", "run_id") == [3]
    assert read("int_log", "source_file") == []


def test_a_runs_date_is_its_own_then_its_submissions_then_that_in_its_name(given):
    runs = run(run_at="2021-01-01", named_at="2023-01-01"), run(named_at="2023-01-01"), run(named_at="2023-01-01", folder="b")  # fmt: skip
    read = given(submission("runs", date="2022-01-01"), runs)
    assert read("int_run", "date", by="run_id") == [dt.datetime(year, 1, 1) for year in (2021, 2022, 2023)]


def test_the_harness_commit_is_the_submissions_then_a_released_version_and_no_other_tool_has_one(given):
    released = {"harness_version": "0.4.8", "is_released": True}
    read = given(run(folder="posted", **released), run(**released), run(harness_version="0.4.9.dev0"), run(folder="posted", tool="helm"))  # fmt: skip
    assert read("int_run", "harness_commit", by="run_id") == ["4e7e0d4", "0.4.8", None, None]


def test_a_run_is_reproducible_with_the_exact_command_and_the_commit(given):
    exact, commit = {"command": "lm_eval --config run.yaml"}, {"harness_commit": "4e7e0d4"}
    cases = [
        (exact | commit, "lm_eval", True, []),
        (exact, "lm_eval", False, ["no_harness_commit"]),
        (commit, "lm_eval", False, ["no_command"]),
        ({"command": "lm_eval --tasks <task>"} | commit, "lm_eval", False, ["wrong_command"]),
        (exact | commit, "helm", False, ["other_tool"]),
    ]
    read = given(
        [submission(f"f{n}", **keys), run(folder=f"f{n}", tool=tool)] for n, (keys, tool, *_) in enumerate(cases)
    )
    assert read("dim_run", "is_reproducible, fault_codes", by="run_id") == [case[2:] for case in cases]


def test_a_command_gives_the_limit_and_the_template_that_the_results_do_not_record(given):
    command = submission("runs", command="lm_eval --config run.yaml --limit 10 --apply_chat_template")
    read = given(command, run(records_limit=False, has_chat_template=None), run(), run(item_limit=20))
    assert read("dim_run", "item_limit, has_chat_template", by="run_id") == [(10, True), (None, False), (20, False)]


def test_a_command_is_not_the_exact_one_if_it_would_give_other_scores(given):
    exact = "lm_eval --model hf --model_args pretrained=a/owl --tasks a"
    harmless = [exact, f"{exact},b", f"{exact} --batch_size 4", exact.replace("owl", "owl,threads=2")]
    wrong = [exact.replace(*pair) for pair in (("owl", "jay"), ("hf", "vllm"), ("tasks a", "tasks b"), ("owl", "owl,dtype=half"))]  # fmt: skip
    wrong += [f"{exact} {flag}" for flag in ("--num_fewshot 5", "--limit 9", "--apply_chat_template", "--seed 7", "--predict_only")]  # fmt: skip
    recorded = {"model": "a/owl", "backend": "hf", "model_args": json.dumps({"pretrained": "a/owl"})}
    recorded["settings"] = json.dumps({"limit": None, "batch_size": 1, "random_seed": 0})
    runs = ([submission(f"f{n}", command=text), run(score("a"), folder=f"f{n}", **recorded)] for n, text in enumerate(harmless + wrong))  # fmt: skip
    read = given(recipe("a"), argument("threads", "none"), runs)
    assert read("dim_run", "'wrong_command' in fault_codes", by="run_id") == [False] * len(harmless) + [True] * len(
        wrong
    )


def test_a_request_for_some_tools_leaves_out_the_others_runs(given):
    assert given(run(), run(tool="helm"), run(tool="inspect"), tools=["helm"])("int_run", "run_id") == [2]


def test_of_the_copies_of_a_run_its_latest_printed_summary_stands_for_it(given):
    names = "0.json", "summary_20250101_0900.txt", "summary_20250102_0900.txt"
    assert given(run(run_id=1, source_file=name) for name in names)("int_run", "source_file") == [names[2]]


def test_where_results_record_no_arguments_a_command_must_run_the_entrys_model_and_checkpoint(given):
    ran = "a/owl,revision=step5", "a/jay,revision=step5", "a/owl,revision=step6"
    commands = (
        submission(f"f{n}", command=f"lm_eval --model_args pretrained={own} --tasks a") for n, own in enumerate(ran)
    )
    read = given(commands, (run(score("a"), folder=f"f{n}", model="a/owl", checkpoint="step5") for n in range(3)))
    assert read("dim_run", "'wrong_command' in fault_codes", by="run_id") == [False, True, True]

"""Through the whole build: any file beside a good one gives a row or a problem, and the good one still ranks."""

import datetime as dt
import itertools
import json
import os
import random

import pytest
import tool_files
from helpers import REPO, Space, entry, packaged, results

from pipeline.core.progress import SILENT
from pipeline.core.request import Request
from pipeline.marts.database import open_database
from pipeline.marts.publish import publish
from pipeline.read import limits
from pipeline.schema.declare import columns
from pipeline.schema.frames import flatten
from pipeline.schema.reference import REFERENCE
from pipeline.schema.staged import STAGED, Item, Problem
from pipeline.stage.validate import validate

SEEDS = range(int(os.environ.get("BUILD_FUZZ_SEEDS", 2)))
GOOD = results("good/model", {"hellaswag": 0.4, "piqa": 0.7})
TASKS = [
    "piqa",
    "hellaswag",
    "mmlu",
    "mmlu_anatomy",
    "mmlu_virology",
    "wikitext",
    "gsm8k",
    "arithmetic_1dc",
    "leaderboard_bbh_snarks",
    "metabench_arc",
]
ODD_TEXT = [
    "",
    " ",
    "\n",
    "a\nb",
    "\0",
    "a\0b",
    "\ud800",
    "'",
    '"',
    "\\",
    "*",
    "[",
    "{}",
    "%",
    "avg",
    "row_no",
    "s0",
    "İ",
    "ß",
    "=1",
    "- ",
    "x" * 5000,
    "all",
    "main",
    "#1",
]
ODD_NUMBERS = [
    0,
    1,
    -1,
    0.5,
    2,
    100,
    101,
    1e-320,
    4.5e10,
    9e17,
    9e25,
    1e154,
    9e299,
    1.7e308,
    -9e299,
    2**31,
    2**53 - 1,
    2**64,
    float("nan"),
    float("inf"),
]
METRICS = ["acc", "acc_norm", "exact_match", "word_perplexity", "f1", "bleu"]


class Odd(random.Random):
    """Mostly plausible values, so that the odd ones get as far as the SQL."""

    def text(self, usual):
        return self.choice(ODD_TEXT if self.random() < 0.15 else usual)

    def number(self, usual):
        return self.choice(ODD_NUMBERS) if self.random() < 0.3 else usual

    def value(self, usual):
        return self.choice([None, True, [], {}, [[1]], {"a": None}, *ODD_TEXT]) if self.random() < 0.05 else usual

    def results(self):
        tasks = [self.text(TASKS) for _ in range(self.randrange(1, 7))]
        model = self.text(["m", "n", "o"])

        def scores():
            metric, name = self.text(METRICS), self.text(["none"])
            return {
                f"{metric},{name}": self.value(self.number(self.random())),
                f"{metric}_stderr,{name}": self.value(self.number(0.01)),
            }

        def each(make):
            return self.value({task: self.value(make()) for task in tasks})

        arguments = f"pretrained={model},revision={self.text(['step1', 'main'])},{self.text(['a'])}={self.text(['b'])}"
        config = {
            "model": "hf",
            "model_args": arguments,
            "limit": self.number(None),
            "model_num_parameters": self.number(None),
            "gen_kwargs": self.text([None]),
            "model_revision": self.text(["main"]),
        }
        return json.dumps(
            {
                "results": each(lambda: scores() | scores()),
                "n-shot": each(lambda: self.number(0)),
                "n-samples": each(lambda: {"original": self.number(1000), "effective": self.number(1000)}),
                "versions": each(lambda: self.text([1, 2])),
                "configs": each(lambda: {"tag": self.value(["t"]), "test_split": self.text(["test"])}),
                "group_subtasks": each(lambda: self.sample(tasks, self.randrange(2))),
                "config": {key: self.value(value) for key, value in config.items()},
                "date": self.value(self.number(1.7e9)),
            }
        )

    def submission(self):
        def quoted(usual):
            return json.dumps(self.text(usual).replace("\ud800", "?"))

        arguments = self.text(["pretrained=m", '\'{"pretrained": "\\ud800"}\''])
        command = f"lm_eval --model_args {arguments} --tasks {self.text(TASKS)} --limit {self.number(5)} --num_fewshot {self.number(0)}"
        lines = [
            f"{key} = {quoted(usual)}"
            for key, usual in {
                "model": ["m", "p"],
                "checkpoint": ["step2"],
                "command": [command],
                "architecture": ["ssm"],
                "harness_commit": ["0.4.8"],
                "exclude": ["none"],
            }.items()
        ]
        scores = {
            quoted(
                TASKS
            ): f"{{ score = {self.number(60)}, stderr = {self.number(1)}, shots = {self.number(0)}, metric = {quoted(METRICS)} }}"
            for _ in range(3)
        }
        return "\n".join(
            [
                *self.sample(lines, 4),
                f"params = {self.number(10**9)}",
                "[scores]",
                *(f"{task} = {score}" for task, score in scores.items()),
            ]
        )

    def table(self, suffix):
        def cell(usual):
            return self.text(usual).replace("\ud800", "?")

        lines = [
            ["Model", "Params", *(cell([*TASKS, "Elo", "ppl", f"MMLU ({self.number(5)}-shot)"]) for _ in range(4))]
        ]
        lines += [
            [
                cell(["m", "n", "q"]),
                f"{self.number(7)}B",
                *(cell([f"{self.number(60)} ± {self.number(1)}", str(self.number(55))]) for _ in range(4)),
            ]
            for _ in range(3)
        ]
        if suffix == "csv":
            return "\n".join(",".join(line) for line in lines)
        if suffix == "md":
            return "\n".join(f"|{'|'.join(line)}|" for line in (lines[0], ["---"] * 6, *lines[1:]))
        return "<table>" + "".join(f"<tr><td>{'<td>'.join(line)}" for line in lines)

    def samples(self):
        records = (
            {"doc_id": self.number(i), "filter": self.text(["none"]), self.text(["acc"]): self.number(1)}
            for i in range(3)
        )
        return "\n".join(map(json.dumps, records))

    def spoiled(self, value):
        """The same data, with a few of its values odd."""
        if self.random() < 0.02:
            return self.choice([None, True, [], {}, [[1]], {"a": None}, *ODD_TEXT, *ODD_NUMBERS])
        if isinstance(value, dict):
            return {key: self.spoiled(item) for key, item in value.items()}
        return [self.spoiled(item) for item in value] if isinstance(value, list) else value

    def other_tools(self, n):
        model, task, outcomes = self.choice("mno"), self.text(TASKS), [self.randrange(2) for _ in range(4)]
        log = self.spoiled(tool_files.inspect_log(f"hf/{model}", task, outcomes, epochs=self.randrange(1, 3)))
        scores = {f"custom|{self.text(TASKS)}|0": {self.text(["acc", "em"]): self.number(0.5)} for _ in range(3)}
        rows = [
            (self.text(TASKS), self.text(["-", "1e0de5"]), self.text(["accuracy"]), "gen", self.number(50))
            for _ in range(4)
        ]
        helm = tool_files.helm_run(f"runs/{n}/helm", f"mmlu:subject={self.text(['anatomy'])}", model, outcomes)
        hub = [
            {
                "dataset": {"id": "cais/mmlu", "task_id": self.text(TASKS)},
                "value": self.number(50),
                "notes": self.text(["5-shot"]),
            }
        ]
        documents = {
            f"runs/{n}/log.json": log,
            f"runs/{n}/results_{tool_files.STAMP}.json": self.spoiled(tool_files.lighteval(model, scores)),
            f"runs/{n}/20250101_000000/results/{model}/piqa.json": self.spoiled({"accuracy": self.number(70)}),
            f"reported/{n}.json": self.spoiled(tool_files.eee(model, {self.text(TASKS): self.number(0.5), "PIQA": 0.7})),
            f"reported/{model}/{n}.yaml": self.spoiled(hub),
            **{name: self.spoiled(content) for name, content in helm.items()},
        }  # fmt: skip
        packed = {
            f"runs/{n}/log.eval": tool_files.as_eval(log if isinstance(log, dict) else {}, n % 2),
            f"runs/{n}/details_custom|piqa|0_{tool_files.STAMP}.parquet": tool_files.details(outcomes, n % 3),
        }
        for name, data in packed.items():
            place = self.randrange(len(data))
            packed[name] = self.choice([data, data, data[:place], data[:place] + b"\xff" + data[place + 1 :]])
        summary = tool_files.summary([model], rows, self.choice(["csv", "md", "txt"])).replace("\ud800", "?")
        texts = {name: json.dumps(content) for name, content in documents.items()}
        return texts | packed | {f"runs/{n}/20250101_000000/summary/s.txt": summary}


@pytest.mark.parametrize("seed", SEEDS)
def test_odd_files_never_stop_the_good_one(tmp_path, seed):
    odd, files = Odd(seed), {}
    for n in range(150):
        suffix = odd.choice(["csv", "md", "html"])
        files |= {f"runs/{n}/r.json": odd.results(), f"reported/{n}.{suffix}": odd.table(suffix)}
        files |= (
            {f"runs/{n}/submission.toml": odd.submission(), f"runs/{n}/samples_piqa.jsonl": odd.samples()}
            if n % 2
            else {}
        )
        files |= odd.other_tools(n) if n % 3 == 0 else {}
    space = Space(tmp_path, files | {"runs/good/r.json": GOOD}).build()
    good = space.row("good/model")
    assert (good["status"], good["avg"]) == ("ranked", pytest.approx((20 + 40) / 2))
    seen = "select source_file from dim_run union select submission_file from dim_run union select source_file from dim_log union select source_file from mart_reported union select source_file from mart_problem union select source_file from fct_metric"
    unseen = set(files) - {row["source_file"] for row in space.sql(seen)}
    assert {name for name in unseen if not name.endswith("run_spec.json")} == set()  # which its stats.json uses
    assert len(space.sql("select distinct tool from mart_benchmark where tool is not null")) == 5
    assert not space.sql("from mart_problem where code = 'unreadable'")  # which is a reader's own crash
    assert len(space.sql("from mart_bracket where board = 'all' and status = 'ranked'")) > 3
    for command in (
        ["show", "--board", "all"],
        ["explain", "m"],
        ["export", "--board", "published", "--format", "json"],
    ):
        space.run(*command)


def test_every_staged_number_has_bounds():
    numbers = [(row.table, c) for row in (*STAGED, Item, *REFERENCE) for c in columns(row) if c.type in (int, float)]
    assert len(numbers) > 40 and [(table, column.name) for table, column in numbers if not column.bounds] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_that_passes_pandera_breaks_the_sql(tmp_path, seed):
    """Rows are made from the declarations themselves, at their bounds, with no reader in between."""
    odd, places = Odd(seed), itertools.count()
    usual = {
        "task": TASKS, "benchmark": TASKS, "parent": TASKS, "root": TASKS, "metric": METRICS, "filter": ["none"], "model": list("mnopq"),
        "kind": ["results", "console", "typed"], "model_source": ["file"], "unit": ["percent", "other"], "source_type": ["unconfirmed"],
        "tool": ["lm_eval", "lm_eval", "helm", "opencompass"], "lookup_name": TASKS, "role": ["score", "aggregate"],
        "architecture": ["ssm"], "folder": ["runs/1", "runs/2"], "command": ["lm_eval --tasks piqa --limit 9"],
    }  # fmt: skip

    def value(column):
        if column.name == "run_id":
            return odd.randrange(40)
        if column.name == "position":
            return next(places)
        if column.name == "source_file":
            return f"runs/{odd.randrange(40)}/file"
        if column.name in ("model_args", "settings") or (column.nullable and odd.random() < 0.4):
            return None
        if column.name == "arguments":  # which staging writes itself
            return json.dumps({odd.text(["dtype", "kv_cache_dtype"]).replace("\ud800", "?"): odd.choice("ab")})
        if column.name == "factors":
            return json.dumps([["bits", odd.choice("48"), odd.choice([None, odd.text(["a"]).replace("\ud800", "?")])]])
        if column.name == "setup":
            return json.dumps({odd.choice(["split", "pass_k"]): odd.text(["test"]).replace("\ud800", "?")})
        if column.name == "paths":  # and checks
            return odd.choice(["{model}/**", "*/{variant}/{checkpoint}"])
        if column.bounds:
            return column.type(
                odd.choice(
                    [*column.bounds[:2], *(n for n in ODD_NUMBERS if column.bounds.low <= n <= column.bounds.high)]
                )
            )
        others = {
            bool: [True, False],
            dt.date: [dt.date.min, dt.date.max],
            dt.datetime: [dt.datetime.min, dt.datetime.max],
            list[str]: [["*a"], []],
        }
        return odd.text(usual.get(column.name, ["1", "2"])) if column.type is str else odd.choice(others[column.type])

    floors = packaged("chance_floors.csv").replace("piqa,50", "piqa,99.999999").replace("mmlu,25", "mmlu,99.999999")
    space = Space(tmp_path, {"reference/chance_floors.csv": floors}).build()
    staged = list(tmp_path.glob("staged/*.parquet"))
    for row_type in sorted(set(STAGED) - {Problem}, key=STAGED.index):
        rows = [row_type(**{column.name: value(column) for column in columns(row_type)}) for _ in range(1000)]
        frame, _ = validate(row_type, flatten(row_type, rows))
        assert len(frame) >= 20
        staged.append(tmp_path / f"{row_type.table}-odd.parquet")
        frame.write_parquet(staged[-1])
    (tmp_path / "marts/floorboard.duckdb").unlink()
    with open_database(REPO / "raw/reference/metabench.npz", tmp_path / "spill", Request()) as db:
        publish(db.over(staged), tmp_path / "marts", False, SILENT)
    assert space.sql("from mart_bracket where avg is not null")


def test_a_bad_value_costs_only_itself(tmp_path):
    huge = {"acc_norm,none": 0.5, "acc_norm_stderr,none": 4.5e10}
    sizes = {f"t{i}": dict.fromkeys(("original", "effective"), 2**53 - 1) for i in range(1100)}
    files = {
        "runs/name.json": results("name", {"piqa": 0.5, "hellaswag": 0.5, "": 0.4}),
        "runs/typed/submission.toml": 'model = "typed"\n[scores]\n"" = 50\npiqa = 50\nhellaswag = 50',
        "runs/error.json": results("error", {"piqa": huge, "hellaswag": huge}),
        "runs/sizes.json": results(
            "sizes",
            {"piqa": 0.5, "hellaswag": 0.5, "g": 0.5} | dict.fromkeys(sizes, 0.5),
            group_subtasks={"g": list(sizes)},
            **{"n-samples": sizes},
        ),
    }
    space = Space(tmp_path, files).build()
    for model, said in {
        "name": "task is blank",
        "typed": "task is blank",
        "error": "too large to be",
        "sizes": "up to a trillion",
    }.items():
        assert space.row(model)["avg"] == pytest.approx((0 + 100 / 3) / 2)
        assert said in space.problems(model)["bad_value"]


def test_a_file_over_a_limit_is_refused_by_name(tmp_path):
    chain = {f"g{i}": [f"g{i + 1}"] for i in range(limits.MAX_GROUP_DEPTH + 2)}
    files = {
        "runs/tasks.json": json.dumps(results("a", {f"t{i}": entry(0.5) for i in range(limits.MAX_TASKS + 1)})),
        "runs/groups.json": results("a", dict.fromkeys(chain, 0.5), group_subtasks=chain),
        "runs/samples_a.jsonl": "".join(f'{{"doc_id": 0, "m{i}": 1}}\n' for i in range(limits.MAX_ITEM_METRICS + 1)),
        "reported/ragged.csv": "model,piqa" + ",a" * 2000 + "\nm,50" * 2000,
    }
    space = Space(tmp_path, files | {"runs/good.json": GOOD}).build()
    assert {row["source_file"] for row in space.sql("from mart_problem where code = 'too_large'")} == set(files)


def test_a_task_named_like_a_column_moves_no_row(tmp_path):
    files = {
        f"runs/{n}.json": results(
            f"m{n}", {"piqa": 0.9 - n / 10, "hellaswag": 0.5, "row_no": 0.9 - n % 2 / 2, "avg": 0.1}
        )
        for n in range(3)
    }
    rows = Space(tmp_path, files).build().sql("select model, row_no, avg_score from wide_all")
    assert [tuple(row.values()) for row in rows] == [("m0", 90, 10), ("m1", 40, 10), ("m2", 90, 10)]

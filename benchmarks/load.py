"""Writes seeded, synthetic harness output, for timing only.

load.py results OUT 10000     that many results files, four to a model
load.py samples OUT 5         about that many GB of samples logs, of a task that is scored by likelihood
load.py written OUT 5         the same, of a task whose answers are written
"""

import json
import math
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

ROOT = Path(__file__).resolve().parents[1]
PROMPT = "Question: a few lines that stand in for one worked example of a prompt.\nAnswer: one of four\n\n"
FOUR_PROMPTS = json.dumps({f"gen_args_{i}": {"arg_0": PROMPT * 49, "arg_1": " one"} for i in range(4)})
ONE_PROMPT = json.dumps({"gen_args_0": {"arg_0": PROMPT * 45, "arg_1": {"max_gen_toks": 256}}})
# Few real prompts are all ASCII, which Python reads faster.
QUESTION = json.dumps({"question": f"At 20 °C… {PROMPT * 3}", "examples": PROMPT * 48}, ensure_ascii=False)

# A mix like that of 42 public results files, which hold 48 KB and 37 numbers on average. Each kind has its share,
# back end, limit, shots and tasks. A model's back ends give it two or three rows.
_USUAL = "arc_easy arc_challenge hellaswag lambada_openai piqa winogrande"
_GLUE = "cola mnli mnli_mismatch mrpc qnli qqp rte sst2 wnli"
KINDS = (
    (2, "hf", None, 5, "gsm8k"),
    (2, "vllm", None, 5, "gsm8k coqa"),
    (3, "openvino", 10, 0, "hellaswag"),
    (3, "hybrid", None, 0, "lambada_openai piqa winogrande"),
    (3, "hf", None, 0, "lambada_openai lambada_standard mathqa piqa race winogrande"),
    (1, "mamba", None, 0, f"{_USUAL} boolq openbookqa truthfulqa_mc2"),
    (8, "mamba_ssm", None, 0, f"{_USUAL} {_GLUE} openbookqa sciq"),
    (2, "hf", None, 0, f"{_GLUE} boolq cb copa lambada_openai lambada_standard mathqa multirc piqa race record wic"),
    (2, "hf", None, 0, f"{_USUAL} {_GLUE} arithmetic anli_r1 anli_r2 anli_r3 asdiv logiqa mathqa sciq wsc273"),
    (4, "mamba_ssm", None, 5, "mmlu"),
    (3, "hf", None, 5, "mmlu"),
    (2, "mamba", None, 0, "mmlu"),
    (2, "hybrid", None, 0, "lambada_openai mmlu piqa winogrande"),
    (1, "mamba_ssm", None, 0, f"{_USUAL} {_GLUE} mmlu arithmetic"),
    (4, "hf", None, 0, f"{_USUAL} {_GLUE} mmlu asdiv boolq logiqa mathqa openbookqa race sciq swag webqs wic"),
)
Task = dict[str, Any]


def known_tasks() -> tuple[dict[str, Task], dict[str, list[str]]]:
    """Each task's metric, filter and size, and each group's members."""
    recipes = pl.read_csv(ROOT / "raw/reference/recipes.csv", infer_schema_length=None).filter(floor_set="core")
    catalog = pl.read_parquet(ROOT / "catalog/tasks.parquet")
    tasks = {row["task"]: row for row in (*catalog.to_dicts(), *recipes.to_dicts())}
    return tasks, dict(recipes.filter(role="member").group_by("benchmark").agg("task").rows())


def entry_of(task: Task, n: int, skill: float, rng: random.Random) -> dict[str, Any]:
    entry: dict[str, Any] = {"alias": task["task"]}
    measures = {(task["metric"], task["filter"]), ("acc", "none")}
    for metric, name in sorted(measures) if task["task"] != "gsm8k" else [("exact_match", "strict-match")]:
        value = math.nan if task["task"] == "truthfulqa_mc2" else round(n * (skill + rng.uniform(-0.1, 0.1))) / n
        entry |= {f"{metric},{name}": value, f"{metric}_stderr,{name}": math.sqrt(value * (1 - value) / (n - 1))}
    return entry


def results_file(model: str, known: dict[str, Task], members: dict[str, list[str]], rng: random.Random) -> Task:
    [(_, backend, limit, shots, suite)] = rng.choices(KINDS, [kind[0] for kind in KINDS])
    names, skill = suite.split(), rng.uniform(0.3, 0.8)
    sizes = {task: known[task]["n_items"] or 1000 for name in names for task in members.get(name, [name])}
    results = {task: entry_of(known[task], limit or n, skill, rng) for task, n in sizes.items()}
    for group in members.keys() & names:
        mean = sum(sizes[task] * results[task]["acc,none"] for task in members[group])
        results[group] = {"alias": group, "acc,none": mean / sum(sizes[task] for task in members[group])}
    defined = {"test_split": "test", "doc_to_text": PROMPT, "output_type": "multiple_choice", "num_fewshot": shots}
    defined |= {"metric_list": [{"metric": "acc", "aggregation": "mean", "higher_is_better": True}]}
    defined |= {f"setting_{i}": PROMPT[:11] for i in range(20)}
    return {
        "results": dict(sorted(results.items())),
        "group_subtasks": {name: members.get(name, []) for name in names},
        "configs": {task: {"task": task, **defined} for task in sizes},
        "versions": dict.fromkeys(sizes, 1.0),
        "n-shot": dict.fromkeys(sizes, shots),
        "higher_is_better": {task: {"acc": True} for task in sizes},
        "n-samples": {task: {"original": n, "effective": limit or n} for task, n in sizes.items()},
        "config": {"model": backend, "model_args": f"pretrained={model}", "batch_size": 8, "limit": limit}
        | {"random_seed": 0, "numpy_seed": 1234, "torch_seed": 1234, "fewshot_seed": 1234},
        "date": 1.7e9 + rng.randrange(10**7),
        "model_name": model,
    }


def write_results(out: Path, count: int) -> None:
    rng, (known, members) = random.Random(0), known_tasks()
    for number in range(count):
        model = f"load/model-{number // 4:06}"
        path = out / model.replace("/", "__") / f"results_2025-01-01T00-00-0{number % 4}.000000.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(results_file(model, known, members, rng), indent=2), encoding="utf-8")


def write_checkpoints(raw: Path) -> None:
    """Ten models of 300 checkpoints each, on 60 tasks of 1,000 items."""
    rng, tasks = random.Random(0), [f"task_{number}" for number in range(60)]
    for folder in ("runs", "reference"):
        (raw / folder).mkdir(parents=True)
    (raw / "reference/chance_floors.csv").write_text("benchmark,chance\n" + "".join(f"{task},25\n" for task in tasks))
    for number in range(3000):
        shares = {task: round(0.25 + number / 6000 + rng.uniform(0, 0.05), 3) for task in tasks}
        scores = {task: {"acc,none": p, "acc_stderr,none": (p * (1 - p) / 999) ** 0.5} for task, p in shares.items()}
        config = {"model": "hf", "model_args": f"pretrained=load/model{number % 10},revision=step{number // 10 + 1}00"}
        run = {"results": scores, "n-shot": dict.fromkeys(tasks, 0), "config": config}
        (raw / f"runs/{number}.json").write_text(json.dumps(run))


def likelihoods(rng: random.Random) -> tuple[str, list[Any]]:
    """A question with many examples, and a long prompt for each of its four choices: 24 KB in all."""
    return f'"doc": {QUESTION}, "arguments": {FOUR_PROMPTS}', [[str(-rng.random()), "False"] for _ in range(4)]


def written_answer(rng: random.Random) -> tuple[str, list[Any]]:
    return f'"arguments": {ONE_PROMPT}', [
        " ".join(rng.choices(PROMPT.split(), k=rng.randrange(50, 250))) + rng.choice(["", "."])
    ]


def write_samples(out: Path, gigabytes: float, answer: Callable[[random.Random], tuple[str, list[Any]]]) -> None:
    rng, written, number = random.Random(0), 0, 0
    while written < gigabytes * 1e9:
        path = out / f"load__model-{number:06}" / "samples_load_task_2025-01-01T00-00-00.000000.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8") as file:
            for doc_id in range(5000):
                question, given = answer(rng)
                asked = f'"doc_id": {doc_id}, {question}, "doc_hash": "{doc_id:064x}"'
                responses = f'"resps": {json.dumps([[own] for own in given])}, "filtered_resps": {json.dumps(given)}'
                file.write(f'{{{asked}, {responses}, "acc": {rng.randrange(2)}.0, "acc_norm": {rng.randrange(2)}.0}}\n')
        written, number = written + path.stat().st_size, number + 1


if __name__ == "__main__":
    kind, folder, size = sys.argv[1:]
    if kind == "results":
        write_results(Path(folder), int(size))
    else:
        write_samples(Path(folder), float(size), written_answer if kind == "written" else likelihoods)

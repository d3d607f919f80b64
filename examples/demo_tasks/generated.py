"""The demonstration tasks that the examples make from patterns. They are not benchmarks."""

import json
import random
from collections.abc import Callable
from pathlib import Path

N_ITEMS = 500
PEOPLE = ["pilot", "farmer", "teacher", "doctor", "painter", "driver", "singer", "lawyer", "baker", "sailor"]
PLACES = ["near the", "behind the", "that met the", "who saw the", "next to the"]
VERBS = [("is", "are"), ("was", "were"), ("has", "have"), ("does", "do"), ("seems", "seem")]
NAMES = ["Anna", "Ben", "Carl", "Dora", "Emma", "Fred", "Greg", "Helen", "Ivan", "Julia"]
THINGS = ["key", "map", "lamp", "book", "coin", "rope", "hat", "cup", "ball", "pen"]


def agreement(draw: random.Random) -> dict[str, object]:
    """The verb must agree with the first noun, and not with the nearer one."""
    (subject, other), is_plural = draw.sample(PEOPLE, 2), draw.randrange(2)
    prompt = f"The {subject}{'s' * is_plural} {draw.choice(PLACES)} {other}{'s' * (1 - is_plural)}"
    return {"prompt": prompt, "choices": draw.choice(VERBS), "answer": is_plural}


def recall(draw: random.Random) -> dict[str, object]:
    names, things, answer = draw.sample(NAMES, 4), draw.sample(THINGS, 4), draw.randrange(4)
    facts = " ".join(f"{name} has the {thing}." for name, thing in zip(names, things, strict=True))
    return {"prompt": f"{facts} Later, {names[answer]} lost the", "choices": things, "answer": answer}


def write_task(name: str, items: list[dict[str, object]], settings: dict[str, object]) -> None:
    Path("tasks").mkdir(exist_ok=True)
    Path(f"tasks/{name}.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
    data = {"dataset_path": "json", "dataset_kwargs": {"data_files": {"test": f"tasks/{name}.jsonl"}}}
    task = {"task": name, **data, "test_split": "test", **settings, "metadata": {"version": 1.0}}
    Path(f"tasks/{name}.yaml").write_text(json.dumps(task))


def write_tasks(makers: list[Callable[[random.Random], dict[str, object]]], texts: list[str]) -> None:
    """A task with choices from each maker, and the perplexity of these texts."""
    choice = {"output_type": "multiple_choice", "doc_to_text": "prompt", "doc_to_choice": "choices"}
    choice |= {"doc_to_target": "answer", "metric_list": [{"metric": "acc"}]}
    for make in makers:
        draw = random.Random(0)
        distinct = {item["prompt"]: item for item in (make(draw) for _ in range(4 * N_ITEMS))}
        write_task(f"demo_{make.__name__}", list(distinct.values())[:N_ITEMS], choice)
    prose = {"output_type": "loglikelihood_rolling", "doc_to_text": "", "doc_to_target": "text"}
    prose |= {"metric_list": [{"metric": "word_perplexity"}]}
    write_task("demo_prose", [{"text": text} for text in texts], prose)

"""A board's standard harness command, made from its floors and recipes."""

import itertools
import re
import shlex
from collections.abc import Iterable

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record

TABLES = ("dim_board", "dim_chance_floor", "dim_recipe")
_EXTRAS = {  # of lm-eval 0.4.13, each with the tasks that can't be loaded without it
    "ifeval": r"(leaderboard_)?ifeval|leaderboard(_instruction_following)?$",
    "math": r"minerva_math|leaderboard(_math|$)|putnam_axiom",
    "acpbench": r"acp_.*gen",
    "discrim_eval": r"discrim_eval",
    "japanese_leaderboard": r"ja(panese)?_leaderboard",
    "longbench": r"longbench(?!2)",
    "ruler": r"ruler|niah_",
}


def _tasks(benchmark: str, recipe: list[Record]) -> list[str]:
    if whole := [line["task_glob"] or line["task"] for line in recipe if line["role"] == "whole"]:
        return whole[:1]
    if not recipe or recipe[0]["is_general"]:
        return [benchmark]
    # The harness has a group or tag named after the words that the members start with; GLUE's share none.
    members = list(dict.fromkeys(line["task_glob"] or line["task"] for line in recipe if line["role"] == "member"))
    if any(line["task_glob"] for line in recipe):
        return members
    words = zip(*(member.split("_") for member in members), strict=False)
    group = "_".join(same[0] for same in itertools.takewhile(lambda same: len(set(same)) == 1, words))
    return [group] if group else members


def harness_commands(marts: Marts, board: str | None, model_id: str) -> list[str]:
    """One command for the tasks that run at their default shots, and one for each other shot count."""
    recipes = marts.records("from dim_recipe order by recipe_no")
    defaults = {line["task"]: line["n_shot"] for line in recipes if line["is_general"]}
    floors: dict[str, Record] = {}
    # The catalogue is whatever people have run, so it asks for nothing.
    for floor_set in filter(lambda name: name != "catalog", marts.board(board)["floor_set_list"]):
        for floor in marts.records("from dim_chance_floor where floor_set = ? order by position", floor_set):
            floors.setdefault(floor["benchmark"], floor)  # as in scoring, the board's first set wins
    by_shots: dict[int | None, list[str]] = {}
    for floor in floors.values():
        recipe = [r for r in recipes if (r["floor_set"], r["benchmark"]) == (floor["recipe_from"], floor["benchmark"])]
        shots = recipe[0]["n_shot"] if recipe else None
        is_default = not recipe or defaults.get(recipe[0]["task"], shots) == shots
        by_shots.setdefault(None if is_default else shots, []).extend(_tasks(floor["benchmark"], recipe))
    model = shlex.quote(f"pretrained={model_id}")
    return [
        f"lm_eval --model hf --model_args {model} --tasks {shlex.quote(','.join(dict.fromkeys(tasks)))}"
        + ("" if shots is None else f" --num_fewshot {shots}")
        + " --batch_size auto --log_samples --output_path results"
        for shots, tasks in by_shots.items()
    ]


def harness_requirement(commands: Iterable[str]) -> str:
    """What pip must install for those commands to run."""
    tasks = [task for words in map(shlex.split, commands) for task in words[words.index("--tasks") + 1].split(",")]
    extras = [extra for extra, needing in _EXTRAS.items() if any(re.match(needing, task) for task in tasks)]
    return f"lm-eval[{','.join(['hf', *extras])}]"

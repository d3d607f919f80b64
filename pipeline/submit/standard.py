"""A board's standard harness command, made from its floors and recipes."""

import itertools
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from pipeline.core.errors import UserError, did_you_mean
from pipeline.core.workspace import Workspace

Line = Mapping[str, Any]


def harness_commands(floor_set: str, floors: Iterable[Line], recipes: Iterable[Line], model_id: str) -> list[str]:
    """One command for the tasks that run at their default shots, and one for each other shot count."""
    recipes = list(recipes)
    by_shots: dict[int | None, list[str]] = {}
    general = [recipe for recipe in recipes if recipe["floor_set"] in ("core", "extended")]
    defaults = {recipe["task"]: recipe["n_shot"] for recipe in general}
    for benchmark in (floor["benchmark"] for floor in floors if floor["floor_set"] == floor_set):
        own = [r for r in recipes if (r["floor_set"], r["benchmark"]) == (floor_set, benchmark)]
        own = own or [r for r in general if r["benchmark"] == benchmark]
        whole = [r["task"] for r in own if r["role"] == "whole"]
        members = list(dict.fromkeys(r["task"] for r in own if r["role"] == "member"))
        # The harness has a group or tag named after the words that the members start with; GLUE's share none.
        words = zip(*(member.split("_") for member in members), strict=False)
        group = "_".join(same[0] for same in itertools.takewhile(lambda same: len(set(same)) == 1, words))
        is_general = not own or own[0] in general
        tasks = whole[:1] or ([benchmark] if is_general else [group] if group else members)
        shots = own[0]["n_shot"] if own else None
        by_shots.setdefault(None if not own or defaults.get(own[0]["task"], shots) == shots else shots, []).extend(
            tasks
        )
    model = shlex.quote(f"pretrained={model_id}")
    return [
        f"lm_eval --model hf --model_args {model} --tasks {shlex.quote(','.join(tasks))}"
        + ("" if shots is None else f" --num_fewshot {shots}")
        + " --batch_size auto --log_samples --output_path results"
        for shots, tasks in by_shots.items()
    ]


def standard_commands(workspace: Workspace, board: str | None, model_id: str) -> list[str]:
    from pipeline.build import Inputs
    from pipeline.stage.reference import load_reference

    frames = load_reference(Inputs(workspace, []).reference)
    tables = {name: frame.to_dicts() for name, frame in frames.items()}
    boards = {row["board"]: row for row in tables["boards"]}
    board = board or next(name for name, row in boards.items() if row["is_default"])
    if board not in boards:
        raise UserError(f"there is no board {board}.{did_you_mean(board, boards)} The boards are {', '.join(boards)}.")
    recipes = [row | {"n_shot": row["shots"]} for row in tables.get("recipes", [])]
    return harness_commands(
        boards[board]["floor_sets"].split(", ")[0], tables.get("chance_floors", []), recipes, model_id
    )

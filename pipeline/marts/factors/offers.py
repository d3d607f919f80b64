"""A file's model and checkpoint. Options, submissions, its reader and its path offer them, and the first offer wins."""

import datetime as dt
import functools
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from pipeline.core.grouping import group_by
from pipeline.core.naming import PathPattern, is_step, path_below
from pipeline.core.request import Request
from pipeline.read.lm_eval.paths import checkpoint_in
from pipeline.schema.declare import Row
from pipeline.schema.staged import Problem

_NO_LABELS = {"model", "checkpoint", "seed"}
_pattern = functools.lru_cache(maxsize=256)(PathPattern)


class Factor(Row):
    factor: str
    value: str
    source: str
    role: str = "name"  # or repeat, or other
    label: str | None = None  # how it stands in the brackets of the row's name


@dataclass(eq=False, slots=True)
class File:
    """A run or a samples log, as its reader describes it."""

    source_file: str
    run_id: int | None
    kind: str | None
    tool: str
    model: str
    model_source: str
    checkpoint: str | None
    arguments: str | None
    model_sha: str | None
    headings: list[str] | None
    time: dt.datetime | None
    checksum: int | None
    n_tool_named: int
    recorded_seed: str | None
    item_limit: float | None
    has_chat_template: bool | None
    own_factors: str | None  # the columns or keys that tell it from the other runs of its file
    own_checkpoint: str | None = None
    picked: dict[str, Factor] = field(default_factory=dict)  # its model, and what else a pattern or a path gives
    factors: list[Factor] = field(default_factory=list)  # the others
    split_by: Sequence[str] = ()
    repeats: str | None = None
    written_model: str = ""  # the name that was picked, before seeds left it
    written_checkpoint: str | None = None
    at: str | None = None  # the checkpoint of its row
    named_seed: str | None = None  # in its path or its model's name
    original: "File | None" = None  # the run that it is a copy of

    def __post_init__(self) -> None:
        self.own_checkpoint = self.checkpoint
        if not (self.checkpoint and is_step(self.checkpoint)):  # a revision that is no step leaves that to the path
            self.own_checkpoint = "+".join(filter(None, (self.checkpoint, checkpoint_in(self.source_file)))) or None

    @property
    def name(self) -> str:
        return self.picked["model"].value

    @property
    def is_home_made(self) -> bool:
        return self.own_factors is not None

    @property
    def is_named(self) -> bool:
        """Whether someone named its row, which is final."""
        given = self.picked["model"].source in ("submission", "paths")
        return given or not self.picked.keys() <= _NO_LABELS

    @property
    def labels(self) -> list[str]:
        return [factor.label for factor in self.factors if factor.label]


def pick(file: File, request: Request, submissions: list[dict[str, Any]], problems: list[Problem]) -> None:
    for factor, value, source in _offers(file, request, submissions, problems):
        if value and factor not in file.picked:
            file.picked[factor] = Factor(factor, value, source)
    own = [replace(factor, label=factor.value) for name, factor in file.picked.items() if name not in _NO_LABELS]
    if file.picked["model"].source == "folder" and any(factor.factor != "variant" for factor in own):
        file.picked["model"] = Factor("model", "/".join(factor.value for factor in own), "paths")
        own = [replace(factor, label=None) for factor in own]
    columns = json.loads(file.own_factors) if file.own_factors else []
    of_table = [Factor(name, value, "table", label=label) for name, value, label in columns]
    file.factors, file.written_model = own + of_table, file.name


def keep_models_apart(files: list[File]) -> None:
    """A name that someone gave to a table of several models is of them all, so each keeps its own as a label."""
    given = (file for file in files if file.is_home_made and file.picked["model"].source in ("submission", "paths"))
    for own in group_by(given, lambda file: file.source_file).values():
        for file in own if len({file.model for file in own}) > 1 else ():
            file.factors.insert(0, Factor("name", file.model, "table", label=file.model))


def _offers(
    file: File, request: Request, submissions: list[dict[str, Any]], problems: list[Problem]
) -> Iterator[tuple[str, str | None, str]]:
    """In order of precedence. The nearest submission comes first, and only the first pattern is tried."""
    if pattern := request.paths:
        yield from _matched(file, pattern, request.folders or ["runs"], problems)
    for submission in submissions:
        if not pattern and submission["paths"]:
            yield from _matched(file, pattern := submission["paths"], [submission["folder"]], problems)
        yield "model", submission["model"], "submission"
        yield "checkpoint", submission["checkpoint"], "submission"
    yield "model", file.model, file.model_source
    yield "checkpoint", file.own_checkpoint, "file" if file.checkpoint else "folder"


def _matched(file: File, pattern: str, folders: Iterable[str], problems: list[Problem]) -> list[tuple[str, str, str]]:
    if (fields := _pattern(pattern).match(below := path_below(file.source_file, folders))) is None:
        message = f"{below} doesn't match the paths pattern {pattern}, so the pattern doesn't name it."
        problems.append(Problem(file.source_file, "warning", "unmatched_path", message))
    return [({"step": "checkpoint"}.get(factor, factor), value, "paths") for factor, value in (fields or {}).items()]

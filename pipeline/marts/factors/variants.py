"""The factors that set a model's runs apart: their arguments, their seeds, and where they lie."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from pipeline.core.errors import did_you_mean
from pipeline.core.names import HARNESS
from pipeline.core.request import Side
from pipeline.marts.factors.arguments import ArgumentRules
from pipeline.marts.factors.offers import Factor, File
from pipeline.schema.staged import Problem

PLACES = ("folder", "file", "heading")  # what --split-by takes, besides arguments
_SEED = re.compile(r"(.*[._])?seed")
_TIME = re.compile(r"\d{4}-?\d\d-?\d\d[\dT_.:-]*")
_NAMED_SEED = re.compile(r"seed\D?\d+", re.IGNORECASE)


def unknown_keys(files: list[File], asked: Iterable[tuple[str, str]]) -> Iterator[Problem]:
    """`asked` are the keys of `split_by`, each with the file that asks for it."""
    keys = {key for arguments in {file.arguments for file in files if asked} for key in json.loads(arguments or "{}")}
    known = {*keys, *(part for key in keys for part in key.split(".")), *PLACES, "model_sha", "tool"}
    for key, source_file in asked:
        if key not in known:
            message = f"no run has the model argument {key}, so it splits nothing.{did_you_mean(key, known)}"
            yield Problem(source_file, "warning", "unknown_split", message)


def add_arguments(models: dict[File, str], rules: ArgumentRules) -> None:
    """An argument that changes the model joins its name. A name that someone gave stays, unless its runs differ."""
    given = {f: (model, *f.labels) for f, model in models.items() if _is_given(f) and f.arguments is not None}
    n_files = Counter(given.values())
    n_with = Counter((row, label) for f, row in given.items() for label in {a.label for a in rules.read(f.arguments)})
    for file in models:
        row = given.get(file)
        for argument in rules.read(file.arguments):
            factor = Factor(argument.key, argument.value, "arguments")
            is_telling = argument.effect == "name" and (not row or n_with[row, argument.label] < n_files[row])
            if is_telling or (file.split_by and any(map(argument.answers_to, file.split_by))):
                factor.label = argument.label
            elif argument.effect == "none":
                continue
            elif argument.effect != "name":
                factor.role = "repeat" if file.tool != HARNESS and _SEED.fullmatch(argument.key) else "other"
            file.factors.append(factor)
        if sha := file.model_sha:
            is_asked = "model_sha" in file.split_by
            use = ("name", f"model_sha={sha[:7]}") if is_asked else ("other", None)
            file.factors.append(Factor("model_sha", sha[:7], "file", *use))
        if "tool" in file.split_by:
            file.factors.append(Factor("tool", file.tool, "file", label=file.tool))


def _is_given(file: File) -> bool:
    return file.picked["model"].source in ("submission", "paths") or "variant" in file.picked


def add_sides(rows: dict[File, object], sides: Iterable[Side]) -> None:
    """Where a path that is compared would share a row with other files, each path's label tells them apart."""
    side_of = {name: side._replace(files=()) for side in sides for name in side.files}
    sides_in = defaultdict(set)
    for file, row in rows.items():
        sides_in[row].add(side_of.get(file.source_file))
    for file, row in rows.items():
        is_shared = len(sides_in[row]) > 1 and any(other and other.is_compared for other in sides_in[row])
        if is_shared and (side := side_of.get(file.source_file)):
            file.factors.append(Factor("side", side.label, "options", label=side.label))


def repeats(rows: dict[File, object]) -> dict[File, tuple[str, str]]:
    """Each seeded run's seeds, and the conditions that it must share with another for the two to be repeats.

    A folder may tell what the files don't, such as bf16 or int4. Seeds share theirs, or all of it but the seed.
    """
    seeded = {file for file in rows for factor in file.factors if factor.role == "repeat"}
    seeds = {file: "|".join(re.escape(own.value) for own in file.factors if own.role == "repeat") for file in seeded}
    folders = {file: _TIME.sub("", file.source_file.rpartition("/")[0]) for file in seeds}
    n_seeds = Counter(place for place, _ in {((rows[file], folders[file]), seeds[file]) for file in seeds})
    found = {}
    for file, folder in folders.items():
        if n_seeds[rows[file], folder] == 1 and _NAMED_SEED.search(folder):
            folder = _NAMED_SEED.sub("", folder)
        elif n_seeds[rows[file], folder] == 1:
            folder = re.sub(rf"(?<![\d.])(?:{seeds[file]})(?![\d.])", "", folder, count=1)
        others = [(other.factor, other.value) for other in file.factors if other.role == "other"]
        found[file] = seeds[file], json.dumps([folder, *others])
    return found

"""The settings that set a model's runs apart: their arguments, and the side of a comparison that they are on."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from pipeline.core.grouping import group_by
from pipeline.core.naming import STEP
from pipeline.core.request import Side
from pipeline.marts.factors.arguments import ArgumentRules
from pipeline.marts.factors.labels import SEED
from pipeline.marts.factors.measured import Measured
from pipeline.marts.factors.offers import Factor, File
from pipeline.marts.factors.seeds import SEED_ARGUMENT


def add_arguments(models: dict[File, str], rules: ArgumentRules) -> None:
    """An argument that changes the model joins its name. A name that someone gave stays, unless its runs differ."""
    given = {f: (model, *f.labels) for f, model in models.items() if f.is_named and f.arguments is not None}
    n_files = Counter(given.values())
    n_with = Counter((row, label) for f, row in given.items() for label in {a.label for a in rules.read(f.arguments)})
    for file in models:
        row = given.get(file)
        for argument in rules.read(file.arguments):
            factor = Factor(argument.key, argument.value, "arguments")
            is_telling = (
                argument.effect == "name"
                and not file.is_home_made
                and (not row or n_with[row, argument.label] < n_files[row])
            )
            if is_telling or (file.split_by and any(map(argument.answers_to, file.split_by))):
                factor.label = argument.label
            elif argument.effect == "none":
                continue
            elif argument.effect != "name" or file.is_home_made:
                factor.role = "repeat" if SEED_ARGUMENT.fullmatch(argument.key) else "other"
            file.factors.append(factor)
        if sha := file.model_sha:
            is_asked = "model_sha" in file.split_by
            use = ("name", f"model_sha={sha[:7]}") if is_asked else ("other", None)
            file.factors.append(Factor("model_sha", sha[:7], "file", *use))
        if "tool" in file.split_by:
            file.factors.append(Factor("tool", file.tool, "file", label=file.tool))


def split_by_argument(files: list[File], rules: ArgumentRules, measured: Measured) -> None:
    """Any other argument makes rows where rival runs differ in it, unless arguments.csv says that it is slight."""

    def unlisted(file: File) -> dict[str, str]:
        effects = ("unlisted", "name") if file.is_home_made else ("unlisted",)
        own = (a for a in rules.read(file.arguments) if a.effect in effects and not SEED_ARGUMENT.fullmatch(a.key))
        return {argument.key: STEP.sub("", SEED.sub("", argument.value)) for argument in own}

    if len({file.arguments for file in files}) < 2:
        return
    values = {file: unlisted(file) for file in files if file.arguments is not None}
    rivals, keys = list(measured.rivals(values)), set()
    for key in sorted({key for own in values.values() for key in own}, key=lambda key: (key != "backend", key)):
        apart = [part for own in rivals for part in group_by(own, lambda file: values[file].get(key)).values()]  # noqa: B023
        if len(apart) > len(rivals):  # so one that only goes with an earlier one stays out of the name
            rivals = apart
            keys.add(key)
    for file in values if keys else ():
        shown = {argument.key: argument.label for argument in rules.read(file.arguments) if argument.key in keys}
        for factor in (factor for factor in file.factors if factor.factor in shown):
            factor.role, factor.label = "name", shown[factor.factor]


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

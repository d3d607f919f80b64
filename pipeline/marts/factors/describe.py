"""The step that gives each run and samples log its factors, and then renders its model from them."""

from msgspec.structs import astuple

from pipeline.core.naming import with_variant
from pipeline.marts.database import Database
from pipeline.marts.factors import path_names, variants
from pipeline.marts.factors.arguments import ArgumentRules
from pipeline.marts.factors.names import Name, Names
from pipeline.marts.factors.offers import Factor, File, pick
from pipeline.marts.factors.submissions import Submissions, nearest
from pipeline.schema.declare import Row
from pipeline.schema.staged import Problem

_OPTIONS = "(options)"  # stands for a file in a problem with the options of `rank`
# Of the copies of a run, its latest printed summary stands for it.
_FILES = r"""
    select source_file, run_id, kind, tool, model, model_source, checkpoint, arguments, model_sha, headings,
        coalesce(run_at, named_at)
    from (from stg_run union all by name from stg_log)
    anti join (from int_submitted where excluded_by is not null) using (source_file)
    where $1 = [] or list_contains($1, tool)
    qualify run_id is null or row_number() over (
        partition by run_id
        order by '.json' in source_file, regexp_extract(parse_filename(source_file), '\d+_\d+') desc, source_file
    ) = 1
"""


class Owner(Row):
    source_file: str
    run_id: int | None
    model: str
    model_source: str
    weights: str  # the model without its variant
    written_model: str  # these two are as given, and a command is compared with them
    written_checkpoint: str | None
    own_model: str | None  # the name in the file, where it has one, and the model that this stands for
    own_name: str | None
    checkpoint: str | None = None
    seeds: str | None = None
    conditions: str | None = None


class RunFactor(Row):
    run_id: int
    factor: str
    value: str
    source: str
    role: str
    label: str | None


class ModelName(Row):
    name: str
    model: str
    step: str | None
    base: str  # of the name, without an adapter or a variant


def describe_files(db: Database) -> None:
    files = [File(*row) for row in db.rows(_FILES, list(db.request.tools))]
    db.store("int_option_problem", Problem, _pick(db, files))
    path_names.lengthen_guesses(db, files)
    names = Names(db, {file.name for file in files}, {file.model for file in files if file.model_source == "file"})
    _add_variants(db, files, names)
    owners = {file: _owner(file, names) for file in files}
    _join_revisions(owners)
    for file, repeat in variants.repeats({file: (row.model, row.checkpoint) for file, row in owners.items()}).items():
        owners[file].seeds, owners[file].conditions = repeat
    db.store("int_owner", Owner, list(owners.values()))
    db.store("int_factor", RunFactor, [row for file in files for row in _factors(file, owners[file], names)])
    db.store("int_model_name", ModelName, _model_names(files, names))


def _pick(db: Database, files: list[File]) -> list[Problem]:
    submissions, asked = Submissions(db), {(key, _OPTIONS) for key in db.request.split_by if files}
    problems: list[Problem] = []
    for file in files:
        pick(file, db.request, above := submissions.above(file.source_file), problems)
        file.split_by = db.request.split_by
        if above and (splitting := nearest(above, "split_by")):
            keys = [key for key in splitting["split_by"] if key not in file.split_by]
            file.split_by = [*file.split_by, *keys]
            asked.update((key, splitting["source_file"]) for key in keys)
    return [*problems, *variants.unknown_keys(files, asked)]


def _add_variants(db: Database, files: list[File], names: Names) -> None:
    models = {file: names.resolve(file.name)[0].lower() for file in files}
    path_names.add_places(db, models)
    variants.add_arguments(models, ArgumentRules(db))
    owners = {file: _owner(file, names) for file in files if db.request.sides}
    variants.add_sides({file: (row.model.lower(), row.checkpoint) for file, row in owners.items()}, db.request.sides)


def _owner(file: File, names: Names) -> Owner:
    model, name = names.resolve(file.name, *(labels := file.labels))
    own_model = file.model if file.model_source == "file" else None
    own_name, own = names.resolve(own_model) if own_model else (None, Name(""))
    checkpoint = _checkpoint(file, name.step, own.step)
    return Owner(
        file.source_file, file.run_id, model, file.picked["model"].source, name.base + name.adapter,
        with_variant(file.name, labels), checkpoint, own_model, own_name, checkpoint,
    )  # fmt: skip


def _checkpoint(file: File, name_step: str | None, own_step: str | None) -> str | None:
    """The step that ends a name joins the checkpoint. One that someone gave replaces that of the file's name."""
    picked, step = file.picked.get("checkpoint"), name_step or own_step
    said = picked.value if picked and picked.value != "main" else None
    if not step or (not name_step and (said or "main") != (file.own_checkpoint or "main")):
        return said
    return step if not said or said in step else f"{step}+{said}"


def _join_revisions(owners: dict[File, Owner]) -> None:
    """A revision that is the same commit as main is not another checkpoint."""
    mains = {(row.model, file.model_sha[:7]) for file, row in owners.items() if file.model_sha and not row.checkpoint}
    for file, row in owners.items():
        is_revision = (picked := file.picked.get("checkpoint")) and picked.value == row.checkpoint
        if is_revision and (row.model, (file.model_sha or row.checkpoint or "")[:7]) in mains:
            row.checkpoint = None


def _factors(file: File, owner: Owner, names: Names) -> list[RunFactor]:
    factors = [Factor("model", owner.weights, owner.model_source), *file.factors]
    if owner.checkpoint:
        factors.append(Factor("checkpoint", owner.checkpoint, file.picked.get("checkpoint", factors[0]).source))
    if (variant := names.parsed[file.name].variant.strip(" ()")) and "variant" not in file.picked:
        factors.append(Factor("variant", variant, owner.model_source, label=variant))
    return [RunFactor(file.run_id, *astuple(factor)) for factor in factors if file.run_id is not None]


def _model_names(files: list[File], names: Names) -> list[ModelName]:
    """Each name as written, alone and with its labels, and each model under its own."""
    written = {(name,) for name in names.parsed} | {(file.name, *file.labels) for file in files}
    as_written, as_rendered = {}, {}
    for name, *labels in sorted(written):
        model, parts = names.resolve(name, *labels)
        base = name.partition(" (")[0].partition("+")[0] if parts.step else parts.base
        as_written[with_variant(name, labels)] = model, parts.step, base
        as_rendered[model] = model, None, parts.base
    return [ModelName(name, *known) for name, known in (as_rendered | as_written).items()]

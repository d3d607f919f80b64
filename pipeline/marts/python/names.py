"""The step that names each file: from `paths`, a submission or the file, with the variant that sets it apart."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from pipeline.core.errors import did_you_mean
from pipeline.core.naming import Naming, PathPattern, Side, path_below, with_variant
from pipeline.marts.database import Database
from pipeline.marts.python.arguments import ArgumentRules
from pipeline.marts.python.path_names import Guess, Place, differing_parts, lengthened, telling_parts
from pipeline.read.lm_eval import paths
from pipeline.schema.declare import Row
from pipeline.schema.staged import Problem

OPTIONS = "(options)"  # stands for a file in a problem with the options of `rank`
_PLACES = ("folder", "file", "heading")


_Scores = dict[int, list[tuple[str, str | None, str, str, int | None, float]]]


class FileName(Row):
    file_no: int
    name: str
    model_source: str
    checkpoint: str | None


class RunArgument(Row):
    arguments: str
    argument: str
    value: str


@dataclass(eq=False, slots=True)
class _File:
    """A row of int_file."""

    file_no: int
    source_file: str
    name: str
    model_source: str
    checkpoint: str | None
    arguments: str | None
    model_sha: str | None
    headings: list[str] | None
    split_by: list[str] | None
    split_by_file: str | None
    paths: str | None
    paths_file: str | None
    is_model_nearer: bool
    uses_file_name: bool
    tool: str
    variants: list[str] = field(default_factory=list)
    is_given: bool = False


def name_files(db: Database) -> None:
    rules = ArgumentRules(db)
    files = [_File(*row) for row in db.rows("select * exclude (run_id, own_model, own_checkpoint) from int_file")]
    for file in files:
        file.is_given = file.model_source == "submission"
        file.split_by = [*db.naming.split_by, *(file.split_by or ())]
    problems = [*_apply_patterns(files, db.naming), *_unknown_keys(files, db.naming)]
    _lengthen_guesses(db, [file for file in files if file.model_source in ("folder", "heading")])
    aliases = dict(db.rows("select alias, model from int_alias"))
    groups = {file: aliases.get(lowered := file.name.lower().rstrip("/"), lowered).lower() for file in files}
    _split_by_place(db, groups)
    _add_arguments(groups, rules)
    _split_sides(groups, db.naming.sides)
    names = [FileName(f.file_no, with_variant(f.name, f.variants), f.model_source, f.checkpoint) for f in files]
    unnamed = [
        RunArgument(arguments, argument.key, argument.value)
        for arguments in {file.arguments for file in files if file.arguments}
        for argument in rules.read(arguments)
        if argument.effect in ("slight", "unlisted")
    ]
    db.store("int_file_name", FileName, names)
    db.store("int_argument", RunArgument, unnamed)
    db.store("int_option_problem", Problem, problems)


def _apply_patterns(files: list[_File], naming: Naming) -> Iterator[Problem]:
    patterns = {text: PathPattern(text) for text in {naming.paths, *(file.paths for file in files)} if text}
    for file in files:
        if not (text := naming.paths or file.paths):
            continue
        folders = naming.folders if naming.paths else [(file.paths_file or "").rpartition("/")[0]]
        below = path_below(file.source_file, folders)
        if (fields := patterns[text].match(below)) is None:
            message = f"{below} doesn't match the paths pattern {text}, so the pattern doesn't name it."
            yield Problem(file.source_file, "warning", "unmatched_path", message)
            continue
        if "model" in fields and (naming.paths or not file.is_model_nearer):
            file.name, file.model_source, file.is_given = fields["model"], "paths", True
        if "variant" in fields:
            file.variants, file.is_given = [fields["variant"]], True
        file.checkpoint = fields.get("checkpoint", file.checkpoint)


def _unknown_keys(files: list[_File], naming: Naming) -> Iterator[Problem]:
    asked = {(key, OPTIONS if key in naming.split_by else f.split_by_file) for f in files for key in f.split_by or ()}
    keys = {key for arguments in {file.arguments for file in files if asked} for key in json.loads(arguments or "{}")}
    known = {*keys, *(part for key in keys for part in key.split(".")), *_PLACES, "model_sha", "tool"}
    for key, source_file in asked:
        if key not in known:
            message = f"no run has the model argument {key}, so it splits nothing.{did_you_mean(key, known)}"
            yield Problem(source_file or OPTIONS, "warning", "unknown_split", message)


def _scores(db: Database, files: list[_File]) -> _Scores:
    query = """
        select file_no, 
            list((coalesce(lookup_name, task), root, metric, filter || int_file.tool, n_shot, round(value, 4)))
        from (from int_file where file_no in (select unnest(?))) as int_file
        inner join stg_measurement using (run_id)
        group by file_no
    """
    return defaultdict(list, db.rows(query, [file.file_no for file in files]) if files else [])


def _by_protocol(file: _File, scores: _Scores) -> dict[tuple[object, ...], float]:
    return {(file.checkpoint, *score[:-1]): score[-1] for score in scores[file.file_no]}


def _lengthen_guesses(db: Database, files: list[_File]) -> None:
    scores, guesses = _scores(db, files), {}
    for file in files:
        path = paths.path_name(file.source_file, {score[0] for score in scores[file.file_no]}, file.uses_file_name)
        if file.model_source == "heading":
            path = paths.PathName(file.name, (*path.above, path.name), (), paths.is_model_name(file.name))
        guesses[file] = Guess(path._replace(name=file.name), _by_protocol(file, scores))
    for file, name in lengthened(guesses).items():
        file.name = name


def _split_by_place(db: Database, groups: dict[_File, str]) -> None:
    files = [file for file in groups if not set(file.split_by or ()).isdisjoint(_PLACES)]
    scores, places = _scores(db, files), {}
    tasks = frozenset(root or task for own in scores.values() for task, root, *_ in own)
    for file in files:
        *folders, name = file.source_file.split("/")
        parts = {"folder": folders, "file": [name], "heading": file.headings or []}
        path = tuple(part for key in _PLACES if key in (file.split_by or ()) for part in parts[key])
        places[file] = Place(groups[file], path, telling_parts(path, file.name, tasks), _by_protocol(file, scores))
    for file, variant in differing_parts(places).items():
        file.variants += [variant] if variant else []


def _split_sides(groups: dict[_File, str], sides: tuple[Side, ...]) -> None:
    """Where a path that is compared has the same name as other files, each path's label tells them apart."""
    side_of = {name: side for side in sides for name in side.files}
    rows: dict[tuple[object, ...], list[_File]] = defaultdict(list)
    for file, group in groups.items() if sides else ():
        rows[group, None if file.checkpoint == "main" else file.checkpoint, *file.variants].append(file)
    for files in rows.values():
        own = {side_of.get(file.source_file) for file in files}
        if len(own) > 1 and any(side and side.is_compared for side in own):
            for file in files:
                file.variants += [side_of[file.source_file].label] if file.source_file in side_of else []


def _add_arguments(groups: dict[_File, str], rules: ArgumentRules) -> None:
    """A name that someone gave stays as it is, unless its runs differ."""
    given = {f: (group, *f.variants) for f, group in groups.items() if f.is_given and f.arguments is not None}
    n_files = Counter(given.values())
    n_with = Counter(
        (group, label) for f, group in given.items() for label in {a.label for a in rules.read(f.arguments)}
    )
    for file in groups:
        group, asked = given.get(file), file.split_by or ()
        file.variants += [
            argument.label
            for argument in rules.read(file.arguments)
            if (argument.effect == "name" and (not group or n_with[group, argument.label] < n_files[group]))
            or (asked and any(map(argument.answers_to, asked)))
        ]
        if file.model_sha and "model_sha" in asked:
            file.variants.append(f"model_sha={file.model_sha[:7]}")
        if "tool" in asked:
            file.variants.append(file.tool)

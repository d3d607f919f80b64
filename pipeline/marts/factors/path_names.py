"""How much of a path it takes to tell runs apart. That depends on what they ran, and never on their scores."""

import functools
import itertools
import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from pipeline.core.grouping import group_by
from pipeline.core.naming import STEP
from pipeline.core.values import slug
from pipeline.marts.database import Database
from pipeline.marts.factors.offers import Factor, File
from pipeline.marts.factors.variants import PLACES
from pipeline.read.lm_eval import paths

Tasks = dict[File, list[tuple[Any, ...]]]  # each task with its group and its protocol


class _Place(NamedTuple):
    model: str
    path: tuple[str, ...]


def _tasks(db: Database, files: list[File]) -> Tasks:
    query = """
        select run_id, list(distinct (coalesce(lookup_name, task), root, metric, filter, n_shot, tool))
        from stg_measurement
        where run_id in (select unnest(string_split(?, ' '))::bigint)
        group by run_id
    """
    ids = " ".join(str(file.run_id) for file in files if file.run_id is not None)
    found = dict(db.rows(query, ids)) if ids else {}
    return {file: found.get(file.run_id, []) for file in files}


def _compete(places: dict[File, object], tasks: Tasks) -> bool:
    """Whether runs in different places would fill one cell. Files of the same moment are copies of one run."""
    seen: dict[object, set[tuple[object, object]]] = defaultdict(set)
    for file, place in places.items():
        for task in tasks[file]:
            seen[file.own_checkpoint, task].add((place, file.time or file))
    return any(all(len(set(column)) > 1 for column in zip(*pairs, strict=True)) for pairs in seen.values())


def lengthen_guesses(db: Database, files: list[File]) -> None:
    """`bf16` becomes `owl-7b/bf16` where another model has a `bf16` too. A hub id is whole as it is."""
    tasks = _tasks(db, [file for file in files if file.picked["model"].source in ("folder", "heading")])
    guesses = {file: guess for file in tasks if not (guess := _guess(file, tasks)).is_complete}
    depths: Counter[tuple[str, ...]] = Counter()  # shared, so that sibling folders are named alike

    def name_of(file: File) -> str:
        above = guesses[file].above
        return "/".join((*above[len(above) - depths[above] :], file.name))

    def needs_parent(name: str, alike: list[File]) -> bool:
        """A name with no size in it, such as `fp8`, is another thing under each model's folder."""
        models = {tuple(filter(paths.SIZE.search, guesses[file].above)) for file in alike}
        is_sizeless = len(models) > 1 and not paths.SIZE.search(name)
        return is_sizeless or _compete({file: guesses[file].above for file in alike}, tasks)

    def too_short() -> set[tuple[str, ...]]:
        groups = group_by(guesses, name_of).items()
        aboves = {guesses[file].above for name, alike in groups if needs_parent(name, alike) for file in alike}
        return {above for above in aboves if depths[above] < len(above)}

    while short := too_short():
        depths.update(short)
    for name, alike in group_by(guesses, name_of).items():
        needs_rest = _compete({file: guesses[file].below for file in alike}, tasks)
        for file in alike:
            file.picked["model"].value = "/".join((name, *guesses[file].below)) if needs_rest else name


def _guess(file: File, tasks: Tasks) -> paths.PathName:
    path = paths.path_name(file.source_file, {task[0] for task in tasks[file]}, file.kind not in (None, "typed"))
    if file.model_source == "heading":
        return paths.PathName(file.name, (*path.above, path.name), (), paths.is_model_name(file.name))
    return path


@functools.lru_cache(maxsize=1024)
def _telling_parts(path: tuple[str, ...], model: str, tasks: frozenset[str]) -> tuple[str, ...]:
    """Without what the row or column says already: the harness's org__name folder, a step, tasks and shots."""
    names = "|".join(map(re.escape, sorted(tasks, key=len, reverse=True)))
    said = re.compile(rf"[-_. ,+]*(?:{STEP.pattern}|(?<![^\W_])(?:{names}|\d+[-_]?shots?)(?![^\W_]))", re.IGNORECASE)
    own = (paths.without_extension(part) for part in path if "__" not in part or slug(part) != slug(model))
    return tuple(filter(None, (said.sub("", part).strip("-_. ") for part in own)))


def add_places(db: Database, models: dict[File, str]) -> None:
    """For `--split-by folder`: what the model's other paths don't share. A lone path keeps what tells others' apart."""
    tasks = _tasks(db, [file for file in models if not set(file.split_by).isdisjoint(PLACES)])
    names = frozenset(root or task for own in tasks.values() for task, root, *_ in own)
    whole = {file: _Place(models[file], _path(file)) for file in tasks}
    short = {file: _Place(model, _telling_parts(path, file.name, names)) for file, (model, path) in whole.items()}
    alike = group_by(short, short.__getitem__).items()
    blurred = {place.model for place, files in alike if _compete({file: whole[file] for file in files}, tasks)}
    used = {file: whole[file] if place.model in blurred else place for file, place in short.items()}
    of_model = group_by(set(used.values()), lambda place: place.model)
    own: dict[_Place, tuple[str, ...]] = {}
    for places in of_model.values():
        start = _n_shared([place.path for place in places])
        end = _n_shared([place.path[start:][::-1] for place in places])
        own |= {place: place.path[start : len(place.path) - end] for place in places}
    telling = {part for parts in own.values() for part in parts}
    for file, place in used.items():
        if label := "/".join(
            own[place] if len(of_model[place.model]) > 1 else filter(telling.__contains__, place.path)
        ):
            file.factors.append(Factor("place", label, "folder", label=label))


def _path(file: File) -> tuple[str, ...]:
    *folders, name = file.source_file.split("/")
    parts = {"folder": folders, "file": [name], "heading": file.headings or []}
    return tuple(part for key in PLACES if key in file.split_by for part in parts[key])


def _n_shared(paths: list[tuple[str, ...]]) -> int:
    """How many parts they all start with."""
    return len(list(itertools.takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))

"""The shortest name that says what each row is, and tells it from the others."""

import re
from collections.abc import Iterator

from pipeline.core.grouping import group_by
from pipeline.core.naming import with_variant
from pipeline.marts.factors.labels import SEED, TIME, Label, Labels, without, words
from pipeline.marts.factors.names import Name
from pipeline.marts.factors.offers import File
from pipeline.read.lm_eval.paths import SIZE

_VAGUE = re.compile(  # what people call a folder of weights, whatever they are
    r"(?i)(?:(?:hf|huggingface|final|last|latest|best|merged|exports?|converted|weights|models?|checkpoints?|ckpts?|"
    r"adapters?|out|outputs?|runs?|saves?|saved|tmp|scratch|home|data|workspace|lm|v)\d*|[-_.*\d])*"
)


def display_names(models: dict[str, Name], rows: dict[str, list[File]], labels: Labels) -> dict[str, str]:
    """Each model takes the first of its names that no other model would take."""
    local = {model: rows[model] for model, name in models.items() if model in rows and _is_local(name, rows[model])}
    labels.load([file for files in local.values() for file in files])
    own_labels = _own_labels(local, labels)
    offers = {
        model: _names(name, rows.get(model, []), own_labels.get(model), model in local)
        for model, name in models.items()
    }
    taken: dict[str, str | None] = {model: next(names) for model, names in offers.items()}  # None once they run out

    def clashes() -> list[str]:
        groups = group_by(taken, lambda model: (taken[model] or model).lower()).values()
        return [model for alike in groups if len(alike) > 1 for model in alike if taken[model] is not None]

    while clashing := clashes():
        taken.update({model: next(offers[model], None) for model in clashing})
    return {model: name or model for model, name in taken.items()}


def _is_local(name: Name, files: list[File]) -> bool:
    """Whether its weights go by a path on their owner's machine, which nobody else would know them by."""
    first, *rest = name.base.split("/")
    is_path = len(rest) > 1 or bool(rest and (_VAGUE.fullmatch(first) or _VAGUE.fullmatch(rest[0])))
    sources = {file.picked["model"].source for file in files}
    return is_path and sources.isdisjoint(("folder", "heading", "submission", "paths"))


def _own_labels(rows: dict[str, list[File]], labels: Labels) -> dict[str, Label]:
    """The parts of each row's paths that all of its runs have, and not all rows."""
    paths = {model: [labels.of[file] for file in files if not file.original] or [()] for model, files in rows.items()}
    shared = {model: [part for part in own[0] if all(part in it for it in own)] for model, own in paths.items()}
    everywhere = set.intersection(*map(set, shared.values())) if shared else set()
    tops = {model: rows[model][0].source_file.partition("/")[0] for model in rows if len(rows) == 1}
    return {
        model: tuple(part for part in own if part not in everywhere) if not tops else tuple(own[1:][-1:])
        for model, own in shared.items()
    }


def _names(name: Name, files: list[File], label: Label | None, is_local: bool) -> Iterator[str]:
    """From the shortest to the longest."""
    variants = name.variant.strip(" ()").split(", ") if name.variant.endswith(")") else []
    given = {own.label for file in files for own in file.factors if own.factor == "place" or own.source == "paths"}
    places = [text for text in variants if text in given and not _is_patterns_variant(text, files)]
    others = [text for text in variants if text not in places]
    adapter = "+".join(_telling(own)[-1] for own in name.adapter.split("+") if own)
    has_owner = _is_hub_id(name.base, files) and not _VAGUE.fullmatch(name.base.partition("/")[2])  # lab/v1 stays whole
    parts = _telling(name.base) if is_local or has_owner else [name.base]

    def named(*texts: str) -> str:
        kept = [text for text in texts if not any(_says(other, text) for other in texts if other != text)]
        own = "/".join(dict.fromkeys(kept or texts))
        return with_variant(own, others) if variants else own + name.variant

    def weights(n_parts: int) -> str:
        return "/".join(parts[-n_parts:]) + (f"+{adapter}" if adapter else "")

    label = tuple(places) or label or ()
    if is_local and places and all(file.is_named for file in files):
        yield named(*places)
    if not is_local and any(file.picked["model"].source == "folder" for file in files):
        last = name.base.rpartition("/")[2]
        yield from [named(last, *places)] if SIZE.search(last) and not SIZE.fullmatch(last) else []
    if (
        is_local
        and re.search(r"[^\W\d_]", "".join(label))
        and not (SIZE.search(weights(1)) or _says(weights(1), "/".join(label)))
    ):
        yield named(*label[-1:] if not places else label)
        yield named(*label)
    yield named(weights(1), *places)
    if is_local:
        yield named(weights(1), *label[-1:] if not places else label)
        yield named(weights(1), *label)
    for n_parts in range(2, min(len(parts), 3) + 1):
        yield named(weights(n_parts), *places)
    if is_local:
        yield named("/".join(name.base.split("/")[-2:]) + name.adapter, *places)


def _is_patterns_variant(text: str, files: list[File]) -> bool:
    return any("variant" in file.picked and file.picked["variant"].value == text for file in files)


def _is_hub_id(name: str, files: list[File]) -> bool:
    """Not `owl-7b/bf16` or a name that was made of several folders, whose start is no owner."""
    guessed = [file for file in files if file.picked["model"].source in ("folder", "heading", "paths")]
    is_guessed = any(name.replace("/", "__") not in file.source_file for file in guessed)
    return bool(re.fullmatch(r"\w[\w.-]*/[\w.-]+", name)) and not SIZE.search(name.partition("/")[0]) and not is_guessed


def _telling(path: str) -> list[str]:
    """The parts of a path that say something, without their times unless it is a hub id, which may end in one."""
    parts = (part if path.count("/") == 1 else without(TIME, SEED.sub("\0", part)) for part in path.split("/"))
    told = [part.replace("*", "").strip("-_") for part in parts if not _VAGUE.fullmatch(part)]
    if len(told) > 1 and SIZE.fullmatch(told[-1]):  # as in owl/7B
        told[-2:] = ["/".join(told[-2:])]
    return told or [path.split("/")[-1]]


def _says(text: str, other: str) -> bool:
    return set(words((other,))) < set(words((text,))) or (words((other,)) == words((text,)) and text > other)

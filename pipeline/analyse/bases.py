"""Which entries are plainly of another base model than a baseline."""

import re
from collections import Counter

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.core.levels import identity
from pipeline.read import words
from pipeline.read.lm_eval.paths import SIZE

Words = frozenset[str]
_HUB_ID = re.compile(r"\w[\w.-]*/[\w.-]+")


def _weights(marts: Marts) -> dict[str, str]:
    """By entry_id: its model without the variant."""
    runs = "(select entry_id, value from dim_factor inner join dim_run using (run_id) where factor = 'model')"
    query = f"select entry_id, coalesce(min(value), min(model)) from dim_entry left join {runs} using (entry_id)"
    return dict(marts.connection.sql(f"{query} group by entry_id").fetchall())


def base_names(marts: Marts) -> dict[str, str]:
    """By entry_id: its weights' name without the owner or a quantisation."""
    names = {entry_id: words.without_scheme(_name(own)) for entry_id, own in _weights(marts).items()}
    return {entry_id: re.sub(r"(?i)^meta-|-hf$", "", name) for entry_id, name in names.items()}


def of_other_bases(marts: Marts, baseline: Record, entries: list[Record]) -> list[Record]:
    """An entry whose name tells nothing is kept.

    models.csv decides where it names a baseline. Otherwise an entry is of another base if its name has another size or
    is of another family, or if it is one of a second model and its variants.
    """
    listed = dict(marts.connection.sql("select model, baseline from dim_model where baseline is not null").fetchall())
    weights = _weights(marts)
    names = {row["entry_id"]: _name(weights[row["entry_id"]]) for row in (baseline, *entries)}
    stems = {entry_id: _stem(name) for entry_id, name in names.items()}
    own_name, own = names[baseline["entry_id"]], stems[baseline["entry_id"]]
    n_models = Counter({row["model"]: stems[row["entry_id"]] for row in (baseline, *entries)}.values())
    roots = {
        stems[entry_id]
        for entry_id, name in names.items()
        if not words.COMPRESSION.search(words.FULL_PRECISION.sub("", name))
    }

    def is_other(entry: Record) -> bool:
        name, stem = names[entry["entry_id"]], stems[entry["entry_id"]]
        if entry["model"] in listed:
            return not marts.find([baseline], listed[entry["model"]], by_part=False)
        if entry["model"] in listed.values() or not (_sizes(baseline) <= _sizes(entry) or not _sizes(entry)):
            return bool(entry["model"] != baseline["model"])
        if not own or not stem or stem == own:
            return False
        has_variants = stem in roots and n_models[stem] > 1 and n_models[own] > 1
        if not any(word.isalpha() and len(word) > 2 for word in own & stem):
            return has_variants or (words.is_model(name) and words.is_model(own_name))
        # A variant's name may add words to its base's or lack some, but an instruct model is a base of its own.
        is_other_stage = bool(words.STAGE.search(" ".join(own ^ stem))) or "it" in own ^ stem
        if (
            all(_HUB_ID.fullmatch(weights[row["entry_id"]]) for row in (entry, baseline))
            and _sizes(entry)
            and _sizes(baseline)
        ):
            # On the hub, a word before the size makes another model, as Coder does. So does the lack of Instruct.
            lacks_stage = is_other_stage and stem < own and not words.COMPRESSION.search(name)
            if lacks_stage or not _start(name).endswith(_start(own_name)):
                return True
        return has_variants and (is_other_stage or not (own < stem or stem < own))

    return list(filter(is_other, entries))


def _name(weights: str) -> str:
    """The last part of a path, or the one above where that names a model and the last is only a precision."""
    *above, last = weights.partition("+")[0].split("/")
    return f"{above[-1]}-{last}" if above and not _stem(last) and words.is_model(above[-1]) else last


def _stem(name: str) -> Words:
    """A name's words up to its quantisation, without those that only say that it has none."""
    bare = "" if words.COMPRESSION.match(name) else words.BASELINE.sub("", words.without_scheme(name))
    return frozenset(re.findall(r"[a-z]+|\d+", bare.lower().replace(".", ""))) - {"hf", "meta"}


def _start(name: str) -> str:
    return re.sub(r"[\W_]|^meta", "", SIZE.split(name)[0].lower())


def _sizes(entry: Record) -> set[str | float]:
    return {identity(size[0]) for size in SIZE.finditer(entry["model"])}

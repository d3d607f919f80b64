"""Which entries are plainly of another base model than a baseline."""

import re
from collections import Counter

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.core.levels import identity
from pipeline.read import words
from pipeline.read.lm_eval.paths import SIZE

Words = frozenset[str]


def of_other_bases(marts: Marts, baseline: Record, entries: list[Record]) -> list[Record]:
    """An entry whose name tells nothing is kept, and so are all of them if the baseline has no variant at all.

    models.csv decides where it names a baseline. Otherwise an entry is of another base if its name has another size,
    is a model's name without the baseline's in it, or belongs to a second set of variants.
    """
    listed = dict(marts.connection.sql("select model, baseline from dim_model where baseline is not null").fetchall())
    query = "select entry_id, min(value) from dim_factor inner join dim_run using (run_id) where factor = 'model'"
    weights = dict(marts.connection.sql(f"{query} group by entry_id").fetchall())
    names = {row["entry_id"]: _name(weights.get(row["entry_id"], row["model"])) for row in (baseline, *entries)}
    stems = {entry_id: _stem(name) for entry_id, name in names.items()}
    own = stems[baseline["entry_id"]]
    n_models = Counter({row["model"]: stems[row["entry_id"]] for row in (baseline, *entries)}.values())

    def is_other(entry: Record) -> bool:
        name, stem = names[entry["entry_id"]], stems[entry["entry_id"]]
        if entry["model"] in listed:
            return not marts.find([baseline], listed[entry["model"]], by_part=False)
        if entry["model"] in listed.values() or not (_sizes(baseline) <= _sizes(entry) or not _sizes(entry)):
            return bool(entry["model"] != baseline["model"])
        if not own or not stem or stem == own:
            return False
        has_variants = n_models[stem] > 1 and n_models[own] > 1
        is_named = words.is_model(name) and words.is_model(names[baseline["entry_id"]])
        # A local copy often has a shorter name than its base, as owl-fp8 has for Owl-2-7B.
        return has_variants or (is_named and not own < stem and not stem < own)

    others = list(filter(is_other, entries))
    return others if len(others) < len(entries) else []


def _name(weights: str) -> str:
    """The last part of a path that says more than a precision."""
    parts = weights.partition("+")[0].split("/")
    return next((part for part in reversed(parts) if _stem(part)), "")


def _stem(name: str) -> Words:
    """A name's words up to its quantisation, without those that only say that it has none."""
    bare = "" if words.COMPRESSION.match(name) else words.BASELINE.sub("", words.without_scheme(name))
    return frozenset(re.findall(r"[a-z]+|\d+(?:\.\d+)?", bare.lower())) - {"hf", "meta"}


def _sizes(entry: Record) -> set[str | float]:
    return {identity(size[0]) for size in SIZE.finditer(entry["model"])}

"""The models that a reader of one model may be looking for. Unless models.csv says, they are known by name alone."""

import itertools
import re
from typing import NamedTuple

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.core.grouping import group_by
from pipeline.marts.factors.spellings import telling_words
from pipeline.read import words

_ADDED = re.compile(r" \(|\+(?=\S)")  # a variant or an adapter
_MOST_PEERS = 40  # or each page of a large sweep would list all of it


class Relatives(NamedTuple):
    same: list[str]  # probably this very model, under other names
    base: str | None
    variants: list[str]
    family: list[str]  # the others that have its name up to the size


def relatives(marts: Marts, models: list[Record]) -> dict[str, Relatives]:
    """`models` are rows of site_models.sql. Each list starts with the model that has the most to show."""
    by_name = {model["model"]: model for model in sorted(models, key=lambda model: -model["weight"])}

    def usual_name(name: str) -> str:
        return str(by_name[name]["likely_model"] or name)

    spelt = group_by((name for name in by_name if not _ADDED.search(name)), telling_words)
    listed = {
        baseline: [found["model"] for found in marts.find(models, baseline, by_part=False)]
        for baseline in {model["baseline"] for model in models} - {None}
    }

    def base_of(name: str) -> str | None:
        found = list(listed.get(by_name[name]["baseline"], []))
        for simpler in (own for own in _simpler_names(name) if own != name):
            found += [simpler] if simpler in by_name else spelt.get(telling_words(simpler) or ("",), [])
        return next((base for base in found if usual_name(base) != usual_name(name)), None)

    bases, families = {name: base_of(name) for name in by_name}, {name: _family(name) for name in by_name}
    alike, variants = group_by(by_name, usual_name), group_by(by_name, bases.get)
    kin = group_by(by_name, families.get)
    found = {}
    for name in by_name:
        same = [other for other in alike[usual_name(name)][:_MOST_PEERS] if other != name]
        named = {name, *same, bases[name], *variants.get(name, [])}
        family = itertools.islice((other for other in kin[families[name]] if other not in named), _MOST_PEERS)
        found[name] = Relatives(same, bases[name], variants.get(name, []), list(family))
    return found


def _simpler_names(name: str) -> list[str]:
    """For Owl-7B-Instruct-GPTQ (kv4): Owl-7B-Instruct-GPTQ, Owl-7B-Instruct and Owl-7B."""
    weights = _ADDED.split(name)[0]
    owner, slash, own = weights.rpartition("/")
    whole = words.without_scheme(own)
    untuned = re.sub(r"(?<=[-_ ])[-_ ]+", "", words.STAGE.sub("", whole)).strip("-_ ")
    return list(dict.fromkeys(owner + slash + text for text in (own, whole, untuned or whole)))


def _family(name: str) -> tuple[str, ...]:
    simplest = _simpler_names(name)[-1]
    own = telling_words(simplest)
    sizes = (end + 1 for end in range(2, len(own)) if own[end] in ("b", "m") and own[end - 1][0].isdigit())
    return own[: next(sizes, None)] or (simplest,)

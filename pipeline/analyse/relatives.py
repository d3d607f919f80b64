"""The models that a reader of one model may be looking for. Unless models.csv says, they are known by name alone."""

import itertools
import re
from typing import NamedTuple

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.core.grouping import group_by
from pipeline.marts.factors.spellings import telling_words
from pipeline.read import words

Words = tuple[str, ...]
_ADDED = re.compile(r" \((?![\d.]+[BM]\))|\+(?=\S)")  # a variant or an adapter, but not the size in BLOOM (176B)
_UNTUNED = re.compile(r"(?i)\b(base|pre-?trained)\b")
_MOST_PEERS = 40  # or each page of a large sweep would list all of it


class Relatives(NamedTuple):
    same: list[str]  # probably this very model, under other names
    base: str | None
    variants: list[str]
    family: list[str]  # the others that have its name up to the size, and no other size


def relatives(marts: Marts, models: list[Record]) -> dict[str, Relatives]:
    """`models` are rows of site_models.sql. Each list starts with the model that has the most to show."""
    by_name = {model["model"]: model for model in sorted(models, key=lambda model: -model["weight"])}

    def usual_name(name: str) -> str:
        return str(by_name[name]["likely_model"] or name)

    plain = [name for name in by_name if not _ADDED.search(name) and name.count("/") < 2]  # and no local path
    spelt = group_by(sorted(plain, key=lambda name: name != usual_name(name)), _words)
    spelt.pop((), None)
    listed = {
        baseline: [found["model"] for found in marts.find(models, baseline, by_part=False)]
        for baseline in {model["baseline"] for model in models} - {None}
    }

    def base_of(name: str) -> str | None:
        found = list(listed.get(by_name[name]["baseline"], []))
        weights, whole, untuned = _simpler_names(name)
        for simpler in (own for own in (weights, whole) if own != name):
            found += [simpler] if simpler in by_name else spelt.get(_words(simpler), [])
        # Without a size, or on a host's price list, the shorter name is often the tuned model's own.
        if untuned != whole and not _UNTUNED.search(whole) and _family(name)[1]:
            others = (other for own in (f"{untuned}-base", untuned) for other in spelt.get(_words(own), []))
            found += [other for other in others if by_name[other]["n_benchmarks"]]
        return next((base for base in found if usual_name(base) != usual_name(name)), None)

    bases, families = {name: base_of(name) for name in by_name}, {name: _family(name) for name in by_name}
    alike, variants = group_by(by_name, usual_name), group_by(by_name, bases.get)
    kin, of_any_size = group_by(by_name, families.get), group_by(by_name, lambda name: families[name][0])
    found = {}
    for name in by_name:
        same = [other for other in alike[usual_name(name)][:_MOST_PEERS] if other != name]
        named, (stem, size) = {name, *same, bases[name], *variants.get(name, [])}, families[name]
        peers = itertools.chain(kin[stem, size], kin.get((stem, ()), [])) if size else of_any_size[stem]
        family = itertools.islice((other for other in peers if other not in named), _MOST_PEERS)
        found[name] = Relatives(same, bases[name], variants.get(name, []), list(family))
    return found


def _words(name: str) -> Words:
    return telling_words(re.sub(r"[()]", "", name))


def _simpler_names(name: str) -> list[str]:
    """For Owl-7B-Instruct-GPTQ (kv4): Owl-7B-Instruct-GPTQ, Owl-7B-Instruct and Owl-7B."""
    owner, slash, own = _ADDED.split(name)[0].rpartition("/")
    whole = words.without_scheme(own)
    untuned = re.sub(r"(?<=[-_ ])[-_ ]+", "", words.STAGE.sub("", whole)).strip("-_ ")
    return [owner + slash + text for text in (own, whole, untuned or whole)]


def _family(name: str) -> tuple[Words, Words]:
    """The words before its size, and that size, which is empty if the name has none."""
    simplest = _simpler_names(name)[-1]
    own = _words(simplest)
    for start in range(1, len(own) - 1):
        if own[start][0].isdigit() and own[start + 1] in ("b", "m"):
            return own[:start], own[start : start + 2]
    return own or (simplest,), ()

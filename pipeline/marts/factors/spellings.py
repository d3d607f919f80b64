"""Which spellings of papers and price lists are surely one model, and which only look it.

A word that tells weights apart, such as `instruct` or `fp8`, is never dropped, so those models are never joined.
"""

import functools
import re
from collections.abc import Collection
from typing import NamedTuple

from pipeline.core.grouping import group_by
from pipeline.core.values import name_words

_RENAMED = {  # repositories that the hub has moved
    r"^meta-llama/meta-(?=llama-3\.1)": "meta-llama/",
    r"^openai-community/|^distilbert/(?=distilgpt2)": "",
    r"^cohereforai/": "coherelabs/",
    r"^thudm/": "zai-org/",
    r"^ibm-fms/(?=bamba)": "ibm-ai-platform/",
}
_OF_HOSTS = {
    r"^(@cf/|@hf/|~|accounts/fireworks/models/|databricks-)": "",
    r"^(?:(?:us|eu|apac|au|jp|global)\.)?([a-z]{3,}|ai21)\.(?=[a-z])": r"\1/",  # Bedrock's region and owner
    r"@": "-",  # before Vertex's version
    r"^alibaba/": "qwen/",
    r"(?<=\d{8})-v\d:0$|-v?1:0$|-maas$": "",
    r"(?:(?<=llama)-v|(?<=[a-z-]))(\d)p(\d)\b": r"-\1.\2",  # Fireworks writes llama-v3p1
}
_OWNER_AND_NAME = re.compile(r"([\w.-]+/)?[^/]+")
_MAKER = re.compile(r"^(meta(?=[-_ ]llama)|anthropic|openai|nvidia|ibm)[-_ ]")
_VERSION = re.compile(r"(?<![\d.])(\d)[-_:](\d)(?![\w.])|(?<![\d.])(\d)[-_:](\d)(?=_)")  # llama3-1-8b, not mamba-2-8b
_TUNED = ("instruct", "chat", "it")
_SIZE = re.compile(r"\d[bm]\b")
_FIRST_VERSION = re.compile(r"(?i)[-_ ](v0[._]1|v1(\.0)?)$|[-_ ]v1(\.\d)?(?=[-_ ][\d.]+[bm]\b)")


class Spelling(NamedTuple):
    name: str
    owner: str  # empty where it names none
    words: tuple[str, ...]


@functools.lru_cache(maxsize=2**16)
def renamed(name: str) -> str:
    """A hub id as it is today, in small letters."""
    return _replaced(name.lower(), _RENAMED)


def _replaced(text: str, rules: dict[str, str]) -> str:
    for pattern, replacement in rules.items():
        text = re.sub(pattern, replacement, text)
    return text


def _spelling(name: str, is_price: bool = False) -> Spelling:
    owner, _, own = renamed(_replaced(name.lower(), _OF_HOSTS) if is_price else name).rpartition("/")
    own = _VERSION.sub(r"\1\3.\2\4", _MAKER.sub("", own.removesuffix("-hf")))
    # Hosts shorten owners, as meta for meta-llama and mistral for mistralai.
    owner = re.sub(r"(?<=.)(ai|org|labs|llama|granite)+$", "", re.sub(r"[-_.]", "", owner))
    return Spelling(name, owner, name_words(own))


def _short_for_tuned(spellings: Collection[Spelling], priced: Collection[str]) -> dict[str, Spelling]:
    """A host's `llama3.1-8b` is usually the instruct model, wherever there is one. These get that one's words."""
    tuned = {tuple(w for w in own.words if w not in _TUNED): own.words for own in spellings if {*own.words} & {*_TUNED}}
    short = (own for own in spellings if own.name in priced and own.name.islower() and _SIZE.search(own.name))
    return {own.name: own._replace(words=tuned[own.words]) for own in short if own.words in tuned}


def _fullest_first(name: str) -> tuple[object, ...]:
    """The hub's own spelling has one owner, and capitals."""
    return name.count("/") != 1, name.islower(), " " in name, -name.find("/"), len(name), name


def joined(fixed: Collection[str], published: Collection[str], priced: Collection[str]) -> dict[str, str]:
    """The model of each published or priced name. The `fixed` names, of runs and of models.csv, are never changed."""
    if not (loose := {*published, *priced} - {*fixed}):
        return {}
    names = (name for name in sorted({*fixed, *loose}) if name in priced or _OWNER_AND_NAME.fullmatch(name))
    spellings = [own for name in names if (own := _spelling(name, name in priced)).words]
    unclear = _short_for_tuned(spellings, loose.intersection(priced))
    found: dict[str, str] = {}
    for alike in group_by(spellings, lambda own: (own.words, own.name in unclear)).values():
        for peers in _by_owner(alike, priced):
            taken = [name for name in peers if name not in loose]
            taken = [name for name in taken if "/" in name] or taken
            own_names = loose.intersection(peers)
            model = taken[0] if len(taken) == 1 else min(own_names, key=_fullest_first, default="")
            found |= dict.fromkeys(own_names, model)
    return found


def _by_owner(alike: list[Spelling], priced: Collection[str]) -> list[list[str]]:
    """A name with no owner is the only owner's, unless it is a mere word, such as Baseline, in somebody's table."""
    owners = {own.owner for own in alike} - {""}
    owners = owners & {alike[0].words[0]} or owners  # the maker, beside those who copied it
    sole, has_number = owners.pop() if len(owners) == 1 else "", re.search(r"\d", "".join(alike[0].words))
    groups = group_by(alike, lambda own: own.owner or (sole if has_number or own.name in priced else ""))
    return [[own.name for own in peers] for peers in groups.values()]


def likely(models: Collection[str], priced: Collection[str]) -> dict[str, str]:
    """The other model that each may be. Their names differ in an owner, a path or a first version."""
    spellings = [_spelling(_FIRST_VERSION.sub("", name), name in priced)._replace(name=name) for name in sorted(models)]
    unclear = _short_for_tuned(spellings, priced)
    telling = [unclear.get(own.name, own) for own in spellings if _is_telling(own)]
    found: dict[str, str] = {}
    for alike in group_by(telling, lambda own: own.words).values():
        first, *others = sorted((own.name for own in alike), key=lambda name: (name in unclear, _fullest_first(name)))
        found |= dict.fromkeys(others, first)
    return found


def telling_words(name: str) -> tuple[str, ...]:
    """The words that a name shares with the model's likely other names. A vague name has none."""
    own = _spelling(_FIRST_VERSION.sub("", name))
    return own.words if _is_telling(own) else ()


def _is_telling(own: Spelling) -> bool:
    """The end of a path may be as vague as `final` or `7B`."""
    letters = "".join(word for word in own.words if word.isalpha())
    return len(letters) > 2 and ("/" not in own.owner or len(own.words) > 2)

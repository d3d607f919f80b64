"""The values of a factor, such as 370m, lr1e-4 or large: their natural order, and when two are the same."""

import itertools
import math
import re

from pipeline.core.values import slug

_NUMBER = re.compile(r"((?:(?<![^\s=(])-)?\d{1,30}(?:\.\d+)?(?:e[-+]?\d{1,2}(?!\d))?)([kmbt](?![a-z]))?")
_PART = re.compile(r"(?<![a-z])((?:phase|stage|exp|part|run|v)\d+)(?=[a-z])")  # the b of phase4b is no billion
_SIZE_WORDS = ("tiny", "mini", "small", "base", "medium", "large", "xl", "xxl")
_SIZE_WORD = re.compile(rf"(?<![a-z])({'|'.join(_SIZE_WORDS)})(?![a-z])")


def _value(digits: str, unit: str | None) -> float:
    return float(f"{float(digits) * 1000 ** ' kmbt'.index(unit or ' '):.12g}")


def natural(level: str | float) -> list[tuple[str, float]]:
    """A key that sorts 70m before 160m, both before 1.4b, 3e-5 before 1e-4, and small before large."""
    if not isinstance(level, str):
        return [("", level)]
    plain = _SIZE_WORD.sub(lambda word: chr(1 + _SIZE_WORDS.index(word[0])), level.lower())
    parts = _NUMBER.split(_PART.sub(r"\1 ", plain))
    return [
        (text, -math.inf if digits is None else _value(digits, unit))
        for text, digits, unit in itertools.zip_longest(parts[::3], parts[1::3], parts[2::3])
    ]


def identity(level: str | float) -> str | float:
    """Equal for 4 and 4.0, for 1B and 1000m, and for `Low rank` and low_rank."""
    found = _NUMBER.fullmatch(text := str(level).lower().strip())
    return _value(*found.groups()) if found else slug(text) or text


def as_numbers(levels: list[str]) -> list[float] | None:
    """The number in each, where they differ in nothing else, as mag10 and mag20 do."""
    parts = [_NUMBER.split(level.lower()) for level in levels]
    if any(len(own) != 4 for own in parts) or len({(own[0], own[3]) for own in parts}) > 1:
        return None
    return [_value(own[1], own[2]) for own in parts]

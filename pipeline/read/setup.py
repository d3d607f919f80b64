"""A task's setup: the settings of its protocol that only some files record. The macro `protocol_of` takes it apart.

A new setting must be named here, and in the macros `protocol_of` and `differing` of sql/_macros.sql.
"""

import hashlib
import json
from typing import TypedDict, Unpack

from pipeline.core.values import whole_characters

_LONGEST_VALUE = 60


class Setup(TypedDict, total=False):
    split: object
    context_length: object  # that the task's items were made to fill
    pass_k: object  # where one right try of several is enough
    task_args: object
    system_prompt: object
    multiturn: object  # whether the shots are turns of a chat
    sampler: object  # which picks the shots
    pattern: object  # with which the filter finds the answer
    max_gen_toks: object
    max_length: object  # the window of a perplexity


def setup_of(**settings: Unpack[Setup]) -> str | None:
    """As JSON, without the settings that are not known."""
    known = {name: _brief(str(value)) for name, value in settings.items() if value is not None}
    return json.dumps(known, sort_keys=True) if known else None


def digest(*texts: object) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:6]


def _brief(text: str) -> str:
    return whole_characters(text if len(text) <= _LONGEST_VALUE else f"{text[:40]}…{digest(text)}")

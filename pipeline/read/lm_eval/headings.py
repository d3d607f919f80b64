"""Which of the headings above a page's tables name models, and which only lay the page out."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.core.naming import STEP
from pipeline.read.lm_eval import paths
from pipeline.read.words import WIDTH

_PROSE = re.compile(
    r"a|an|the|of|on|in|for|to|and|by|at|using|is|are|here|below|following|follows|as|we|get|you|will|see|our|"
    r"models?|language|accuracy|acc|performance|quality|tests?|testing|evaluat(e|ed|ing)|benchmarking|summary|"
    r"examples?|expected|usage|commands?|details?|click|expand|tasks?|groups?|steps?|verify|overview|guides?|recipes?|notes?|raw|full|\d{1,2}",
    re.IGNORECASE,
)
_HARNESS = re.compile(r"(\w+/)?lm[-_ ]eval\S*", re.IGNORECASE)
_STEP_ALONE = re.compile(r"(step|checkpoint) (\d{3,})", re.IGNORECASE)


class Heading(NamedTuple):
    line: int
    level: int
    text: str


class Section(NamedTuple):
    """Where one table stands."""

    headings: tuple[Heading, ...]
    tasks: frozenset[tuple[str, int | None]]  # with their shots


def _telling(heading: Heading, task_words: set[str]) -> Heading:
    """ "Results for Owl-8B on PIQA" is "Owl-8B", and "Evaluation" is nothing."""
    words = _STEP_ALONE.sub(lambda step: step[1].lower() + step[2], _HARNESS.sub("", heading.text)).split()

    def tells(word: str) -> bool:
        parts = re.findall(r"[^\W_]+", re.sub(r"\d+-shot", "shot", word))
        return any(not (paths.is_noise(part, task_words) or _PROSE.fullmatch(part)) for part in parts)

    places = [place for place, word in enumerate(words) if tells(word) or STEP.fullmatch(word)]
    if not places:
        return heading._replace(text="")
    end = places[-1] + 1
    if end < len(words) and words[end].isdecimal():  # a part of the name before it, as in "Llama 3"
        end += 1
    text = " ".join(words[places[0] : end])
    return heading._replace(text=text.strip(" :,;-–") + ")" * (text.count("(") - text.count(")")))


def naming_headings(sections: Sequence[Section]) -> list[list[Heading]]:
    """For each table, the headings that look like a model's name, or set it apart from a table of the same task."""
    task_words = paths.words_of(task for section in sections for task, _ in section.tasks)
    chains = [[own for h in section.headings if (own := _telling(h, task_words)).text] for section in sections]
    texts = [tuple(heading.text for heading in chain) for chain in chains]
    branches = {
        (text[:depth], task, text[depth : depth + 1])
        for text, section in zip(texts, sections, strict=True)
        for depth in range(len(text) + 1)
        for task in section.tasks
    }
    forks = {above for (above, _), count in Counter(branch[:2] for branch in branches).items() if count > 1}
    return [
        [heading for depth, heading in enumerate(chain) if text[:depth] in forks or _names(text[: depth + 1])]
        for chain, text in zip(chains, texts, strict=True)
    ]


def _names(texts: tuple[str, ...]) -> bool:
    """Whether the last heading is a model's name, or a scheme such as FP8 under one."""
    return _is_name(texts[-1]) or (bool(WIDTH.search(texts[-1])) and any(map(_is_name, texts[:-1])))


def _is_name(text: str) -> bool:
    is_numbered_word = re.fullmatch(r"[A-Za-z]{3,}[\w.-]*\d([-_.][\w.-]+)?", text)  # gpt2, phi-2, DeepSeek-V3
    return bool(is_numbered_word) or (paths.is_model_name(text) and len(text.split()) < 7)


def name_from(texts: list[str], model: str | None) -> str | None:
    """`Owl-8B` above `FP8` is `Owl-8B (FP8)`. `model` is what a line above these headings named, if one did."""
    start = max((place for place, text in enumerate(texts) if paths.is_model_name(text)), default=None)
    if start is not None or not model:
        start = start or 0
        if start and paths.SIZE.fullmatch(texts[start]):
            texts = [*texts[:start], f"{texts[start - 1]} {texts[start]}", *texts[start + 1 :]]
        model, *texts = texts[start:] or [""]
    return (f"{model} ({', '.join(texts)})" if texts else model) or None

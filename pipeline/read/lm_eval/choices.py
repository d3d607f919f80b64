"""How many choices a task's definition offers. It is read, never run, from a results file or from the harness."""

import ast
import functools
import re
import warnings
from string import ascii_uppercase
from typing import Any

_MAX_SOURCE = 20_000
_WRITTEN = ("generate_until", "greedy_until", "loglikelihood")
_EXPRESSION = re.compile(r"(?:\{%[^{}]*%\})?\{\{(.*)\}\}|(\[.*\])", re.DOTALL)
_LOOKUP = re.compile(r"\{\{\s*(\[[^][]*\]|'[A-Z]+')\[")  # as in {{['A', 'B', 'C'][answer]}}
_OPTION = re.compile(r"(?:^|\n|\\n)[ \t]*\(?([A-Z])[.):] ?\s?\{\{")
_EXTRACTED = re.compile(r"\(\[A-([B-J])]\)|\(((?i:yes\|no(?:\|maybe)?|true\|false))\)")  # as in answer is ([A-D])


def choices_of(
    output_type: Any, doc_to_choice: Any, doc_to_target: Any, doc_to_text: Any, filter_list: Any = None
) -> int | None:
    """1 stands for an answer that is written freely, and None for a definition that doesn't show the number."""
    listed = _listed(doc_to_choice[:_MAX_SOURCE]) if isinstance(doc_to_choice, str) else labels_of(doc_to_choice)
    if listed and listed > 1:
        return listed
    if output_type not in _WRITTEN or doc_to_choice:
        return None
    return _asked(*(str(source)[:_MAX_SOURCE] for source in (doc_to_target, doc_to_text, filter_list)))


def labels_of(doc_to_choice: Any) -> int | None:
    """The number of choices, where they are the same for every item, such as yes and no."""
    return len(doc_to_choice) or None if isinstance(doc_to_choice, list | dict) else None


@functools.lru_cache(maxsize=1024)
def _listed(source: str) -> int:
    """The length of the list that a template, or every way through a function, gives."""
    found = _EXPRESSION.fullmatch(source.strip())
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"return ({found[1] or found[2]})".replace("~", "+") if found else source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return 0
    lengths = {_length(node.value) for node in ast.walk(tree) if isinstance(node, ast.Return)}
    return lengths.pop() if len(lengths) == 1 else 0


def _length(node: ast.expr | None) -> int:
    if not isinstance(node, ast.List) or any(isinstance(item, ast.Starred) for item in node.elts):
        return 0
    return len(node.elts)


@functools.lru_cache(maxsize=1024)
def _asked(target: str, prompt: str, filters: str) -> int:
    """A generated answer is one of several if the target, the prompt or the filter that extracts it lists them."""
    if lookup := _LOOKUP.search(target):
        count = len(lookup[1]) - 2 if lookup[1].startswith("'") else _listed(lookup[1])
        if count > 1:
            return count
    letters = "".join(dict.fromkeys(_OPTION.findall(prompt)))
    if letters and ascii_uppercase.startswith(letters):
        return len(letters)
    if found := _EXTRACTED.search(filters):
        return ascii_uppercase.index(found[1]) + 1 if found[1] else found[2].count("|") + 1
    return 1

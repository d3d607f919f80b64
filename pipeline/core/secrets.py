"""Finds tokens and keys, which the harness copies into its output unredacted."""

import hashlib
import re
from typing import Any

REDACTED = "REDACTED"
WARNING = (
    "holds an access token or key. It is redacted in everything built from this file, but not in the "
    "file itself: revoke it, and remove it before raw/ is published."
)

_WORDS = r"token|(?:api|subscription)?key|secret|passw(?:or)?d|credentials?|headers?|auth(?:orization)?"
# The last word of a name, in snake_case or camelCase.
_NAME = rf"(?:(?<![A-Za-z0-9])|(?<=[a-z])(?=[A-Z]))(?i:{_WORDS})"
_VOCABULARY = re.compile(
    r"(?i)(?<![a-z])(bos|eos|eot|pad|unk|sep|cls|mask|start|end|stop|prefix|per|max|new|sort|cache|text|label)[_-]$"
)
_HARMLESS = re.compile(r"(?i)true|false|none|null|lambda|redacted|\$\{?\w+\}?|")
_ASSIGNED = re.compile(
    rf"""(?:{_NAME}(?: ?= ?(?!-)|\\?["'] ?: ?)|--(?:[a-z]{{1,20}}[_-]){{0,2}}(?:{_WORDS}) +(?!-)"""
    r"|\bwandb login +(?!-))"
    r"""(?:(?P<quote>\\?["'])(?P<quoted>[^\n]{0,4096}?)(?P=quote)|(?P<braced>\{[^{}]{0,4096}\})"""
    r"""|(?P<bare>(?:[\w-]{1,40}: ?)?(?:(?:Bearer|Basic|Token) )?"""
    r"""(?:\$\{\w+\}|<[^<>]{1,80}>|(?:[^\s,"')}&;\\]|[&;](?![\s&]|$))+)))"""
)
_SHAPED = re.compile(
    r"(?<![A-Za-z0-9])(?:hf_[A-Za-z0-9]{30,}|sk-[\w-]{0,20}[A-Za-z0-9]{20}[\w-]*|gh[pos]_\w{30,}|AIza[\w-]{30,})"
    r"|(?<![\w/.-])hf_(?=[a-z]{0,40}[A-Z0-9])[A-Za-z0-9]{16,}(?![\w/.-])|(?<=Bearer )[\w.~+/=-]{6,}"
    r"|(?<=://)[^/\s:@,]{1,200}(?::(?!\d+/)[^\s,\"']{1,200})?(?=@)"
)
# A secret in a name runs to the next argument, or else to the underscore before the task.
_IN_FILE_NAME = re.compile(
    rf"(?:{_NAME}__|https?:____)((?<=____)[^/,@]+(?=@)|"
    r"(?<!____)(?:[^/,]+(?=,)|(?:[a-z]{2,4}_)?[^/,_]+?(?=_|\.jsonl?|/|$)))"
)
_KEY = re.compile(rf"{_NAME}$")
_HINTS = (
    *("token", "key", "secret", "passw", "credential", "header", "auth", "login", "bearer", "@"),
    *("hf_", "sk-", "ghp_", "gho_", "ghs_", "aiza"),
)


def may_hold_one(text: str) -> bool:
    """A quick test that spares most text the slow one."""
    lowered = text.lower()
    return any(hint in lowered for hint in _HINTS)


def _hide_assigned(found: re.Match[str]) -> str:
    group = next(name for name in ("quoted", "braced", "bare") if found[name] is not None)
    if _VOCABULARY.search(found.string[max(0, found.start() - 9) : found.start()]):
        return found[0]
    if _HARMLESS.fullmatch(found[group]):
        return found[0]
    start, end = (offset - found.start() for offset in found.span(group))
    return found[0][:start] + ('{"' + REDACTED + '":""}' if group == "braced" else REDACTED) + found[0][end:]


def redact(text: str) -> str:
    if not may_hold_one(text):
        return text
    return _SHAPED.sub(REDACTED, _ASSIGNED.sub(_hide_assigned, text))


def redact_data(value: Any) -> Any:
    """The same for decoded JSON, where a secret's name is a key."""
    if isinstance(value, dict):
        return {key: REDACTED if _is_secret(str(key), item) else redact_data(item) for key, item in value.items()}
    if isinstance(value, list):
        return [redact_data(item) for item in value]
    return redact(value) if isinstance(value, str) else value


def _is_secret(key: str, value: object) -> bool:
    found = _KEY.search(key)
    if not found or _VOCABULARY.search(key[: found.start()]) or not value:
        return False
    return not _HARMLESS.fullmatch(str(value))


def redact_path(path: str) -> str:
    """Samples logs of 0.4.0 to 0.4.2 have the model arguments in their names, with = as __."""

    def hide(found: re.Match[str]) -> str:
        is_vocabulary = _VOCABULARY.search(path[: found.start()])
        if is_vocabulary or _HARMLESS.fullmatch(found[1]) or found[1].startswith(REDACTED):
            return found[0]
        return found[0].removesuffix(found[1]) + REDACTED

    if not may_hold_one(path):
        return path
    parts = []
    for part, clean in zip(path.split("/"), _IN_FILE_NAME.sub(hide, path).split("/"), strict=True):
        clean = redact(clean)
        if clean != part:  # two names that differ only in their secret must stay two names
            mark = hashlib.sha256(part.encode()).hexdigest()[:4]
            clean = clean.replace(REDACTED, f"{REDACTED}-{mark}", 1)
        parts.append(clean)
    return "/".join(parts)

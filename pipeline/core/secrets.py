"""Finds tokens and keys, which the harness copies into its output unredacted.

A secret is known by its shape (`hf_…`), by its name (`api_key=…`), or by the command that it is given to.
"""

import functools
import hashlib
import re
from typing import Any

REDACTED = "REDACTED"
WARNING = (
    "holds an access token or key. It is redacted in everything built from this file, but not in the "
    "file itself: revoke it, and remove it before raw/ is published."
)

# By shape. These are safe to look for in any text, our own messages included.
ISSUED = (
    r"(?:hf_[A-Za-z0-9]{30,}|sk-[\w-]{0,20}[A-Za-z0-9]{20}[\w-]*|sk-(?:ant|proj|or)-[\w-]{20,}|gh[oprsu]_\w{30,}|"
    r"github_pat_\w{20,}|glpat-[\w-]{20,}|AIza[\w-]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}|xox[abprs]-[\w-]{20,}|"
    r"(?:gsk_|xai-|nvapi-|r8_|pplx-|wandb_v1_)[A-Za-z0-9][\w-]{0,40}[A-Za-z0-9]{24}[\w-]*|"
    r"eyJ[\w-]{10,2000}\.eyJ[\w-]{10,}\.[\w-]{10,})"
)
_ISSUED = re.compile(rf"(?<![A-Za-z0-9]){ISSUED}")
ISSUED_HINTS = (  # in lower case; each of those shapes has one
    *("hf_", "sk-", "ghp_", "gho_", "ghr_", "ghs_", "ghu_", "github_pat_", "glpat-", "aiza", "akia", "asia", "xox"),
    *("gsk_", "xai-", "nvapi-", "r8_", "pplx-", "wandb_v1_", "eyj"),
)
_SHAPED = re.compile(
    rf"{_ISSUED.pattern}"
    r"|(?<![\w/.-])hf_(?=[a-z]{0,40}[A-Z0-9])[A-Za-z0-9]{16,}(?![\w/.-])"
    r"|(?<=[Bb]earer )(?![a-z]{1,15}\b)[\w.~+/=-]{6,}"
    # A user and password before a host, either of which may hold an @; or a token in the user's place.
    r"|(?<=://)[^/\s:,\"\\]{1,200}:(?!\d+[/,])[^\s\"'\\]{1,200}?(?=@[\w.-]+(?![\w.@-]))"
    r"|(?<=://)(?!git@)[^/\s:@,\"\\]{1,200}(?=@)"
)
SHAPE_HINTS = (*ISSUED_HINTS, "bearer ", "://")

# By name: the last word of one, in snake_case or camelCase.
_WORDS = (
    r"(?:access|auth|api)?token|(?:api|subscription|access|secret|account)?key|secret|passw(?:or)?d|passphrase|"
    r"credentials?|headers?|auth(?:orization)?|cookie|pat|sig|(?<!function_)signature|jwt"
)
_NAME = rf"(?:(?<![A-Za-z0-9])|(?<=[a-z])(?=[A-Z]))(?:(?i:{_WORDS})|(?<=_)PASS)(?:_\d{{1,3}})?"
_KEY = re.compile(rf"{_NAME}$")
_VOCABULARY = re.compile(
    r"(?i)(?<![a-z])(bos|eos|eot|pad|unk|sep|cls|mask|start|end|stop|prefix|per|max|next|sort|cache|text|label|"
    r"answer|regex)[_-]$"
)
_VALUE = (
    r"""(?:(?:\[|Secret\w*\()?(?P<quote>\\?["'])(?P<quoted>[^\n]{0,4096}?)(?P=quote)|(?P<braced>\{[^{}]{0,4096}\})"""
    r"""|(?P<bare>(?:[\w-]{1,40}: ?)?(?:(?i:Bearer|Basic|Token) )?"""
    r"""(?:\$\{\w+\}|<[^<>]{1,80}>|(?:[^\s,"')}&;\\]|[&;](?![\s&]|$|\w+=))+)))"""
)
_ASSIGNED = (
    rf"""{_NAME}(?:[ \t]{{0,40}}=(?:[ \t]+(?!-))?|\\?["'] ?: ?)|[?&]code="""
    rf"|--(?:[a-z]{{1,20}}[_-]){{0,2}}(?:{_WORDS}) (?:[ \t]|\\\r?\n)*(?![-\s])"
)
# Prose has colons too, so here either the name must be unmistakable or the value must look random.
_LABELLED = (
    r"(?<![A-Za-z0-9])(?:(?i:(?:api|access|auth|hf|hub|secret|private|subscription|session|client)[ _-]?"
    r"(?:key|token|secret)|passw(?:or)?d|authorization|(?<![a-z] )cookie)|(?<=[A-Z0-9]_)(?:KEY|TOKEN|SECRET|PAT))"
    rf"""\**[ ]?:(?:\*\*(?= ))?[ \t]*"""
    rf"""|{_NAME}:[ \t]*(?=["']?(?=[\w+/-]{{0,80}}\d)(?=[\w+/-]{{0,80}}[A-Za-z])[\w+/-]{{12}})"""
)
_LATER = r"(?:[^\n|;&]|\\\n){0,400}?\s"
_GIVEN = (
    rf"\bwandb login +(?:--\w+ +)*(?!-)|\bcurl\b{_LATER}(?:-[uU] *|--(?:proxy-)?user[ =])"
    rf"|\b(?:(?:docker|podman|az|oc|registry) login|sshpass)\b{_LATER}-p[ =]*"
    rf"|\becho +(?=[^\n|]{{1,300}}\|{_LATER}--(?:password-stdin|with-token))"
)
_NAMED = re.compile(f"(?:{_ASSIGNED}|{_LABELLED}|{_GIVEN}){_VALUE}")
_HINTS = (
    *SHAPE_HINTS,
    *(
        "token",
        "key",
        "secret",
        "pass",
        "credential",
        "header",
        "auth",
        "cookie",
        "sig",
        "jwt",
        "code=",
        "login",
        "curl",
    ),
    *(f"pat{after}" for after in "=:_ '\"\\"),
)

_NO_VALUE = re.compile(r"(?i)true|false|none|null|lambda|redacted|\$\{?\w+\}?|\d{1,4}|\w+\[|")
_PLACEHOLDER = re.compile(
    r"(?i)(?:bearer )?(?:sk-|hf_)?(?:empty|dummy|fake|test|any(?:thing)?|unused|n/?a|no[_-]?key(?:[_-]required)?|"
    r"not[_-]?(?:needed|used|required|set)|placeholder|change[_-]?me|ollama|lm-studio|x+|\*+|\.{3}|…|-|"
    r"your[a-z_-]{0,40}|<[a-z _-]{1,60}>)(?:[_-](?:api[_-]?)?(?:key|token))?"
)

# A secret in a file's name runs to the next argument, or else to the underscore before the task.
_IN_FILE_NAME = re.compile(
    rf"(?:{_NAME}__|https?:____)((?<=____)[^/,@]+(?=@)|"
    r"(?<!____)(?:[^/,]+(?=,)|(?:[a-z]{2,4}_)?[^/,_]+?(?=_|\.jsonl?|/|$)))"
)


def may_hold_one(text: str) -> bool:
    """A quick test that spares most text the slow one."""
    return any(map(text.lower().__contains__, _HINTS))


def _is_harmless(value: str) -> bool:
    return bool(_NO_VALUE.fullmatch(value) or _PLACEHOLDER.fullmatch(value))


@functools.lru_cache(maxsize=256)
def is_secret_name(name: str) -> bool:
    found = _KEY.search(name)
    return bool(found and not _VOCABULARY.search(name[: found.start()]))


def redact_shapes(text: str) -> str:
    return _SHAPED.sub(lambda found: found[0] if _is_harmless(found[0]) else REDACTED, text)


def without_issued_tokens(text: str) -> str:
    """For a benchmark's text, where an address or a bearer is no secret. The hints spare most of it the slow search."""
    return _ISSUED.sub(REDACTED, text) if any(map(text.lower().__contains__, ISSUED_HINTS)) else text


def redact(text: str, placeholders_too: bool = False) -> str:
    """For text that a user wrote. Advice such as `key = "text"` would be taken for a secret."""

    def hide(found: re.Match[str]) -> str:
        group = next(name for name in ("quoted", "braced", "bare") if found[name] is not None)
        if _VOCABULARY.search(text[max(0, found.start() - 12) : found.start()]):
            return found[0]
        if _NO_VALUE.fullmatch(found[group]) or (_is_harmless(found[group]) and not placeholders_too):
            return found[0]
        start, end = (offset - found.start() for offset in found.span(group))
        return found[0][:start] + ('{"' + REDACTED + '":""}' if group == "braced" else REDACTED) + found[0][end:]

    return redact_shapes(_NAMED.sub(hide, text)) if may_hold_one(text) else text


def redact_data(value: Any) -> Any:
    """The same for decoded JSON, TOML or YAML, where a secret's name is a key."""
    if isinstance(value, dict):
        return {
            redact_data(key): REDACTED if _is_secret(str(key), item) else redact_data(item)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [redact_data(item) for item in value]
    return redact(value) if isinstance(value, str) else value


def _is_secret(key: str, value: object) -> bool:
    return is_secret_name(key) and bool(value) and not isinstance(value, float) and not _is_harmless(str(value))


def redact_path(path: str) -> str:
    """Samples logs of 0.4.0 to 0.4.2 have the model arguments in their names, with = as __."""

    def hide(found: re.Match[str]) -> str:
        is_vocabulary = _VOCABULARY.search(path[: found.start()])
        is_owner = "/" in path[found.end() :] and re.search(
            r"(^|/)[^/_]+-$", path[: found.start()]
        )  # acme-auth__llama/
        if is_vocabulary or is_owner or _is_harmless(found[1]) or found[1].startswith(REDACTED):
            return found[0]
        return found[0].removesuffix(found[1]) + REDACTED

    if "____" not in path and not may_hold_one(path):
        return path
    parts = []
    for part, clean in zip(path.split("/"), _IN_FILE_NAME.sub(hide, path).split("/"), strict=True):
        clean = redact(clean)
        if clean != part:  # two names that differ only in their secret must stay two names
            mark = hashlib.sha256(part.encode()).hexdigest()[:4]
            clean = clean.replace(REDACTED, f"{REDACTED}-{mark}", 1)
        parts.append(clean)
    return "/".join(parts)

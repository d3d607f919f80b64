"""Parses a harness command as text. Nothing here runs it."""

import re
import shlex
from dataclasses import dataclass, field

from pipeline.core import secrets
from pipeline.read.lm_eval.model_args import parse_model_args

_SHORT = {
    "m": "model", "M": "model", "t": "tasks", "a": "model_args", "f": "num_fewshot", "b": "batch_size",
    "L": "limit", "o": "output_path", "s": "log_samples", "c": "use_cache", "w": "write_out",
    "v": "verbosity", "x": "predict_only", "E": "samples", "C": "config",
}  # fmt: skip
_REPEATABLE = ("tasks", "model_args", "gen_kwargs")
_SWITCHES = (
    "log_samples",
    "write_out",
    "predict_only",
    "show_config",
    "check_integrity",
    "trust_remote_code",
)
_HARMLESS = (
    "output_path",
    "batch_size",
    "max_batch_size",
    "device",
    "use_cache",
    "wandb_args",
    "wandb_config_args",
    "trackio_args",
    "hf_hub_log_args",
)
_FREE_TEXT = ("system_instruction", "gen_kwargs")
_LONG = (
    *_SHORT.values(), *_SWITCHES, *_HARMLESS, *_FREE_TEXT, "apply_chat_template", "fewshot_as_multiturn", "seed",
    "include_path", "metadata", "description_dict_path", "cache_requests", "confirm_run_unsafe_code", "no_cache",
)  # fmt: skip
_ENTRY = re.compile(r"(.*[/\\])?(lm[_-]eval(\.exe|\.__main__)?|.+\.(py|sh))")
_LAUNCHER = re.compile(
    r"(.*[/\\])?(python[\d.]*(\.exe)?|py|accelerate|torchrun|deepspeed|srun|sbatch|mpirun|bash|sh|env|time|nohup|"
    r"sudo|uv|uvx|poetry|pipx|pdm|pixi|conda|mamba|micromamba|docker|apptainer|singularity|timeout|nice|taskset|"
    r"numactl|stdbuf|exec|\$\{?\w+\}?)"
)
_TEMPLATE = re.compile(r"<[A-Za-z][\w ./-]{0,60}>|(?<![\w/.])\.\.\.(?![\w/.])|…")
_UNFILLED = re.compile(r"\$?\{+ ?[A-Za-z_]\w* ?\}+|\$[\w(]+|%\w+%|\b(?:YOUR_\w+|MODEL_(?:ID|NAME|PATH)|path/to/\w+)\b")
# Prompts, stop words and special tokens, in which <channel> and {question} are meant as they stand.
_MODELS_OWN_TEXT = re.compile(
    rf"""--({"|".join(_FREE_TEXT)})[ =]("[^"]*"|'[^']*')|"""
    r"""(_tokens?|_string|_str|_prompt|_template|stop|until)\\?["']?(=|: ?)(\[[^\]]*\]|"[^"]*"|'[^']*'|[^,\s]*)"""
)
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:\{(\w+)(?::?-([^{}]*))?\}|(\w+))")
_MAX_LENGTH = 50_000


class NotExact(Exception):
    """The text can't be the command that was run."""


@dataclass
class Invocation:
    program: list[str]  # the words up to and including the harness or its wrapper
    flags: dict[str, list[str]] = field(default_factory=dict)

    def get(self, flag: str) -> str | None:
        return " ".join(self.flags[flag]) if flag in self.flags else None

    def arguments(self, flag: str) -> dict[str, str]:
        return {key: value for word in self.flags.get(flag, []) for key, value in parse_model_args(word).items()}

    @property
    def tasks(self) -> list[str]:
        return [task for word in self.flags.get("tasks", []) for task in re.split(r"[,\s]+", word) if task]

    @property
    def has_chat_template(self) -> bool:
        """Any word after the flag, even `false`, is a template's name."""
        return self.flags.get("apply_chat_template", [""]) != [""]

    @property
    def is_multiturn(self) -> bool:
        return (self.get("fewshot_as_multiturn") or "true").lower() in ("true", "1", "yes")


def _tidied(text: str) -> str:
    if len(text) > _MAX_LENGTH:
        raise NotExact("it is far too long to be a command")
    text = re.sub(r"(?m)^\s*(```\w*|#.*)$", "", text.replace("\r", "")).strip().strip("`")
    text = re.sub(r"[\\^`][ \t]*\n", " ", text).translate(str.maketrans("“”‘’\u00a0", "\"\"'' "))
    text = re.sub(r"(?<= )[–—](?=[a-z])", "--", text)  # what word processors make of two dashes
    text = re.sub(r"(?m)^(\(\S+\) )?\S+@\S+[$#] ", "", text)  # a pasted prompt
    return re.sub(r"""(?m)^((?:[^"'#\n]|"[^"\n]*"|'[^'\n]*')*)(?<=\s)#.*$""", r"\1", text)


def invocations_in(text: str) -> list[Invocation]:
    """Every harness invocation in a line or a short script."""
    return [found for words in _simple_commands(_tidied(text)) if (found := parse_words(words))]


def parse_command(text: str) -> list[Invocation]:
    """The same, but raises NotExact unless the text could have been run as it stands."""
    text = secrets.redact(text[: _MAX_LENGTH + 1], placeholders_too=True)  # `token=<yours>` leaves nothing unsaid
    if template := _TEMPLATE.search(_MODELS_OWN_TEXT.sub("", _tidied(text))):
        raise NotExact(f"it still holds the template {template[0]}")
    invocations = invocations_in(text)
    if not invocations:
        raise NotExact("it is not a harness command with --tasks")
    for invocation in invocations:
        for flag, words in invocation.flags.items():
            stated = re.sub(r"\w*(token|key)=[^,]*", "", _MODELS_OWN_TEXT.sub("", " ".join(words)))
            if flag not in (*_HARMLESS, *_FREE_TEXT) and (unfilled := _UNFILLED.search(stated)):
                raise NotExact(f"--{flag} still holds the template {unfilled[0]}")
        _refuse_prose(invocation)
    return invocations


def _refuse_prose(invocation: Invocation) -> None:
    is_script = invocation.program[-1].endswith((".py", ".sh"))  # which may take a path or two of its own
    stray = [word for word in invocation.flags.get("", []) if word != "run"][2 if is_script else 0 :]
    stray += [word for word in invocation.flags.get("model_args", []) if "=" not in word and "{" not in word and word]
    if stray:
        raise NotExact(f"the harness would not accept the word {stray[0][:40]}")
    for flag, pattern in (("num_fewshot", r"\d+(,\d+)*"), ("limit", r"(\d+\.?\d*|\.\d+)(e-?\d+)?")):
        if flag in invocation.flags and not re.fullmatch(pattern, invocation.get(flag) or ""):
            raise NotExact(f"--{flag} is not a number")


def _simple_commands(text: str) -> list[list[str]]:
    """Splits at pipes, semicolons and line ends, drops redirections, and fills in variables set on the way."""
    text = re.sub(r"(?<=\s)\d(?=>)", "", text)
    text = re.sub(r"\\(?=[\w.])", "/", text) if re.search(r"[A-Za-z]:\\|\.\\", text) else text
    lexer = shlex.shlex(text, posix=True, punctuation_chars=";&|<>\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    try:
        tokens = list(lexer)
    except ValueError:
        raise NotExact("it is not a command: a quote is never closed") from None
    commands: list[list[str]] = [[]]
    variables: dict[str, str] = {}
    is_redirected = False
    for token in tokens:
        if token and not token.strip(";&|<>\n"):
            is_redirected = token[-1] in "<>" or token.endswith(">&")
            if not is_redirected:
                commands.append([])
        elif is_redirected:
            is_redirected = False
        else:
            token = _VARIABLE.sub(lambda m: variables.get(m[1] or m[3], m[2] or m[0]), token)[:_MAX_LENGTH]
            if commands[-1][:1] == ["for"] and len(commands[-1]) >= 3:  # a loop over tasks runs them all
                variables[commands[-1][1]] = ",".join([*commands[-1][3:], token])[:_MAX_LENGTH]
            if commands[-1] or not (token in ("export", "$", "!", "do") or _ASSIGNMENT.fullmatch(token)):
                commands[-1].append(token)
            elif assigned := _ASSIGNMENT.fullmatch(token):
                variables[assigned[1]] = assigned[2]
    return [words for words in commands if words]


def parse_words(words: list[str]) -> Invocation | None:
    """One simple command's harness flags, or None where it doesn't run the harness."""
    words = [words[0].lstrip("!"), *words[1:]]
    start = next((i for i, word in enumerate(words) if _ENTRY.fullmatch(word)), None)
    if start is None and re.match(r"\.{0,2}/", words[0]):
        start = 0
    if start is None and "-m" in words[:-1] and _LAUNCHER.fullmatch(words[0]):
        start = words.index("-m") + 1
    if start is None or (start and not _LAUNCHER.fullmatch(words[0])):
        return None
    invocation = Invocation(words[: start + 1])
    values = invocation.flags[""] = []  # the words before any flag
    for word in words[start + 1 :]:
        if not re.match(r"--?[A-Za-z]", word):
            values.append(word)
            continue
        flag, value = _flag(word)
        if flag not in _REPEATABLE:
            invocation.flags.pop(flag, None)
        values = invocation.flags.setdefault(flag, [])
        if flag in _SWITCHES:
            values = []
        elif value:
            values.append(value)
    return invocation if invocation.tasks or "config" in invocation.flags else None


def _flag(word: str) -> tuple[str, str]:
    if not word.startswith("--"):
        return _SHORT.get(word[1], word), word[2:].removeprefix("=")
    name, _, value = word[2:].partition("=")
    name = name.replace("-", "_")
    longer = {flag for flag in _LONG if flag.startswith(name)}
    return longer.pop() if name not in _LONG and len(longer) == 1 else name, value

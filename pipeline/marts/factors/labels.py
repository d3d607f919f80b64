"""What a run's path says of it, once all is taken out that its row and its columns say anyway."""

import functools
import itertools
import re
from collections.abc import Sequence

from pipeline.core.names import without_archive_ending
from pipeline.core.naming import STEP
from pipeline.core.values import slug
from pipeline.marts.factors.measured import Measured
from pipeline.marts.factors.offers import File

Label = tuple[str, ...]  # a text for each folder, file name or heading that says something

WORD = re.compile(r"[^\W_]+(?:(?<=\d)(?:\.|e-)\d[^\W_]*)*")
SEED = re.compile(r"(?i)(?<![a-z])seeds?[-_=/ ]?(\d+)(?![a-z\d]|\.\d)")
TIME = re.compile(
    r"(?<!\d)(?:(?:20\d\d[-_]?[01]\d[-_]?[0-3]\d|\d\d-\d\d-20\d\d)"
    r"(?:-?[T_ /-]?[0-2]\d(?:[-_:.]?[0-5]\d){1,2}(?:\.\d+)?(?:Z|\+\d\d-\d\d)?)?|1[5-9]\d{8})(?!\d)"
)
RERUN = r"(?:slurm|job|(?:re-?)?runs?|retry|attempt|try|trial|rep|repeat|replicate)[-_]?\d*"
_UNSAID = (
    rf"{RERUN}|(?:\d+|zero|one|three|five|ten|few)[-_ ]?shots?|(?:n_?|num_|few)*shots?[-_=]?\d+|copy|readme|summary"
    r"|(?:results?|(?:lm[-_]?)?eval(?:s|uations?|[-_]?harness)?|outputs?|out|logs?|scores?|metrics|samples|json"
    r"|console|std(?:out|err)|benchmarks?)\d*"
)
_ENDING = re.compile(r"(?i)(?:(?:[-_.]\d{4,})+\.(?:out|err)| \(\d+\))?(?:\.[a-z][a-z\d]{1,5}){0,2}$")  # with a job's id


def words(label: Label) -> tuple[str, ...]:
    return tuple(WORD.findall("/".join(label).lower()))


def n_shared(paths: Sequence[Sequence[str]]) -> int:
    """How many parts they all start with."""
    return len(list(itertools.takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))


def without(pattern: re.Pattern[str], text: str) -> str:
    """The gap closes up, and a folder stays one."""
    text = re.sub(r"[-_=,+. ]*\0[-_=,+. \0]*", lambda gap: gap[0].lstrip("\0")[:1], pattern.sub("\0", text))
    return re.sub(r"(?<=[^:])/[-_=,+. /]+|[-_=,+. ]+/", "/", text).strip("-_=,+ ").rstrip("/.")


class Labels:
    def __init__(self, measured: Measured) -> None:
        self.measured = measured
        self.of: dict[File, Label] = {}

    def load(self, files: list[File]) -> None:
        """Most paths say nothing whatever their runs' tasks are, and then those need not be read."""
        paths = {file: _own_path(file) for file in files if file not in self.of}
        self.of |= {file: _label(path, frozenset()) for file, path in paths.items()}
        self.measured.load(telling := [file for file in paths if self.of[file]])
        self.of |= {file: _label(paths[file], frozenset(self.measured.tasks[file])) for file in telling}


def _own_path(file: File) -> str:
    """With its headings, and without its times, its seeds and the parts that its tool named."""
    *folders, name = without_archive_ending(file.source_file).split("/")
    own = [*folders, _ENDING.sub("", name)]
    n_unsaid = max(file.n_tool_named, file.run_id is None)
    parts = [part for part in own[: len(own) - n_unsaid] if not is_models_folder(part, file)]
    path = "/".join([*parts, *(heading.replace("/", " ") for heading in file.headings or ())])
    return SEED.sub("\0", TIME.sub("\0", path))


@functools.lru_cache(maxsize=1024)
def _label(path: str, tasks: frozenset[str]) -> Label:
    return tuple(filter(None, without(_unsaid(tasks), path).split("/")))


def is_models_folder(part: str, file: File) -> bool:
    """The harness names one after the model or its adapter, with __ for each slash."""
    if "__" not in part or file.model_source != "file":
        return False
    return part.startswith(("__", ".__")) or _plain(part) in _plain(file.model)


@functools.lru_cache(maxsize=64)
def _plain(name: str) -> str:
    return slug(STEP.sub("", name))


@functools.lru_cache(maxsize=256)
def _unsaid(tasks: frozenset[str]) -> re.Pattern[str]:
    """Such words as `results`, and steps, shots and the run's own tasks, also by their first word."""
    names = {name for task in tasks for parts in [WORD.findall(task)] for name in (tuple(parts), tuple(parts[:1]))}
    spelled = ("[-_ ]?".join(map(re.escape, name)) for name in sorted(filter(None, names), key=len, reverse=True))
    return re.compile(rf"(?i){STEP.pattern}|(?<![^\W_])(?:{'|'.join((*spelled, _UNSAID))})(?![^\W_])")

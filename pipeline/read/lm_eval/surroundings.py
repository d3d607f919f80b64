"""What stands above each printed table: the harness's header line, the command that ran it, and headings."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pipeline.read.lm_eval.command import Invocation, NotExact, invocations_in
from pipeline.read.lm_eval.headings import Heading
from pipeline.read.lm_eval.paths import is_noise

# Lines that a terminal wrapped are joined with nothing between them, so a space may be lost.
SETTINGS = re.compile(
    r"limit: ?([\w.]+), ?(?:provide_description: ?\w+, ?)?num_fewshot: ?(\w+|\[[\d, ]*\])(?:, ?batch_size: ?(\S+))?"
)
MODEL = re.compile(r"([\w./-]{1,80}) \((.*?)\), ?(?:gen_kwargs|limit):")
_MOST_WRAPPED_LINES = 60
_CONTINUED = ("\\", " ^", " `")
_PROGRAM = re.compile(r"\blm[_-]eval(?= +(run +)?[-\\])")
_ASSIGNMENT = re.compile(r"(export )?[A-Za-z_]\w*=\S+")
_HEADING = re.compile(r"(#{1,6}) +(.*)|<h([1-6])\b[^>]*>(.*)")
# Lesser headings, which last only until the next: a summary, bold text, a banner, or a line that names the model.
_LABELS = re.compile(
    r"(?:<details[^>]*>)? *<summary[^>]*>(.*)|(?:[-*] )?(?:\*\*|__)(.+)(?:\*\*|__):?|([=*#-])\3+ *(.*?) *\3\3+|"
    r"(?i:model(?: name)?|evaluating(?: model)?) ?: *(\S+)"
)
_LABEL_LEVEL = 7


class Header(NamedTuple):
    line: int
    text: str


class Command(NamedTuple):
    line: int
    invocation: Invocation


class Above(NamedTuple):
    """A table's own header line and command, which stand between it and the table before, and all its headings."""

    header: Header | None
    command: Command | None
    headings: tuple[Heading, ...]


def surroundings(lines: list[str], table_lines: Sequence[int]) -> list[Above]:
    """One for each table. `table_lines` are the places in `lines` at which they start."""
    found: list[Above] = []
    header, commands, headings, starts = None, list[Command](), list[Heading](), set(table_lines)
    waiting: list[Command] = []
    for mark in _marks(lines, starts):
        if isinstance(mark, Header):
            header = mark
        elif isinstance(mark, Command):
            commands.append(mark)
        elif isinstance(mark, Heading):
            headings = [*(outer for outer in headings if outer.level < mark.level), mark]
        else:
            found.append(Above(header, commands[-1] if commands else None, tuple(headings)))
            waiting = commands or waiting
            header, commands = None, []
            # Several commands, and then as many tables, go in order.
            own = found[-len(waiting) :]
            if len(waiting) > 1 and [above.command for above in own] == [waiting[-1], *[None] * (len(waiting) - 1)]:
                found[-len(waiting) :] = (a._replace(command=c) for a, c in zip(own, waiting, strict=True))
    return found


def _marks(lines: list[str], starts: set[int]) -> Iterator[Header | Command | Heading | None]:
    """In order, with None for each table."""
    is_fenced, assignments, read_to = False, list[str](), 0
    for place, line in enumerate(lines):
        is_fence = line.startswith(("```", "~~~")) and line.count(line[:3]) == 1
        is_fenced ^= is_fence
        if place in starts:
            yield None
        elif not line or line[0] == "|" or place < read_to or (is_fence and "=" not in line):
            continue
        elif ("num_f" in line or "wshot:" in line) and (header := _header_at(lines, place)):
            text, read_to = header
            yield Header(place, text)
        elif "model_args" in line or "model-args" in line or " -a " in f" {line}":
            text, read_to = _command_at(lines, place)
            with suppress(NotExact):
                yield from (Command(place, found) for found in invocations_in("\n".join([*assignments[-20:], text])))
        elif len(line) < 200:
            if _ASSIGNMENT.fullmatch(line):
                assignments.append(line)
            elif heading := _heading_at(lines, place, is_fenced, _is_before_table(lines, place, starts)):
                yield heading


def _header_at(lines: list[str], place: int) -> tuple[str, int] | None:
    """The header line, and the place of the line after it."""
    ends = (end for end in range(place + 1, place + 4) if re.search(r"batch_size: ?[^\s|]", "".join(lines[place:end])))
    end = next(ends, place + 1)
    text = "".join(lines[place:end]).partition("|Task")[0]
    if not SETTINGS.search("".join(lines[max(place - 2, 0) : place]) + text):
        return None
    for before in reversed(lines[max(place - _MOST_WRAPPED_LINES, 0) : place]):
        if MODEL.search(text) or not before or before[0] == "|" or len(text) > 20_000:
            break
        text = before + text
    return text, end


def _command_at(lines: list[str], place: int) -> tuple[str, int]:
    start = end = place
    while start > max(place - _MOST_WRAPPED_LINES, 0) and lines[start - 1].endswith(_CONTINUED):
        start -= 1
    while end + 1 < len(lines) and (lines[end].endswith(_CONTINUED) or lines[end + 1].startswith("--")):
        if lines[end + 1].startswith("---"):
            break
        end += 1
    text = " ".join(line.removesuffix("\\").rstrip("^`") for line in lines[start : end + 1])
    program = _PROGRAM.search(text)  # whatever prompt or prose comes before it
    return text[program.start() if program else 0 :].partition("`")[0], end + 1


def _is_before_table(lines: list[str], place: int, starts: set[int]) -> bool:
    for after in range(place + 1, min(place + 5, len(lines))):
        if after in starts or "num_fewshot: " in lines[after]:
            return True
        if lines[after] and not lines[after].startswith("```"):
            break
    return False


def _heading_at(lines: list[str], place: int, is_fenced: bool, is_before_table: bool) -> Heading | None:
    line, level = lines[place], _LABEL_LEVEL
    underline = lines[place + 1] if place + 1 < len(lines) else ""
    if (found := _HEADING.fullmatch(line)) and not is_fenced:
        level, text = len(found[1] or "") or int(found[3]), found[2] or found[4] or ""
    elif re.fullmatch(r"===+|---+", underline) and not is_fenced and not (place and lines[place - 1].strip("=-")):
        level, text = 1 if underline[0] == "=" else 2, line
    elif label := _LABELS.fullmatch(line):
        text = label[1] or label[2] or label[4] or label[5] or ""
    elif is_before_table and len(line.split()) < 7 and re.fullmatch(r"#* *(?:[-*] )?[\w`][^|=%:]*(?<![.!]):?", line):
        # A bare `Results:` leaves the label above it standing.
        text = "" if is_noise(line.strip("#-*: "), set()) else line.lstrip("#-* ")
    else:
        return None
    text = re.sub(r"<[^>]*>|\]\([^)]*\)|[*`\[\]]|^\d{1,2}[.)] |^#+ | #+$", "", text).strip("_ ")
    return Heading(place, level, text) if re.search(r"[^\W_]", text) else None

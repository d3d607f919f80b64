"""boards.toml, flattened to the board, bracket, placeholder and setting tables."""

import re
from typing import Any

import msgspec

from pipeline.core.errors import BadFile, did_you_mean
from pipeline.core.request import metric_choices
from pipeline.core.text import parse_toml, split_lines
from pipeline.read.rows import Rows
from pipeline.schema.reference import Board, Bracket, Placeholder, Setting


class _Placeholder(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    bracket: str
    publisher: str | None = None
    match: list[str] = []


class _Board(msgspec.Struct, forbid_unknown_fields=True):
    """Each `[boards.NAME]` section defines a board, and takes these keys."""

    title: str = ""
    """The board's title. The default is its name."""
    description: str = ""
    """A description for readers."""
    floor_sets: list[str] = msgspec.field(default_factory=lambda: ["core"])
    """The floor sets whose benchmarks count. If two sets have the same benchmark, the first set is used."""
    sources: list[str] = msgspec.field(default_factory=lambda: ["runs"])
    """Where scores come from: `runs`, `reported` (published scores) or both."""
    min_benchmarks: int = 2
    """How many counted benchmarks an entry needs for a rank."""
    needs_command: bool = False
    """Whether only reproducible scores are ranked. Such a board can't use `reported` scores."""
    show_extras: bool = False
    """Whether to show the benchmarks that have no chance floor."""
    checkpoints: str = "all"
    """`all` ranks every checkpoint of a model, and `latest` ranks only its latest."""
    order: str = "avg"
    """`fair` orders the printed tables by the fair rank instead of by `avg`."""
    shots: int | None = None
    """If it is given, the board uses only the scores with exactly this many shots."""
    average: str = "benchmarks"
    """With `categories`, each category is averaged first, and `avg` is the mean of those averages."""
    brackets: dict[str, list[str]] = msgspec.field(default_factory=lambda: {"all": ["*"]})
    """Each bracket's name, with the architectures that it takes. `*` takes any, even an unknown one."""
    placeholders: list[_Placeholder] = []
    """Families of models to list until their results arrive. Each has a `name` and a `bracket`. It may also have a
    `publisher`, and a `match` with globs for the names of its models."""

    def __post_init__(self) -> None:
        self.floor_sets, self.sources = [floor_set.lower() for floor_set in self.floor_sets], sorted(set(self.sources))
        self.order, self.average = self.order.lower(), self.average.lower()


class _HScore(msgspec.Struct, forbid_unknown_fields=True):
    top_three: list[str] = []


class _Site(msgspec.Struct, forbid_unknown_fields=True):
    title: str = "floorboard"
    repository: str = ""
    report_url: str = ""
    scores_disclaimer: str = (
        "Scores from different harnesses, prompts and shot counts are guidance only. "
        "Where a decision rests on one, run the benchmark yourself."
    )
    prices_disclaimer: str = "Confirm prices and licences at their source before you rely on them."


class _File(msgspec.Struct, forbid_unknown_fields=True):
    boards: dict[str, Any]
    default: str | None = None
    metric: str | list[str] = []
    h_score: _HScore = msgspec.field(default_factory=_HScore)
    site: _Site = msgspec.field(default_factory=_Site)


def _line_of(lines: list[str], *words: str) -> int:
    """The TOML parser keeps no positions, so a message finds its line by looking for the words."""
    at = 0
    for word in words:
        pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
        at = next((i for i in range(at, len(lines)) if pattern.search(lines[i])), at)
    return at + 1


def _convert(data: Any, kind: type[Any], lines: list[str], *section: str) -> Any:
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        words = re.findall(r"(?<=\.)\w+", str(error)) + re.findall(r"field `([^`]+)`", str(error))
        message = str(error).replace("$.", "").replace("Object contains unknown field", "unknown key")
        raise BadFile("bad_value", f"line {_line_of(lines, *section, *words)}: {message}. See docs/keys.md.") from None


def read_boards(text: str, rows: Rows) -> None:
    def report(line: int, message: str) -> None:
        rows.report("error", "bad_value", f"line {line}: {message}")

    lines, source = [line.partition("#")[0] for line in split_lines(text)], rows.source_file
    file: _File = _convert(rows.redacted(parse_toml(text)), _File, lines)
    default = file.default or next(iter(file.boards), "")
    if default not in file.boards:
        report(_line_of(lines, "default"), f"no board is named {default}.{did_you_mean(default, file.boards)}")
    for position, (name, data) in enumerate(file.boards.items()):
        section = f"boards.{name}" if re.fullmatch(r"[\w-]+", name) else name
        board: _Board = _convert(data, _Board, lines, section)
        line, options = _line_of(lines, section), msgspec.structs.asdict(board)
        del options["brackets"], options["placeholders"]  # which are tables of their own
        options["title"] = board.title or name
        rows.add(Board(source, line, name, position, name == default, **options))
        if not board.sources or not set(board.sources) <= {"runs", "reported"}:
            report(line, "sources must list runs, reported or both.")
        elif board.needs_command and "reported" in board.sources:
            report(line, "sources has reported, but published scores never have a command.")
        for order, (bracket, architectures) in enumerate(board.brackets.items()):
            for architecture in architectures:
                line = _line_of(lines, section, "brackets", bracket)
                rows.add(Bracket(source, line, name, bracket, order, architecture.lower()))
        for family in board.placeholders:
            line = _line_of(lines, section, "placeholders", family.name)
            patterns = [glob.lower() for glob in family.match or [f"*{family.name}*"]]
            rows.add(Placeholder(source, line, name, family.bracket, family.name, family.publisher, patterns))
            if family.bracket not in board.brackets:
                known = f"The brackets of {name} are {', '.join(board.brackets)}."
                report(line, f"{family.name} is in the unknown bracket {family.bracket}. {known}")
    if len(set(file.h_score.top_three)) not in (0, 3):
        report(_line_of(lines, "top_three"), "top_three needs three models.")
    settings = {key: [value] for key, value in msgspec.structs.asdict(file.site).items()}
    try:
        settings["metric"] = list(metric_choices([file.metric] if isinstance(file.metric, str) else file.metric))
    except ValueError as error:
        report(_line_of(lines, "metric"), f"{error}.")
    for key, value in (settings | {"top_three": file.h_score.top_three}).items():
        rows.add(Setting(source, _line_of(lines, key), key, value))

"""Turns the staged cells of raw/reported/ into int_reported_cell, file by file."""

import functools
import itertools
import re
from collections.abc import Callable
from typing import Any

from pipeline.core import values
from pipeline.core.errors import BadFile, did_you_mean
from pipeline.marts.database import Database
from pipeline.read.published.labels import Label, Vocabulary, letters, shots_in
from pipeline.read.published.layout import MISSING, NUMBER, Cell, Grid, find_scores
from pipeline.read.published.number import Number, read_number
from pipeline.read.published.scale import to_percent
from pipeline.read.published.settings import Settings, Sidecar
from pipeline.schema.staged import Problem

_TABLES = """
    select source_file, table_no, heading, caption, list((row_no, column_no, text, link, line) order by row_no)
    from stg_cell inner join stg_table_context using (source_file, table_no)
    group by all order by source_file, table_no
"""


def read_reported(db: Database) -> None:
    tables, sidecars = db.rows(_TABLES), dict(db.rows("select source_file, settings from stg_sidecar"))
    vocabulary = Vocabulary(db) if tables else None
    numbers: list[Number] = []
    problems: list[Problem] = []
    unused = set(sidecars)
    for source_file, own_tables in itertools.groupby(tables, key=lambda table: table[0]):
        assert vocabulary
        plain = re.sub(r"(\.\w+)?(\.gz)?$", "", source_file, count=1) + ".toml"
        name = f"{source_file}.toml" if f"{source_file}.toml" in sidecars else plain
        unused.discard(name)
        file = _File(source_file, name.rpartition("/")[2], vocabulary, problems)
        try:
            if (written := sidecars.get(name, "{}")) is not None:
                numbers += file.read([table[1:] for table in own_tables], Sidecar(written))
                continue
        except BadFile as error:
            problems.append(Problem(name, "error", error.code, str(error)))
        file.report("error", "invalid_settings", f"is not read until {file.toml} is mended.")
    problems += [
        Problem(name, "warning", "lone_settings", "has no table of the same name beside it.") for name in unused
    ]
    for number, reported_id in zip(numbers, itertools.count(1), strict=False):
        number.reported_id = reported_id
    db.create(Number, numbers)
    db.report(problems)


def _grid(cells: list[tuple[int, int, str, str | None, int]]) -> Grid:
    width, grid = max(cell[1] for cell in cells) + 1, []
    for _, in_row in itertools.groupby(cells, key=lambda cell: cell[0]):
        row = [Cell()] * width
        for _, column_no, text, link, line in in_row:
            row[column_no] = Cell(text, link, line)
        grid.append(row)
    used = [index for index in range(width) if any(row[index].text for row in grid)]
    return [[row[index] for index in used] for row in grid]


class _File:
    def __init__(self, source_file: str, toml: str, vocabulary: Vocabulary, problems: list[Problem]) -> None:
        self.source_file, self.toml, self.vocabulary, self.problems = source_file, toml, vocabulary, problems
        self.n_tables = 1

    def report(self, severity: str, code: str, message: str) -> None:
        self.problems.append(Problem(self.source_file, severity, code, message))

    def where(self, table_no: int) -> str:
        return f"in {self.toml}" + (f", under [tables.{table_no}]" if self.n_tables > 1 else "")

    def read(self, tables: list[tuple[Any, ...]], sidecar: Sidecar) -> list[Number]:
        self.n_tables, n_problems = len(tables), len(self.problems)
        numbers: list[Number] = []
        card_model = None  # a model card's own tables often leave the model unnamed
        for table_no, heading, caption, cells in tables:
            settings, grid = sidecar.of_table(table_no), _grid(cells)
            place = f"line {cells[0][4]}"
            if settings.skip or table_no in settings.skip_tables:
                self.report("info", "skipped_table", f"{place}: table {table_no} is skipped by {self.toml}.")
                continue
            if not any(NUMBER.fullmatch(cell.text[:80]) for row in grid[1:] for cell in row):
                self.report("info", "no_scores", f"{place}: table {table_no} holds no scores.")
                continue
            settings.model = settings.model or card_model
            try:
                found = self.read_table(grid, table_no, heading, caption, settings)
            except BadFile as error:
                self.report("error", error.code, f"{place}: {error} {self.where(table_no)}, or skip = true.")
                continue
            numbers += found
            if heading == "model-index" and len({number.model for number in found}) == 1:
                card_model = found[0].model
        if not numbers and len(self.problems) == n_problems:
            self.report("error", "no_scores", "holds no scores. The long form is model,benchmark,score.")
        present = {letters(cell[2]) for *_, cells in tables for cell in cells}
        if unmatched := sorted(
            sidecar.labels_named() - present - {letters(n.label) for n in numbers} - {n.benchmark for n in numbers}
        ):
            self.report("warning", "unused_setting", f"{self.toml} names {', '.join(unmatched)}, which is in no table.")
        if unknown := sorted({number.label for number in numbers if not number.is_known}):
            hint = did_you_mean(values.slug(unknown[0]), self.vocabulary.units) if len(unknown) == 1 else ""
            message = f"kept under their own names: {', '.join(unknown)}.{hint} Map one under [labels] in {self.toml}."
            self.report("info", "unknown_label", message)
        return self.settle_repeats(numbers)

    def read_table(self, grid: Grid, table_no: int, heading: str, caption: str, settings: Settings) -> list[Number]:
        label_of = functools.cache(lambda text, metric="": self.vocabulary.label(text[:200], settings.labels, metric))
        decimal_comma = values.uses_decimal_comma([cell.text for row in grid for cell in row])
        decimal_comma = settings.decimal == "comma" if settings.decimal else decimal_comma
        named = _labels_in(self.source_file.rpartition("/")[2].partition(".")[0], label_of) or _labels_in(
            heading, label_of
        )
        table_shots = shots_in(str(settings.shots), is_shots_cell=True) or shots_in(heading)
        caption_shots = {
            label_of(label).benchmark: shots_in(sentence)
            for sentence in re.split(r"[.;] ", caption)
            if len(set(re.findall(r"\w+.shot", sentence))) == 1
            for label in _labels_in(sentence, label_of)
        }
        numbers = []
        warnings: dict[tuple[str, str], list[str]] = {}
        for found in find_scores(grid, settings, label_of, named[0] if len(named) == 1 else None):
            metric = found.extra.get("metric", Cell()).text[:80]
            if MISSING.fullmatch(found.cell.text) or "stderr" in metric.lower():
                continue
            label, place = label_of(found.label, metric), f"line {found.cell.line}"
            shots = shots_in(str(settings.label_shots.get(letters(found.label))), is_shots_cell=True)
            shots = shots or caption_shots.get(label.benchmark) or table_shots

            def warn(code: str, message: str, place: str = place) -> None:
                warnings.setdefault((code, message), []).append(place)

            try:
                if not found.model or not found.label:
                    raise ValueError("but it has no model or no column heading. Quote numbers with commas")
                numbers.append(
                    read_number(found, label, settings, shots, decimal_comma, self.source_file, table_no, warn)
                )
            except ValueError as error:
                self.report(
                    "error",
                    "bad_value",
                    f"{place}: {found.model} {found.label} is {found.cell.text[:80]}, {error}.",
                )
        for (code, message), places in warnings.items():
            more = f" and {len(places) - 1} more" if len(places) > 1 else ""
            self.report("warning", code, f"{places[0]}{more}: {message}")

        def doubt(doubted: list[Number], code: str, cause: str, fix: str) -> None:
            severity = "warning" if doubted[0].held_back else "error"
            self.report(severity, code, f"line {doubted[0].line}: {cause}. Set {fix} {self.where(table_no)}.")

        return [number for number in to_percent(numbers, settings, doubt) if self.is_in_range(number)]

    def is_in_range(self, number: Number) -> bool:
        if number.unit != "percent" or (-1000 if number.is_normalized else 0) <= number.score <= 100:
            return True
        message = f"line {number.line}: {number.model} {number.label} is {number.printed}, which is outside 0 to 100%."
        self.report("error", "bad_value", f"{message} Check the number and the scale.")
        return False

    def settle_repeats(self, numbers: list[Number]) -> list[Number]:
        """Keeps one of equal numbers, and holds back those of one name that differ."""
        numbers.sort(key=lambda number: (number.table_no, number.line))
        _tell_apart(numbers)
        kept, repeats = [], []
        for group in _same_score(numbers):
            distinct = list({number.score: number for number in reversed(group)}.values())[::-1]
            kept += distinct
            if len(distinct) > 1:
                repeats.append(distinct)
                for number in distinct:
                    number.is_repeated, number.held_back = True, "its name repeats with another value"
        if repeats:
            first, second = sorted(repeats[0], key=lambda number: number.line)[:2]
            fix = f'Set model_suffix = "…" or skip = true {self.where(second.table_no)}'
            if first.table_no == second.table_no:
                fix = "Rename one of the rows, or give each its own source_url or published_at"
            self.report(
                "warning",
                "repeated_name",
                f"lines {first.line} and {second.line}: {first.model} has both {first.printed} and {second.printed} on "
                f"{first.label}. {len(repeats)} such scores are on no board. {fix}.",
            )
        linked = {(n.model, n.benchmark, n.shots, n.score) for n in kept if n.source_url}
        kept = [n for n in kept if n.source_url or (n.model, n.benchmark, n.shots, n.score) not in linked]
        return sorted(kept, key=lambda number: (number.table_no, number.line))


def _tell_apart(numbers: list[Number]) -> None:
    """Adds the size to a name that a table has at several sizes, then the version where scores still clash."""
    sizes: dict[tuple[int, str], set[str]] = {}
    for number in numbers:
        sizes.setdefault((number.table_no, number.model), set()).add(number.size)
    for number in numbers:
        if len(sizes[number.table_no, number.model] - {""}) > 1:
            number.model = f"{number.model} {number.size}".strip()
    clashing = {
        (group[0].table_no, group[0].model)
        for group in _same_score(numbers)
        if len({n.version for n in group}) > 1 and len({n.score for n in group}) > 1
    }
    for number in numbers:
        if (number.table_no, number.model) in clashing:
            number.model = f"{number.model} {number.version}".strip()


def _same_score(numbers: list[Number]) -> list[list[Number]]:
    """Groups the numbers that one source gives for one thing."""
    groups: dict[tuple[object, ...], list[Number]] = {}
    for n in numbers:
        source = n.source_url, n.source_type, n.published_at, n.verified_at
        groups.setdefault((n.model, n.benchmark, n.variant, n.shots, n.metric, n.is_normalized, source), []).append(n)
    return list(groups.values())


def _labels_in(text: str, label_of: Callable[[str], Label]) -> list[str]:
    """The benchmarks that a phrase names, longest match first at each word."""
    words, found, start = re.findall(r"[^\W_]+\+?", text)[:100], [], 0
    while start < len(words):
        phrases = (words[start:end] for end in range(min(start + 3, len(words)), start, -1))
        known = next((p for p in phrases if label_of(" ".join(p)).is_known and not shots_in(" ".join(p))), None)
        found += [" ".join(known)] if known else []
        start += len(known or "_")
    return found

"""Reads one published file: its tables, with its NAME.toml, become Reported rows."""

import functools
import os
import re
from collections.abc import Callable
from typing import IO, NamedTuple

from pipeline.core import secrets, text, values
from pipeline.core.errors import BadFile, did_you_mean
from pipeline.read.limits import MAX_SCORES, too_large
from pipeline.read.published.grids import read_grids
from pipeline.read.published.html import Content
from pipeline.read.published.labels import Label, Vocabulary, letters, shots_in
from pipeline.read.published.layout import MISSING, NUMBER, Cell, Grid, find_scores
from pipeline.read.published.number import Number, read_number
from pipeline.read.published.scale import to_percent
from pipeline.read.published.settings import Settings, Sidecar, read_sidecar
from pipeline.read.rows import Rows
from pipeline.schema.staged import Problem, Reported


def read_published(file: IO[bytes], rows: Rows, settings_path: str | None, vocabulary: Vocabulary) -> None:
    name = rows.source_file.rpartition("/")[2]
    grids = enumerate(read_grids(text.read_all(file), rows.source_file), 1)
    tables = [
        _Table(table_no, grid.heading, rows.redacted(grid.caption), cells)
        for table_no, grid in grids
        if (cells := _cells(grid.rows, rows))
    ]
    toml = os.path.basename(settings_path or re.sub(r"(\.\w+)?(\.gz)?$", "", name, count=1) + ".toml")
    sidecar = Sidecar({})
    if settings_path:
        try:
            with text.open_bytes(settings_path) as opened:
                sidecar = read_sidecar(opened, Rows(toml))  # which is staged too, and reports its own problems
        except (BadFile, OSError, RecursionError):
            raise BadFile("invalid_settings", f"is not read until {toml} is mended.") from None
    for position, number in enumerate(_File(rows, toml, vocabulary).read(tables, sidecar)):
        number.position = position
        rows.tables[Reported].append(number)


class _Table(NamedTuple):
    number: int
    heading: str
    caption: str
    grid: Grid


def _cells(lines: list[tuple[int, list[Content]]], rows: Rows) -> Grid:
    """A rectangle without empty rows or columns. It uses up `lines`, so that a large table is not held twice."""
    used = sorted({index for _, cells in lines for index, (content, _) in enumerate(cells) if content})
    blank, grid = Cell(), []
    while lines:
        line, cells = lines.pop()
        if secrets.may_hold_one(" ".join(f"{content} {link or ''}" for content, link in cells)):
            cells = [(rows.redacted(content), rows.redacted(link)) for content, link in cells]
        if any(content for content, _ in cells):
            grid.append([Cell(*cells[i], line) if i < len(cells) and cells[i][0] else blank for i in used])
    return grid[::-1]


class _File:
    def __init__(self, rows: Rows, toml: str, vocabulary: Vocabulary) -> None:
        self.rows, self.toml, self.vocabulary = rows, toml, vocabulary
        self.source_file, self.report = rows.source_file, rows.report
        self.n_tables, self.n_scores = 1, 0

    def where(self, table_no: int) -> str:
        return f"in {self.toml}" + (f", under [tables.{table_no}]" if self.n_tables > 1 else "")

    def read(self, tables: list[_Table], sidecar: Sidecar) -> list[Number]:
        self.n_tables, n_problems = len(tables), len(self.rows.of(Problem))
        numbers: list[Number] = []
        card_model = None  # a model card's own tables often leave the model unnamed
        for table_no, heading, caption, grid in tables:
            settings = sidecar.of_table(table_no)
            place = f"line {max(cell.line for cell in grid[0])}"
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
                if error.code == "too_large":
                    raise
                self.report("error", error.code, f"{place}: {error} {self.where(table_no)}, or skip = true.")
                continue
            numbers += found
            if heading == "model-index" and len({number.model for number in found}) == 1:
                card_model = found[0].model
        if not numbers and len(self.rows.of(Problem)) == n_problems:
            self.report("error", "no_scores", "holds no scores. The long form is model,benchmark,score.")
        unmatched = sidecar.labels_named() - {letters(n.label) for n in numbers} - {n.benchmark for n in numbers}
        if unmatched and (unmatched := unmatched - {letters(c.text) for t in tables for row in t.grid for c in row}):
            self.report(
                "warning", "unused_setting", f"{self.toml} names {', '.join(sorted(unmatched))}, which is in no table."
            )
        if unknown := sorted({number.label for number in numbers if not number.is_known}):
            hint = did_you_mean(values.slug(unknown[0]), self.vocabulary.units) if len(unknown) == 1 else ""
            message = f"kept under their own names: {', '.join(unknown)}.{hint} Map one under [labels] in {self.toml}."
            self.report("info", "unknown_label", message)
        return self.settle_repeats(numbers)

    def read_table(self, grid: Grid, table_no: int, heading: str, caption: str, settings: Settings) -> list[Number]:
        label_of = functools.cache(lambda name, metric="": self.vocabulary.label(name[:200], settings.labels, metric))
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
            self.n_scores += 1
            if self.n_scores > MAX_SCORES:
                raise too_large(f"{MAX_SCORES:,} scores")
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
                    number.held_back = "repeated_name"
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


def _labels_in(phrase: str, label_of: Callable[[str], Label]) -> list[str]:
    """The benchmarks that a phrase names, longest match first at each word."""
    words, found, start = re.findall(r"[^\W_]+\+?", phrase)[:100], [], 0
    while start < len(words):
        phrases = (words[start:end] for end in range(min(start + 3, len(words)), start, -1))
        known = next((p for p in phrases if label_of(" ".join(p)).is_known and not shots_in(" ".join(p))), None)
        found += [" ".join(known)] if known else []
        start += len(known or "_")
    return found

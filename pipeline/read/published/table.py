"""Reads the numbers of one table, or finds that it holds none that are scores."""

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from pipeline.core import values
from pipeline.core.values import letters
from pipeline.read import words
from pipeline.read.limits import MAX_SCORES, check_limit
from pipeline.read.published.cells import (
    BLANK,
    MISSING,
    UNCOMPUTED,
    Cell,
    LabelOf,
    Table,
    is_quantity,
    number_in,
    sizes_in,
    unpaired,
    unstacked,
)
from pipeline.read.published.direction import set_directions
from pipeline.read.published.keys import parse_key
from pipeline.read.published.labels import LEADERBOARD_V2, SHOTS, Label, Vocabulary, metric_in, shots_in
from pipeline.read.published.layout import BESIDE, Found, Layout
from pipeline.read.published.names import Surroundings
from pipeline.read.published.number import Hints, Number, confirmed, source_type_of
from pipeline.read.published.outline import Grid
from pipeline.read.published.scale import to_percent
from pipeline.read.published.settings import Settings
from pipeline.read.rows import Rows

T = TypeVar("T")
_LEADERBOARD = re.compile(r"open[-_ ]llm[-_ ]leaderboard", re.IGNORECASE)
_LEADERBOARD_TITLE = "Open LLM Leaderboard Evaluation Results"  # over the table that it adds to a model card
_OF_SPEED = re.compile(r"speed|throughput|latency|tok(en)?s?/s|accept\w* (length|rate)|memory", re.IGNORECASE)
_OF_AVERAGE = re.compile(r"\b(avg|average|mean)\b", re.IGNORECASE)
_LOOSE_METRIC = re.compile(r"(inst.level.\w+|\w*loose\w*|flexible.extract|mc1)", re.IGNORECASE)
_shared_hints = functools.lru_cache(maxsize=1024)(Hints)  # the numbers of a row share one, to save memory


@dataclass
class Page:
    """What the tables of one file share."""

    rows: Rows
    toml: str
    vocabulary: Vocabulary
    n_tables: int
    day_first: bool | None
    card_model: str | None = None  # a model card's own tables often leave the model unnamed
    n_scores: int = 0

    def where(self, table_no: int) -> str:
        return f"in {self.toml}" + (f", under [tables.{table_no}]" if self.n_tables > 1 else "")


class TableReader:
    layout = Layout

    def __init__(self, page: Page, table_no: int, grid: Grid, settings: Settings) -> None:
        self.page, self.table_no, self.grid, self.settings = page, table_no, grid, settings
        self.label_of = functools.cache(self._label)
        self.around = Surroundings(
            grid.context, settings.model, page.card_model, page.rows.source_file, grid.is_on_page,
            is_label=lambda name: bool(labels_in(name, self.label_of)),
        )  # fmt: skip
        self.is_foreign = False  # it names no benchmark, and nothing says that it was meant to hold scores
        self.problems: list[tuple[str, str, str]] = []
        self.warnings: dict[tuple[str, str], list[int]] = {}  # the lines that have each code and message

    def _label(self, name: str, metric: str = "", subset: str = "", config: str = "") -> Label:
        subset = subset or (metric if _LOOSE_METRIC.fullmatch(metric) else "")
        vocabulary, aliases = self.page.vocabulary, self.settings.labels
        key, of_cell = parse_key(name, vocabulary.knows), parse_key(metric, lambda _: False)
        if metric and not of_cell.task:
            key = key._replace(
                metric=of_cell.metric or key.metric,
                filter=of_cell.filter or key.filter,
                is_error=of_cell.is_error or key.is_error,
            )
        name, metric = (key.task, metric or key.metric) if key.task else (name, metric)
        label = vocabulary.label_of_part(name[:200], aliases, metric, (subset or config)[:80], is_sure=bool(subset))
        return label._replace(key=key, shots=label.shots or key.shots)

    def read(self, table: Table) -> list[Number] | None:
        """None for a table of facts, speeds or the like."""
        table, benchmark = unpaired(unstacked(table, self.label_of)), self._benchmark()
        is_meant = self.settings.models_in or self.settings.benchmark or self.grid.is_hub_metadata
        if (self.grid.is_on_page or self.page.n_tables > 1) and not is_meant:
            names = (cell.text for i, row in enumerate(table) for cell in (row if i < 10 else row[:4]) if cell.text)
            self.is_foreign = not any(self.label_of(name).is_known for name in names)
        found = self.layout(self.settings, self.label_of, benchmark, self.around).scores(table)
        numbers = list(self._numbers(found, table))
        if self.grid.is_on_page and not is_meant and self._are_not_scores(numbers):
            return None
        set_directions(numbers, table, self.grid, self.settings)
        if self.around.assumed:
            message = f"its rows name only schemes, so the model is taken to be {self.around.assumed}"
            self._doubt(numbers, "assumed_model", message, 'model = "…"', "warning")
        numbers = [number for number in self._scaled(numbers) if self._is_in_range(number)]
        for severity, code, message in self.problems:
            is_noise = self.is_foreign and not any(number.is_known for number in numbers[:1])
            self.page.rows.report("info" if is_noise and severity == "error" else severity, code, message)
        return numbers if numbers or self.problems or self.page.n_tables == 1 else None

    def _scaled(self, numbers: list[Number]) -> list[Number]:
        return to_percent(numbers, self.settings, self._doubt)

    def _is_no_score(self, metric: str) -> bool:
        return words.is_measure(metric)

    def _benchmark(self) -> str | None:
        """The one benchmark that the file's name or a title gives."""
        for title in (self.page.rows.source_file.rpartition("/")[2].partition(".")[0], *self.grid.context.titles[:2]):
            if named := labels_in(title, self.label_of):
                return named[0] if len(named) == 1 and not _OF_AVERAGE.search(title) else None
        return None

    def _are_not_scores(self, numbers: list[Number]) -> bool:
        """Speeds and counts are listed by benchmark too, but are no percentages."""
        if not numbers:
            return self.is_foreign or not self.problems
        percents = [number.score for number in numbers if number.unit == "percent"]
        n_counts = sum(bool(re.fullmatch(r"[\d,]+|[\d.]+e[-+]?\d+", number.printed)) for number in numbers)
        is_shape = self.is_foreign and 4 * n_counts >= 3 * len(numbers) and any(n.score > 100 for n in numbers)
        if n_counts == len(numbers) or is_shape:
            return not any(number.is_known for number in numbers) or 2 * sum(s > 100 for s in percents) > len(percents)
        context = self.grid.context
        if not _OF_SPEED.search(" ".join((*context.titles[:2], context.lead, self.grid.caption))):
            return False
        if not percents:
            return self.is_foreign and bool(_OF_SPEED.search(" ".join(context.titles[:2])))
        return 4 * sum(score > 100 for score in percents) > len(percents) or 1 <= min(percents) <= max(percents) < 12

    def _numbers(self, cells: Iterator[Found], table: Table) -> Iterator[Number]:
        settings, titles = self.settings, self.grid.context.titles
        seen_comma = values.uses_decimal_comma([cell.text for row in table for cell in row])
        decimal_comma = settings.decimal == "comma" if settings.decimal else seen_comma
        of_table = (shots_in(title) for title in titles if title != self.grid.caption or _has_one_shots(title))
        table_shots = shots_in(str(settings.shots), is_shots_cell=True) or next(filter(None, of_table), None)
        caption_shots = {
            self.label_of(label).benchmark: shots_in(sentence)
            for sentence in re.split(r"[.;] ", self.grid.caption)
            if _has_one_shots(sentence)
            for label in labels_in(sentence, self.label_of)
        }
        if caption_shots and not settings.shots:  # so the caption's shots are not those of every benchmark
            table_shots = next(filter(None, (shots_in(title) for title in titles if title != self.grid.caption)), None)
        is_of_perplexity = any(metric_in(t) == "perplexity" and not re.search("(?i)and|&|,", t) for t in titles[:2])
        latest: dict[tuple[object, ...], Number] = {}  # by what a standard error in a later cell may say of it
        for found in cells:
            metric, subset, config = (found.extra.get(key, BLANK).text[:80] for key in ("metric", "subset", "config"))
            is_other = (metric and self._is_no_score(metric)) or is_quantity(found.cell)
            is_remark = self.grid.is_on_page and not re.search(r"\d|^#", found.cell.text)  # such as "not supported"
            if MISSING.fullmatch(found.cell.text) or is_other or is_remark:
                continue
            self.page.n_scores += 1
            check_limit(self.page.n_scores, MAX_SCORES, "scores")
            label = self.label_of(found.label, metric, subset, config)
            whose = found.name, found.said, label.key.above, label.key.run, label.key.task
            if label.key.is_error or "stderr" in metric.lower():
                of_one = (label.key.metric, label.key.filter) if label.key.metric else ()
                try:
                    if scored := latest.get((*whose, *of_one)):
                        scored.stderr = _stderr(found.cell.text, decimal_comma)
                except ValueError as error:
                    said = f"stderr is {found.cell.text[:80]}, {error}. It is left blank."
                    self._warn(found.cell.line, "bad_value", said)
                continue
            is_of_loss = is_of_perplexity and not label.metric
            if (is_of_loss or "↓" in found.label) and label.benchmark.startswith("lambada") and not metric:
                label, found.extra["metric"] = self.label_of(found.label, "ppl"), Cell("ppl")
            shots = shots_in(str(settings.label_shots.get(letters(found.label))), is_shots_cell=True)
            shots = shots or caption_shots.get(label.benchmark) or table_shots
            try:
                number = self._number(found, label, shots, decimal_comma)
                latest[whose] = latest[*whose, label.key.metric, label.key.filter] = number
                yield number
            except ValueError as error:
                printed = " ".join(found.cell.text[:80].split())
                severity = "info" if self.grid.is_on_page and found.label and not label.is_known else "error"
                message = f"line {found.cell.line}: {found.name} {found.label} is {printed}, {error}."
                self.problems.append((severity, "bad_value", message))
        for (code, message), lines in self.warnings.items():
            more = f" and {len(lines) - 1} more" if len(lines) > 1 else ""
            self.problems.append(("warning", code, f"line {lines[0]}{more}: {message}"))

    def _number(self, found: Found, label: Label, default_shots: str | None, decimal_comma: bool | None) -> Number:
        """Raises ValueError where the cell holds no number."""
        settings, warn = self.settings, functools.partial(self._warn, found.cell.line)
        if UNCOMPUTED in (found.cell.text, found.name.model, found.label):
            raise ValueError(
                "but a formula was saved without its value. Open the workbook in a spreadsheet and save it"
            )
        if not found.name.model or not found.label:
            raise ValueError("but it has no model or no column heading. Quote numbers with commas")
        parts = number_in(found.cell.text)
        if not parts:
            raise ValueError("expected one number, such as 46.5")
        if decimal_comma is None and label.unit == "elo":
            decimal_comma = False

        def said(role: str) -> str:
            return found.extra.get(role, BLANK).text

        def given(role: str, parse: Callable[[str], T]) -> T | None:
            text = said(role) or str(getattr(settings, role, None) or "")
            try:
                return parse(text) if text.strip("-– ") else None
            except ValueError as error:
                warn("bad_value", f"{role} is {text[:80]}, {error}. It is left blank.")
                return None

        shots = (
            shots_in(parts["note"] or "")
            or shots_in(said("shots"), is_shots_cell=True)
            or shots_in(said("metric"))
            or label.shots
            or shots_in(said("setting"))
            or shots_in(said("default_shots"))
            or default_shots
        )
        source = found.extra.get("source_url", BLANK)
        typed_url = source.text if re.match(r"\w+:", source.text) else None
        source_url = found.cell.link or source.link or typed_url or settings.source_url or None
        date = functools.partial(values.date, day_first=self.page.day_first)
        source_type, verified_at = given("source_type", source_type_of), given("verified_at", date)
        source_type = confirmed(source_type, source_url, verified_at, warn)
        params, active_params = sizes_in(said("params")[:80], said("active")[:80])
        metric = said("metric")
        if said("normalized"):
            is_normalized = given("normalized", values.yes_or_no)
        elif settings.normalized is not None:
            is_normalized = settings.normalizes(found.label)
        else:  # a card names the leaderboard as the source of each result that it took from there
            origin = said("source_name") or (said("source_url") if self.grid.is_hub_metadata else "")
            is_copy = _LEADERBOARD_TITLE in self.grid.context.titles or _LEADERBOARD.search(origin)
            is_normalized = bool(is_copy) and label.benchmark in LEADERBOARD_V2
        name = (
            found.name._replace(model=found.name.model + settings.model_suffix) if settings.model_suffix else found.name
        )
        size = "" if re.search("[gm]i?b", said("params"), re.IGNORECASE) else said("params") or said("active")
        beside = (
            (key.removeprefix(BESIDE), own.text)
            for key, own in found.extra.items()
            if key.startswith(BESIDE) or key in ("base", "group")
        )
        return Number(
            source_file=self.page.rows.source_file,
            table_no=self.table_no,
            line=found.cell.line,
            model=name.model,
            name=name,
            hints=_shared_hints(size, *map(said, Hints._fields[1:])),
            params=params,
            active_params=active_params,
            is_falling=words.says_falling(f"{found.label} {metric} {said('group')}"),
            meaning=label,
            said=(*found.said, *beside),
            is_long="benchmark" in found.extra,
            label=found.extra.get("label", Cell(found.label)).text,
            benchmark=label.benchmark,
            variant=label.variant,
            is_known=label.is_known,
            unit=label.unit,
            chance=label.chance,
            shots=shots,
            n_shot=values.whole(shots.removesuffix("-shot")) if shots else None,
            metric=metric_in(metric)
            or SHOTS.sub("", metric).lower().strip("-–, ")
            or label.metric
            or label.key.metric
            or None,
            printed=found.cell.text.replace("\n", " "),
            score=values.number(parts["score"], decimal_comma),
            stderr=values.number(parts["stderr"], decimal_comma) if parts["stderr"] else given("stderr", _stderr),
            has_percent_sign=bool(parts["percent"] or parts["last"]),
            is_normalized=bool(is_normalized),
            source_url=source_url,
            source_type=source_type,
            verified_at=verified_at if source_type == "official_card" else None,
            published_at=given("published_at", date),
        )

    def _warn(self, line: int, code: str, message: str) -> None:
        self.warnings.setdefault((code, message), []).append(line)

    def _doubt(self, doubted: list[Number], code: str, cause: str, fix: str, severity: str = "error") -> None:
        if doubted:
            message = f"line {doubted[0].line}: {cause}. Set {fix} {self.page.where(self.table_no)}."
            self.problems.append(("warning" if doubted[0].held_back else severity, code, message))

    def _is_in_range(self, number: Number) -> bool:
        if number.unit != "percent" or (-1000 if number.is_normalized else 0) <= number.score <= 100:
            return True
        message = f"line {number.line}: {number.name} {number.label} is {number.printed}, which is outside 0 to 100%."
        self.problems.append(("error", "bad_value", f"{message} Check the number and the scale."))
        return False


def _stderr(text: str, decimal_comma: bool | None = None) -> float:
    if (value := values.number(text.lstrip("± "), decimal_comma)) < 0:
        raise ValueError("expected a number from 0 up")
    return value


def _has_one_shots(sentence: str) -> bool:
    return len(set(re.findall(r"\w+.shot", sentence))) == 1


def labels_in(phrase: str, label_of: LabelOf) -> list[str]:
    """The benchmarks that a phrase names, longest match first at each word."""
    parts, found, start = re.findall(r"[^\W_]+\+?", phrase)[:100], [], 0
    while start < len(parts):
        phrases = (parts[start:end] for end in range(min(start + 3, len(parts)), start, -1))
        known = next((p for p in phrases if label_of(" ".join(p)).is_known and not shots_in(" ".join(p))), None)
        found += [" ".join(known)] if known else []
        start += len(known) if known else 1
    return found

"""Finds the scores in a grid: long or wide, with models as rows or as columns."""

import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pipeline.core import values
from pipeline.core.errors import BadFile
from pipeline.read.published.labels import FOOTNOTES, SHOTS, Label, letters, metric_in, shots_in
from pipeline.read.published.settings import Settings


class Cell(NamedTuple):
    text: str = ""
    link: str | None = None
    line: int = 0


class Found(NamedTuple):
    """A cell that should hold a score, and what its row and column say about it."""

    model: str
    label: str
    cell: Cell
    extra: dict[str, Cell]  # by role, and "other" for whatever might tell equal names apart


Grid = list[list[Cell]]
LabelOf = Callable[[str], Label]

_ROLES = {
    "model": "model|modelname|models|modelid|name|llm|system|method|checkpoint",
    "benchmark": "benchmarks?|benchmarkmetric|benchmarkname|tasks?|dataset|label|eval|evaluation",
    "score": "score|scorepercent|value|result|(overall)?acc(uracy)?|accnorm|em",
    "shots": "n?shots?|setting|numfewshot|fewshot|nfewshot",
    "metric": "metrics?",
    "stderr": "stderr|se|standarderror",
    "source_url": "sourceurl|sourcelink|source|url|link",
    "source_type": "sourcetype",
    "verified_at": "verifiedat|verified",
    "published_at": "publishedat|published",
    "normalized": "(is)?normali[sz]ed",
    "params": "(model|total|n|no|num)?(size|params?|parameters)[bm]?",
    "other": "(model)?version|(training)?tokens|checkpoint|revision|precision|quantization",
}
_NOT_A_BENCHMARK = re.compile(
    r"([a-z]+_)?(avg|average|mean|overall|total|rank)(_(score|acc|accuracy|\d+))?|(.*_)?(params?|parameters|size|"
    r"tokens|flops|date|year|context|length|layers|memory|vram|cost|price|speed|latency|throughput|stderr)(_[bmt])?|"
    r"id|no|index|unnamed_\d+|open|merged|flagged|moe|publisher|licen[cs]e|architecture|(model_)?family|notes?|"
)
_NOT_A_MODEL = re.compile(
    r"(random|chance|humans?|majority)( (baseline|guess(ing)?|chance|class|experts?|performance|level))?|"
    r"avg\.?|average|mean|total|δ|delta",
    re.IGNORECASE,
)
MISSING = re.compile(r"[-–—−?/.x✘ ]*|#?n/?a|n\.a\.|nan|none|null|tbd|oom", re.IGNORECASE)
NUMBER = re.compile(
    r"~?\$?(?P<score>[-+−]?(?:\d[\d.,' ]*?|[.,]\d+)(?:[eE][-+]?\d+)?) ?(?P<percent>%)?"
    r"(?: ?\(?(?:±|\+/?-) ?(?P<stderr>[\d.,]+) ?(?P<last>%)?\)?)?"
    r"[*✝†‡§¶¹²³⁴⁵⁶⁷⁸⁹⁰ ]*(?:\^\w|\[\w\]|\((?P<note>[^()]*)\))?"
)


def _roles(header: list[Cell]) -> dict[str, list[int]]:
    """For each role, the columns that could have it, likeliest first."""
    roles: dict[str, list[int]] = {}
    for role, names in _ROLES.items():
        patterns = [names] if "(" in names else names.split("|")
        found = [i for p in patterns for i, cell in enumerate(header) if re.fullmatch(p, letters(cell.text))]
        if found:
            roles[role] = list(dict.fromkeys(found))
    return roles


def _is_number(cell: Cell) -> bool:
    return bool(NUMBER.fullmatch(cell.text[:80]))


def _texts(row: list[Cell]) -> list[str]:
    return [cell.text for cell in row]


def _sections(grid: Grid, label_of: LabelOf) -> Iterator[Grid]:
    """Each header with its rows. Title rows are dropped, and a header further down starts a table of its own."""

    def n_telling(row: list[Cell]) -> int:
        if len(set(_texts(row)) - {""}) < 2:
            return -1
        return len(_roles(row)) + sum(label_of(cell.text).is_known for cell in row if cell.text)

    first_numbers = next((i for i, row in enumerate(grid) if i and any(map(_is_number, row))), 1)
    start = max(range(min(first_numbers, 10)), key=lambda index: n_telling(grid[index]))
    header, body = _fold(grid[start], grid[start + 1 :])
    section = [header]
    for row in body:
        repeats_corner = letters(row[0].text) == letters(grid[start][0].text) and n_telling(row) > 0
        if repeats_corner and not any(map(_is_number, row)) and any(_texts(row[1:])) and len(section) > 1:
            if _texts(row) != _texts(section[0]) and (row[0].text or n_telling(row) > 1):
                yield section
                section = [row]
        else:
            section.append(row)
    yield section


def _fold(header: list[Cell], body: Grid) -> tuple[list[Cell], Grid]:
    """Joins a second header row, of shots, metrics or what a spanning cell covers, to the first."""
    while body and any(_texts(body[0][1:])) and not any(map(_is_number, body[0])):
        notes = [cell.text if cell.text != top.text else "" for cell, top in zip(body[0], header, strict=True)]
        has_span = any(a and a == b for a, b in itertools.pairwise(_texts(header)))
        if notes[0] or not (has_span or any(shots_in(note) or metric_in(note) for note in notes)):
            break
        header = [top._replace(text=f"{top.text} {note}".strip()) for top, note in zip(header, notes, strict=True)]
        body = body[1:]
    return header, body


def find_scores(grid: Grid, settings: Settings, label_of: LabelOf, benchmark: str | None) -> Iterator[Found]:
    """`benchmark` is the one that the file's name or heading gives, for a table that names none."""
    for header, *body in _sections(grid, label_of):
        width = max(index for index, cell in enumerate(header) if cell.text) + 1
        fitting = []
        for row in body:
            if surplus := next(filter(_is_number, row[width:]), None):
                yield Found(row[0].text, "", surplus, {})  # so its other cells may be in the wrong columns too
            else:
                fitting.append(row)
        yield from _scores(header, fitting, settings, label_of, benchmark)


def _scores(
    header: list[Cell], body: Grid, settings: Settings, label_of: LabelOf, benchmark: str | None
) -> Iterator[Found]:
    roles = _roles(header)
    if "score" in roles and "benchmark" not in roles and "model" not in roles and "metric" in roles:
        roles["benchmark"] = roles.pop("metric")
    has_known = any(label_of(cell.text).is_known for cell in header if cell.text)
    if "score" in roles and ("benchmark" in roles or ("model" in roles and not has_known)):
        yield from _long(header, body, roles, settings, settings.benchmark or benchmark)
        return
    known_below = [
        sum(label_of(row[i].text).is_known for row in body if row[i].text) for i in range(min(3, len(header)))
    ]
    models_in = settings.models_in
    if not models_in and (has_known or max(known_below)):
        n_known = sum(label_of(cell.text).is_known for cell in header if cell.text)
        models_in = "rows" if n_known >= max(known_below) else "columns"
    if not models_in and ("model" in roles) != ("benchmark" in roles or "metric" in roles):
        models_in = "rows" if "model" in roles else "columns"
    if not models_in:
        raise BadFile("ambiguous_layout", 'no benchmark is recognised. Set models_in = "rows" or "columns"')
    if models_in == "columns":
        first = known_below.index(max(known_below)) if max(known_below) else roles.get("benchmark", [0])[0]
        columns = [list(column) for column in zip(header, *body, strict=True)]
        yield from _wide([Cell("model"), *columns[first][1:]], columns[first + 1 :], settings, label_of)
    else:
        yield from _wide(header, body, settings, label_of)


def _extra(row: list[Cell], roles: dict[str, list[int]], header: list[Cell] | None = None) -> dict[str, Cell]:
    extra = {role: row[indexes[0]] for role, indexes in roles.items() if row[indexes[0]].text}
    if "other" in roles:
        extra["other"] = Cell(" ".join(row[index].text for index in roles["other"]).strip())
    if header and "params" in extra and _is_number(extra["params"]):  # the unit is in the header: Size (B)
        unit = re.search(r"[\W_]([bm])\W*$", header[roles["params"][0]].text, re.IGNORECASE)
        extra["params"] = Cell(extra["params"].text + (unit[1] if unit else ""))
    return extra


def _model_name(text: str) -> str:
    return re.sub(r"\[\d+\]$", "", text).rstrip(FOOTNOTES) or text


def _long(
    header: list[Cell], body: Grid, roles: dict[str, list[int]], settings: Settings, benchmark: str | None
) -> Iterator[Found]:
    if "model" not in roles and not settings.model:
        raise BadFile("ambiguous_layout", 'the table names no model. Set model = "…"')
    if "benchmark" not in roles and not benchmark:
        raise BadFile("ambiguous_layout", 'the table names no benchmark. Set benchmark = "…"')
    for row in body:
        extra = _extra(row, roles)
        model = extra["model"].text if "model" in extra else settings.model or ""
        label = extra["benchmark"].text if "benchmark" in extra else benchmark or ""
        if "benchmark" not in roles:
            extra["label"] = header[roles["score"][0]]
        if not re.fullmatch("avg|average|mean", letters(label)) and not settings.ignores(label):
            yield Found(_model_name(model), label, row[roles["score"][0]], extra)


def _wide(header: list[Cell], body: Grid, settings: Settings, label_of: LabelOf) -> Iterator[Found]:
    roles = _roles(header)
    if "source_url" in roles and "source" not in letters(header[roles["source_url"][0]].text):
        del roles["source_url"]  # a plain link column is the model's page, not the scores' source
    is_text = (i for i in range(len(header)) if any(row[i].text and not _is_number(row[i]) for row in body))
    name_column = roles["model"][0] if "model" in roles else next(is_text, 0)
    taken = {name_column, *(index for indexes in roles.values() for index in indexes)}
    # Shots and metrics may have a row of their own.
    notes = {
        role: row
        for row in body
        for role in ("shots", "metric")
        if re.fullmatch(_ROLES[role], letters(row[name_column].text))
    }
    rows = []
    section_shots: dict[str, Cell] = {}
    for row in body:
        name, others = row[name_column].text, {cell.text for cell in row} - {row[name_column].text, ""}
        if not others and SHOTS.search(name):
            section_shots = {"shots": Cell(name)}
        is_model = not _NOT_A_MODEL.fullmatch(name) and not settings.ignores(name) and row not in notes.values()
        if is_model and any(re.search(r"\d|^#", text) for text in others):
            rows.append((row, section_shots))
    columns = []
    for index, (label, _, _) in enumerate(header):
        filled = [row[index] for row, _ in rows if not MISSING.fullmatch(row[index].text)]
        is_numeric = 2 * sum(map(_is_number, filled)) >= len(filled)
        is_other = index in taken or _NOT_A_BENCHMARK.fullmatch(values.slug(re.sub(r"\(.*", "", label)))
        if label and not settings.ignores(label) and (label_of(label).is_known or (is_numeric and not is_other)):
            columns.append(index)
    for row, section_shots in rows:
        extra = section_shots | _extra(row, roles, header)
        for index in columns:
            own = {role: cells[index] for role, cells in notes.items()}
            yield Found(_model_name(row[name_column].text), header[index].text, row[index], extra | own)

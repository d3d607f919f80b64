"""A board's columns as text for a terminal."""

import re
from dataclasses import dataclass, field

from pipeline.analyse.board import Board
from pipeline.analyse.table import Record
from pipeline.analyse.traits import Trait
from pipeline.present.board import leads_with_fair_avg, rank_span, shows_fair_avg
from pipeline.present.failures import MARK
from pipeline.present.formats import signed, size_text, text_of
from pipeline.present.screen import column_width, printable
from pipeline.present.shorten import folded
from pipeline.present.study import decimals_of, gap_mark, seed_counts, seeds_text, title_of
from pipeline.present.words import setting_name, usual_settings, where_true

NORMALISED, RAW = "normalised", "raw scores"
_LONGEST_HEADER = 16
_LONGEST_TEXT = 24
_MAIN_SETTINGS = ("shots", "metric", "variant", "filter", "chat_template")  # the first that differs is a row's mark
_MOST_SETTINGS = 4  # lines


@dataclass
class Column:
    name: str
    cells: list[str]  # which may have breaks in them
    below: list[str] = field(default_factory=list)  # the header's lines under the name
    scale: str = ""  # which stands over the columns that share it
    is_left: bool = False
    benchmark: str | None = None

    @property
    def name_lines(self) -> list[str]:
        """A long name takes two lines, so that more columns fit."""
        name = self.name
        cuts = [found.end() for found in re.finditer(r"[_ -](?=\S)", name)] if len(name) > _LONGEST_HEADER else []
        cut = min(cuts, key=lambda cut: max(cut, len(name) - cut), default=0)
        return [line for part in (name[:cut].rstrip(), name[cut:]) if part for line in folded(part, 30).split("\n")]

    @property
    def width(self) -> int:
        return column_width([*self.name_lines, *self.below, *"\n".join(self.cells).split("\n")])


def _side_by_side(numbers: list[str], *asides: list[str]) -> list[str]:
    """A column's cells from their parts, each of which stays in line."""
    for texts in (own for own in asides if any(own)):
        width = max(map(len, texts))
        numbers = [f"{number} {text:{width}}" for number, text in zip(numbers, texts, strict=True)]
    return numbers


def _spread(stddev: float | None, digits: int) -> str:
    return "" if stddev is None else f"± {text_of(stddev, digits)}"


def trait_column(trait: Trait, rows: list[Record]) -> Column:
    digits, values = decimals_of(trait), list(map(trait.of, rows))
    values = [size_text(own, False) for own in values] if trait.is_of_entry and trait.name == "params" else values
    cells = [folded(printable(text_of(value, digits)), _LONGEST_TEXT) or "-" for value in values]
    return Column(printable(title_of(trait)), cells, is_left=any(isinstance(value, str) for value in values))


def ranks(rows: list[Record]) -> list[Column]:
    places = Column("#", [text_of(row["place"]) or "-" for row in rows])
    return _filled([places, Column("95%", [rank_span(row, "-") or "" for row in rows], ["ranks"])])


def _filled(columns: list[Column]) -> list[Column]:
    return [column for column in columns if {cell.strip() for cell in column.cells} - {"", "-"}]


def _deltas(board: Board, rows: list[Record], digits: int) -> list[str]:
    gaps = [board.shown_gap(row, None) for row in rows]
    marks = [gap_mark(gap) if gap else "" for gap in gaps]
    width = max(map(len, marks))
    return [
        (signed(gap.points, digits) if gap else "base" * board.is_baseline(row)) + mark.ljust(width)
        for row, gap, mark in zip(rows, gaps, marks, strict=True)
    ]


def averages(board: Board, rows: list[Record], digits: int, is_brief: bool) -> list[Column]:
    def numbers(key: str) -> list[str]:
        return [text_of(row[key], digits) for row in rows]

    has_fair, leads_fair, seeds = shows_fair_avg(board), leads_with_fair_avg(board), seed_counts(board)
    scale, counts = RAW if board.is_raw else NORMALISED, [str(row["n_averaged"]) for row in rows]
    guesses = [("~" if row["n_estimated"] else "") + text_of(row["fair_avg"], max(digits - 1, 0)) for row in rows]
    fair = [Column("fair", guesses, ["avg"], scale)] if has_fair else []
    means = _side_by_side([text or "-" for text in numbers("mean")], [_spread(r["mean_stddev"], digits) for r in rows])
    has_error = not (is_brief and (leads_fair or seeds or board.choice.baseline))
    columns = [
        *(fair if leads_fair else []),
        Column(board.average, means, ["± s.d."] if seeds else [], scale),
        *(
            [Column("s.e." if seeds else "±", numbers("mean_stderr"), [] if seeds else ["s.e."], scale)]
            if has_error
            else []
        ),
        Column("delta", _deltas(board, rows, digits), scale=scale),
        *([] if leads_fair else fair),
        *([Column("common", numbers("common_avg"), ["avg"], scale)] if has_fair and not is_brief else []),
        *([Column("tasks", counts)] if len(set(counts)) > 1 else []),
        *([Column("seeds", [seeds_text(board, row) for row in rows])] if len(set(seeds)) > 1 else []),
    ]
    return _filled(columns)


def row_marks(board: Board) -> dict[str, dict[str, str]]:
    """What is the matter with each entry: a word for each thing, with its meaning."""
    flags, rows = board.marts.flags(), [row for row in board.rows if row["status"] != "placeholder"]
    marks = [{flags[code]["word"]: flags[code]["meaning"] for code in row["flag_codes"]} for row in rows]
    changes = [board.protocols[own["benchmark"]]["changes"] for own in board.benchmarks if not own["is_subtask"]]
    for row, own in zip(rows, marks, strict=True):
        own.pop(None, None)
        differing = {it["setting"]: it["a"] for column in changes for it in column.get(row["entry_id"], ())}
        if setting := next(
            (name for name in (*_MAIN_SETTINGS, *differing) if name in differing and name != "tool"), None
        ):
            word = differing[setting] if setting == "shots" else "≠" + setting.removeprefix("chat_")
            own[word] = f"a score differs from its column in {setting_name(setting)}"
    return dict(zip((row["entry_id"] for row in rows), marks, strict=True))


def scores(board: Board, rows: list[Record], digits: int, most: int | None) -> list[Column]:
    """The most telling first: other means, then the benchmarks that most ranked rows have, counted ones first."""
    benchmarks = [b for b in board.benchmarks if not (most and b["is_subtask"]) or b["benchmark"] in board.ranked_on]
    benchmarks = sorted(
        benchmarks, key=lambda b: (-b["n_ranked"], not b["n_counted"], b["unit"] != "perplexity", -b["n_scores"])
    )[:most]
    wanted = f"entry_id, benchmark, chance, {board.counted} as counted, is_complete, {board.stddev} as stddev"
    cells = board.cells(wanted, [benchmark["benchmark"] for benchmark in benchmarks])
    columns = [
        Column(
            printable(category), [text_of(own.get(row["entry_id"]), digits) or "-" for row in rows], ["avg"], NORMALISED
        )
        for category, own in ({} if board.is_raw else board.categories).items()
    ]
    counts = {(row["n_raw_benchmarks"], row["n_benchmarks"]) for row in rows if row["raw_avg"] is not None}
    is_even = len(counts) == 1 and not board.unevenness["is_uneven"] and not board.sole_benchmark
    if is_even and not board.is_raw and board.choice.scores == "raw" and min(counts)[0] > 1:
        means = [text_of(row["raw_avg"], digits) or "-" for row in rows]
        columns.append(Column("raw_avg", means, scale=RAW))
    return _filled(columns + [_score_column(board, benchmark, rows, cells, digits) for benchmark in benchmarks])


def _score_column(
    board: Board, benchmark: Record, rows: list[Record], cells: dict[tuple[str, str], Record], digits: int
) -> Column:
    key, texts, spreads = benchmark["benchmark"], [], []
    protocol = board.protocols[key]
    for row in rows:
        cell = cells.get((row["entry_id"], key))
        if cell and (text := text_of(cell["value"], digits)):
            is_plain = cell["counted"] or (
                cell["is_complete"] and (cell["chance"] is None or not benchmark["n_counted"])
            )
            marks = where_true(
                {"†": protocol["changes"].get(row["entry_id"]), MARK: (row["entry_id"], key) in board.failures}
            )
            texts.append("".join(marks) + (text if is_plain else f"({text})"))
        else:
            texts.append("-")
        spreads.append(_spread(cell["stddev"] if cell else None, digits))
    gaps = [
        gap and f"({signed(gap.points, digits)}{gap_mark(gap)})" for gap in (board.shown_gap(row, key) for row in rows)
    ]
    below = [printable(text)[:30] for text in usual_settings(protocol)][:_MOST_SETTINGS]
    is_aside = (
        not benchmark["n_counted"] and not benchmark["lower_is_better"] and any(row["n_averaged"] for row in rows)
    )
    return Column(
        printable(key) + "↓" * benchmark["lower_is_better"],
        _side_by_side(texts, spreads, [gap or "" for gap in gaps]),
        below + ["not in avg"] * is_aside,
        NORMALISED if board.choice.scores != "raw" and benchmark["unit"] == "percent" else RAW,
        benchmark=key,
    )

"""What readers' tables show of an experiment: its factors, the owner's own columns, seeds and gaps."""

import math
import re
from collections.abc import Mapping

from pipeline.analyse.board import Board
from pipeline.analyse.gaps import Gap
from pipeline.analyse.layout import trait_columns
from pipeline.analyse.table import Record
from pipeline.analyse.traits import Trait, level_text
from pipeline.core.names import entry_name
from pipeline.present.words import some, where_true


def label_columns(board: Board) -> dict[str, Trait | None]:
    """The columns that say what a row is. None is the model's name, which goes where the factors say all of it."""
    grouping, columns = board.grouping, trait_columns(board)
    blocks = {key: own for key, own in columns.items() if own in grouping and own.name not in ("model", "checkpoint")}
    factors = {key: own for key, own in columns.items() if own.is_from_paths and own not in grouping}
    is_said = factors and _say_all(list((blocks | factors).values()), board.rows)
    return {**blocks, **({} if is_said else {"model": None}), **factors}


def _say_all(traits: list[Trait], rows: list[Record]) -> bool:
    levels = [[trait.of(row) for trait in traits] for row in rows]
    rests = {
        frozenset(_words(entry_name(row)) - _words(" ".join(map(level_text, own))))
        for row, own in zip(rows, levels, strict=True)
    }
    return len(rests) == 1 and len({tuple(own) for own in levels if None not in own}) == len(levels)


def without_labels(board: Board, rows: list[Record]) -> list[Record]:
    """The rows, under names that don't repeat what the columns beside them say."""
    traits = [trait for trait in label_columns(board).values() if trait]

    def renamed(row: Record) -> Record:
        said = {level_text(trait.of(row)) for trait in traits}
        first, *labels = row["display_name"].split("/")
        name = "/".join([first, *(label for label in labels if label not in said)])
        return row | {"display_name": name}

    return list(map(renamed, rows)) if traits else rows


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def own_columns(board: Board) -> dict[str, Trait]:
    labels = label_columns(board)
    return {key: own for key, own in trait_columns(board).items() if own.is_own and key not in labels}


def title_of(trait: Trait) -> str:
    return f"{trait.name} ({trait.unit})" if trait.unit and trait.unit not in trait.name else trait.name


def decimals_of(trait: Trait) -> int:
    """As many as were typed, within reason."""
    numbers = [abs(own) for own in trait.values.values() if isinstance(own, float) and own]
    most = min(max(3, 2 - math.floor(math.log10(min(numbers, default=1)))), 12)
    return next((digits for digits in range(most) if all(round(own, digits) == own for own in numbers)), most)


def seed_counts(board: Board) -> list[int]:
    """The fewest and the most seeds that a row's scores are the mean of; empty where each is one run's."""
    counts = [count for own in board.seeds.values() for count in own]
    return [min(counts), max(counts)] if counts else []


def seeds_text(board: Board, row: Record) -> str:
    return "–".join(map(str, dict.fromkeys(board.seeds.get(row["entry_id"], [1]))))


def seed_range(counts: list[int]) -> str:
    """Of the scores that have a spread, as in `2 to 3`."""
    return " to ".join(map(str, dict.fromkeys(max(count, 2) for count in counts)))


def seed_note(counts: list[int]) -> str:
    alone = ", and a score without it is of one run" if 1 in counts else ""
    return f"± is the standard deviation over {seed_range(counts)} seeds{alone}."


def block_name(levels: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={level_text(level)}" for name, level in levels.items())


def baseline_name(board: Board) -> str:
    names = list(dict.fromkeys(map(entry_name, board.baselines.values())))
    if len(names) == 1 and "model" in label_columns(board):
        return names[0]
    same = [*board.choice.group_by]
    same += ["checkpoint (or else its latest)"] if len(names) > len(board.blocks) else []
    return " or ".join(board.choice.baseline) + (f" of the same {' and '.join(same)}" if same else "")


def gap_mark(gap: Gap) -> str:
    return "*" * gap.is_significant + "¶" * (not gap.is_whole)


def gap_notes(board: Board, what: str) -> list[str]:
    """`what` says where the gaps stand, up to the baseline's name."""
    if not board.choice.baseline:
        return []
    gaps = [gap for (entry_id, _), gap in board.gaps.items() if entry_id != board.baselines[entry_id]["entry_id"]]
    is_tested, is_marked = any(gap.p_value is not None for gap in gaps), any(gap.is_significant for gap in gaps)
    notes = {
        f"{what} {baseline_name(board)}.": True,
        "* marks a gap that is more than noise, at 5% with Holm's correction in each row.": is_marked,
        "No gap is more than noise, at the 5% level.": is_tested and not is_marked,
        "No gap can be told from noise, as these scores record no error.": gaps and not is_tested,
        "A single run is tested on its items alone.": is_marked and 1 in seed_counts(board),
        "¶ marks a gap over only the benchmarks that the two rows share.": not all(gap.is_whole for gap in gaps),
    }
    return [" ".join(where_true(notes))]


def study_warnings(board: Board) -> list[str]:
    """What the choice asked for and did not get."""
    lacking = [
        block_name(block.levels)
        for block in (board.blocks if board.choice.baseline else ())
        if not any(row["entry_id"] in board.baselines for row in block.rows)
    ]
    problems = board.traits.problems if board.traits.own else []
    notes = ["{source_file}: {message}".format(**problem) for problem in problems[:20]]
    if len(problems) > len(notes):
        notes.append(f"There are {len(problems) - len(notes):,} more such lines.")
    return notes + ([f"There is no baseline, and so no gap, where {some(lacking)}."] if lacking else [])

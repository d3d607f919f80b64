"""The scores of a large table, held lightly: many thousands of them differ in nothing but their numbers."""

import json
from collections.abc import Callable
from typing import NamedTuple

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record


class Cell(NamedTuple):
    about: Record  # shared by the scores that are alike; `number` is its place in the list of them
    score: float
    error: float | None = None
    normalized: float | None = None
    normalized_error: float | None = None
    seeds: list[float] | None = None

    def for_scripts(self) -> tuple[object, ...]:
        return self.about["number"], *self[1:]


def read_cells(
    marts: Marts, describe: Callable[[Record], Record], query: str, *parameters: object
) -> tuple[dict[str, list[Cell]], list[Record]]:
    """Each entry's cells, and what they are about. The query gives an entry_id, `about` as JSON, and the numbers."""
    found: dict[str, list[Cell]] = {}
    abouts: dict[str, Record] = {}
    for entry_id, text, *numbers in marts.tuples(query, *parameters):
        if text not in abouts:
            abouts[text] = describe(json.loads(text)) | {"number": len(abouts)}
        found.setdefault(entry_id, []).append(Cell(abouts[text], *numbers))
    return found, list(abouts.values())


def by_benchmark(cells: list[Cell]) -> dict[str, Cell]:
    return {cell.about["benchmark"]: cell for cell in cells}

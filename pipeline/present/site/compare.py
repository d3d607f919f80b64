"""The data of the comparison's page."""

from pathlib import Path
from typing import Any

from pipeline.analyse.marts import Marts
from pipeline.analyse.pairs import scores_to_compare
from pipeline.analyse.table import Record
from pipeline.core.names import TOOLS, entry_name
from pipeline.present.formats import size_text
from pipeline.present.site.cells import Cell, read_cells
from pipeline.present.site.marks import Failures, marks
from pipeline.present.site.page import benchmark_path, model_path, write_script

_NOT_SENT = ("label", "shots", "protocol_codes", "combination", "is_conflicting", "used_score_id")
_SCORES_AT_ONCE = 40_000
_AVERAGES = """
    select
        entry_id, board, avg, avg_stderr, n_benchmarks, status,
        if(listed_by = 'fair', if(coalesce(fair_group, 1) = 1, fair_rank, null), rank) as place
    from mart_bracket inner join dim_board using (board)
    where avg is not null and status <> 'ineligible'
    order by listed_at
"""


def compared_boards(marts: Marts) -> list[str]:
    """The board that `floorboard compare` takes, and the first of published numbers."""
    published = marts.values("select board from dim_board where takes_reported order by position limit 1")
    return list(dict.fromkeys([marts.comparison_board(None), *published]))


def write_compared(marts: Marts, folder: Path, benchmarks: list[Record], failures: Failures) -> None:
    """All that the comparison needs of each entry, in a file for each first letter of an entry's id."""
    paged = {row["benchmark"] for row in benchmarks if row["has_page"]}

    def describe(row: Record) -> Record:
        known = {key: value for key, value in row.items() if value is not None and key not in _NOT_SENT}
        known["protocol"] = {key: own for key, own in row["protocol"].items() if own is not None or key == "pass_k"}
        page = row["benchmark"] in paged and benchmark_path(row["benchmark"])
        return known | {"marks": marks(row, failures), "page": page}

    facts = "from (select entry_id, model, checkpoint from dim_entry) inner join mart_model using (model)"
    entries = {row["entry_id"]: _entry(row) for row in marts.records(f"{facts} order by entry_id")}
    for row in marts.records(_AVERAGES):
        entry_id, board, *standing = row.values()
        entries[entry_id]["averages"][board] = standing
    scores: dict[str, dict[str, list[Cell]]] = {entry_id: {} for entry_id in entries}
    for board in compared_boards(marts):
        for ids in _batches(marts, board):
            with scores_to_compare(marts, board, ids) as own:
                for entry_id, cells in read_cells(own, describe, "site_compared", list(failures))[0].items():
                    scores[entry_id][board] = cells
    titles = {board["board"]: board["title"] for board in marts.records("from dim_board")}
    for letter in "0123456789abcdef":
        found = {key: entry | {"scores": scores[key]} for key, entry in entries.items() if key[0] == letter}
        write_script(folder, f"data/entries-{letter}", {"tools": TOOLS, "titles": titles, **_packed(found)})


def _batches(marts: Marts, board: str) -> list[list[str]]:
    """Entries with a bounded number of scores, as each score takes much memory until it is a Cell."""
    query = """
        select list(entry_id order by entry_id) from (
            select entry_id, sum(count(mart_benchmark.benchmark)) over (order by entry_id) // ? as batch
            from dim_entry left join (from mart_benchmark where board = ?) as mart_benchmark using (entry_id)
            group by entry_id
        ) group by batch order by batch
    """
    return marts.values(query, _SCORES_AT_ONCE, board)


def _packed(entries: dict[str, Record]) -> Record:
    """Each score becomes its numbers, after the place in `abouts` of all the rest."""
    abouts: dict[int, tuple[int, Record]] = {}

    def packed(cell: Cell) -> tuple[object, ...]:
        return abouts.setdefault(id(cell.about), (len(abouts), cell.about))[0], *cell[1:4]

    for entry in entries.values():
        entry["scores"] = {board: list(map(packed, cells)) for board, cells in entry["scores"].items()}
    return {"entries": entries, "abouts": [about for _, about in abouts.values()]}


def _entry(row: Record) -> dict[str, Any]:
    rates = "{cheapest_provider}: {input_usd_per_mtok:g} in, {output_usd_per_mtok:g} out"
    facts = {
        "Architecture": row["architecture"],
        "Parameters": size_text(row["params"], row["params_source"] == "name"),
        "Licence": row["licence"],
        "VRAM for weights, fp16": row["vram_fp16_gb"] and f"{row['vram_fp16_gb']:.1f} GB",
        "Cheapest host, USD per million tokens": row["cheapest_provider"] and rates.format(**row),
    }
    return {"name": entry_name(row), "page": model_path(row["model"]), "facts": facts, "averages": {}}

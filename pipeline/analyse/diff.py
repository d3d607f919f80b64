"""What changed between two builds, and whether a score or a floor did it."""

from typing import NamedTuple

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record, grouped

Cells = dict[str, Record]


class Cause(NamedTuple):
    code: str  # added, removed, score, chance, counted, uncounted or recipe
    benchmark: str
    old: float | None = None
    new: float | None = None


class Change(NamedTuple):
    code: str  # added, removed, bracket, status, up, down or changed
    before: Record
    after: Record
    causes: list[Cause]


def _load(marts: Marts, board: str | None) -> tuple[dict[tuple[str, str], Record], dict[tuple[str, str], Cells]]:
    where = "where coalesce(board = ?, true)"
    rows = marts.records(f"from mart_bracket {where} and status <> 'ineligible'", board)
    select = "select board, entry_id, benchmark, score, chance, normalized, counted from mart_benchmark"
    cells = grouped(marts.records(f"{select} {where}", board), "board", "entry_id")
    by_benchmark = {key: {cell["benchmark"]: cell for cell in own} for key, own in cells.items()}
    return {(row["board"], row["entry_id"]): row for row in rows}, by_benchmark


def _differs(old: float | None, new: float | None) -> bool:
    return old != new if old is None or new is None else abs(old - new) > 1e-9


def _causes(old: Cells, new: Cells) -> list[Cause]:
    causes = []
    for name in dict.fromkeys([*new, *old]):
        before, after = old.get(name), new.get(name)
        if not (before and before["counted"]) and not (after and after["counted"]):
            continue
        if not before or not after:
            causes.append(Cause("added" if after else "removed", name))
            continue
        own = [
            Cause(key, name, before[key], after[key])
            for key in ("score", "chance")
            if _differs(before[key], after[key])
        ]
        if not own and before["counted"] != after["counted"]:
            own = [Cause("counted" if after["counted"] else "uncounted", name)]
        elif not own and _differs(before["normalized"], after["normalized"]):
            own = [Cause("recipe", name)]
        causes += own
    return causes


def diff(old: Marts, new: Marts, board: str | None) -> list[Change]:
    if board and not old.values("from dim_board where board = ?", board):
        board = new.board(board)["board"]
    (old_rows, old_cells), (new_rows, new_cells) = _load(old, board), _load(new, board)
    changes = []
    for key in dict.fromkeys([*new_rows, *old_rows]):
        before, after = old_rows.get(key, {}), new_rows.get(key, {})
        causes = _causes(old_cells.get(key, {}), new_cells.get(key, {})) if before and after else []
        if not before or not after:
            code = "added" if after else "removed"
        elif before["bracket"] != after["bracket"]:
            code = "bracket"
        elif before["status"] != after["status"]:
            code = "status"
        elif before["rank"] != after["rank"]:
            code = "up" if after["rank"] < before["rank"] else "down"
        elif causes:
            code = "changed"
        else:
            continue
        changes.append(Change(code, before, after, causes))
    return changes

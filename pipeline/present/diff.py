"""What changed between two builds, and whether a score or a floor did it."""

from pipeline.present.marts import Marts, Record, entry_name
from pipeline.present.table import Table, fixed, text_of, wrap

COLUMNS = ("board", "model", "checkpoint", "change", "old_rank", "new_rank", "old_avg", "new_avg", "cause")
Cells = dict[str, Record]


def _load(marts: Marts, board: str | None) -> tuple[dict[tuple[str, str], Record], dict[tuple[str, str], Cells]]:
    where = "where coalesce(board = ?, true)"
    rows = {
        (r["board"], r["entry_id"]): r
        for r in marts.records(f"from mart_bracket {where} and status <> 'ineligible'", board)
    }
    cells: dict[tuple[str, str], Cells] = {}
    for cell in marts.records(
        f"select board, entry_id, benchmark, score, chance, normalized, counted from mart_benchmark {where}",
        board,
    ):
        cells.setdefault((cell["board"], cell["entry_id"]), {})[cell["benchmark"]] = cell
    return rows, cells


def _differs(old: float | None, new: float | None) -> bool:
    return old != new if old is None or new is None else abs(old - new) > 1e-9


def _causes(old: Cells, new: Cells) -> list[str]:
    def move(before: float | None, after: float | None, digits: int) -> str:
        texts = ["none" if value is None else fixed(value, digits) for value in (before, after)]
        return move(before, after, digits + 2) if texts[0] == texts[1] else " → ".join(texts)

    causes = []
    for name in dict.fromkeys([*new, *old]):
        before, after = old.get(name), new.get(name)
        if not (before and before["counted"]) and not (after and after["counted"]):
            continue
        if not before or not after:
            causes.append(f"score: {name} {'added' if after else 'removed'}")
            continue
        own = [
            f"{kind}: {name} {move(before[key], after[key], 2)}"
            for kind, key in (("score", "score"), ("floor", "chance"))
            if _differs(before[key], after[key])
        ]
        if not own and before["counted"] != after["counted"]:
            own = [f"{name} {'now counts' if after['counted'] else 'no longer counts'}"]
        elif not own and _differs(before["normalized"], after["normalized"]):
            own = [f"floor: {name}'s members or clamp"]
        causes += own
    return causes


def diff(old: Marts, new: Marts, board: str | None) -> Table:
    if board and not old.values("from dim_board where board = ?", board):
        board = new.board(board)["board"]
    (old_rows, old_cells), (new_rows, new_cells) = _load(old, board), _load(new, board)
    changes = []
    for key in dict.fromkeys([*new_rows, *old_rows]):
        before, after = old_rows.get(key, {}), new_rows.get(key, {})
        causes = _causes(old_cells.get(key, {}), new_cells.get(key, {})) if before and after else []
        if not before or not after:
            change = "added" if after else "removed"
        elif (before["status"], before["bracket"]) != (after["status"], after["bracket"]):
            change = after["status"] if before["bracket"] == after["bracket"] else f"moved to {after['bracket']}"
            causes += filter(None, [after["reason"] or (before["reason"] and f"was: {before['reason']}")])
        elif before["rank"] != after["rank"]:
            change, causes = (
                "up" if after["rank"] < before["rank"] else "down",
                causes or ["other rows moved"],
            )
        elif causes:
            change = "changed"
        else:
            continue
        row = after or before
        numbers = [side.get(name) for name in ("rank", "avg") for side in (before, after)]
        changes.append([row["board"], row["model"], row["checkpoint"], change, *numbers, "; ".join(causes) or None])
    return Table(COLUMNS, changes)


def diff_text(table: Table) -> str:
    lines, board = [], None
    for row in (dict(zip(COLUMNS, values, strict=True)) for values in table.rows):
        if row["board"] != board:
            lines += ["", board := row["board"]]
        moves = [
            f"{name} {' → '.join(dict.fromkeys(text_of(row[f'{side}_{name}'], 2) or '-' for side in ('old', 'new')))}"
            for name in ("rank", "avg")
            if (row[f"old_{name}"], row[f"new_{name}"]) != (None, None)
        ]
        lines.append(wrap(", ".join([f"{entry_name(row)}: {row['change']}", *moves]), "  "))
        lines += [wrap(row["cause"], "      ", "")] if row["cause"] else []
    return "\n".join(lines[1:] or ["No differences."]) + "\n"

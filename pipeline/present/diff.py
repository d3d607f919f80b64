"""The changes between two builds in words."""

from pipeline.analyse.diff import Cause, Change
from pipeline.analyse.table import Table
from pipeline.core.names import entry_name
from pipeline.present.formats import fixed, text_of
from pipeline.present.screen import wrap

_COLUMNS = ("board", "model", "checkpoint", "change", "old_rank", "new_rank", "old_avg", "new_avg", "cause")
_CAUSES = {
    "added": "score: {name} added",
    "removed": "score: {name} removed",
    "score": "score: {name} {move}",
    "chance": "floor: {name} {move}",
    "counted": "{name} now counts",
    "uncounted": "{name} no longer counts",
    "recipe": "floor: {name}'s members or clamp",
}


def _move(cause: Cause, digits: int = 2) -> str:
    old, new = ("none" if value is None else fixed(value, digits) for value in (cause.old, cause.new))
    return _move(cause, digits + 2) if old == new and cause.old != cause.new else f"{old} → {new}"


def diff_table(changes: list[Change]) -> Table:
    rows = []
    for code, before, after, own_causes in changes:
        causes = [_CAUSES[cause.code].format(name=cause.benchmark, move=_move(cause)) for cause in own_causes]
        change = after["status"] if code == "status" else f"moved to {after['bracket']}" if code == "bracket" else code
        if code in ("status", "bracket"):
            causes += filter(None, [after["reason"] or (before["reason"] and f"was: {before['reason']}")])
        elif code in ("up", "down"):
            causes = causes or ["other rows moved"]
        row, numbers = after or before, [side.get(name) for name in ("rank", "avg") for side in (before, after)]
        rows.append([row["board"], row["model"], row["checkpoint"], change, *numbers, "; ".join(causes) or None])
    return Table(_COLUMNS, rows)


def diff_text(table: Table) -> str:
    lines, board = [], None
    for row in table.records():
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

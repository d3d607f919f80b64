"""A board laid out for a terminal of 80 columns or more."""

import click

from pipeline.present.board import FLAGS, Board
from pipeline.present.marts import Marts, Record, entry_name
from pipeline.present.table import Table, align, printable, screen_width, text_of, width_of, wrap

_LETTERS = {
    "typed": "T",
    "unconfirmed": "U",
    "off_protocol": "O",
    "conflicting_runs": "C",
    "partial": "P",
    "model_from_folder": "F",
}
_MAX_EXTRAS = 6
Columns = dict[str, list[str]]


def _letters(row: Record) -> str:
    return "".join(dict.fromkeys(_LETTERS.get(flag, "!") for flag in row["flags"].split(", ") if flag))


def _width(columns: Columns) -> int:
    return sum(max(map(width_of, (name, *cells))) + 2 for name, cells in columns.items()) - 2


def _names(rows: list[Record], most: int) -> list[str]:
    """A long name loses its start, as paths and owners differ less than what follows them."""
    names = [printable(entry_name(row)) for row in rows]
    short = [name if len(name) <= most else "…" + name[1 - most :] for name in names]
    if len(set(short)) < len(short):
        short = [name if len(name) <= most else f"{name[: most // 2]}…{name[most // 2 + 1 - most :]}" for name in names]
    return short if len(set(short)) == len(short) else names


def _standings(rows: list[Record], digits: int) -> Columns:
    def could_be(row: Record) -> str:
        return "" if row["rank_low"] is None else "-".join(dict.fromkeys((str(row["rank_low"]), str(row["rank_high"]))))

    columns = {
        "#": [text_of(row["rank"]) or "-" for row in rows],
        "95%": [could_be(row) for row in rows],
        "model": [],
        "avg": [text_of(row["avg"], digits) or "-" for row in rows],
        "±": [text_of(row["avg_stderr"], digits) for row in rows],
        "n": [str(row["n_benchmarks"]) for row in rows],
        "fair": [("~" if row["n_estimated"] else "") + text_of(row["fair_avg"], max(digits - 1, 0)) for row in rows],
        "flags": [_letters(row) for row in rows],
    }
    columns = {name: cells for name, cells in columns.items() if name == "model" or any(cells)}
    columns["model"] = _names(rows, max(screen_width() - _width(columns) + len("model"), 24))
    common = {"common": [text_of(row["common_avg"], digits) for row in rows]}
    if any(row["common_avg"] not in (None, row["avg"]) for row in rows) and _width(columns | common) <= screen_width():
        columns |= common
    return columns


def _scores(board: Board, rows: list[Record], digits: int) -> tuple[Columns, int]:
    """The benchmark columns, and how many extra benchmarks there was no room for."""
    columns, extras = {}, []
    for benchmark in board.benchmarks:
        cells = []
        for row in rows:
            text = text_of(board.score(row, benchmark), digits)
            is_left_out = (
                text
                and benchmark["chance"] is not None
                and not board.cells[row["entry_id"], benchmark["benchmark"]]["counted"]
            )
            cells.append(f"({text})" if is_left_out else text or "-")
        if set(cells) != {"-"}:
            name = printable(benchmark["benchmark"])[:30] + ("↓" if benchmark["lower_is_better"] else "")
            name = f"[{name}]" if benchmark["floor_set"] is None else name
            columns[f"{name} " if name in columns or name in ("model", "avg", "n", "fair", "flags") else name] = cells
            extras += [name] if benchmark["floor_set"] is None else []
    dropped = sorted(extras, key=lambda name: columns[name].count("-"))[_MAX_EXTRAS:]
    return {name: cells for name, cells in columns.items() if name not in dropped}, len(dropped)


def _lines(columns: Columns) -> list[str]:
    lines = align([list(columns), *zip(*columns.values(), strict=True)], [n not in ("model", "flags") for n in columns])
    return [click.style(lines[0], bold=True), click.style(lines[1], dim=True), *lines[2:]]


def _by_reason(rows: list[Record]) -> list[Record]:
    places = {reason: place for place, reason in enumerate(dict.fromkeys(row["reason"] for row in rows))}
    return sorted(rows, key=lambda row: places[row["reason"]])


def _with_reasons(lines: list[str], rows: list[Record]) -> list[str]:
    """Heads each run of unranked rows with the reason that they share."""
    headed, reason = lines[:2], None
    for row, line in zip(rows, lines[2:], strict=True):
        if row["reason"] != reason:
            reason = row["reason"]
            headed.append(click.style(wrap(f"Unranked: {reason}"), fg="yellow"))
        headed.append(line)
    return headed


def _score_blocks(rows: list[Record], scores: Columns) -> list[str]:
    """The benchmark columns, as many to a block as fit, each block without the rows that it has nothing for."""
    blocks: list[Columns] = []
    for name, cells in scores.items():
        if not blocks or _width(blocks[-1] | {name: cells}) > screen_width():
            blocks.append({"model": _names(rows, 34)})
        blocks[-1][name] = cells
    lines = []
    for block in blocks:
        kept = [i for i in range(len(rows)) if any(cells[i] != "-" for cells in list(block.values())[1:])]
        lines += ["", *_lines({name: [cells[i] for i in kept] for name, cells in block.items()})]
    return lines


def _bracket(board: Board, rows: list[Record], digits: int) -> tuple[list[str], Columns]:
    ranked, unranked, awaited = ([r for r in rows if r["status"] == s] for s in ("ranked", "unranked", "placeholder"))
    unranked = _by_reason(unranked)
    listed, lines, columns = ranked + unranked, [], {}
    if listed:
        columns = _standings(listed, digits)
        scores, n_dropped = _scores(board, listed, digits) if board.cells else ({}, 0)
        fits = _width(columns | scores) <= screen_width()
        lines = _with_reasons(_lines(columns | scores if fits else columns), listed)
        more = [
            f"{g[0]['n_like'] - len(g):,} more {g[0]['status']}"
            for g in (ranked, unranked)
            if g and g[0]["n_like"] > len(g)
        ]
        if more and board.is_cut_short:
            lines.append(f"… and {' and '.join(more)}: see `floorboard show`.")
        lines += [] if fits else _score_blocks(listed, scores)
        if n_dropped:
            lines.append(f"{n_dropped} more extra benchmarks are in --format csv.")
        columns |= scores
    if awaited:
        lines.append(click.style(wrap(f"Awaiting results: {', '.join(row['model'] for row in awaited)}"), dim=True))
    return lines, columns


def _legend(board: Board, columns: Columns) -> list[str]:
    meanings = {
        "avg": "avg: 0 is chance, 100 is perfect",
        "±": "±: one standard error",
        "95%": "95%: the ranks it could hold",
        "n": "n: benchmarks counted",
        "fair": "fair: avg over all the board's benchmarks, ~ if estimated",
        "common": "common: avg over those that all ranked rows have",
    }
    parts = [meaning for name, meaning in meanings.items() if name in columns]
    if any(name.startswith("[") for name in columns):
        parts.append("[name]: no floor, not counted")
    if any(cell.startswith("(") for name, cells in columns.items() if name != "model" for cell in cells):
        parts.append("(score): not counted")
    flags = {flag for row in board.rows for flag in row["flags"].split(", ")}
    lines = [wrap(". ".join(parts) + ".", hang="")] if parts else []
    return lines + [wrap(f"{_LETTERS.get(flag, '!')} {flag}: {text}") for flag, text in FLAGS.items() if flag in flags]


def board_text(board: Board, digits: int) -> str:
    lines: list[str] = []
    columns: Columns = {}
    for bracket, rows in board.brackets().items():
        title = board.info["title"] + ("" if bracket == "all" else f": {bracket}")
        own_lines, own_columns = _bracket(board, rows, digits)
        lines += [click.style(printable(title), bold=True, fg="cyan"), *own_lines, ""]
        columns |= {name: columns.get(name, []) + cells for name, cells in own_columns.items()}
    if not board.rows:
        lines.append(f"The {board.info['board']} board has no rows.")
    lines += [click.style(line, dim=True) for line in _legend(board, columns)]
    lines += [wrap(note, hang="") for note in board.notes]
    if board.n_ineligible:
        lines.append(
            f"In no bracket here: {plural(board.n_ineligible, 'entry', 'entries')}. See `floorboard show --board all`."
        )
    return "\n".join(lines).rstrip() + "\n"


def plural(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def problem_summary(marts: Marts, most: int, severities: tuple[str, ...], advice: str) -> tuple[str, int]:
    """The first few problems and a count of all; and the number of errors."""
    counts = {
        row["severity"]: row["n"]
        for row in marts.records("select severity, count(*) as n from mart_problem group by all")
    }
    first = marts.records("from mart_problem where list_contains(?, severity) limit ?", severities, most)
    lines = [wrap(f"{p['severity']}: {p['source_file']}: {p['message']}") for p in first]
    total = f"{plural(counts.get('error', 0), 'error')}, {plural(counts.get('warning', 0), 'warning')}"
    lines.append(
        wrap(f"Problems: {total}, {plural(counts.get('info', 0), 'note')}. {advice}" if counts else "No problems.")
    )
    return "\n".join(lines), counts.get("error", 0)


def h_score_text(table: Table) -> str:
    rows = _by_reason([dict(zip(table.columns, row, strict=True)) for row in table.rows])
    columns = {
        "#": "rank",
        "model": "model",
        "H-Score": "h_score",
        "reported": "n_reported",
        "inferred": "n_inferred",
    }
    cells = {name: [text_of(row[key], 2) or "-" for row in rows] for name, key in columns.items()}
    lines = _with_reasons(_lines(cells | {"model": _names(rows, screen_width() - 36)}), rows) if rows else []
    return "\n".join([*lines, *(wrap(note, hang="") for note in table.notes or ["There is no H-Score yet."])]) + "\n"

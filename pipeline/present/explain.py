"""Why the board says what it says about one entry."""

import click

from pipeline.present.board import FLAGS
from pipeline.present.marts import Marts, Record, entry_name
from pipeline.present.table import fixed, printable, wrap

COLUMNS = (
    *(
        "board",
        "model",
        "checkpoint",
        "benchmark",
        "is_used",
        "counted",
        "reason",
        "score",
        "stderr",
        "chance",
    ),
    *(
        "normalized",
        "metric",
        "filter",
        "n_shot",
        "protocol_note",
        "is_verified",
        "source_file",
        "command",
        "harness_commit",
    ),
)
_SCORES = """
    select * from (
        select *, true as is_used from mart_benchmark where board = $1 and entry_id = $2
        union all by name
        select $1 as board, scores.*, false as is_used, false as counted
        from (from fct_score left join (select run_id, command, harness_commit from dim_run) using (run_id)) as scores
        inner join dim_board_benchmark as shown on shown.recipe_set = scores.floor_set
            and shown.benchmark = scores.benchmark
        inner join dim_board using (board)
        where board = $1 and entry_id = $2 and not is_chosen
            and contains(sources, if(run_id is null, 'reported', 'runs'))
    )
    inner join (select benchmark, position, recipe_set from dim_board_benchmark where board = $1) using (benchmark)
    order by position, not is_used, preference
"""


def board_for(marts: Marts, entry: Record, asked: str | None) -> str:
    """The board asked for, else the default one, else the first on which the entry has a place."""
    if asked:
        return str(marts.board(asked)["board"])
    boards = marts.values(
        "select board from mart_bracket inner join dim_board using (board) where entry_id = ? and "
        "status <> 'ineligible' "
        "order by not is_default, position",
        entry["entry_id"],
    )
    return str(boards[0] if boards else marts.board(None)["board"])


def scores_of(marts: Marts, entry: Record, board: str) -> list[Record]:
    return marts.records(_SCORES, board, entry["entry_id"])


def arithmetic(cell: Record, has_own_rule: bool) -> str | None:
    if cell["normalized"] is None:
        return None
    if has_own_rule or cell["chance"] is None:
        return f"normalised {fixed(cell['normalized'], 2)}, by the recipe's own floors or by the source"
    score, chance = fixed(cell["score"], 2), f"{cell['chance']:.4g}"
    return f"100 × ({score} − {chance}) ÷ (100 − {chance}) = {fixed(cell['normalized'], 2)}"


def own_rules(marts: Marts) -> set[tuple[str, str]]:
    """The floor sets and benchmarks whose normalised score is not the plain formula's."""
    rows = marts.records("select distinct floor_set, benchmark from dim_recipe where chance is not null")
    return {(row["floor_set"], row["benchmark"]) for row in rows}


def average_working(cells: list[Record], row: Record) -> str:
    terms = " + ".join(fixed(cell["normalized"], 2) for cell in cells if cell["counted"]).replace("+ -", "− ")
    return f"({terms}) ÷ {row['n_benchmarks']} = {fixed(row['avg'], 2)}"


def protocol_of(cell: Record) -> str:
    parts = [
        cell["label"],
        cell["metric"] or "metric not given",
        cell["filter"] and f"filter {cell['filter']}",
    ]
    return ", ".join(filter(None, [*parts, cell["shots"] or "shots not given"]))


def score_text(cell: Record) -> str:
    if cell["score"] is None:
        return "no raw score"
    return fixed(cell["score"], 2) + (f" ± {fixed(cell['stderr'], 2)}" if cell["stderr"] else "")


def standing_text(row: Record) -> str:
    if row["rank"] is None:
        return f"{row['status']}, {row['reason']}"
    spread = f" (could be {row['rank_low']} to {row['rank_high']})" if row["rank_low"] != row["rank_high"] else ""
    return f"rank {row['rank']}{spread}" + ("" if row["bracket"] == "all" else f" in {row['bracket']}")


def _heading(text: str) -> list[str]:
    return ["", click.style(printable(text), bold=True)]


def explain(marts: Marts, entry: Record, board: str) -> str:
    entry_id = entry["entry_id"]
    standings = {row["board"]: row for row in marts.records("from mart_bracket where entry_id = ?", entry_id)}
    lines = [click.style(printable(entry_name(entry)), bold=True, fg="cyan")]
    lines += [wrap(f"{name}: {standing_text(row)}", "  ") for name, row in standings.items()]
    cells = scores_of(marts, entry, board)
    sources = list(dict.fromkeys((c["source_file"], c["command"], c["harness_commit"], c["source_url"]) for c in cells))
    lines += _heading(f"Scores on {board}") if cells else _heading(f"No score on {board}")
    special = own_rules(marts)
    for cell in cells:
        source = sources.index((cell["source_file"], cell["command"], cell["harness_commit"], cell["source_url"])) + 1
        summary = f"{score_text(cell)} ({protocol_of(cell)}) [{source}]"
        if not cell["is_used"]:
            lines.append(wrap(f"not used: {summary}: {cell['reason']}", "    "))
            continue
        details = [
            arithmetic(cell, (cell["recipe_set"], cell["benchmark"]) in special),
            cell["reason"] and f"not counted: {cell['reason']}",
            cell["protocol_note"] and f"off protocol: {cell['protocol_note']}",
            cell["is_verified"] and "verified against its samples",
            *_other_numbers(marts, cell),
        ]
        lines += [
            wrap(f"{cell['benchmark']} {summary}", "  "),
            *(wrap(text, "    ") for text in details if text),
        ]
    if board in standings:
        lines += _averages(marts, standings[board], cells)
    lines += _heading("Sources") if sources else []
    for number, (source_file, command, commit, url) in enumerate(sources, 1):
        lines.append(printable(f"  [{number}] raw/{source_file}"))
        given = {
            "posted at": url,
            "command": command or "none posted",
            "harness commit": commit or "none posted",
        }
        lines += [printable(f"      {name}: {text}") for name, text in given.items() if text]
    return "\n".join([*lines, *_elsewhere(marts, entry_id)]) + "\n"


def _other_numbers(marts: Marts, cell: Record) -> list[str]:
    """The usual answer to "why does the board differ from my run?"."""
    others = marts.records(
        "select metric, filter, value from fct_metric where run_id = ? and task = ? and not (metric "
        "= ? and filter = ?)",
        *(cell[key] for key in ("run_id", "benchmark", "metric", "filter")),
    )
    listed = [f"{o['metric']}{'' if o['filter'] == 'none' else ',' + o['filter']} {o['value']:.4g}" for o in others]
    return [f"also in the file, not used: {', '.join(listed)}"] if listed else []


def _averages(marts: Marts, row: Record, cells: list[Record]) -> list[str]:
    lines = []
    if row["avg"] is not None:
        error = f" ± {fixed(row['avg_stderr'], 2)}" if row["avg_stderr"] is not None else ", standard error unknown"
        lines.append(f"avg = {average_working(cells, row)}{error}")
    if row["common_avg"] is not None:
        lines.append(f"common avg = {fixed(row['common_avg'], 2)}, over the benchmarks that every ranked row has")
    if row["fair_avg"] is None:
        lines.append(f"no fair avg: {row['fair_reason']}")
    else:
        over = ", ".join(marts.values("select benchmark from mart_fair_benchmark where board = ?", row["board"]))
        low, high = fixed(row["fair_low"], 1), fixed(row["fair_high"], 1)
        lines.append(f"fair avg = {fixed(row['fair_avg'], 2)} (95%: {low} to {high}), over {over}")
    for cell in marts.records("from mart_estimate where board = ? and entry_id = ?", row["board"], row["entry_id"]):
        estimate, low, high = (fixed(cell[key], 1) for key in ("estimate", "low", "high"))
        lines.append(f"estimated, not a score: {cell['benchmark']} ~{estimate} ({low} to {high})")
    lines += [f"flag {flag}: {FLAGS[flag]}" for flag in row["flags"].split(", ") if flag]
    return [*_heading("Average"), *(wrap(line, "  ") for line in lines)]


def _elsewhere(marts: Marts, entry_id: str) -> list[str]:
    sections = {
        "H-Score": """
            select coalesce(format('{:g}, rank {}', h_score, rank), 'unranked: ' || reason) from mart_hscore
                where entry_id = $1
            union all
            select format('{} {:.2f}, {}: {}', setting, score, status, working) from mart_hscore_input
            where entry_id = $1 and status <> 'omitted'
        """,
        "metabench": """
            select format('{} {}: ', variant, benchmark) || coalesce(
                format('~{:.1f} ({:.1f} to {:.1f}), {} ({})', reconstructed, low, high, note, calibration), reason
            ) || coalesce(format('; raw {:.1f} on {} items', raw_score, n_items), '')
            from mart_metabench where entry_id = $1
        """,
        "Published numbers not used": """
            select format('{} {} in {}: {}', label, printed, source_file,
                coalesce(held_back, 'another source is official or later'))
            from mart_reported where entry_id = $1 and (not is_current or held_back is not null)
        """,
        "Problems": """
            select format('{}: {}: {}', severity, source_file, message) from mart_problem where severity <> 'info'
            and source_file in (
                select unnest([source_file, submission_file]) from dim_run where entry_id = $1
                union select source_file from dim_log where entry_id = $1
            )
        """,
    }
    lines = []
    for title, query in sections.items():
        if found := marts.values(query, entry_id):
            lines += [*_heading(title), *(wrap(line, "  ") for line in found)]
    return lines

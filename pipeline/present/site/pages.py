"""Each function reads the marts for one kind of page, which its template lays out."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline.present import explain
from pipeline.present.board import Board
from pipeline.present.choice import Choice, load_board, load_h_score
from pipeline.present.marts import Marts, Record, entry_name
from pipeline.present.records import safe_name
from pipeline.present.site import charts
from pipeline.present.table import as_csv, fixed
from pipeline.submit.standard import harness_commands

_MOST_EXTRAS = 6

Page = tuple[str, str, dict[str, Any]]  # its path, its template, and what the template needs


def board_path(board: Record) -> str:
    return "index.html" if board["is_default"] else f"boards/{board['board']}.html"


def _by(rows: list[Record], *keys: str) -> dict[Any, list[Record]]:
    grouped: dict[Any, list[Record]] = {}
    for row in rows:
        grouped.setdefault(tuple(row[key] for key in keys) if len(keys) > 1 else row[keys[0]], []).append(row)
    return grouped


def _shown_benchmarks(board: Board) -> list[Record]:
    """Every benchmark of the board's own, and the commonest extra ones. The rest are on the models' pages."""
    counts = Counter(benchmark for _, benchmark in board.cells)
    extras = sorted((b for b in board.benchmarks if b["floor_set"] is None), key=lambda b: -counts[b["benchmark"]])
    return [benchmark for benchmark in board.benchmarks if benchmark not in extras[_MOST_EXTRAS:]]


def boards(marts: Marts, folder: Path) -> Iterator[Page]:
    facts = {row["model"]: row for row in marts.records("select model, open, input_usd_per_mtok from mart_model")}
    for info in marts.records("from dim_board"):
        board = load_board(marts, Choice(info["board"]))
        (folder / "data" / f"{info['board']}.csv").write_text(as_csv(board.for_programs(), None), encoding="utf-8")
        for row in board.rows:
            row |= facts.get(row["model"], {"open": None, "input_usd_per_mtok": None})
        pictures = {
            "AVG with its 95% interval": charts.intervals(board.rows),
            "AVG against size": charts.against(board.rows, "params", "parameters"),
            "AVG against price": charts.against(board.rows, "input_usd_per_mtok", "USD per million input tokens"),
        }
        fair = marts.values("select benchmark from mart_fair_benchmark where board = ?", info["board"])
        context = {"board": board, "columns": _shown_benchmarks(board), "pictures": pictures, "fair": fair}
        yield board_path(info), "board.html", context
    table = load_h_score(marts, Choice())
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    inputs = marts.records(
        "select model, checkpoint, setting, status, score from mart_hscore_input where status <> 'omitted'"
    )
    cells = {(cell["model"], cell["checkpoint"], cell["setting"]): cell for cell in inputs}
    columns = sorted({setting for _, _, setting in cells})
    context = {"rows": rows, "notes": table.notes, "cells": cells, "columns": columns}
    yield "h-score.html", "h_score.html", context | {"numeric_headers": [f"{name}#" for name in columns]}


def models(marts: Marts, names: list[str]) -> Iterator[Page]:
    def rows(table: str, condition: str = "true") -> list[Record]:
        wanted = "model in (select unnest(from_json(?, '[\"varchar\"]')))"
        return marts.records(f"from {table} where {wanted} and {condition} order by rowid", json.dumps(names))

    own_rules, cells = explain.own_rules(marts), rows("mart_benchmark")
    recipe_sets = {(b["board"], b["benchmark"]): b["recipe_set"] for b in marts.records("from dim_board_benchmark")}
    for cell in cells:
        is_special = (recipe_sets[cell["board"], cell["benchmark"]], cell["benchmark"]) in own_rules
        cell["arithmetic"] = explain.arithmetic(cell, is_special)
    shared = {"cells": _by(cells, "board", "entry_id"), "estimates": _by(rows("mart_estimate"), "board", "entry_id")}
    own = {
        "standings": _by(rows("mart_bracket", "status in ('ranked', 'unranked')"), "model"),
        "runs": _by(rows("dim_run"), "model"),
        "reported": _by(rows("mart_reported"), "model"),
        "prices": _by(rows("mart_price"), "model"),
        "metabench": _by(rows("mart_metabench"), "model"),
    }
    for model in rows("mart_model"):
        context = {"model": model, **shared, **{name: found.get(model["model"], []) for name, found in own.items()}}
        yield f"models/{safe_name(model['model'])}.html", "model.html", context


def benchmarks(marts: Marts) -> Iterator[Page]:
    floors = _by(marts.records("from dim_chance_floor"), "benchmark")
    counts = _by(
        marts.records("select benchmark, count(distinct entry_id) as n from mart_benchmark group by all"), "benchmark"
    )
    yield "benchmarks.html", "benchmarks.html", {"floors": floors, "counts": counts}
    for benchmark in marts.records("from dim_benchmark"):
        # One ranking of runs and one of published numbers, each from the board that has the most.
        ranking = marts.records(
            """
            with cells as (from mart_benchmark where benchmark = $1 and is_complete and score is not null),
            fullest as (
                select board from cells inner join dim_board using (board) group by board, sources, position
                qualify row_number() over (partition by sources order by count(*) desc, position) = 1
            )
            select *, rank() over (partition by board order by round(score, 9) * $2) as rank
            from cells semi join fullest using (board) order by run_id is null, board, rank, model, checkpoint
            """,
            benchmark["benchmark"],
            1 if benchmark["lower_is_better"] else -1,
        )
        context = {
            "benchmark": benchmark,
            "floors": floors.get(benchmark["benchmark"], []),
            "rankings": _by(ranking, "board"),
        }
        yield f"benchmarks/{safe_name(benchmark['benchmark'])}.html", "benchmark.html", context


def guides(marts: Marts) -> Iterator[Page]:
    floors, recipes = marts.records("from dim_chance_floor"), marts.records("from dim_recipe")
    brackets = _by(marts.records("from dim_bracket"), "board")
    rules = {
        "floors": _by(floors, "floor_set"),
        "recipes": _by(recipes, "floor_set", "benchmark"),
        "brackets": brackets,
    }
    board = marts.board(None)
    commands = harness_commands(board["floor_sets"].split(", ")[0], floors, recipes, "MODEL_ID")
    yield "method.html", "method.html", rules
    yield "submit.html", "submit.html", {**rules, "board": board, "commands": commands}
    yield "models.html", "models.html", {"models": marts.records("from mart_model order by lower(model), model")}
    yield "compare.html", "compare.html", {}
    listed = "from mart_price where status = 'listed' order by input_usd_per_mtok, output_usd_per_mtok, model, provider"
    yield "cost.html", "cost.html", {"prices": marts.records(listed)}


def comparable(marts: Marts) -> dict[str, Any]:
    """What the comparison page shows of each entry. A run is preferred to a published number."""
    entries: dict[str, Any] = {
        row["entry_id"]: {
            "name": entry_name(row),
            "page": f"models/{safe_name(row['model'])}.html",
            "facts": {
                "Architecture": row["architecture"],
                "Parameters": row["params"] and charts.short_count(row["params"]),
                "Licence": row["licence"],
                "VRAM for weights, fp16": row["vram_fp16_gb"] and f"{row['vram_fp16_gb']:.1f} GB",
                "Cheapest host, USD per million tokens": row["cheapest_provider"]
                and f"{row['cheapest_provider']}: {row['input_usd_per_mtok']:g} in, {row['output_usd_per_mtok']:g} out",
            },
            "averages": {},
            "scores": {},
        }
        for row in marts.records(
            "from (select entry_id, model, checkpoint from dim_entry) inner join mart_model using (model)"
        )
    }
    for row in marts.records(
        "from mart_bracket inner join dim_board using (board) where status = 'ranked' order by position"
    ):
        entries[row["entry_id"]]["averages"][f"AVG, {row['title']}"] = (
            f"{fixed(row['avg'], 2)} over {row['n_benchmarks']}"
        )
    for row in marts.records(
        "select distinct on (entry_id, benchmark) entry_id, name, lower_is_better, score, "
        "concat_ws(', ', label, shots, if(run_id is null, source_kind, null)) as note "
        "from mart_benchmark inner join dim_benchmark using (benchmark) inner join dim_board using (board) "
        "where is_complete and score is not null order by entry_id, benchmark, run_id is null, position"
    ):
        name = row["name"] + (" ↓" if row["lower_is_better"] else "")
        entries[row["entry_id"]]["scores"][name] = [round(row["score"], 4), row["note"]]
    return entries

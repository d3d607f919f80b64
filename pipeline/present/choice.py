"""Reads the part of a board that the user chose: which rows, on which benchmarks."""

import fnmatch
from dataclasses import dataclass

from pipeline.core.errors import UserError, did_you_mean
from pipeline.present.board import Board
from pipeline.present.marts import Marts, Record, entry_name
from pipeline.present.table import Table

H_SCORE = "h-score"


@dataclass(frozen=True)
class Choice:
    board: str | None = None
    bracket: str | None = None
    benchmarks: tuple[str, ...] = ()
    common: bool = False
    models: tuple[str, ...] = ()
    scores: str = "raw"
    top: int | None = None  # rows of each status in each bracket


def load_board(marts: Marts, choice: Choice, with_scores: bool = True) -> Board:
    info = marts.board(choice.board)
    name = info["board"]
    rows = _rows(marts, name, choice)
    notes, wanted = [], _chosen_benchmarks(marts, name, choice, rows)
    if wanted:
        from pipeline.present.rerank import rerank

        rerank(marts, name, wanted, [row["entry_id"] for row in rows] if choice.models else None)
        kept = {row["entry_id"] for row in rows}
        rows = [row for row in _rows(marts, name, Choice()) if row["entry_id"] in kept]
        notes.append(f"Ranked on {', '.join(wanted)} alone.")
    marts.connection.execute(
        "create or replace temp table shown as select unnest(string_split(?, ',')) as entry_id",
        [",".join(row["entry_id"] for row in rows)],
    )
    on_screen = "from mart_benchmark semi join shown using (entry_id) where board = ?"
    cells = marts.records(on_screen, name) if with_scores else []
    benchmarks = marts.records(
        "select benchmark, name, unit, lower_is_better, chance, floor_set from dim_board_benchmark "
        f"inner join dim_benchmark using (benchmark) where board = ? and benchmark in (select benchmark {on_screen}) "
        "order by position",
        name,
        name,
    )
    [n_ineligible] = marts.values("select count(*) from mart_bracket where board = ? and status = 'ineligible'", name)
    notes += _differences(marts, name)
    value = "score" if choice.scores == "raw" else "normalized"
    return Board(
        info,
        rows,
        benchmarks,
        {(c["entry_id"], c["benchmark"]): c for c in cells},
        value,
        n_ineligible,
        choice.top is not None,
        notes,
    )


def _rows(marts: Marts, board: str, choice: Choice) -> list[Record]:
    brackets = marts.values("select distinct bracket from dim_bracket where board = ? order by all", board)
    if choice.bracket and choice.bracket not in brackets:
        raise UserError(f"{board} has no bracket {choice.bracket}. Its brackets are {', '.join(brackets)}.")
    rows = marts.records(
        "select *, count(*) over same as n_like from mart_bracket "
        "where board = $1 and status <> 'ineligible' and coalesce(bracket = $2, true) "
        "window same as (partition by bracket, status) "
        "qualify coalesce(row_number() over (same order by rowid) <= $3, true) order by rowid",
        board,
        choice.bracket,
        choice.top,
    )
    return pick_models(rows, choice.models, f"the {board} board")


def pick_models(rows: list[Record], patterns: tuple[str, ...], where: str) -> list[Record]:
    """Each pattern is a name, with or without its owner or checkpoint, or a glob."""
    picked = set()
    for pattern in patterns:
        for globs in ([], [pattern], [f"*/{pattern}"]):
            found = {
                row["entry_id"]
                for row in rows
                for name in (row["model"], entry_name(row))
                if name == pattern or any(fnmatch.fnmatchcase(name.lower(), glob.lower()) for glob in globs)
            }
            if found:
                break
        else:
            raise UserError(f"{where} has no model {pattern}.{did_you_mean(pattern, map(entry_name, rows))}")
        picked |= found
    return [row for row in rows if not patterns or row["entry_id"] in picked]


def _chosen_benchmarks(marts: Marts, board: str, choice: Choice, rows: list[Record]) -> list[str]:
    if not choice.benchmarks and not choice.common:
        return []
    floors = {
        b["benchmark"]: b["chance"]
        for b in marts.records("from dim_board_benchmark where board = ? order by position", board)
    }
    wanted = list(dict.fromkeys(name.lower() for name in choice.benchmarks))
    for name in wanted:
        if name not in floors:
            raise UserError(f"the {board} board has no benchmark {name}.{did_you_mean(name, floors)}")
    if choice.common:
        ranked = [row["entry_id"] for row in rows if row["rank"]]
        shared = marts.values(
            "select benchmark from mart_benchmark where board = $1 and counted and entry_id in "
            "(select unnest($2::varchar[])) "
            "group by benchmark having count(*) = len($2)",
            board,
            ranked,
        )
        wanted = [name for name in wanted or floors if name in shared]
        if len(wanted) < 2:
            raise UserError(
                f"the {len(ranked)} ranked rows share "
                f"{f'only {wanted[0]}' if wanted else 'no benchmark'}, and an average "
                "needs two. Narrow them with --models or --bracket, or choose with --benchmarks."
            )
    if all(floors[name] is None for name in wanted):
        raise UserError(
            f"none of {', '.join(wanted)} has a floor on the {board} board, so there is nothing to rank on."
        )
    return wanted


def _differences(marts: Marts, board: str) -> list[str]:
    """Says where rows that stand side by side were not measured alike."""
    [found] = marts.records(
        """
        with averaged as (
            select bracket, entry_id, count(*) over (partition by bracket) as n_rows
            from mart_bracket semi join shown using (entry_id) where board = $1 and avg is not null
        ),
        by_benchmark as (
            select benchmark, count(*) < max(n_rows) as is_uneven, count(distinct shots) > 1 as mixes_shots
            from mart_benchmark inner join averaged using (entry_id) where board = $1 and counted
            group by bracket, benchmark
        )
        select bool_or(is_uneven) as is_uneven, list_sort(list(distinct benchmark) filter (mixes_shots)) as mixed
        from by_benchmark
        """,
        board,
    )
    notes = []
    if found["is_uneven"]:
        notes.append(
            "Rows differ in benchmarks, so their averages are not comparable. "
            "--common or --benchmarks a,b ranks them on the same ones."
        )
    if found["mixed"]:
        notes.append(f"Rows differ in shots on {', '.join(found['mixed'])}.")
    return notes


def load_h_score(marts: Marts, choice: Choice) -> Table:
    if choice.benchmarks or choice.common or choice.bracket:
        raise UserError("the H-Score has no brackets, and its own rules choose its benchmarks.")
    rows = pick_models(marts.records("from mart_hscore"), choice.models, "the H-Score")
    for row in rows:
        if row["h_score"] is not None and row["h_score"] <= 99:
            row["h_score"] = int(row["h_score"])
    table = Table.of(rows, ("rank", "model", "checkpoint", "h_score", "n_reported", "n_inferred", "reason"))
    table.best = {(index, 3) for index, row in enumerate(rows) if row["rank"] == 1}
    table.notes = marts.values("select message from mart_problem where code = 'no_h_score'") or marts.values(
        "select 'The H-Score is the mean over ' || string_agg(distinct setting, ', ' order by setting) || '. Missing ' "
        "|| 'scores are inferred from ' || min(reference_model) || '.' from mart_hscore_input where "
        "status = 'reported' "
        "having count(*) > 0"
    )
    return table

"""Is A really better than B? Paired on the same items where both have samples, unpaired otherwise."""

import math
from dataclasses import dataclass

from pipeline.core.errors import UserError
from pipeline.present.marts import Marts, Record, entry_name
from pipeline.present.rerank import add_macros
from pipeline.present.table import Table, fixed
from pipeline.stats.significance import Z, holm, mcnemar, paired_interval, z_test

COLUMNS = (
    "benchmark",
    "difference",
    "low",
    "high",
    "p_value",
    "p_adjusted",
    "paired",
    "a",
    "b",
    "n_items",
    "test",
    "note",
)
ITEM_COLUMNS = ("benchmark", "task", "doc_id", "doc_hash", "a", "b")

# The logs behind each of an entry's scores. A log with no run stands for its own task.
_LOGS = """
    create temp table logs as
    with parts as (
        select cells.entry_id, cells.benchmark, cells.run_id, cells.metric, cells.filter, recipes.weight,
            coalesce(recipes.task, cells.benchmark) as task, recipes.metric as recipe_metric,
            count(*) over (partition by entry_id, cells.benchmark, recipes.task) > 1 as has_two_metrics
        from mart_benchmark as cells
        inner join dim_board_benchmark as shown using (board, benchmark)
        left join dim_recipe as recipes on recipes.floor_set = recipe_set and recipes.benchmark = cells.benchmark
        where board = $1 and entry_id in ($2, $3) and is_complete
    )
    select parts.entry_id, benchmark, weight, totals.* exclude (entry_id)
    from parts
    inner join fct_item_total as totals using (run_id, task, filter)
    where totals.metric = if(has_two_metrics, recipe_metric, parts.metric) and is_verified
    union all by name
    select task as benchmark, *
    from fct_item_total
    where run_id is null and entry_id in ($2, $3) and value between 0 and 1
        and (entry_id, task) not in (select (entry_id, benchmark) from parts)
    qualify row_number() over (
        partition by entry_id, task order by metric <> 'acc_norm', metric, logged_filter = 'flexible-extract',
            logged_filter, n_items desc, source_file desc
    ) = 1
"""
_PAIRS = """
    create temp table pairs as
    with items as (
        select logs.entry_id, benchmark, weight, logs.task, logs.filter, logs.metric, doc_id, doc_hash, items.value
        from fct_item as items
        inner join logs using (source_file, filter, metric)
    )
    select benchmark, a.weight, task, metric, doc_id, a.doc_hash, a.value as a, b.value as b
    from (from items where entry_id = $1) as a
    inner join (from items where entry_id = $2) as b using (benchmark, task, filter, metric, doc_id)
    where coalesce(a.doc_hash = b.doc_hash, true)
"""
_STRATA = """
    select benchmark, coalesce(weight, 'items') as weight, count(*) as n, sum(a) as a, sum(b) as b, sum((a - b) ** 2)
        as squares,
        count(*) filter (a > b) as only_a, count(*) filter (a < b) as only_b, bool_and(a in (0, 1) and b in (0, 1))
            as is_binary
    from pairs group by benchmark, weight, task, metric order by benchmark, task, metric
"""


@dataclass
class Difference:
    benchmark: str
    a: float
    b: float
    stderr: float | None
    paired: bool
    test: str
    n_items: int | None = None
    p_value: float | None = None
    note: str | None = None
    low: float | None = None
    high: float | None = None

    def record(self) -> Record:
        difference = self.a - self.b
        if self.p_value is None and self.stderr is not None:
            self.p_value = z_test(difference, self.stderr)
            self.low, self.high = difference - Z * self.stderr, difference + Z * self.stderr
        return vars(self) | {"difference": difference}


def _variance_of_mean(n: int, total: float, squares: float) -> float:
    return max(squares - total**2 / n, 0) / (n * max(n - 1, 1))


def _paired(benchmark: str, strata: list[Record]) -> Difference:
    if all(stratum["weight"] == "items" for stratum in strata) or len(strata) == 1:
        pooled = {
            key: sum(stratum[key] for stratum in strata) for key in ("n", "a", "b", "squares", "only_a", "only_b")
        }
        strata = [pooled | {"weight": "items", "is_binary": all(stratum["is_binary"] for stratum in strata)}]
    weights = [
        s["n"] if s["weight"] == "items" else 1 if s["weight"] == "equal" else float(s["weight"]) for s in strata
    ]
    shares = [(100 * weight / sum(weights), stratum) for weight, stratum in zip(weights, strata, strict=True)]
    a, b = (sum(share * s[side] / s["n"] for share, s in shares) for side in "ab")
    # Two models that never differ on n items may still differ on the next, so one such item is allowed for.
    variance = sum(share**2 * _variance_of_mean(s["n"], s["a"] - s["b"], s["squares"] or 1) for share, s in shares)
    found = Difference(benchmark, a, b, math.sqrt(variance), True, "paired z", sum(s["n"] for s in strata))
    if len(strata) == 1 and strata[0]["is_binary"]:
        only_a, only_b, n = (strata[0][key] for key in ("only_a", "only_b", "n"))
        found.test, found.p_value = "exact McNemar", mcnemar(only_a, only_b)
        found.low, found.high = (100 * end for end in paired_interval(only_a, only_b, n))
    return found


def _unpaired(a: Record, b: Record) -> Difference:
    errors = a["stderr_used"], b["stderr_used"]
    return Difference(
        a["benchmark"],
        a["score"],
        b["score"],
        None if None in errors else math.hypot(*errors),
        False,
        "unpaired z",
    )


def _average(found: list[Difference], cells: list[dict[str, Record]]) -> Difference | None:
    """Over the benchmarks that count for both, in normalised points."""
    counted = [d for d in found if all(side.get(d.benchmark, {}).get("counted") for side in cells)]
    if len(counted) < 2:
        return None
    a, b = (sum(side[d.benchmark]["normalized"] for d in counted) / len(counted) for side in cells)
    errors = [d.stderr and d.stderr * cells[0][d.benchmark]["slope"] for d in counted]
    stderr = None if None in errors else math.hypot(*(error or 0 for error in errors)) / len(counted)
    is_paired = all(d.paired for d in counted)
    test = "paired z" if is_paired else "partly paired z" if any(d.paired for d in counted) else "unpaired z"
    return Difference("avg", a, b, stderr, is_paired, test, note=f"normalised points, over {len(counted)} benchmarks")


def one_entry(marts: Marts, name: str) -> Record:
    entries = marts.entries(name)
    entries = [entry for entry in entries if entry["checkpoint"] is None] or entries
    if len(entries) > 1:
        raise UserError(f"{name} has several checkpoints. Name one: {', '.join(map(entry_name, entries[:8]))}.")
    return entries[0]


def compare(marts: Marts, board: str, first: Record, second: Record) -> tuple[Table, str]:
    """The differences, first minus second, and the sentence that sums them up."""
    ids = first["entry_id"], second["entry_id"]
    if ids[0] == ids[1]:
        raise UserError(f"both names are {entry_name(first)}. Name two entries.")
    marts.add_items()
    add_macros(marts)
    marts.connection.execute(_LOGS, [board, *ids])
    marts.connection.execute(_PAIRS, ids)
    query = (
        "select *, normalize_points(1, chance) as slope "
        "from mart_benchmark where board = ? and entry_id = ? and is_complete and unit = 'percent' and "
        "score is not null"
    )
    cells = [{cell["benchmark"]: cell for cell in marts.records(query, board, entry_id)} for entry_id in ids]
    sizes = "select benchmark, entry_id, sum(n_items) as n, count(*) as n_logs from logs group by all"
    logged = {(row["benchmark"], row["entry_id"]): row for row in marts.records(sizes)}
    strata: dict[str, list[Record]] = {}
    for stratum in marts.records(_STRATA):
        strata.setdefault(stratum["benchmark"], []).append(stratum)
    found = []
    for name in dict.fromkeys([*(name for name in cells[0] if name in cells[1]), *strata]):
        both = [side[name] for side in cells if name in side]
        logs = [logged.get((name, entry_id)) for entry_id in ids]
        n_logged = max(log["n"] for log in logs if log) if all(logs) else 0
        n_paired = sum(stratum["n"] for stratum in strata.get(name, []))
        # A group needs the logs of all its members, and a few items in common say little about the rest.
        if n_paired and 2 * n_paired >= n_logged and all(cell["is_verified"] for cell in both):
            found.append(_paired(name, strata[name]))
        elif len(both) == 2:
            found.append(_unpaired(*both))
        else:
            continue
        notes = [f"{n_logged - n_paired} items could not be paired"] if n_paired < n_logged else []
        if len(both) == 2:
            notes += [
                f"{both[0][k]} against {both[1][k]}"
                for k in ("shots", "metric", "filter")
                if len({c[k] for c in both} - {None}) > 1
            ]
        found[-1].note = "; ".join(notes) or None
    if not found:
        raise UserError(
            f"{entry_name(first)} and {entry_name(second)} share no complete benchmark on the {board} board."
        )
    records = [difference.record() for difference in found]
    tested = [record for record in records if record["p_value"] is not None]
    for record, adjusted in zip(tested, holm([record["p_value"] for record in tested]), strict=True):
        record["p_adjusted"] = adjusted
    if average := _average(found, cells):
        records.append(average.record())
        records[-1]["p_adjusted"] = average.p_value  # one planned test, so there is nothing to correct
    return Table.of(records, COLUMNS), _sentence(entry_name(first), entry_name(second), records, bool(average))


def _sentence(first: str, second: str, records: list[Record], has_average: bool) -> str:
    if has_average or len(records) == 1:
        last = records[-1]
        ahead, behind = (first, second) if last["difference"] >= 0 else (second, first)
        gap = f"{fixed(abs(last['difference']), 2)} points on {'average' if has_average else last['benchmark']}"
        if last["p_value"] is None:
            return f"{ahead} leads {behind} by {gap}, but without standard errors there is no telling if that is noise."
        evidence = f"{last['test']}, p = {last['p_value']:.2g}"
        if last["p_value"] < 0.05:
            return f"{ahead} is better than {behind}, by {gap} ({evidence})."
        return f"{first} and {second} can't be told apart: the gap of {gap} may be noise ({evidence})."
    clear = [record for record in records if record.get("p_adjusted", 1) < 0.05]
    wins = {
        name: [r["benchmark"] for r in clear if sign * r["difference"] > 0] for name, sign in ((first, 1), (second, -1))
    }
    if not clear:
        return f"{first} and {second} can't be told apart on any of the {len(records)} benchmarks that they share."
    parts = " and ".join(f"{name} is better on {', '.join(names)}" for name, names in wins.items() if names)
    return (
        f"Of {len(records)} shared benchmarks, "
        f"{parts}{'' if len(clear) == len(records) else '; the rest may be noise'}."
    )


def differing_items(marts: Marts) -> Table:
    """After `compare`: the paired items on which the two differ."""
    return Table.of(marts.records("from pairs where a <> b order by benchmark, task, doc_id"), ITEM_COLUMNS)


def for_terminal(table: Table) -> Table:
    rows, notes = [], ["difference: first minus second, in points. Holm: p corrected across benchmarks."]
    for row in (dict(zip(COLUMNS, values, strict=True)) for values in table.rows):
        interval = None if row["low"] is None else f"{fixed(row['low'], 1)} to {fixed(row['high'], 1)}"
        p_values = [
            None if row[key] is None else "<0.001" if row[key] < 0.001 else fixed(row[key], 3) for key in COLUMNS[4:6]
        ]
        rows.append([row["benchmark"], row["difference"], interval, *p_values, row["test"]])
        notes += [f"{row['benchmark']}: {row['note']}."] if row["note"] else []
    return Table(("benchmark", "difference", "95% interval", "p", "Holm", "test"), rows, notes)

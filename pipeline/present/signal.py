"""Which benchmarks are worth watching, in words."""

import math
from decimal import Decimal

from pipeline.analyse.table import Record, Table, grouped
from pipeline.present.formats import fixed, short_count
from pipeline.present.words import plural, short_label, some

_VERDICTS = {
    "good": "worth watching",
    "tracks": "watch, but the models tie",
    "too_few": "too few checkpoints to tell",
    "erratic": "skip: no steady gain",
    "near_chance": "skip: not clear of chance",
}


def _verdict(row: Record) -> str:
    return f"watch from {short_count(row['watch_from'])}" if row["watch_from"] else _VERDICTS[row["verdict_code"]]


def for_programs(rows: list[Record]) -> Table:
    columns = ("benchmark", "above_chance", "monotonicity", "noise", "signal", "snr", "verdict", "verdict_code")
    worded = [row | {"verdict": _verdict(row)} for row in rows]
    return Table.of(worded, (*columns, "n_shot", "n_models", "n_checkpoints", "size", "watch_from"))


def _rounded(value: float | None, digits: int) -> Decimal | None:
    return None if value is None else Decimal(fixed(value, digits))


def _size(params: int | None) -> str:
    return short_count(params) if params else "unknown"


def for_readers(rows: list[Record]) -> list[Table]:
    """With several sizes, a mean z would say nothing, so each size's stands in a second table."""
    sizes = sorted({own["size"] for row in rows for own in row["sizes"] or ()}, key=lambda size: size or math.inf)
    by_size = [
        {"z, by size": short_label(row)}
        | {_size(own["size"]): _rounded(own["above_chance"], 1) for own in row["sizes"]}
        for row in rows
        if any(own["above_chance"] is not None for own in row["sizes"] or ())
    ]
    cells = [
        {
            "benchmark": short_label(row),
            "size": row["size"] and short_count(row["size"]),
            "z": None if row["sizes"] else _rounded(row["above_chance"], 1),
            "mono": _rounded(row["monotonicity"], 2),
            "noise": _rounded(row["noise"], 3),
            "signal": _rounded(row["signal"], 3),
            "snr": _rounded(row["snr"], 1),
            "verdict": _verdict(row),
        }
        for row in rows
    ]
    tables = [Table.filled(cells), *([Table.of(by_size, ["z, by size", *map(_size, sizes)])] if by_size else [])]
    table = tables[-1]
    meanings = {
        "z": "z: standard errors above chance, at the last checkpoint.",
        "mono": "mono: rank correlation with the step.",
        "noise": "noise: the last five checkpoints' standard deviation over their mean.",
        "signal": "signal: the range of the models' last scores over their mean.",
        "snr": "snr: signal over noise.",
    }
    titles = {title.partition(",")[0] for own in tables for title in own.columns}
    table.notes = [" ".join(meaning for name, meaning in meanings.items() if name in titles), _basis(rows)]
    table.notes += ["--by-size prints every figure for each size."] if sizes else []
    uneven = [row for row in rows if row["earliest_end"] is not None and row["earliest_end"] < 0.8 * row["latest_end"]]
    if uneven:
        ends = " to ".join(short_count(uneven[0][end]) for end in ("earliest_end", "latest_end"))
        table.notes.append(f"The models end at steps {ends}, so signal is in part a matter of how long they trained.")
    return tables


def _basis(rows: list[Record]) -> str:
    """How many models, and with how many shots."""
    (usual, _), *others = sorted(grouped(rows, "n_shot").items(), key=lambda group: -len(group[1]))
    shots = [] if usual is None else [f"{usual} shots"]
    shots += [f"{n} on {some([row['benchmark'] for row in own], 2)}" for n, own in others if n is not None]
    n_models = max(row["n_models"] for row in rows)
    count = plural(n_models, "model") + " a size at most" * bool(rows[0]["size"])
    basis = f"Over {count}{', with ' if shots else ''}{', but '.join(shots)}."
    return f"{basis} Signal and snr need two." if n_models == 1 else basis

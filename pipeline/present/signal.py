"""Which benchmarks are worth watching, in words."""

from pipeline.analyse.table import Record, Table, grouped
from pipeline.present.formats import fixed, short_count
from pipeline.present.words import label, plural, some

_VERDICTS = {
    "good": "worth watching",
    "tracks": "watch, but the models tie",
    "too_few": "too few checkpoints to tell",
    "erratic": "skip: no steady gain",
    "near_chance": "skip: not clear of chance",
}


def for_programs(rows: list[Record]) -> Table:
    columns = ("benchmark", "above_chance", "monotonicity", "noise", "signal", "snr", "verdict", "verdict_code")
    worded = [row | {"verdict": _VERDICTS[row["verdict_code"]]} for row in rows]
    return Table.of(worded, (*columns, "n_shot", "n_models", "n_checkpoints"))


def for_readers(rows: list[Record]) -> Table:
    def rounded(value: float | None, digits: int) -> str | None:
        return None if value is None else fixed(value, digits).rjust(5)

    cells = [
        {
            "benchmark": label(row),
            "z": rounded(row["above_chance"], 1),
            "mono": rounded(row["monotonicity"], 2),
            "noise": rounded(row["noise"], 3),
            "signal": rounded(row["signal"], 3),
            "snr": rounded(row["snr"], 1),
            "verdict": _VERDICTS[row["verdict_code"]],
        }
        for row in rows
    ]
    table = Table.filled(cells)
    meanings = {
        "z": "z: standard errors above chance, at the last checkpoint.",
        "mono": "mono: rank correlation with the step.",
        "noise": "noise: the last five checkpoints' standard deviation over their mean.",
        "signal": "signal: the range of the models' last scores over their mean.",
        "snr": "snr: signal over noise.",
    }
    table.notes = [" ".join(meaning for name, meaning in meanings.items() if name in table.columns), _basis(rows)]
    uneven = [row for row in rows if row["earliest_end"] is not None and row["earliest_end"] < 0.8 * row["latest_end"]]
    if uneven:
        ends = " to ".join(short_count(uneven[0][end]) for end in ("earliest_end", "latest_end"))
        table.notes.append(f"The models end at steps {ends}, so signal is in part a matter of how long they trained.")
    return table


def _basis(rows: list[Record]) -> str:
    """How many models, and with how many shots."""
    (usual, _), *others = sorted(grouped(rows, "n_shot").items(), key=lambda group: -len(group[1]))
    shots = [] if usual is None else [f"{usual} shots"]
    shots += [f"{n} on {some([row['benchmark'] for row in own], 2)}" for n, own in others if n is not None]
    n_models = max(row["n_models"] for row in rows)
    basis = f"Over {plural(n_models, 'model')}{', with ' if shots else ''}{', but '.join(shots)}."
    return f"{basis} Signal and snr need two." if n_models == 1 else basis

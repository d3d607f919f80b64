"""A comparison of two entries in words."""

from pipeline.analyse.compare import Comparison
from pipeline.analyse.table import Table
from pipeline.core.names import entry_name
from pipeline.present.formats import fixed


def conclusion(comparison: Comparison) -> str:
    first, second, rows = entry_name(comparison.first), entry_name(comparison.second), comparison.rows
    if comparison.has_average or len(rows) == 1:
        last = rows[-1]
        ahead, behind = (first, second) if last["difference"] >= 0 else (second, first)
        where = "average" if comparison.has_average else last["benchmark"]
        gap = f"{fixed(abs(last['difference']), 2)} points on {where}"
        if last["p_value"] is None:
            return f"{ahead} leads {behind} by {gap}, but without standard errors there is no telling if that is noise."
        evidence = f"{last['test']}, p = {last['p_value']:.2g}"
        if last["is_significant"]:
            return f"{ahead} is better than {behind}, by {gap} ({evidence})."
        return f"{first} and {second} can't be told apart: the gap of {gap} may be noise ({evidence})."
    clear = [row for row in rows if row["is_significant"]]
    if not clear:
        return f"{first} and {second} can't be told apart on any of the {len(rows)} benchmarks that they share."
    wins = {
        name: [r["benchmark"] for r in clear if sign * r["difference"] > 0] for name, sign in ((first, 1), (second, -1))
    }
    parts = " and ".join(f"{name} is better on {', '.join(names)}" for name, names in wins.items() if names)
    return f"Of {len(rows)} shared benchmarks, {parts}{'' if len(clear) == len(rows) else '; the rest may be noise'}."


def for_readers(comparison: Comparison) -> Table:
    rows, notes = [], ["difference: first minus second, in points. Holm: p corrected across benchmarks."]
    for row in comparison.rows:
        interval = None if row["low"] is None else f"{fixed(row['low'], 1)} to {fixed(row['high'], 1)}"
        p_values = [
            None if p is None else "<0.001" if p < 0.001 else fixed(p, 3) for p in (row["p_value"], row["p_adjusted"])
        ]
        rows.append([row["benchmark"], row["difference"], interval, *p_values, row["test"]])
        notes += [f"{row['benchmark']}: {row['note']}."] if row["note"] else []
    return Table(("benchmark", "difference", "95% interval", "p", "Holm", "test"), rows, notes)

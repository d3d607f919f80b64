"""What a lab would write instead of floorboard: json and pandas, with no validation and one table.

baseline.py results IN OUT
baseline.py samples IN OUT
"""

import json
import sys
from pathlib import Path

import pandas as pd

CHANCE = {"hellaswag": 25, "arc_easy": 25, "arc_challenge": 25, "piqa": 50, "gsm8k": 0}


def rank(folder: Path, out: Path) -> None:
    numbers = pd.DataFrame(
        (str(path), run["model_name"], run["date"], task, key, value)
        for path in folder.rglob("results*.json")
        for run in [json.loads(path.read_bytes())]
        for task, entry in run["results"].items()
        for key, value in entry.items()
        if isinstance(value, float) and "_stderr" not in key
    ).set_axis(["file", "model", "date", "task", "key", "value"], axis=1)
    numbers.to_parquet(out / "numbers.parquet")
    wanted = numbers[numbers.key.isin(["acc_norm,none", "exact_match,strict-match"]) & numbers.task.isin(CHANCE)]
    latest = wanted.sort_values("date").groupby(["model", "task"], as_index=False).last()
    chance = latest.task.map(CHANCE)
    normalized = 100 * (100 * latest.value - chance) / (100 - chance)
    normalized.groupby(latest.model).mean().sort_values(ascending=False).to_csv(out / "board.csv")


def items(folder: Path, out: Path) -> None:
    rows = []
    for path in folder.rglob("samples_*.jsonl"):
        with path.open(encoding="utf-8") as file:
            for record in map(json.loads, file):
                rows.append((str(path), record["doc_id"], record["doc_hash"], record["acc"], record["acc_norm"]))
    pd.DataFrame(rows, columns=["file", "doc_id", "doc_hash", "acc", "acc_norm"]).to_parquet(out / "items.parquet")


if __name__ == "__main__":
    kind, source, target = sys.argv[1:]
    Path(target).mkdir(parents=True, exist_ok=True)
    (rank if kind == "results" else items)(Path(source), Path(target))

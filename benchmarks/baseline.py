"""What a lab would write instead of floorboard: json and pandas, with no validation and one table.

baseline.py results IN OUT
baseline.py samples IN OUT
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

FLOORS = pd.DataFrame(
    {
        "task": ["hellaswag", "arc_easy", "arc_challenge", "piqa", "mmlu", "gsm8k"],
        "metric": ["acc_norm"] * 4 + ["acc", "exact_match"],
        "filter": ["none"] * 5 + ["strict-match"],
        "chance": [25, 25, 25, 50, 25, 0],
    }
)


def numbers_in(path: Path) -> Iterator[tuple[object, ...]]:
    run = json.loads(path.read_text(encoding="utf-8"))
    for task, entry in run["results"].items():
        for key, value in entry.items():
            metric, _, name = key.partition(",")
            if name and isinstance(value, float) and not metric.endswith("_stderr"):
                error = entry.get(f"{metric}_stderr,{name}")
                error = None if error == "N/A" else error
                yield str(path), run["model_name"], run["date"], task, metric, name, value, error


def rank(folder: Path, out: Path) -> None:
    rows = [row for path in folder.rglob("results*.json") for row in numbers_in(path)]
    numbers = pd.DataFrame(rows, columns=["file", "model", "date", "task", "metric", "filter", "value", "stderr"])
    numbers.to_parquet(out / "numbers.parquet")
    latest = numbers.merge(FLOORS).sort_values("date").groupby(["model", "task"], as_index=False).last()
    normalized = (100 * (100 * latest.value - latest.chance) / (100 - latest.chance)).groupby(latest.model)
    normalized.mean()[normalized.count() > 1].sort_values(ascending=False).to_csv(out / "board.csv")


def items(folder: Path, out: Path) -> None:
    rows = []
    for path in folder.rglob("samples_*.jsonl"):
        with path.open(encoding="utf-8") as file:
            for record in map(json.loads, file):
                for metric in ("acc", "acc_norm"):
                    rows.append((str(path), record["doc_id"], record["doc_hash"], metric, record[metric]))
    pd.DataFrame(rows, columns=["file", "doc_id", "doc_hash", "metric", "value"]).to_parquet(out / "items.parquet")


if __name__ == "__main__":
    kind, source, target = sys.argv[1:]
    Path(target).mkdir(parents=True, exist_ok=True)
    (rank if kind == "results" else items)(Path(source), Path(target))

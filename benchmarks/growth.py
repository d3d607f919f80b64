"""Builds loads that are large in one direction, and prints their CPU time and peak memory.

growth.py            each load at two sizes, ten times apart
growth.py --limits   one file at each stated limit
"""

import argparse
import io
import json
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import openpyxl
from load import write_checkpoints
from speed import measure_with_cpu

from pipeline.core.text import MAX_FILE_BYTES, MAX_LINE_BYTES
from pipeline.read import limits

Files = dict[str, str | bytes]
BENCHMARKS = ("hellaswag", "piqa", "arc_easy", "arc_challenge", "winogrande", "mmlu", "gsm8k", "boolq", "sciq", "copa")


def results(model: str, tasks: dict[str, dict[str, float]], **more: object) -> str:
    return json.dumps({"results": tasks, "config": {"model": "hf", "model_args": f"pretrained={model}"}, **more})


def tasks(n_tasks: int, n_values: int = 4) -> Files:
    keys = [f"{metric}{part},none" for metric in ("acc", "acc_norm", "f1", "em", "mcc") for part in ("", "_stderr")]
    entry = {key: 0.01 if "_stderr" in key else 0.5 for key in keys[:n_values]}
    return {"runs/r.json": results("load/model", {f"task_{i}": entry for i in range(n_tasks)})}


def long_table(n_rows: int, n_notes: int = 0) -> Files:
    rng = random.Random(0)
    lines = (
        f"m-{i // 10},{BENCHMARKS[i % 10]},{rng.uniform(50, 90):.2f}{',a note' * n_notes}\n" for i in range(n_rows)
    )
    return {"reported/t.csv": f"model,benchmark,score{',notes' * n_notes}\n" + "".join(lines)}


def marked_up_table(n_rows: int, suffix: str) -> Files:
    rng = random.Random(0)
    rows = [["Model", *BENCHMARKS]]
    rows += [[f"m-{i}", *(f"{rng.uniform(50, 90):.2f}" for _ in BENCHMARKS)] for i in range(n_rows)]
    if suffix == "html":
        return {"reported/t.html": "<table>" + "".join(f"<tr><td>{'<td>'.join(row)}\n" for row in rows) + "</table>"}
    return {"reported/t.md": "".join(f"|{'|'.join(row)}|\n" for row in (rows[0], ["---"] * 11, *rows[1:]))}


def noted_table(n_cells: int, suffix: str) -> Files:
    """Forty columns, of which one is a score."""
    rows = [["model", "benchmark", "score", *["notes"] * 37]]
    rows += [[f"m-{i // 10}", BENCHMARKS[i % 10], "60.5", *["a note"] * 37] for i in range(n_cells // 40 - 1)]
    if suffix == "md":
        return {"reported/t.md": "".join(f"|{'|'.join(row)}|\n" for row in (rows[0], ["---"] * 40, *rows[1:]))}
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(out)
    return {"reported/t.xlsx": out.getvalue()}


def printed_tables(n_tables: int) -> Files:
    table = "|Tasks|Version|Filter|n-shot|Metric|Value| |Stderr|\n|piqa|1|none|0|acc|0.5000|±|0.0117|\n"
    header = "hf (pretrained=load/model-{}), limit: None, num_fewshot: 0, batch_size: 1\n"
    return {"runs/m/log.txt": "".join(header.format(i) + table for i in range(n_tables))}


def gaps(n_benchmarks: int) -> Files:
    """200 entries, each without half of its scores."""
    rng, names = random.Random(0), [f"task_{i}" for i in range(n_benchmarks)]
    floors = "".join(f"{name},25\n" for name in names)
    files: Files = {"reference/chance_floors.csv": f"benchmark,chance\n{floors}"}
    for entry in range(200):
        skill = rng.uniform(0.35, 0.8)
        scores = {name: {"acc,none": skill + rng.uniform(-0.1, 0.1)} for name in rng.sample(names, n_benchmarks // 2)}
        files[f"runs/{entry}.json"] = results(f"load/model-{entry}", scores)
    return files


def far_ids(n_filters: int) -> Files:
    records = ({"doc_id": 134_000_000, "filter": f"filter-{i}", "acc": 1.0} for i in range(n_filters))
    return {"runs/m/samples_task.jsonl": "".join(json.dumps(record) + "\n" for record in records)}


def model_lines(n_lines: int) -> Files:
    lines = (f"load/model-{i}{'-*' if i % 10 == 0 else ''},ssm\n" for i in range(n_lines))
    return {"reference/models.csv": "model,architecture\n" + "".join(lines)}


def embedded_samples(n_bytes: int) -> Files:
    """The NaN sends the file through the slower of the two JSON decoders."""
    sample = {"doc": {"question": "a few words " * 20, "choices": list("abcd")}, "resps": [[-1.5, False]] * 4, "acc": 1}
    scores = {"piqa": {"acc,none": 0.5, "acc_stderr,none": float("nan")}}
    count = (n_bytes - 1000) // (len(json.dumps(sample)) + 2)
    return {"runs/r.json": results("load/model", scores, samples={"piqa": [sample] * count})}


def printed_rows(n_rows: int) -> Files:
    rows = (f"|task_{i // 10}|1|none|0|metric_{i % 10}|0.5|±|0.01|\n" for i in range(n_rows))
    return {"runs/m/log.txt": "|Tasks|Version|Filter|n-shot|Metric|Value| |Stderr|\n" + "".join(rows)}


def long_record(n_bytes: int) -> Files:
    return {"runs/m/samples_task.jsonl": json.dumps({"doc_id": 0, "doc": "x" * (n_bytes - 100), "acc": 1.0}) + "\n"}


Load = tuple[str, Callable[[int], Files], tuple[int, ...]]
GROWTH: list[Load] = [
    ("Tasks in one results file", tasks, (200, 2_000, 20_000)),
    ("Rows of a published table", long_table, (18_000, 180_000)),
    ("Benchmarks of 200 entries, half missing", gaps, (40, 400)),
    ("Filters of a log with `doc_id` 134,000,000", far_ids, (20, 200)),
    ("Lines of `models.csv`", model_lines, (10_000, 100_000)),
]
LIMITS: list[Load] = [
    ("Bytes of a results file", embedded_samples, (MAX_FILE_BYTES,)),
    ("Tasks, of ten values each", lambda n: tasks(n, limits.MAX_VALUES // n), (limits.MAX_TASKS,)),
    ("Rows of a log's tables", printed_rows, (limits.MAX_VALUES,)),
    ("Tables of a log", printed_tables, (limits.MAX_TASKS,)),
    ("Bytes of a samples record", long_record, (MAX_LINE_BYTES,)),
    ("Filters of a samples log", far_ids, (limits.MAX_ITEM_METRICS,)),
    ("Cells of a CSV table", lambda n: long_table(n // 10 - 1, 7), (limits.MAX_CELLS,)),
    ("Cells of a Markdown table", lambda n: noted_table(n, "md"), (limits.MAX_CELLS,)),
    ("Cells of a workbook", lambda n: noted_table(n, "xlsx"), (limits.MAX_CELLS,)),
    ("Scores of a CSV table", long_table, (limits.MAX_SCORES,)),
    ("Scores of a Markdown table", lambda n: marked_up_table(n // 10, "md"), (limits.MAX_SCORES,)),
    ("Scores of an HTML table", lambda n: marked_up_table(n // 10, "html"), (limits.MAX_SCORES,)),
]


def build(files: Files) -> tuple[float, float]:
    """CPU seconds and peak GB. --strict fails if a load is refused."""
    with tempfile.TemporaryDirectory() as root:
        for name, content in files.items():
            Path(root, "raw", name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, "raw", name).write_bytes(content.encode() if isinstance(content, str) else content)
        _, peak, seconds = measure_with_cpu([sys.executable, "-m", "pipeline", "build", "--strict", "-C", root])
    return seconds, peak


def curves() -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as root:
        write_checkpoints(Path(root))
        _, peak, seconds = measure_with_cpu([sys.executable, "-m", "pipeline", "curves", Path(root, "runs")])
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--limits", action="store_true")
    print("| Load | Size | CPU seconds | ÷ the size before | Peak GB |\n|---|---|---|---|---|")
    at_limits = parser.parse_args().limits
    for name, make, sizes in LIMITS if at_limits else GROWTH:
        before = None
        for size in sizes:
            seconds, peak = build(make(size))
            ratio = f"{seconds / before:.1f}" if before else ""
            print(f"| {name} | {size:,} | {seconds:.1f} | {ratio} | {peak:.2f} |", flush=True)
            before = seconds
    if not at_limits:
        print("| `curves` on checkpoints of 60 tasks | 3,000 | {:.1f} | | {:.2f} |".format(*curves()))


if __name__ == "__main__":
    main()

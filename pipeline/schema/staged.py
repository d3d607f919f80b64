"""The staged tables: what the readers make of a file."""

import datetime as dt
import hashlib
from collections import defaultdict
from typing import Annotated, ClassVar

from pipeline.schema.declare import Must, Row, one_of

ARCHITECTURE = one_of("architecture", "hybrid", "rnn", "ssm", "transformer")
PARAMS = Must("params >= 1000", 'expected a count with its unit, such as "370M" or "1.3B"')
STDERR = Must("stderr >= 0 and stderr < 1e300", "expected a number from 0 up")

# The harness always writes these as fractions. Some tasks write exact_match and f1 out of 100.
FRACTIONS = ("acc", "acc_norm", "mc1", "mc2", "multiple_choice_grade")


class Problem(Row):
    table: ClassVar = "problem"
    source_file: str
    severity: Annotated[str, one_of("severity", "error", "warning", "info")]
    code: str
    message: str


class Run(Row):
    """A results file, one table of a log, or the typed scores of a submission."""

    table: ClassVar = "run"
    key: ClassVar = ("run_id",)
    place: ClassVar = "run {run_no}"
    run_id: int
    source_file: str
    run_no: int
    kind: Annotated[str, one_of("kind", "results", "console", "typed")]
    model: str
    model_source: Annotated[str, one_of("model_source", "file", "header", "folder")]
    checkpoint: str | None = None
    run_at: dt.datetime | None = None
    named_at: dt.datetime | None = None  # the time in the file's name
    params: Annotated[int | None, PARAMS] = None
    backend: str | None = None
    model_args: str | None = None  # this and `settings` are JSON objects, with secrets redacted
    settings: str | None = None
    item_limit: Annotated[float | None, Must("item_limit > 0", "expected a positive number")] = None
    has_chat_template: bool | None = None
    harness_version: str | None = None
    name_stamp: str | None = None


class Metric(Row):
    table: ClassVar = "metric"
    key: ClassVar = ("run_id", "root", "task", "metric", "filter", "n_shot")
    place: ClassVar = "{task} {metric}"
    run_id: int
    source_file: str
    position: int
    task: str
    metric: str
    filter: str
    value: Annotated[
        float,
        Must("abs(value) < 1e300", "so it is left out. The run may be broken: run the task again"),
        Must(
            f"abs(value) >= 1e300 or metric not in {FRACTIONS} or value between 0 and 1",
            "expected 0 to 1. Is it a percentage? Use the file as the harness wrote it",
        ),
    ]
    stderr: Annotated[float | None, STDERR] = None
    n_shot: Annotated[int | None, Must("n_shot >= 0", "expected 0 or more")] = None
    n_shot_used: Annotated[int | None, Must("n_shot_used >= 0", "expected 0 or more")] = None
    n_samples: Annotated[int | None, Must("n_samples > 0", "expected a positive count")] = None
    n_available: Annotated[int | None, Must("n_available > 0", "expected a positive count")] = None
    version: str | None = None
    test_split: str | None = None
    tags: str | None = None
    parent: str | None = None  # the group directly above, and the group at the top
    root: str | None = None
    n_members: int | None = None  # a group's direct members, and all the tasks below it
    n_leaves: int | None = None
    decimals: int | None = None  # how many were printed, where the value was rounded


class Submission(Row):
    table: ClassVar = "submission"
    key: ClassVar = ("source_file",)
    source_file: str
    folder: str
    model: str | None = None
    architecture: Annotated[str | None, ARCHITECTURE] = None
    params: Annotated[int | None, PARAMS] = None
    checkpoint: str | None = None
    command: str | None = None
    harness_commit: Annotated[
        str | None,
        Must(
            r"harness_commit ~ '^([0-9a-fA-F]{7,40}|v?[0-9]+\.[0-9]+\.[0-9]+(\.[0-9]+)?)$'",
            "expected a commit such as 4e7e0d4 or a released version such as 0.4.8",
        ),
    ] = None
    harness_repo: str | None = None
    source: str | None = None
    date: dt.date | None = None
    exclude: str | None = None  # one pattern a line


class TypedScore(Row):
    table: ClassVar = "typed_score"
    key: ClassVar = ("run_id", "task")
    place: ClassVar = "[scores] {task}"
    run_id: int
    source_file: str
    task: str
    score: Annotated[float, Must("abs(score) < 1e300", "expected a finite number")]
    decimals: int
    stderr: Annotated[float | None, STDERR] = None
    metric: str | None = None
    filter: str | None = None
    shots: Annotated[int | None, Must("shots >= 0", "expected 0 or more")] = None


class Log(Row):
    """A samples log."""

    table: ClassVar = "log"
    key: ClassVar = ("source_file",)
    source_file: str
    task: str
    model: str
    model_source: str
    checkpoint: str | None
    name_stamp: str | None


class Item(Row):
    table: ClassVar = "item"
    place: ClassVar = "doc_id {doc_id} {metric}"
    source_file: str
    task: str
    doc_id: int
    doc_hash: str | None
    item_key: str | None
    filter: str  # "#1", "#2", … in logs where only the order tells filters apart
    metric: str
    value: Annotated[float, Must("abs(value) < 1e300", "expected a finite number")]


class ItemTotal(Row):
    table: ClassVar = "item_total"
    key: ClassVar = ("source_file", "filter", "metric")
    source_file: str
    filter: str
    metric: str
    n_items: int
    total: float


class Cell(Row):
    """A cell of a published table, as a reader sees it."""

    table: ClassVar = "cell"
    key: ClassVar = ("source_file", "table_no", "row_no", "column_no")
    source_file: str
    table_no: int
    row_no: int
    column_no: int
    line: int
    text: str
    link: str | None


class TableContext(Row):
    """The text around a published table."""

    table: ClassVar = "table_context"
    key: ClassVar = ("source_file", "table_no")
    source_file: str
    table_no: int
    heading: str
    caption: str


class Sidecar(Row):
    """The NAME.toml beside a published table."""

    table: ClassVar = "sidecar"
    key: ClassVar = ("source_file",)
    source_file: str
    settings: str | None  # JSON; null where the file is invalid


class Card(Row):
    table: ClassVar = "card"
    key: ClassVar = ("source_file",)
    source_file: str
    benchmark: str
    name: str | None
    aliases: str | None
    description: str | None
    authors: str | None
    paper: str | None
    paper_url: str | None
    licence: str | None
    size: Annotated[int | None, Must("size > 0", "expected a positive count")]
    harness_names: str | None
    lineage: str | None
    contamination_risk: str | None
    saturation: str | None
    sources: str | None
    random_baseline: Annotated[float | None, Must("random_baseline between 0 and 100", "expected a percentage")]


STAGED = (Problem, Run, Metric, Submission, TypedScore, Log, ItemTotal, Cell, TableContext, Sidecar, Card)


class Rows:
    """What a reader makes of one file."""

    def __init__(self, source_file: str) -> None:
        self.source_file = source_file
        self.tables: defaultdict[type[Row], list[Row]] = defaultdict(list)

    def add(self, row: Row) -> None:
        self.tables[type(row)].append(row)

    def report(self, severity: str, code: str, message: str) -> None:
        self.add(Problem(self.source_file, severity, code, message))

    def run_id(self, run_no: int) -> int:
        """Stable across builds, and small enough to survive JSON."""
        digest = hashlib.blake2b(f"{self.source_file}#{run_no}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) >> 11

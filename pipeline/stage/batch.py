"""Stages one batch of files. This one function runs in-process, in local workers and on a cluster."""

import functools
import itertools
import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING

import polars as pl

from pipeline.core import secrets
from pipeline.core.errors import BadFile, FloorboardError, unreadable
from pipeline.core.names import HALF_MARKS, HELM_FILES, is_own_table
from pipeline.read import strays
from pipeline.read.answers import Signs
from pipeline.read.lm_eval.numbers import flatten_numbers
from pipeline.read.lm_eval.paths import name_stamp
from pipeline.read.recognise import read_file, read_run_file
from pipeline.read.rows import FlatLists, Rows
from pipeline.schema.declare import Row
from pipeline.schema.frames import as_declared, flatten
from pipeline.schema.staged import Item, ItemKind, Loss, Measurement, Problem
from pipeline.stage.cache import Batch
from pipeline.stage.published import is_settings, vocabulary_rows
from pipeline.stage.scan import RawFile, stamp_of
from pipeline.stage.validate import validate

if TYPE_CHECKING:
    from pipeline.read.published.labels import Vocabulary

_ITEMS_PER_PART = 100_000


class _Writer:
    """Validates a batch's tables and writes them, keeping no more than two parts' items in memory."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.written: list[Path] = []
        self.part_numbers = itertools.count()
        self.problems: list[Row] = []
        self.losses: list[Row] = []
        self.kept_items: list[Item] = []
        self.file_items: list[Item] = []  # these two are dropped if the log turns out to be damaged
        self.file_parts: list[Path] = []

    def write(self, row_type: type[Row], frame: pl.DataFrame) -> Path:
        valid, problems = validate(row_type, frame)
        self.problems += problems
        if issubclass(row_type, Measurement) and valid.height < frame.height:
            gone = frame.join(valid, ["source_file", "run_id", "position"], how="anti", maintain_order="left")
            self.losses += [Loss(*row) for row in gone.select("source_file", "run_id", "task").rows()]
        return self.save(row_type, valid)

    def save(self, row_type: type[Row], frame: pl.DataFrame) -> Path:
        name = f"{row_type.table}-{self.batch.name}-{next(self.part_numbers)}.parquet"
        return write_parquet(frame, Path(self.batch.folder, name))

    def write_items(self, items: list[Item]) -> list[Path]:
        valid, problems = validate(Item, flatten(Item, items))
        self.problems += problems
        items.clear()
        return [self.save(Item, valid.drop("option")), self.save(ItemKind, _kinds(valid))]

    def add_item(self, item: Item) -> None:
        self.file_items.append(item)
        if len(self.file_items) >= _ITEMS_PER_PART:
            self.file_parts += self.write_items(self.file_items)

    def end_file(self, is_good: bool) -> None:
        if is_good:
            self.written += self.file_parts
            self.kept_items += self.file_items
        else:
            for path in self.file_parts:
                path.unlink()
        self.file_items, self.file_parts = [], []
        if len(self.kept_items) >= _ITEMS_PER_PART:
            self.written += self.write_items(self.kept_items)

    def finish(self, tables: dict[type[Row], list[Row]], flat_lists: list[FlatLists]) -> list[Path]:
        if self.kept_items:
            self.written += self.write_items(self.kept_items)
        self.problems += tables.pop(Problem, [])
        self.losses += tables.pop(Loss, [])
        frames = {row_type: flatten(row_type, rows) for row_type, rows in tables.items() if rows}
        if flat_lists:
            numbers, problems, losses = flatten_numbers(flat_lists)
            self.written.append(self.write(Measurement, numbers))
            self.problems += problems
            self.losses += losses
        self.written += [self.write(row_type, frame) for row_type, frame in frames.items()]
        if self.losses:
            self.written.append(self.write(Loss, flatten(Loss, self.losses)))
        if self.problems:
            self.written.append(self.write(Problem, flatten(Problem, self.problems)))
        return self.written


def _kinds(items: pl.DataFrame) -> pl.DataFrame:
    value, signs = pl.col("value"), (name for name in Signs._fields if name != "n_tokens")
    length = pl.when(pl.col("ran_out").is_null()).then("n_tokens").alias("length")
    is_wrong = value <= HALF_MARKS
    billionths = ((1 - value.clip(0, 1)) * 1e9).round().cast(pl.Int64)  # whose sum is the same in any order
    kinds = items.group_by("source_file", "filter", "metric", *signs, length, maintain_order=True).agg(
        pl.col("n_tokens").max(),
        n_items=pl.len(),
        n_wrong=is_wrong.sum(),
        shortfall=billionths.filter(is_wrong).sum() / 1e9,
        lowest=value.min(),
        highest=value.max(),
    )
    return as_declared(ItemKind, kinds)


def write_parquet(frame: pl.DataFrame, path: Path) -> Path:
    try:
        frame.write_parquet(path, compression="snappy")
    except (OSError, pl.exceptions.ComputeError) as error:
        raise FloorboardError(f"can't write the staged files: {error}. Is the disk full?") from None
    return path


def stage_batch(batch: Batch) -> None:
    if batch.is_reference:
        from pipeline.stage.reference import load_reference

        frames = load_reference(batch.files)
        folder = Path(batch.folder)
        batch.record([write_parquet(f, folder / f"{table}-{batch.name}.parquet") for table, f in frames.items()])
        return
    writer = _Writer(batch)
    tables: defaultdict[type[Row], list[Row]] = defaultdict(list)
    flat_lists: list[FlatLists] = []
    for file in batch.files:
        rows = _read(file, writer, batch)
        flat_lists += rows.flat_lists
        for row_type, own in rows.tables.items():
            tables[row_type] += own
    batch.record(writer.finish(tables, flat_lists))


@functools.lru_cache(maxsize=1)
def _vocabulary(paths: tuple[str, ...]) -> "Vocabulary":
    from pipeline.read.published.labels import Vocabulary

    return Vocabulary(*vocabulary_rows(paths))


def _reader(file: RawFile, batch: Batch) -> Callable[[IO[bytes], Rows], object]:
    """Each folder of raw/ has its own. They are imported late, as most builds need only the last."""
    if file.area == "cards":
        from pipeline.read.cards import read_card

        return read_card
    if file.area == "reference":
        from pipeline.read.own_table import read_own_table

        return read_own_table
    if file.area == "reported":
        from pipeline.read.published.scores import read_published
        from pipeline.read.published.settings import read_sidecar

        if is_settings(file.name):
            return read_sidecar
        return functools.partial(read_published, settings_path=file.settings, vocabulary=_vocabulary(batch.vocabulary))
    return functools.partial(read_run_file, beside=file.beside, settings=file.settings, is_named=file.is_named)


def _read(file: RawFile, writer: _Writer, batch: Batch) -> Rows:
    name, source_file = file.name, file.source_file
    rows, fault = Rows(source_file, writer.add_item), None
    try:
        if file.fault:
            severity, code, message = file.fault
            raise BadFile(code, message, severity)
        if file.area != "reference" or is_own_table(name):
            read_file(file.location, rows, _reader(file, batch))
        elif not strays.is_unrelated(name.rpartition("/")[2]):
            fix = "Check its name. A table of your own columns has one that starts with `columns`."
            raise BadFile("unknown_reference", f"is not one of the reference tables. {fix}", "warning")
    except BadFile as error:
        fault = error
    except OSError as error:
        fault = BadFile("unreadable", unreadable(error))
    except FloorboardError:
        raise
    except Exception as error:  # one file, however strange, never stops the others
        fault = BadFile("unreadable", f"could not be read ({type(error).__name__}). Please report this file.")
    if not file.fault and not file.copy and _has_changed(file):
        fault = BadFile("still_being_written", "changed while it was being read. Build again once it is done.")
    if fault:
        rows = _set_aside(file, source_file, fault, has_rows=any(rows.tables.values()))
    elif strays.is_note(source_file):
        rows.tables.pop(Loss, None)
    if source_file != name and secrets.redact_path(name) != name:
        rows.report("warning", "secret", f"its name {secrets.WARNING}")
    writer.end_file(is_good=not fault)
    return rows


def _set_aside(file: RawFile, source_file: str, fault: BadFile, has_rows: bool) -> Rows:
    rows, name = Rows(source_file), source_file.rpartition("/")[2]
    if file.area == "runs" and not has_rows and not file.beside:
        fault = strays.as_stray(fault, file.location, source_file)
    rows.report(fault.severity, fault.code, str(fault))
    if file.area == "runs" and strays.may_have_held_scores(fault, source_file):
        if fault.code != "damaged_samples" and not name.startswith(("samples_", "details_", HELM_FILES[2])):
            rows.add(Loss(source_file, **fault.known))
        elif stamp := name_stamp(name):
            rows.add(Loss(source_file, name_stamp=stamp))
    return rows


def _has_changed(file: RawFile) -> bool:
    try:
        return not file.stamp.startswith(stamp_of(file.name, os.stat(file.path)))
    except OSError:
        return True

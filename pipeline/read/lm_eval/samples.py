"""Samples logs, streamed: each item's outcome is kept, and its prompt and responses are skipped."""

import codecs
import functools
import io
import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import IO, Any

import msgspec

from pipeline.core.errors import BadFile
from pipeline.core.text import MAX_LINE_BYTES
from pipeline.core.values import whole
from pipeline.read.limits import MAX_ITEM_METRICS, too_large
from pipeline.read.lm_eval import paths
from pipeline.read.lm_eval.model_args import identify, parse_model_args
from pipeline.read.rows import Rows
from pipeline.read.source import Source
from pipeline.schema.staged import Item, ItemTotal, Log

_BOOKKEEPING = re.compile(
    r"doc|target|arguments|resps|filtered_resps|filter|metrics|truth|doc_id|\w+_hash|(prompt|logit)_\d+"
)
_IDS_PER_PAGE = 256
_MAX_BLANK_LINES = 100_000
_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"(\w+)"\s*:')

Record = dict[str, Any]


def _is_samples(head: str, name: str) -> bool:
    opening = _OPENING.match(head)
    if not opening:
        return False
    if opening[2] == "doc_id":
        return True
    return bool(name.startswith("samples_") and opening[2] != "results" and re.search('"(doc_id|arguments)"', head))


def read(source: Source, rows: Rows) -> bool:
    if source.is_binary or not _is_samples(source.start, source.name):
        return False
    _read_samples(source, rows)
    return True


def _read_samples(source: Source, rows: Rows) -> None:
    log = _describe(rows.source_file)
    # Metabench items are known by their index in the benchmark that they were drawn from.
    wants_key = "metabench" in log.task
    totals: dict[tuple[str, str], list[float]] = {}
    # How often each item was seen: a byte each, in pages, so that a gap between ids costs nothing.
    seen: defaultdict[tuple[str | None, int], bytearray] = defaultdict(lambda: bytearray(_IDS_PER_PAGE))
    n_repeats = 0
    for place, record in _records(source, wants_key):
        doc_id, name = whole(record.get("doc_id")), record.get("filter")
        if doc_id is None or doc_id < 0 or not isinstance(name, str | None):
            raise _damaged(place, "the record has no usable doc_id or filter")
        counts, slot = seen[name, doc_id // _IDS_PER_PAGE], doc_id % _IDS_PER_PAGE
        counts[slot] = min(counts[slot] + 1, 255)
        if name and counts[slot] > 1:
            n_repeats += 1
            continue
        name = name or f"#{counts[slot]}"
        doc_hash = record["doc_hash"] if isinstance(record.get("doc_hash"), str) else None
        key = _item_key(record.get("doc")) if wants_key else None
        for metric in _metric_keys(tuple(record)):
            if (value := _outcome(record[metric])) is not None:
                rows.add_item(Item(rows.source_file, log.task, doc_id, doc_hash, key, name, metric, value))
                total = totals.get((name, metric)) or _new_total(totals, name, metric)
                total[0] += 1
                total[1] += value
    if n_repeats:
        rows.report("warning", "repeated_items", f"{n_repeats} records repeat an item; the first of each is used.")
    if not totals:
        raise BadFile("no_item_scores", "is a samples log with no per-item number, so it is not used.", "info")
    rows.add(log)
    for (name, metric), (n_items, total_value) in totals.items():
        filter_no = whole(name[1:]) if name.startswith("#") else None
        rows.add(ItemTotal(rows.source_file, name, metric, int(n_items), total_value, filter_no))


def _new_total(totals: dict[tuple[str, str], list[float]], name: str, metric: str) -> list[float]:
    if len(totals) == MAX_ITEM_METRICS:
        raise too_large(f"{MAX_ITEM_METRICS:,} filters and metrics")
    return totals.setdefault((name, metric), [0, 0.0])


def _describe(source_file: str) -> Log:
    stamp = paths.name_stamp(source_file)
    task = re.sub(r"(_write_out_info)?(\.jsonl?|\.gz)*$", "", source_file.rpartition("/")[2])
    task = task.removeprefix("samples_").removeprefix("_").partition(f"_{stamp}" if stamp else "/")[0]
    model = checkpoint = None
    if "__" in task:  # 0.4.0 to 0.4.2: <model_args>_<task>. Only the run's task list says where it splits.
        args = ",".join(part.replace("__", "=", 1).replace("__", "/") for part in task.split(","))
        last, _, task = task.rpartition("__")[2].partition("_")
        model, checkpoint = identify(parse_model_args(args.removesuffix(f"_{task}")))
        task = task or last
    return Log(
        source_file,
        task,
        model or paths.model_in(source_file, [task], use_file_name=False),
        "file" if model else "folder",
        checkpoint or paths.checkpoint_in(source_file),
        stamp,
        re.sub(r"(\.jsonl?|\.gz)+$", "", source_file),
    )


@functools.lru_cache(maxsize=256)
def _metric_keys(keys: tuple[str, ...]) -> list[str]:
    return [key for key in keys if not _BOOKKEEPING.fullmatch(key)]


def _outcome(value: Any) -> float | None:
    """A number, or None for the pairs and lists that metrics such as f1 aggregate later."""
    if type(value) is not float:
        try:
            value = float({"True": 1, "False": 0}.get(value, value))
        except (TypeError, ValueError, OverflowError):
            return None
    return value if math.isfinite(value) else None


def _item_key(doc: Any) -> str | None:
    if not isinstance(doc, dict) or "metabench_idx" not in doc:
        return None
    return ".".join(str(doc[key]) for key in ("subject", "metabench_idx") if key in doc)


def _damaged(place: str, cause: str) -> BadFile:
    return BadFile("damaged_samples", f"{place}: {cause}, so none of the log is used. Copy it again, or rerun.")


def _records(source: Source, wants_doc: bool) -> Iterator[tuple[str, Record]]:
    file, encoding = source.file, "utf-8" if source.head_encoding == "ascii" else source.head_encoding
    file.seek(0)
    if source.start.startswith("["):
        return _array_records(file, encoding)
    if encoding == "utf-8":
        return _line_records(functools.partial(file.readline, MAX_LINE_BYTES), wants_doc)
    text = io.TextIOWrapper(file, encoding, errors="replace", newline="\n")
    return _line_records(lambda: text.readline(MAX_LINE_BYTES).encode(), wants_doc)


_SHALLOW = msgspec.json.Decoder(dict[str, msgspec.Raw])


@functools.lru_cache(maxsize=256)
def _wanted(keys: tuple[str, ...], wants_doc: bool) -> list[str]:
    small = ("doc_id", "doc_hash", "filter", *(["doc"] if wants_doc else []))
    return [key for key in small if key in keys] + _metric_keys(keys)


def _line_records(read_line: Callable[[], bytes], wants_doc: bool) -> Iterator[tuple[str, Record]]:
    decode, n_blank = msgspec.json.decode, 0
    for number, line in enumerate(iter(read_line, b""), 1):
        place = f"line {number}"
        try:
            raw = _SHALLOW.decode(line)
            record = {key: decode(raw[key]) for key in _wanted(tuple(raw), wants_doc)}
        except (msgspec.DecodeError, UnicodeDecodeError):
            if len(line) >= MAX_LINE_BYTES:
                raise _damaged(place, f"the line is over {MAX_LINE_BYTES // 2**20} MB long") from None
            if line.isspace() and (n_blank := n_blank + 1) < _MAX_BLANK_LINES:
                continue
            record = _decode_slowly(line, place)
        yield place, record


def _decode_slowly(line: bytes, place: str) -> Record:
    try:
        record = json.loads(line.decode(errors="replace"))  # takes NaN and Infinity
    except json.JSONDecodeError as error:
        cause = "two records run together" if error.msg == "Extra data" else "the record is cut off or not JSON"
        raise _damaged(place, cause) from None
    if not isinstance(record, dict):
        raise _damaged(place, "the line is not a record")
    return record


def _array_records(file: IO[bytes], encoding: str) -> Iterator[tuple[str, Record]]:
    """One indented JSON array, read through a window so that its size doesn't matter. ijson refuses NaN."""
    decoder, utf = json.JSONDecoder(), codecs.getincrementaldecoder(encoding)("replace")
    gap = re.compile(r"[\s,\[]*")
    window, position, line = "", 0, 1
    while True:
        skipped = gap.match(window, position)
        assert skipped
        start = skipped.end()
        line += window.count("\n", position, start)
        position = start
        if window.startswith("]", start):
            if window[start + 1 :].strip() or file.read(4096).strip(b" \r\n\0"):
                raise _damaged(f"line {line}", "more text follows the end of the list")
            return
        try:
            record, position = decoder.raw_decode(window, start)
        except json.JSONDecodeError:
            more = file.read(2**20)
            if not more or len(window) - start > MAX_LINE_BYTES:
                raise _damaged(f"line {line}", "the record that starts here is cut off or not JSON") from None
            window, position = window[start:] + utf.decode(more), 0
            continue
        if not isinstance(record, dict):
            raise _damaged(f"line {line}", "the entry is not a record")
        yield f"line {line}", record
        line += window.count("\n", start, position)

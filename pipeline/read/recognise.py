"""Decides what a file is from its content, and hands it to the reader for that format."""

import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from pipeline.core import text
from pipeline.core.errors import BadFile
from pipeline.core.names import is_table
from pipeline.read import submission, unread
from pipeline.read.lm_eval import results
from pipeline.read.rows import Rows
from pipeline.read.source import Source, invalid_json
from pipeline.read.strays import is_script, is_unrelated, looks_like_results


def _read_home_made(source: Source, rows: Rows) -> bool:
    """Its modules are slow to load, and most builds need none of them."""
    is_packed = source.name.lower().endswith((".xlsx", ".parquet"))
    if (source.is_binary and not is_packed) or not (source.is_named or is_table(source.name)):
        return False
    from pipeline.read.home_made.vocabulary import may_hold_scores

    if not (source.is_named and is_table(source.name)):
        is_note = is_unrelated(source.name) and not source.is_named
        if is_note or not (is_packed or may_hold_scores(source.name, source.text)):
            return False
    from pipeline.read.home_made import reader

    try:
        return reader.read(source, rows)
    except BadFile as error:
        if source.is_named or source.document is not None or error.code == "invalid_settings":
            raise
        raise BadFile("not_results", str(error), "info") from None


def _readers() -> Iterator[Callable[[Source, Rows], bool]]:
    """Each is offered the file in turn. It returns False if the file is not its own, else reads it or raises BadFile.

    A new reader adds a Run and its Measurement rows, whose numbers need bounds in pipeline/schema. If the format has
    items, recall.py must be able to find their text again.
    """
    yield submission.read
    yield results.read_as_written
    # Most folders hold nothing else, and need not load the rest.
    from pipeline.read.lm_eval import console, failed_log, samples
    from pipeline.read.tools import helm, inspect, lighteval, lighteval_details, opencompass

    yield from (
        inspect.read_archive,
        lighteval_details.read_details,
        samples.read,
        inspect.read,
        lighteval.read,
        helm.read,
        unread.refuse_document,
        opencompass.read_results,
        opencompass.note_log,
        results.read,
        lambda source, rows: console.read(source, rows) | opencompass.read_summary(source, rows),  # a page may be both
        unread.refuse_text,
        failed_log.note,
        _read_home_made,
        results.read_unknown,
    )


def read_run_file(file: IO[bytes], rows: Rows, **known: Any) -> None:
    """`known` is what a Source may be told of the file."""
    source = Source(file, rows.source_file.rpartition("/")[2], **known)
    if not is_script(source.name) and not any(read(source, rows) for read in _readers()):
        raise _why_not(source)


def read_file(path: str, rows: Rows, read: Callable[[IO[bytes], Rows], object]) -> None:
    """Raises BadFile where the file is of no use, unless it is plainly unrelated."""
    try:
        with text.open_bytes(path) as file:
            read(file, rows)
    except BadFile as error:
        is_ordinary = error.severity == "info" or error.code == "empty_file"
        if not (is_ordinary and is_unrelated(rows.source_file.rpartition("/")[2])):
            raise
    except RecursionError:
        raise BadFile("too_deep", "is nested hundreds of levels deep, which no real file is.") from None


def _is_failure_stub(source: Source) -> bool:
    """What a script leaves in place of the results of a run that failed."""
    return not source.document or (isinstance(source.document, dict) and "error" in source.document)


def _why_not(source: Source) -> BadFile:
    is_lfs_pointer = source.head.startswith(b"version https://git-lfs")
    if is_lfs_pointer and re.search(r"\.(jsonl?|parquet|eval)(\.gz)?$", source.name):
        return BadFile("invalid_json", "is only a Git LFS pointer: run `git lfs pull`.")
    if source.is_binary and ".json" in source.name:
        return BadFile("invalid_json", "holds binary data where JSON should be. Copy the file again.")
    if source.is_binary:
        return BadFile("not_results", "is a binary file: not used.", "info")
    if not source.text.strip():
        return BadFile("empty_file", "is empty. If the run is over, it failed to write its results.")
    if source.document is not None and source.name.startswith("result") and _is_failure_stub(source):
        return BadFile("no_scores", "is named as results are, but holds none. Did the run finish?")
    if source.document is not None:
        return BadFile("not_results", "is JSON, but not the results of an evaluation: not used.", "info")
    if error := source.json_error:
        place = f"line {error.lineno}, column {error.colno}"
        is_result = looks_like_results(source.text[: 2**17])
        is_cut = error.pos >= len(source.text.rstrip()) or not source.text.rstrip().endswith(("}", "]"))
        if error.msg != "Extra data":
            stray = BadFile("not_results", "is not quite JSON, and holds no results: not used.", "info")
            return invalid_json(error) if is_result or is_cut else stray
        if is_result:
            return BadFile("invalid_json", f"{place}: more text follows the JSON. Give each run its own file.")
        return BadFile("not_results", "is JSON lines, but not a harness samples log: not used.", "info")
    is_settings = source.start.startswith(("//", "/*")) and not looks_like_results(source.text[: 2**17])
    if re.search(r"\.jsonl?(\.gz)?$", source.name) and not is_settings:
        return BadFile("invalid_json", "line 1: not JSON. Use the file as it was written.")
    if is_table(source.name) and not source.is_named:
        return BadFile("not_results", "shows no known task: not used. If it holds scores, give its own path.", "info")
    return BadFile("not_results", "holds no results or table: not used.", "info")

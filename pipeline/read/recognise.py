"""Decides what a file is from its content, and hands it to the reader for that format."""

import json
import re
from collections.abc import Callable
from typing import IO

from pipeline.core import text
from pipeline.core.errors import BadFile
from pipeline.read import other_tools, submission
from pipeline.read.lm_eval import console, results, samples
from pipeline.schema.staged import Item, Rows

_HEAD_BYTES = 2**17
_UNRELATED = re.compile(
    r"(readme|licen[cs]e|copying|notice|notes?|changelog|todo)\b.*|\.(git\w*|ds_store|keep)|\._.*|~\$.*|"
    r"thumbs\.db|desktop\.ini|.*\.(py|sh|ipynb|png|jpe?g|svg|pdf)",
    re.IGNORECASE,
)


def is_unrelated(name: str) -> bool:
    return bool(_UNRELATED.fullmatch(name))


def read_file(path: str, area: str, rows: Rows, emit: Callable[[Item], None]) -> None:
    """`area` is the folder of raw/ that the file is in. Raises BadFile where the file is of no use."""
    name = rows.source_file.rpartition("/")[2]
    try:
        with text.open_bytes(path) as file:
            if area == "reported":
                from pipeline.read.published.grids import read_tables

                read_tables(text.read_all(file), rows)
            elif area == "cards":
                from pipeline.read.cards import read_card

                read_card(text.decode(text.read_all(file, limit=text.MAX_SETTINGS_BYTES)), rows)
            elif name.lower() in submission.NAMES:
                content = text.read_all(file, limit=text.MAX_SETTINGS_BYTES)
                submission.read_submission(text.decode(content), rows)
            else:
                _read_harness_output(file, name, rows, emit)
    except BadFile as error:
        if not (is_unrelated(name) and (error.severity == "info" or error.code == "empty_file")):
            raise
    except RecursionError:
        raise BadFile("too_deep", "is nested hundreds of levels deep, which no real file is.") from None


def _read_harness_output(file: IO[bytes], name: str, rows: Rows, emit: Callable[[Item], None]) -> None:
    head = file.read(_HEAD_BYTES)
    encoding = text.encoding_of(head)
    start = head[:4096].decode(encoding, errors="ignore").lstrip()
    if head.startswith(b"PK") and name.endswith(".eval"):
        raise other_tools.other_tool("Inspect")
    if "\0" in start:
        if ".json" in name:
            raise BadFile("invalid_json", "holds binary data where JSON should be. Copy the file again.")
        raise BadFile("not_results", "is a binary file: not used. Unpack it if it is an archive.", "info")
    if samples.is_samples(start, name):
        return samples.read_samples(file, head, rows, emit)
    data = text.read_all(file, head)
    if not start and not data.decode(encoding, errors="ignore").strip():
        raise BadFile("empty_file", "is empty. If the run is over, it failed to write its results.")
    json_error = None
    if re.match(r'\{\s*["}]|\[\s*[\[{\]]|\{\s*$', start):
        try:
            return results.read_results(data if encoding == "utf-8" else text.decode(data).encode(), rows)
        except json.JSONDecodeError as error:
            json_error = error  # unless it is a log of 0.3, which prints the JSON and then the table
    content = text.decode(data)
    other_tools.refuse_known_text(content[:_HEAD_BYTES])
    if console.read_console(content, rows):
        return None
    raise _why_not(json_error, name, content)


def _why_not(error: json.JSONDecodeError | None, name: str, content: str) -> BadFile:
    if error is None and not re.search(r"\.jsonl?(\.gz)?$", name):
        return BadFile("not_results", "holds no harness results or table: not used.", "info")
    if error is None:
        is_pointer = content.startswith("version https://git-lfs")
        fix = "It is a Git LFS pointer: run `git lfs pull`." if is_pointer else "Use the file as it was written."
        return BadFile("invalid_json", f"line 1: not JSON. {fix}")
    place = f"line {error.lineno}, column {error.colno}"
    if error.msg != "Extra data":
        return BadFile(
            "invalid_json",
            f"{place}: not valid JSON ({error.msg}). If it is cut off or still being written, copy it again.",
        )
    if '"results"' in content[:_HEAD_BYTES]:
        return BadFile("invalid_json", f"{place}: more text follows the JSON. Give each run its own file.")
    return BadFile("not_results", "is JSON lines, but not a harness samples log: not used.", "info")

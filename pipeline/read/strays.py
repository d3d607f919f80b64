"""Tells a broken result from the other files of a project, which may be empty, huge or not quite JSON."""

import contextlib
import io
import os
import re

from pipeline.core import text
from pipeline.core.errors import BadFile
from pipeline.core.secrets import redact
from pipeline.read.lm_eval.model_args import split_checkpoint
from pipeline.read.unread import SecondHand

# The faults that any file can have, with their wording for a file that is no result.
_GENERAL_FAULTS = {
    "empty_file": "is empty",
    "invalid_json": "is not whole JSON",
    "too_large": "is very large",
    "too_deep": "is nested very deeply",
    "damaged_gzip": "has damaged gzip data",
    "unreadable": "can't be read",
    "not_a_file": "is a pipe, socket or device",
    "symlink_loop": "links to a folder that holds it",
    "still_being_written": "is being written",
}
STRAY_CODES = ("not_results", *_GENERAL_FAULTS)

_UNRELATED = re.compile(
    r"(readme|licen[cs]e|copying|notice|notes?|changelog|todo)\b.*|\.(git\w*|ds_store|keep)|\._.*|~\$.*|"
    r"thumbs\.db|desktop\.ini|.*\.(ipynb|png|jpe?g|svg|pdf|lock)",
    re.IGNORECASE,
)
_SCRIPT = re.compile(r".*\.(py[cix]?|(ba|z)?sh|sbatch|ps1|[cm]?js|ts|r)", re.IGNORECASE)
# The names that the tools give their results.
_RESULT_NAME = re.compile(
    r"/([^/]*(result|\d{4}-\d\d-\d\dT\d\d)[^/]*\.json|[^/]*\.eval|samples_[^/]*\.jsonl?|details_[^/]*\.parquet|"
    r"run_spec\.json|submission\.toml|\d{8}_\d{6}[^/]*/results/.+\.json)(\.gz)?$",
    re.IGNORECASE,
)
_IN_RESULTS_FOLDER = re.compile(r"/([^/]*results?|runs|evals?|[^/]*[^/_]__[^/]+)/[^/]+$", re.IGNORECASE)
_RESULT_TEXT = re.compile(
    r'"results"\s*:\s*[{\[]?\s*\Z|^\s*\{\s*"results"|"(model_args|config_general|scenario_spec)"|'
    r'"status"\s*:\s*"\w+",\s*"eval"|,(none|strict-match)"|"acc(_norm)?_stderr"|\|\s*Version\s*\||'
    r"dataset\W+version\W+metric|header\.json"
)
_OF_SOMETHING_ELSE = re.compile(
    r"/(\.[^./][^/]*|wandb)/|/(latest[^/.]*|[^/]*(config|setting|timing|speed|latency|metadata|_state)[^/]*)$",
    re.IGNORECASE,
)
_MODEL = re.compile(r'pretrained(?:=|"\s*:\s*")([^",\\]+)[",]|"model_name"\s*:\s*"([^"\\]*/[^"\\]+)"')
_ENOUGH_BYTES = 2**17


def is_script(name: str) -> bool:
    """A table in a script belongs to a comment or a test, so it is not a run."""
    return bool(_SCRIPT.fullmatch(name))


def is_unrelated(name: str) -> bool:
    return bool(_UNRELATED.fullmatch(name)) or is_script(name)


def is_note(source_file: str) -> bool:
    """A README or the like, whose faults cost the results beside it nothing."""
    name = source_file.rpartition("/")[2]
    return is_unrelated(name) and ".json" not in name.lower()


def looks_like_results(content: str) -> bool:
    return bool(_RESULT_TEXT.search(content))


def as_stray(fault: BadFile, path: str, name: str) -> BadFile:
    """The fault as a note, unless the file's name, its place or its start shows that it is a result."""
    if fault.code not in _GENERAL_FAULTS:
        return fault
    start = _start(path)
    if looks_like_results(start) or _RESULT_NAME.search(f"/{name}"):
        model = next(filter(None, found.groups()), None) if (found := _MODEL.search(start)) else None
        return BadFile(fault.code, str(fault), fault.severity, model=model and split_checkpoint(redact(model))[0])
    # A link that leads nowhere, or a folder that is shut, may stand for any number of results.
    may_be_folder = not os.path.isfile(path) and "." not in name.rpartition("/")[2]
    is_among_results = _IN_RESULTS_FOLDER.search(f"/{name}") and not _OF_SOMETHING_ELSE.search(name)
    if is_among_results and (may_be_folder or _is_json(name)):
        return fault
    if fault.code == "unreadable" and os.path.isdir(path):
        return fault
    return BadFile(
        fault.code, f"{_GENERAL_FAULTS[fault.code]}, and nothing shows that it is a result: not used.", "info"
    )


def may_have_held_scores(fault: BadFile, name: str) -> bool:
    """A gate takes no chances: JSON that is empty or cut off may be a result under almost any name."""
    if fault.severity == "error":
        return not isinstance(fault, SecondHand) and not is_note(name)
    is_cut = fault.code in _GENERAL_FAULTS and fault.code not in ("too_large", "too_deep")
    return bool(fault.known) or (is_cut and _is_json(name) and not _OF_SOMETHING_ELSE.search(name))


def _is_json(name: str) -> bool:
    return name.endswith((".json", ".json.gz"))


def _start(path: str) -> str:
    start = b""
    with contextlib.suppress(BadFile, OSError):
        if os.path.isfile(path):  # opening a pipe would wait for ever
            with text.open_bytes(path) as file:
                while len(start) < _ENOUGH_BYTES and (chunk := file.read(512)):
                    start += chunk
    return text.read_text(io.BytesIO(start))

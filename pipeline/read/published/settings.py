"""NAME.toml, which gives a published table its defaults and settles what a reader would have to ask."""

import json
from typing import IO, Any, Literal

import msgspec

from pipeline.core import text
from pipeline.core.errors import BadFile, did_you_mean
from pipeline.core.values import letters
from pipeline.read.rows import Rows

Scale = Literal["percent", "fraction"]
_SYNONYMS = {"normalised": "normalized", "source": "source_url", "aliases": "labels"}


class Settings(msgspec.Struct):
    """A file such as `scores.toml` says how to read the tables in the `scores.md` or `scores.csv` beside it.

    A key under `[tables.2]` applies only to the file's second table.
    """

    source_url: str | None = None
    """A link to where the scores were published."""
    source_type: str | None = None
    """`official_card` if you checked the scores against the lab's own card, paper or post."""
    verified_at: str | None = None
    """The day on which you checked them."""
    published_at: str | None = None
    """The day on which they were published."""
    scale: Scale | None = None
    """Whether the scores are in `percent` or are each a `fraction`."""
    normalized: bool | list[str] | None = None
    """`true` if the scores are normalised already, or a list of the columns that are. A board then works the raw
    score back from the chance floor."""
    decimal: Literal["point", "comma"] | None = None
    """Whether the decimal mark is a `point` or a `comma`."""
    shots: int | str | None = None
    """The number of shots, for scores that state no number of their own."""
    model: str | None = None
    """The model, for a table that names no model or names only variants such as INT4."""
    model_suffix: str = ""
    """Text to add to every model's name, such as `"-Instruct"`."""
    benchmark: str | None = None
    """The benchmark, for a table that names no benchmark."""
    models_in: Literal["rows", "columns"] | None = None
    """Whether the models are the table's `rows` or its `columns`."""
    skip: bool = False
    """`true` leaves the table unread."""
    skip_tables: list[int] = []
    """A list of the tables to leave unread, counting from 1."""
    ignore: list[str] = []
    """A list of the rows or columns that are not scores."""
    lower_is_better: list[str] = []
    """A list of the columns in which a lower score is better, whatever the page says."""
    higher_is_better: list[str] = []
    """A list of the columns in which a higher score is better, whatever the page says."""
    labels: dict[str, str] = {}
    """The benchmark that a heading stands for, as in `{ Winograd = "winogrande" }`."""
    scales: dict[str, Scale] = {}
    """The scale of single columns, as in `{ GSM8K = "fraction" }`."""
    label_shots: dict[str, int | str] = {}
    """The shots of single columns, as in `{ MMLU = 5 }`."""

    def __post_init__(self) -> None:
        self.scales = {letters(label): scale for label, scale in self.scales.items()}
        self.label_shots = {letters(label): shots for label, shots in self.label_shots.items()}
        if both := set(map(letters, self.lower_is_better)) & set(map(letters, self.higher_is_better)):
            raise ValueError(f"{min(both)} is in both lower_is_better and higher_is_better")

    def is_falling(self, label: str, benchmark: str, said: bool | None) -> bool | None:
        """`said` is the source's word, which these settings overrule."""
        for is_falling, listed in ((True, self.lower_is_better), (False, self.higher_is_better)):
            if any(letters(name) in (letters(label), letters(benchmark)) for name in listed):
                return is_falling
        return said

    def normalizes(self, label: str) -> bool:
        if isinstance(self.normalized, list):
            return letters(label) in map(letters, self.normalized)
        return bool(self.normalized)

    def ignores(self, name: str) -> bool:
        return any(letters(ignored) == letters(name) for ignored in self.ignore)


class Sidecar:
    def __init__(self, written: dict[str, Any]) -> None:
        shared = json.loads(json.dumps(written, default=str))  # TOML's dates become text
        tables = shared.pop("tables", {})
        if not isinstance(tables, dict) or not all(n.isdecimal() and isinstance(t, dict) for n, t in tables.items()):
            raise BadFile("bad_value", "write one table's settings under [tables.2], counting from 1.")
        self.shared = _convert(shared)
        self.by_table = {int(number): _convert(shared | own) for number, own in tables.items()}

    def labels_named(self) -> set[str]:
        every = (self.shared, *self.by_table.values())
        named = [name for own in every for name in (*own.ignore, *own.labels, *own.scales, *own.label_shots)]
        named += [name for own in every for name in (*own.lower_is_better, *own.higher_is_better)]
        named += [name for own in every if isinstance(own.normalized, list) for name in own.normalized]
        return set(map(letters, named))

    def of_table(self, table_no: int) -> Settings:
        return self.by_table.get(table_no, self.shared)


def read_sidecar(file: IO[bytes], rows: Rows) -> Sidecar:
    return Sidecar(rows.redacted(text.parse_toml(text.read_text(file, text.MAX_SETTINGS_BYTES))))


def _convert(written: dict[str, Any]) -> Settings:
    written = {_SYNONYMS.get(key.lower(), key.lower()): value for key, value in written.items()}
    for key in written:
        if key not in Settings.__struct_fields__:
            hint = did_you_mean(key, Settings.__struct_fields__) or " See docs/keys.md."
            raise BadFile("unknown_key", f"{key} is not a key.{hint}")
    try:
        return msgspec.convert(written, Settings)
    except msgspec.ValidationError as error:
        raise BadFile("bad_value", f"{str(error).replace('$.', '')}. See docs/keys.md.") from None

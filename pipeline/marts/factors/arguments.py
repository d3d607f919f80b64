"""What each model argument means for a name and for a command, as arguments.csv says."""

import functools
import hashlib
import json
from fnmatch import fnmatchcase
from typing import NamedTuple

from pipeline.marts.database import Database

_LONGEST_VALUE = 60


class Argument(NamedTuple):
    order: int
    key: str  # its path, such as chat_template_args.enable_thinking
    value: str
    effect: str  # name, slight or none; unlisted where arguments.csv lacks it
    label: str  # how it stands in a name

    def answers_to(self, key: str) -> bool:
        return f".{key}." in f".{self.key}."


class ArgumentRules:
    def __init__(self, db: Database) -> None:
        lines = db.rows("select argument, effect, unset, shown_as from ref_arguments order by line")
        self._lines = [(*argument.partition("=")[::2], *rest) for argument, *rest in lines]
        self.judge = functools.cache(self._judge)
        self.read = functools.cache(self._read)

    def _read(self, arguments: str | None) -> list[Argument]:
        """Those of a staged run that are set, in the order of arguments.csv."""
        return sorted(filter(None, (self.judge(*pair) for pair in json.loads(arguments or "{}").items())))

    def _judge(self, key: str, value: str) -> Argument | None:
        """The first line that matches any part of the path decides. None for a value that is the same as none."""
        parts, lowered = key.split("."), value.lower()
        for order, (name, wanted, effect, unset, shown_as) in enumerate(self._lines):
            place = next((place for place, part in enumerate(parts) if fnmatchcase(part, name)), None)
            if place is not None and fnmatchcase(lowered, wanted or "*"):
                label = _label(".".join(parts[place:]), value, shown_as if place == len(parts) - 1 else None)
                return None if lowered in (unset or ()) else Argument(order, key, value, effect, label)
        return Argument(len(self._lines), key, value, "unlisted", _label(key, value, None))


def _label(key: str, value: str, shown_as: str | None) -> str:
    if shown_as:
        return " ".join(shown_as.replace("{value}", key if value == "true" else value)[:1000].split())
    if len(value) > _LONGEST_VALUE or not value.isprintable():
        value = f"{' '.join(value[:24].split())}…{hashlib.sha256(value.encode()).hexdigest()[:6]}"
    return f"{' '.join(key[:200].split())}={value}"

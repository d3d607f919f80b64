"""Names that fit a column. Only what all of them share is ever left out."""

import itertools
import re
from collections.abc import Sequence

from pipeline.analyse.table import Record
from pipeline.core.names import entry_name
from pipeline.present.screen import column_width, printable

_BARE = {"checkpoint": None}
_WORD = re.compile(r"[^-_/ +]*[-_/ +]+|[^-_/ +]+")  # with the separators that end it
_ENDING = re.compile(r"[-_/ +]+[^-_/ +]*|[^-_/ +]+")  # or with those that start it
_BREAKS = (re.compile(r"[^ /]*[ /]+|[^ /]+"), _WORD, re.compile("."))  # the best places first
_WORTH_CUTTING = 4  # characters


def shortened(rows: list[Record], most: int) -> tuple[list[str], dict[str, str]]:
    """Where some are over `most` characters, they all lose their common checkpoint, then start, and then end.

    It also returns what they lost.
    """
    texts, cuts = [printable(entry_name(row)) for row in rows], {}
    if max(map(len, texts), default=0) > most and all(row["checkpoint"] == rows[0]["checkpoint"] for row in rows):
        texts, cuts["is at"] = [printable(entry_name(row | _BARE)) for row in rows], rows[0]["checkpoint"]
    start = "".join(_shared([_WORD.findall(text) for text in texts])).rstrip()
    if max(map(len, texts), default=0) > most and len(start) > _WORTH_CUTTING:
        texts, cuts["starts with"] = ["…" + text.removeprefix(start) for text in texts], start
    end = "".join(reversed(_shared([_ENDING.findall(text)[::-1] for text in texts])))
    if max(map(len, texts), default=0) > most and len(end) > _WORTH_CUTTING:
        texts, cuts["ends with"] = [text.removesuffix(end) + "…" for text in texts], end
    return texts, {verb: text for verb, text in cuts.items() if text}


def names(rows: list[Record], most: int) -> list[str]:
    return shortened(rows, most)[0]


def _shared(words: list[list[str]]) -> list[str]:
    """Each name keeps a word, so a lone one stays whole."""
    places = zip(*(own[:-1] for own in words), strict=False) if len({tuple(own) for own in words}) > 1 else ()
    return [place[0] for place in itertools.takewhile(lambda place: len(set(place)) == 1, places)]


def model_labels(rows: list[Record], most: int) -> dict[str, str]:
    """The display name of each of these rows' models."""
    models = {row["model"]: row | _BARE for row in rows}
    return dict(zip(models, names(list(models.values()), most), strict=True))


def folded(text: str, width: int) -> str:
    """On as many lines as it needs."""
    lines = [""]
    for piece in _pieces(text, width - 2, _BREAKS) if column_width([text]) > width else [text]:
        lines += ["  "] if lines[-1].strip() and column_width([lines[-1] + piece]) > width else []
        lines[-1] += piece
    return "\n".join(lines)


def _pieces(text: str, width: int, breaks: Sequence[re.Pattern[str]]) -> list[str]:
    if column_width([text]) <= width or not breaks:
        return [text]
    return [piece for part in breaks[0].findall(text) for piece in _pieces(part, width, breaks[1:])]

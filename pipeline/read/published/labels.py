"""What a printed label such as "MMLU (5-shot, acc)" means."""

import re
from typing import NamedTuple

from pipeline.core.values import slug
from pipeline.marts.database import Database

_NUMBER_WORDS = {"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "eight": 8, "ten": 10}
SHOTS = re.compile(rf"(?<![a-z0-9])(\d{{1,3}}|few|{'|'.join(_NUMBER_WORDS)})[-_ ‑–]?shots?\b", re.IGNORECASE)
_METRICS = {
    "acc_norm": r"acc[_ -]?n(?:orm)?|normali[sz]ed accuracy",
    "acc": r"(?:overall )?acc(?:uracy|\.)?",
    "exact_match": r"em|exact[_ ]match",
    "f1": r"f1",
    "pass@1": r"pass@1",
    "perplexity": r"ppl|(?:word[_ ])?perplexity",
}
_METRIC = {name: re.compile(rf"(?<![a-z0-9])(?:{words})(?![a-z0-9])", re.I) for name, words in _METRICS.items()}
_OWN_UNIT = re.compile(r"\b(bpb|bpc|bits|loss|lower|rating|elo|distance|length)\b|↓|\$", re.IGNORECASE)
# These measure something else than a benchmark's usual score, so each makes a benchmark of its own.
_OTHER_MEASURE = re.compile(
    r"\b(?:(pass|maj|cons)[@^](?!1\b)\d+|bp[bc]|bits.per.\w+|byte.perplexity|loss)\b", re.IGNORECASE
)
FOOTNOTES = "*✝†‡§¶¹²³⁴⁵⁶⁷⁸⁹⁰ "


class Label(NamedTuple):
    benchmark: str
    variant: str | None
    is_known: bool
    unit: str | None  # None where only the table can tell
    chance: float
    shots: str | None
    metric: str | None


def letters(text: str) -> str:
    return slug(text).replace("_", "")


def shots_in(text: str, is_shots_cell: bool = False) -> str | None:
    """ "5-shot" or "few-shot". A cell of a shots column may say just 5 or few."""
    found = SHOTS.search(re.sub(r"^(\w+)(\.0)?$", r"\1-shot", text) if is_shots_cell else text)
    if not found:
        return None
    word = found[1].lower()
    return f"{int(word) if word.isdecimal() else _NUMBER_WORDS.get(word, word)}-shot"


def metric_in(text: str) -> str | None:
    return next((name for name, pattern in _METRIC.items() if pattern.search(text)), None)


class Vocabulary:
    """Every name by which the reference tables and cards know a benchmark."""

    def __init__(self, db: Database) -> None:
        self.units: dict[str, str] = dict(db.rows("select benchmark, unit from ref_benchmarks"))
        self.chances: dict[str, float] = dict(
            db.rows("select benchmark, coalesce(max(chance), 0) from dim_chance_floor group by benchmark")
        )
        self.names: dict[str, tuple[str, bool]] = {}
        for benchmark, listed, is_variant in db.rows(_NAMES):
            for name in filter(None, map(letters, re.split("[|;]", listed))):
                self.names.setdefault(name, (benchmark, is_variant))

    def label(self, printed: str, aliases: dict[str, str], metric_cell: str = "") -> Label:
        if measure := _OTHER_MEASURE.search(f"{printed} {metric_cell}"):
            usual = self.label(_OTHER_MEASURE.sub("", printed), aliases)
            unit: str | None = "percent" if measure[1] else "other"
            return Label(slug(f"{usual.benchmark} {measure[0]}"), None, usual.is_known, unit, 0, usual.shots, None)
        printed = re.sub(r"\((\d\d?)\)$", r"(\1-shot)", printed)
        shots, metric = shots_in(printed), metric_in(printed)
        name = SHOTS.sub("", printed).strip(FOOTNOTES)
        bare = _METRIC[metric].sub("", name) if metric else name
        base = re.sub(r"[(\[].*", "", bare)
        metric = metric_in(metric_cell) or metric
        own = {letters(label): benchmark for label, benchmark in aliases.items()}
        for text in (printed, name, bare, base):
            if alias := own.get(letters(text)):
                benchmark, is_variant = self.names.get(letters(alias), (slug(alias), False))
                break
            if letters(text) in self.names:
                benchmark, is_variant = self.names[letters(text)]
                is_variant = is_variant or (text is base and letters(base) != letters(bare))
                break
        else:
            unit = "perplexity" if metric == "perplexity" else "other" if _OWN_UNIT.search(printed) else None
            return Label(slug(name if unit else bare) or slug(printed) or printed, None, False, unit, 0, shots, metric)
        unit = self.units.get(benchmark, "percent" if benchmark in self.chances else None)
        if unit != "perplexity" and metric == "perplexity":
            return Label(f"{benchmark}_perplexity", None, True, "perplexity", 0, shots, metric)
        variant = letters(bare) if is_variant else None
        return Label(benchmark, variant, True, unit, self.chances.get(benchmark, 0), shots, metric)


_NAMES = """
    select benchmark, names, is_variant from (
        select 1 as priority, benchmark, variants as names, true as is_variant from ref_benchmarks
        union all select 2, benchmark, concat_ws('|', benchmark, name, labels), false from ref_benchmarks
        union all select 3, benchmark, benchmark, false from dim_chance_floor
        union all select 4, benchmark, task, role = 'fallback' from dim_recipe where role <> 'member'
        union all select 5, benchmark, concat_ws('|', benchmark, name, aliases), false from stg_card
    )
    where names is not null
    order by priority, benchmark, names
"""

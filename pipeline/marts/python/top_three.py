"""The step that finds the H-Score's top three: a search over trios, which SQL would make cubic."""

from typing import ClassVar

from pipeline.core.errors import did_you_mean
from pipeline.marts.database import Database
from pipeline.schema.declare import Row
from pipeline.schema.staged import Problem

_MIN_SHARED = 3
_PIN = 'top_three = ["a", "b", "c"] under [h_score]'


class TopEntry(Row):
    table: ClassVar = "int_hscore_top"
    entry_id: str


def first_trio(benchmarks: list[frozenset[str]]) -> tuple[int, ...]:
    """The places of the three that share enough benchmarks and whose last member stands highest, if any."""
    first_with: dict[frozenset[str], int] = {}
    pairs: dict[frozenset[str], tuple[int, int]] = {}  # the best pair for each shared set, best first
    for place, own in enumerate(benchmarks):
        for shared, pair in pairs.items():
            if len(shared & own) >= _MIN_SHARED:
                return (*pair, place)
        for theirs, other in first_with.items():
            if len(theirs & own) >= _MIN_SHARED:
                pairs.setdefault(theirs & own, (other, place))
        first_with.setdefault(own, place)
    return ()


def find_trio(db: Database) -> list[str]:
    order = db.rows("select entry_id, settings from int_hscore_order order by position")
    return [order[place][0] for place in first_trio([frozenset(settings) for _, settings in order])]


def find_top_three(db: Database) -> None:
    [(pinned,)] = db.rows("select value from dim_setting where name = 'top_three'")
    if pinned:
        top, fault = _pinned(db, pinned.split("\n"))
    else:
        top = find_trio(db)
        has_scores = db.rows("select 1 from int_hscore_score limit 1")
        fault = f"no three entries share three benchmarks. Pin three with {_PIN}." if has_scores and not top else ""
    db.create(TopEntry, [] if fault else [TopEntry(entry_id) for entry_id in top])
    if fault:
        severity = "warning" if pinned else "info"
        db.report([Problem("reference/boards.toml", severity, "no_h_score", f"there is no H-Score: {fault}")])


def _pinned(db: Database, names: list[str]) -> tuple[list[str], str]:
    entries: dict[str, str] = dict(
        db.rows(
            "select unnest([full_name(model, checkpoint), if(is_latest, model, null)]) as name, entry_id "
            "from dim_entry where entry_id in (select entry_id from int_hscore_score)"
        )
    )
    aliases = dict(db.rows("select alias, model from int_alias"))
    names = [aliases.get(name.lower(), name) for name in names]
    for name in names:
        if name not in entries:
            return (
                [],
                f"top_three names {name}, which has no public score.{did_you_mean(name, filter(None, entries))}",
            )
    top = [entries[name] for name in names]
    shared = "select 1 from int_hscore_score where list_contains(?, entry_id) group by setting having count(*) = 3"
    return top, "" if db.rows(shared, top) else f"the pinned three share no benchmark. Change {_PIN}."

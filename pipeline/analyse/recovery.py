"""How much of a baseline's scores each other entry keeps."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from pipeline.analyse.attempts import Attempts
from pipeline.analyse.bases import of_other_bases
from pipeline.analyse.compare import nothing_shared
from pipeline.analyse.gaps import baselines_of
from pipeline.analyse.marts import Marts
from pipeline.analyse.pairs import Pair, averaged, weights
from pipeline.analyse.sides import with_sides
from pipeline.analyse.table import Record
from pipeline.analyse.traits import Block, Traits, block_numbers, blocks_of
from pipeline.core.errors import NotComparableError
from pipeline.core.names import entry_name, split_names
from pipeline.core.progress import SILENT, Progress
from pipeline.core.workspace import Workspace
from pipeline.stats.difference import Difference, mean_of
from pipeline.stats.ratio import for_ratio, inverted, percentage, percentage_interval


@dataclass
class Kept:
    """One entry, on one benchmark or on their average."""

    entry: Record
    benchmark: str
    pairs: list[Pair]
    difference: Difference
    recovery: float | None
    interval: tuple[float, float] | None
    normalized_recovery: float | None
    is_average: bool = False

    @property
    def is_redundant(self) -> bool:
        """An average of one benchmark only repeats that benchmark's row."""
        return self.is_average and len(self.pairs) == 1


@dataclass
class Recovery:
    baseline: Record
    rows: list[Kept]
    unusable: list[tuple[Record, Pair]]
    unrelated: list[Record]  # the entries that share nothing with the baseline
    lost: list[tuple[Record, Pair, str]]  # each with a file that may be a later run, and gives no score
    other_bases: Sequence[Record] = ()  # these are plainly no variants of it, and are left out if it has any
    has_variants: bool = True
    block: Mapping[str, object] = field(default_factory=dict)  # its values of the factors that it was grouped by

    @cached_property
    def pairs(self) -> list[Pair]:
        return [pair for kept in self.rows for pair in kept.pairs]

    @cached_property
    def is_all_cut(self) -> bool:
        return not any(pair.is_complete for pair in self.pairs)

    def by_entry(self) -> list[list[Kept]]:
        """Each entry's rows, of which its average is the last."""
        return [list(rows) for _, rows in itertools.groupby(self.rows, lambda kept: kept.entry["entry_id"])]


def recoveries(
    workspace: Workspace, baseline: str | Path, group_by: Sequence[str], board: str | None, models: tuple[str, ...],
    benchmarks: Sequence[str], shots: int | None, tell: Callable[[Marts], None], progress: Progress = SILENT,
) -> tuple[list[Recovery], list[Block]]:  # fmt: skip
    """One for each block, and the blocks that have nothing to compare. `tell` is shown the marts first."""
    with with_sides(workspace, [] if group_by else [baseline], board, progress) as (marts, sides):
        tell(marts)
        everyone = marts.records("from dim_entry order by model, lateness")
        entries = marts.pick(everyone, models, "there is")
        if not group_by:
            [first] = sides
            entries = [entry for entry in entries if entry["entry_id"] != first["entry_id"]]
            others = [] if models else of_other_bases(marts, first, entries)
            left_out = {entry["entry_id"] for entry in others}
            variants = [own for own in entries if own["entry_id"] not in left_out]  # with none, the others are meant
            found = recovery(marts, board, first, variants or entries, benchmarks, shots)
            return [replace(found, other_bases=others, has_variants=bool(variants))], []
        traits, chosen = Traits(marts), {entry["entry_id"] for entry in entries}
        blocks = blocks_of(everyone, list(map(traits.named, group_by)))
        baselines, wanted = baselines_of(traits, everyone, block_numbers(blocks), split_names([str(baseline)])), []
        for block in blocks:
            own = [row for row in block.rows if row["entry_id"] in chosen]
            firsts = [baselines[row["entry_id"]] for row in block.rows if row["entry_id"] in baselines]
            first = max(firsts, key=lambda row: row["lateness"], default={})
            wanted += [(block, first, [row for row in own if row["model"] != first.get("model")])] if own else []
        done = [
            replace(recovery(marts, board, first, own, benchmarks, shots), block=block.levels)
            for block, first, own in wanted
            if first and own
        ]
        if not done:
            raise NotComparableError(f"no block has both {baseline} and another row. Group by another factor.")
        return done, [block for block, first, own in wanted if not (first and own)]


def recovery(
    marts: Marts, board: str | None, baseline: Record, entries: list[Record], benchmarks: Sequence[str],
    shots: int | None,
) -> Recovery:  # fmt: skip
    if not (entries := [entry for entry in entries if entry["entry_id"] != baseline["entry_id"]]):
        raise NotComparableError(
            f"{entry_name(baseline)} is the only entry. If several models ran under that one name, give them rows of "
            "their own with --split-by folder."
        )
    attempts = Attempts(marts, board, entries, baseline, benchmarks)
    found: dict[str, list[Pair]] = {entry["entry_id"]: [] for entry in entries}
    for pair in attempts.latest(shots):
        found[pair.entry_id].append(pair)
    result = Recovery(baseline, [], [], [], [])
    for entry in entries:
        usable = []
        for pair in found[entry["entry_id"]]:
            if lost := attempts.lost_since(entry, pair.b, pair.a) or attempts.lost_since(baseline, pair.b, pair.b):
                result.lost.append((entry, pair, lost[0]))
            elif pair.is_usable:
                usable.append(pair)
            else:
                result.unusable.append((entry, pair))
        result.rows += [*(_kept(entry, pair) for pair in usable), *_average(entry, usable)]
        result.unrelated += [] if found[entry["entry_id"]] else [entry]
    if not result.rows and result.lost:
        raise NotComparableError(
            f"{result.lost[0][2]} may be the latest run, and gives no score. Run it again, or set the file aside with "
            "--exclude or a submission's `exclude`."
        )
    if not result.rows:
        raise nothing_shared(attempts, entries[0], found[entries[0]["entry_id"]], (shots, shots))
    return result


def _kept(entry: Record, pair: Pair) -> Kept:
    found = for_ratio(pair.difference)
    ratio = inverted(found) if pair.b["lower_is_better"] else found
    has_floor = pair.a["normalized"] is not None and pair.b["normalized"] is not None and not pair.b["lower_is_better"]
    normalized = percentage(pair.normalized(found)) if has_floor else None
    return Kept(
        entry, pair.benchmark, [pair], pair.difference, percentage(ratio), percentage_interval(ratio), normalized
    )


def _average(entry: Record, pairs: list[Pair]) -> list[Kept]:
    """The mean score over the baseline's, as model cards give it. Without floors, it takes any percentage."""
    shares = [pair for pair in pairs if pair.b["unit"] == "percent" and not pair.b["lower_is_better"]]
    if not (own := averaged([pair for pair in shares if pair.can_count] or shares)):
        return []
    ratio = mean_of([for_ratio(pair.difference) for pair in own], weights(own))
    mean = own[0].difference if len(own) == 1 else mean_of([pair.difference for pair in own], weights(own))
    normalized = None
    if own[0].can_count:
        normalized = percentage(mean_of([pair.normalized(pair.difference) for pair in own], weights(own)))
    return [Kept(entry, "avg", own, mean, percentage(ratio), percentage_interval(ratio), normalized, True)]

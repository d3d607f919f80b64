"""The part of a board that the user chose: which rows, on which benchmarks, and set against what."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from pipeline.analyse.marts import Marts
from pipeline.core.errors import FloorboardError, NotFoundError, did_you_mean


@dataclass(frozen=True)
class Choice:
    board: str | None = None
    bracket: str | None = None
    benchmarks: tuple[str, ...] = ()
    common: bool = False
    models: tuple[str, ...] = ()
    scores: str = "raw"
    by: str | None = None  # avg, raw or fair; without it, the board's order for readers and avg for programs
    shots: int | None = None
    where: tuple[str, ...] = ()  # conditions, such as size=1b
    group_by: tuple[str, ...] = ()
    baseline: tuple[str, ...] = ()  # each block takes the first of these that it has
    own_tables: tuple[Path, ...] = ()
    sort: tuple[str, ...] = ()  # each a column, perhaps with :asc or :desc
    ranked: bool = False  # leaves out the other rows
    top: int | None = None  # rows of each status in each bracket
    folds_checkpoints: bool = False  # to one row a model
    may_rank_on_one: bool = False  # where no entry has two counted benchmarks
    may_rank_alike: bool = True  # rows that were all cut short alike, or that have only benchmarks with no floor

    def __post_init__(self) -> None:
        if self.scores not in ("raw", "normalized"):
            raise FloorboardError(f"scores is {self.scores}, expected raw or normalized.")
        if self.by not in (None, "avg", "raw", "fair"):
            raise FloorboardError(f"by is {self.by}, expected avg, raw or fair.")
        check_shots(self.shots)

    @property
    def is_study(self) -> bool:
        """Whether it asks for the table of an experiment, and not a leaderboard."""
        return bool(self.group_by or self.baseline or self.own_tables or self.by == "raw")

    def refuse_study(self, what: str) -> None:
        if self.where or self.is_study:
            raise FloorboardError(f"--where, --group-by, --baseline, --with and --by raw are for a board, not {what}.")


def check_shots(shots: int | None) -> None:
    if shots is not None and (type(shots) is not int or not 0 <= shots <= 10**6):
        raise FloorboardError(f"shots is {shots!r}, expected a count such as 5.")


def benchmark_of(marts: Marts, name: str, on_board: Collection[str]) -> str:
    """A task's name will do for the benchmark that it stands for, as aime25 does for aime_2025."""
    query = (
        "select benchmark from dim_recipe where (task = $1 and role <> 'member') or stand_in = $1 order by recipe_no"
    )
    others = [] if name in on_board else marts.values(query, name)
    return next((other for other in others if other in on_board), name)


def benchmarks_named(marts: Marts, names: Sequence[str], known: Collection[str], where: str) -> list[str]:
    wanted = list(dict.fromkeys(benchmark_of(marts, name.lower(), known) for name in names))
    for name in wanted:
        if name not in known:
            raise NotFoundError(f"{where} no benchmark {name}.{did_you_mean(name, known)}")
    return wanted

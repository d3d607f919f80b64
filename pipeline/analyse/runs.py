"""Every run, with what became of each of its scores."""

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record

STATUSES = ("used", "averaged", "superseded", "set aside")


def list_runs(marts: Marts, board: str | None, models: tuple[str, ...]) -> list[Record]:
    """A run's `status` is the best that any of its scores has. A file that gave no run is set aside."""
    own = marts.fork()
    own.keep("run_scores", marts.comparison_board(board))
    runs = own.ask("listed_runs")
    runs = marts.pick([run for run in runs if run["model"]], models, "there is") if models else runs
    for run in runs:
        run["scores"], run["factors"] = run["scores"] or [], run["factors"] or []
        run["status"] = min((score["status"] for score in run["scores"]), key=STATUSES.index, default=STATUSES[-1])
    return runs

"""A workspace's marts: those of its last build, or else ones that are built for a single command."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline import __version__
from pipeline.analyse.table import Record
from pipeline.build import build, build_in_memory, is_out_of_date
from pipeline.core.errors import FloorboardError, NoResultsError
from pipeline.core.names import H_SCORE
from pipeline.core.progress import SILENT, Progress
from pipeline.core.scratch import Holding, private_scratch
from pipeline.core.workspace import Workspace, find_database
from pipeline.stage.inputs import Inputs
from pipeline.stage.scan import RawFile

if TYPE_CHECKING:
    from pipeline.analyse.marts import Marts

CURVE_TABLES = ("mart_curve", "dim_benchmark")
COMPARED_TABLES = (
    *("mart_benchmark", "dim_benchmark", "fct_metric", "fct_item_total", "fct_task_score", "fct_lost_score"),
    *("dim_factor", "dim_own_value", "mart_diagnosis"),
)


def board_tables(board: str | None, has_baseline: object = False) -> tuple[str, ...]:
    if board == H_SCORE:
        return ("mart_hscore",)
    tables = ("mart_bracket", "dim_benchmark", "dim_flag", "dim_bracket", "dim_factor", "dim_own_value")
    return (*tables, "mart_diagnosis", *(["fct_metric"] if has_baseline else []))


@contextlib.contextmanager
def opened(
    workspace: Workspace, tables: Collection[str] = (), boards: Sequence[str | None] = (), progress: Progress = SILENT,
    *, is_current: bool = False, out: Path | None = None, files: list[RawFile] | None = None,
) -> Iterator["Marts"]:  # fmt: skip
    """New marts have only these `tables` and `boards` (None is the usual one), or all if none is named.

    With `is_current`, the marts are never those of older files. With `out`, they are kept there if the block ends well.
    """
    if workspace.is_kept and files is None and not (is_current and is_out_of_date(workspace)):
        with open_marts(workspace, progress) as marts:
            marts.workspace = workspace
            yield marts
        return
    if not workspace.paths and files is None and not workspace.raw.is_dir():
        raise FloorboardError("these options need the results themselves. Give their paths, or a workspace with raw/.")
    names = [name.lower() for board in boards if (name := board or usual_board(workspace))]
    if len(names) == len(boards) and not out:
        workspace = replace(workspace, request=workspace.request._replace(boards=names))
    with contextlib.ExitStack() as stack:
        inputs = Inputs(workspace, files, stack.enter_context(contextlib.closing(Holding())))
        if tables:
            db = stack.enter_context(build_in_memory(inputs, (*tables, "mart_problem"), out, progress))
            from pipeline.analyse.marts import Marts

            marts = Marts(db.connection, items=db.files_of("item"))
        else:
            build(workspace := replace(workspace, cache=stack.enter_context(private_scratch())), progress=progress)
            marts = stack.enter_context(open_marts(workspace))
        marts.inputs, marts.workspace = inputs, workspace
        if (tools := workspace.request.tools) and not marts.values("select 1 from fct_score limit 1"):
            raise NoResultsError(f"there is no score of {' or '.join(tools)}.{_tools_in(marts) if tables else ''}")
        if workspace.paths:
            require_runs(marts, takes_logs=not tables or tables == COMPARED_TABLES)
        yield marts


def _tools_in(marts: "Marts") -> str:
    tools = marts.values("select distinct tool from stg_run order by tool")
    return f" The runs are of {', '.join(tools) or 'no tool'}."


def workspace_at(path: Path) -> Workspace:
    """The path is a workspace or its marts, or else it is results. Those may have a raw/ of their own."""
    has_marts = path.suffix == ".duckdb" if path.is_file() else find_database(path)
    is_workspace = has_marts or any(
        (path / "raw" / area).is_dir() for area in ("runs", "reported", "cards", "reference")
    )
    return Workspace(path) if is_workspace else Workspace(Path(), (path,), is_named=False)


def usual_board(workspace: Workspace) -> str | None:
    """Paths are ranked on `all`, which a workspace's own boards may lack."""
    return None if workspace.has_root else "all"


def open_marts(workspace: Workspace, progress: Progress = SILENT) -> "Marts":
    """Marts of another version are rebuilt first."""
    from pipeline.analyse.marts import Marts

    marts = Marts.open(place := workspace.cache or workspace.root)
    if marts.version == __version__ or not workspace.raw.is_dir():
        return marts
    marts.connection.close()
    progress.notice("upgrading")
    build(workspace, full=True, progress=progress)
    return Marts.open(place)


def require_runs(marts: "Marts", takes_logs: bool = False) -> None:
    if not marts.values("select 1 from dim_run union all select 1 from dim_log where ? limit 1", takes_logs):
        from pipeline.analyse.query import first_problems  # which loads DuckDB

        raise no_results(
            "no results were found there. Give results files, logs, tables of scores, or their folders.",
            first_problems(marts, 8),
        )


def no_results(message: str, problems: Sequence[Record]) -> NoResultsError:
    return NoResultsError(message + "".join(f"\n  {p['source_file']}: {p['message']}" for p in problems))

"""The marts that an export needs: a workspace's, or just enough of those of any files."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from pipeline.analyse.choice import Choice
from pipeline.analyse.marts import Marts
from pipeline.analyse.opening import board_tables, opened, usual_board
from pipeline.core.errors import NotFoundError, did_you_mean
from pipeline.core.progress import SILENT, Progress
from pipeline.core.workspace import Workspace
from pipeline.marts import sqlfile

_PREFIXES = ("mart_", "dim_", "fct_", "all_")


def table_named(name: str) -> str | None:
    """A mart may go without its mart_."""
    known = (table for table in (name, f"mart_{name}") if table in sqlfile.paths() and table.startswith(_PREFIXES))
    return name if name.startswith("wide_") else next(known, None)


@contextlib.contextmanager
def for_export(
    workspace: Workspace, name: str | None, choice: Choice, progress: Progress = SILENT
) -> Iterator[tuple[Marts, Choice]]:
    tables = (*board_tables(choice.board, choice.baseline), "dim_setting", "dim_dataset")
    if workspace.paths and name and not table_named(name):
        hint = did_you_mean(name, filter(table_named, sqlfile.paths()))
        raise NotFoundError(f"there is no table or path {name}.{hint}")
    if workspace.paths and not name:
        choice = replace(choice, board=choice.board or usual_board(workspace), may_rank_on_one=True)
    with opened(workspace, () if name else tables, [choice.board] if choice.board else [], progress) as marts:
        if not name and not choice.board and not choice.bracket:
            choice = replace(choice, board=marts.lead_board())
        yield marts, choice

"""Runs steps. Most keep only one core busy, so those that don't need each other run side by side."""

import functools
from collections.abc import Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from pipeline.core.progress import SILENT, Progress
from pipeline.marts.database import Database
from pipeline.marts.steps import PUBLISHED, Step, steps_for
from pipeline.schema.staged import Problem

_AT_ONCE = 2


def run_steps(db: Database, steps: Sequence[Step], progress: Progress = SILENT) -> None:
    """Runs each step once the tables that it reads are made."""
    waiting = list(steps)
    unmade, n_steps = {name for step in waiting for name in step.makes}, len(waiting)
    running: dict[Future[None], tuple[Step, Database]] = {}
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            while waiting or running:
                for step in [step for step in waiting if not step.reads & unmade][: _AT_ONCE - len(running)]:
                    waiting.remove(step)
                    own = db.cursor()
                    running[pool.submit(step.run, own)] = step, own
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    step, _ = running.pop(future)
                    if error := future.exception():
                        error.add_note(" ".join(step.makes or step.reads))
                        raise error
                    unmade -= set(step.makes)
                    progress.advance("Building", 1, n_steps)
        finally:
            for _, own in running.values():
                own.connection.interrupt()


def _for_boards(steps: Sequence[Step], boards: Sequence[str]) -> list[Step]:
    """The same steps, with no scores on any other board."""

    wanted = {
        "int_board_benchmark": "list_contains($1, board)",
    }

    def narrowed(name: str, db: Database) -> None:
        db.run(name)
        db.rows(f"delete from {name} where not ({wanted[name]})", boards)

    return [
        Step(step.makes, step.reads | {"dim_board"}, functools.partial(narrowed, step.makes[0]))
        if step.makes[0] in wanted
        else step
        for step in steps
    ]


def steps_in_passing(tables: Collection[str], boards: Sequence[str]) -> list[Step]:
    """The steps for these tables and boards alone. The H-Score isn't worked out just to say that there is none."""
    if "mart_hscore" in tables:
        steps = steps_for(tables)
    else:
        none = Step(("int_hscore_problem",), frozenset(), lambda db: db.store("int_hscore_problem", Problem))
        steps = [none, *steps_for(tables, given=none.makes)]
    return _for_boards(steps, boards) if boards else steps


def rerun(db: Database, tables: Collection[str], given: Collection[str] = ()) -> None:
    """Makes tables again over finished marts, from the published tables and the `given` stand-ins for others."""
    for step in steps_for(tables, given={*PUBLISHED, *given}):
        step.run(db)

"""Runs steps. Most keep only one core busy, so those that don't need each other run side by side."""

from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from pipeline.core.progress import SILENT, Progress
from pipeline.marts.database import Database
from pipeline.marts.steps import BULKY, Step, steps_for
from pipeline.schema.staged import Problem

_AT_ONCE = 2
# Finished marts have no int_ tables, but keep the rows of these in published ones.
_PUBLISHED_AS = {
    "int_entry": "from dim_entry",
    "int_board_benchmark": "from dim_board_benchmark where beside is null",
    "int_choice": "select *, is_whole as is_complete, protocol_codes as departures from fct_score",
    "int_counted": "select cells.*, min_benchmarks from mart_benchmark as cells inner join dim_board using (board) "
    "where beside is null",
    "int_fair_avg": "select board, entry_id, fair_avg, fair_low, fair_high, n_estimated, fair_to_run, fair_group "
    "from mart_bracket",
}


def run_steps(db: Database, steps: Sequence[Step], progress: Progress = SILENT, spare: Collection[str] = ()) -> None:
    """Runs each step once the tables that it reads are made. The `spare` ones are dropped after their last use."""
    waiting = list(steps)
    unmade, n_steps = {name for step in waiting for name in step.makes}, len(waiting)
    n_readers = Counter(name for step in steps for name in step.reads.intersection(spare))
    running: dict[Future[None], tuple[Step, Database]] = {}
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            while waiting or running:
                ready = [step for step in waiting if not step.reads & unmade]
                ready.sort(key=lambda step: step.reads.isdisjoint(spare))  # so that those can go the sooner
                for step in ready[: _AT_ONCE - len(running)]:
                    waiting.remove(step)
                    own = db.cursor()
                    running[pool.submit(step.run, own)] = step, own
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    step, _ = running.pop(future)
                    if error := future.exception():
                        error.add_note(" ".join(step.makes or step.reads))
                        raise error
                    unmade -= set(step.makes)
                    n_readers.subtract(step.reads)
                    db.drop(name for name in step.reads.intersection(spare) if not n_readers[name])
                    progress.advance("Building", 1, n_steps)
        finally:
            for _, own in running.values():
                own.connection.interrupt()


def run_only(db: Database, tables: Collection[str], progress: Progress) -> None:
    """The H-Score isn't worked out just to say that there is none."""
    given = [] if "mart_hscore" in tables else ["int_hscore_problem"]
    db.store("int_hscore_problem", Problem)
    run_steps(db, steps_for(["int_rank", *tables], given), progress, BULKY.difference(tables))


def run_again(db: Database, tables: Collection[str], changed: Collection[str]) -> None:
    """Brings tables up to date over finished marts, once these tables or columns of the request have changed."""
    stale, present = set(changed), set(db.values("select table_name from information_schema.tables"))
    for step in steps_for(tables):
        stale.update(step.makes if step.reads & stale else ())
    fresh = (present.union(_PUBLISHED_AS) - stale).union(changed, (f"request.{name}" for name in db.request._fields))
    steps = steps_for([name for name in tables if name not in fresh], fresh)
    for name in fresh.intersection(_PUBLISHED_AS, (read for step in steps for read in step.reads)) - present:
        db.create(name, _PUBLISHED_AS[name])
    db.load_request()
    for step in steps:
        step.run(db)

"""Which logs the user asked about, and how many of their answers failed."""

import contextlib
from collections.abc import Iterator, Sequence

from pipeline.analyse.choice import benchmarks_named
from pipeline.analyse.marts import Marts
from pipeline.analyse.opening import COMPARED_TABLES, opened
from pipeline.analyse.query import first_problems
from pipeline.analyse.sides import with_samples
from pipeline.analyse.table import Record, Table
from pipeline.core.errors import NoResultsError, NotFoundError, did_you_mean
from pipeline.core.progress import SILENT, Progress
from pipeline.core.workspace import Workspace

_OF_LOGS = ("damaged_samples", "no_item_scores")


@contextlib.contextmanager
def with_logs(
    workspace: Workspace, models: tuple[str, ...], benchmarks: Sequence[str], filter_name: str | None,
    progress: Progress = SILENT,
) -> Iterator[Marts]:  # fmt: skip
    """Marts that have chosen_logs. They are never those of older files, in which the positions would be wrong."""
    with opened(with_samples(workspace), COMPARED_TABLES, [None], progress, is_current=True) as built:
        marts = built.fork()
        marts.keep("named_logs")
        logs = marts.records("select rowid as log_no, * from named_logs order by log_no")
        if not logs:
            faults = (problem for problem in first_problems(marts, 200) if problem["code"] in _OF_LOGS)
            raise NoResultsError(
                "these results have no samples logs, so there are no answers to read. Run the harness with "
                "--log_samples, or lighteval with --save-details."
                + "".join(f"\n  {problem['source_file']}: {problem['message']}" for problem in list(faults)[:8])
            )
        logs = _chosen(marts, marts.pick(logs, models, "the logs have"), benchmarks, filter_name)
        marts.put_ids("log_numbers", log_no=(log["log_no"] for log in logs))
        marts.put("chosen_logs", "select rowid as log_no, * from named_logs where rowid::varchar in (from log_numbers)")
        yield marts


def _chosen(marts: Marts, logs: list[Record], benchmarks: Sequence[str], filter_name: str | None) -> list[Record]:
    known = {log[key] for log in logs for key in ("benchmark", "task")}
    if wanted := set(benchmarks_named(marts, benchmarks, known, "the logs have")):
        logs = [log for log in logs if wanted & {log["benchmark"], log["task"]}]
    filters = sorted({log["filter"].lower() for log in logs})
    if filter_name and filter_name.lower() not in filters:
        hint = did_you_mean(filter_name, filters) or f" They have {', '.join(filters[:8])}."
        raise NotFoundError(f"the logs have no filter {filter_name}.{hint}")
    return [log for log in logs if not filter_name or log["filter"].lower() == filter_name.lower()]


def diagnosis(marts: Marts) -> Table:
    """The chosen rows of mart_diagnosis, the worst first."""
    columns = ", ".join(marts.connection.sql("from mart_diagnosis").columns)
    return Table.fetch(
        marts.connection.sql(f"select {columns} from chosen_logs order by max_rise desc nulls last, log_no")
    )

"""Shows a build's progress on a terminal, once it has taken long enough for anyone to wonder."""

import sys
import time
from typing import TYPE_CHECKING

import click

from pipeline.core.progress import Event, Progress

if TYPE_CHECKING:
    import rich.progress

_NOTICES: dict[Event, str] = {
    "waiting_for_lock": "Another build is running in this workspace. Waiting for it to finish.",
    "restaging": "staged/ is damaged, so everything is read again.",
    "upgrading": "The marts are of another version of floorboard, so they are built again.",
}
_QUIET_SECONDS = 1.5


class Bar(Progress):
    def __init__(self, *needed_after: str) -> None:
        self.needed_after = needed_after
        self.started, self.job, self.n_done = time.monotonic(), "", 0
        self.bar: rich.progress.Progress | None = None
        click.get_current_context().call_on_close(self.close)

    def notice(self, event: Event) -> None:
        click.echo(_NOTICES[event], err=True)

    def advance(self, job: str, n_done: int, n_total: int) -> None:
        self.job, self.n_done = job, n_done + (self.n_done if job == self.job else 0)
        if self.n_done >= n_total:
            self.close()
        elif sys.stderr.isatty() and time.monotonic() - self.started > _QUIET_SECONDS:
            import rich.console
            import rich.progress

            if not self.bar:
                self.bar = rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
                self.bar.add_task(job)
                self.bar.start()
            self.bar.update(self.bar.task_ids[0], description=job, completed=self.n_done, total=n_total)

    def close(self) -> None:
        if self.bar:
            self.bar.stop()
            self.bar = None

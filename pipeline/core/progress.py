"""How a long job tells its caller what it is doing."""

from typing import Literal

Event = Literal["waiting_for_lock", "restaging", "upgrading"]


class Progress:
    """Says nothing. The command line has one that draws."""

    needed_after: tuple[str, ...] = ()  # the caller's modules, which the job may import while it waits for workers

    def advance(self, job: str, n_done: int, n_total: int) -> None:
        pass

    def notice(self, event: Event) -> None:
        pass


SILENT = Progress()

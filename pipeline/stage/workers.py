"""Where batches are staged: in this process, in local workers, or on a Dask cluster."""

import contextlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, as_completed
from pathlib import Path

from pipeline.core.errors import FloorboardError
from pipeline.core.pool import can_fork, worker_pool
from pipeline.core.resources import n_cores
from pipeline.stage.cache import Batch

_WORTH_WORKERS_BYTES = 64 * 2**20  # below this, starting a second worker takes longer than reading
_MAX_WORKERS = 8


class Stager(contextlib.ExitStack):
    """Keeps its local workers until it is closed, as they are slow to start."""

    def __init__(self, batches: list[Batch], scheduler: str | None) -> None:
        super().__init__()
        is_large = sum(file.size for batch in batches for file in batch.files) > _WORTH_WORKERS_BYTES
        self.scheduler, self.pool = scheduler, None
        # A small build is mostly imports, which a new process can share with one worker.
        if batches and not scheduler and n_cores() > 1 and (is_large or can_fork()):
            self.pool = self.enter_context(worker_pool(min(n_cores(), len(batches), _MAX_WORKERS) if is_large else 1))

    def stage_all(self, batches: list[Batch], meanwhile: Callable[[], object]) -> Iterator[Batch]:
        """Yields each batch as it is done. If local workers do the work, this process calls `meanwhile`."""
        if self.pool and batches:
            futures = {self.pool.submit(stage, batch): batch for batch in batches}
            meanwhile()
            for future in as_completed(futures):
                if isinstance(future.exception(), BrokenExecutor):
                    raise FloorboardError("a worker was killed, perhaps for want of memory. Build again to go on.")
                future.result()
                yield futures[future]
            return
        # The reference tables may be the packaged ones, which only this machine can see.
        elsewhere = [batch for batch in batches if self.scheduler and not batch.is_reference]
        for batch in batches:
            if not self.scheduler or batch.is_reference:
                stage(batch)
                yield batch
        if self.scheduler and elsewhere:
            yield from _on_cluster(elsewhere, self.scheduler)


def stage(batch: Batch) -> None:
    from pipeline.stage.batch import stage_batch  # only a process that stages pays for polars and pandera

    if not os.path.isdir(batch.folder):
        folder = Path(batch.folder).parents[1]
        raise FloorboardError(f"a worker can't see {folder}. Mount the workspace at that path on every machine.")
    stage_batch(batch)


def _on_cluster(batches: list[Batch], address: str) -> Iterator[Batch]:
    try:
        import distributed
    except ImportError:
        raise FloorboardError("--scheduler needs Dask. Install floorboard with its [cluster] extra.") from None
    try:
        client = distributed.Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise FloorboardError(f"can't reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=600)
            futures = {client.submit(stage, batch, pure=False): batch for batch in batches}
            for future in distributed.as_completed(futures):
                future.result()
                future.release()  # or Dask would run it again if its worker were lost
                yield futures.pop(future)
        except (distributed.KilledWorker, distributed.CancelledError, TimeoutError, ImportError) as error:
            raise FloorboardError(f"the cluster did not finish ({error}). Build again to go on.") from None

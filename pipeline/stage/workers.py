"""Where batches are staged: in this process, in local workers, or on a Dask cluster."""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from pipeline.core.errors import FloorboardError
from pipeline.stage.cache import Batch

_WORTH_WORKERS_BYTES = 64 * 2**20  # below this, starting a second worker takes longer than reading
_MAX_WORKERS = 8


def n_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stage_all(batches: list[Batch], scheduler: str | None, meanwhile: Callable[[], object]) -> Iterator[Batch]:
    """Yields each batch as it is done. If other processes do the work, this one calls `meanwhile`."""
    is_large = sum(file.size for batch in batches for file in batch.files) > _WORTH_WORKERS_BYTES
    if scheduler and batches:
        # The reference tables may be the packaged ones, which only this machine can see.
        yield from _here([batch for batch in batches if batch.is_reference])
        yield from _on_cluster([batch for batch in batches if not batch.is_reference], scheduler)
    elif batches and n_cores() > 1 and is_large:
        yield from _in_workers(batches, min(n_cores(), len(batches), _MAX_WORKERS), meanwhile)
    elif batches and n_cores() > 1 and "duckdb" not in sys.modules:
        yield from _in_workers(batches, 1, meanwhile)  # a small build is mostly imports, which two processes can share
    else:
        yield from _here(batches)


def stage(batch: Batch) -> None:
    from pipeline.stage.batch import stage_batch  # only a process that stages pays for polars and pandera

    if not os.path.isdir(batch.folder):
        folder = Path(batch.folder).parents[1]
        raise FloorboardError(f"a worker can't see {folder}. Mount the workspace at that path on every machine.")
    stage_batch(batch)


def _here(batches: list[Batch]) -> Iterator[Batch]:
    for batch in batches:
        stage(batch)
        yield batch


def _start_worker(parent: int) -> None:
    import gc
    import signal
    import threading
    import time

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=leave_with_parent, daemon=True).start()
    gc.set_threshold(200_000)


def _in_workers(batches: list[Batch], n_workers: int, meanwhile: Callable[[], object]) -> Iterator[Batch]:
    import loky  # multiprocessing would run a user's script again in each worker

    threads = dict.fromkeys(("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    pool = loky.ProcessPoolExecutor(n_workers, initializer=_start_worker, initargs=(os.getpid(),), env=threads)
    try:
        futures = {pool.submit(stage, batch): batch for batch in batches}
        meanwhile()
        for future in loky.as_completed(futures):
            future.result()
            yield futures[future]
    except loky.BrokenProcessPool:
        raise FloorboardError("a worker was killed, perhaps for want of memory. Build again to go on.") from None
    finally:
        pool.shutdown(kill_workers=True)  # their work is on disk or unwanted, and a polite exit is slow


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

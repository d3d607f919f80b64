"""Where batches are staged: in this process, in local workers, or on a Dask cluster."""

import os
from collections.abc import Iterator
from pathlib import Path

from pipeline.core.errors import UserError
from pipeline.stage.cache import Batch

_WORTH_WORKERS_BYTES = 64 * 2**20  # below this, starting workers takes longer than reading
_MAX_WORKERS = 8


def stage_all(batches: list[Batch], scheduler: str | None) -> Iterator[Batch]:
    """Yields each batch as it is done."""
    n_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if scheduler and batches:
        # The reference tables may be the packaged ones, which only this machine can see.
        yield from _here([batch for batch in batches if batch.is_reference])
        yield from _on_cluster([batch for batch in batches if not batch.is_reference], scheduler)
    elif n_cores > 1 and sum(file.size for batch in batches for file in batch.files) > _WORTH_WORKERS_BYTES:
        yield from _in_workers(batches, min(n_cores, len(batches), _MAX_WORKERS))
    else:
        yield from _here(batches)


def stage(batch: Batch) -> None:
    from pipeline.stage.batch import stage_batch  # only a process that stages pays for polars and pandera

    if not os.path.isdir(batch.folder):
        raise UserError(
            f"a worker can't see {Path(batch.folder).parents[1]}. Mount the workspace at that path on every machine."
        )
    stage_batch(batch)


def _here(batches: list[Batch]) -> Iterator[Batch]:
    for batch in batches:
        stage(batch)
        yield batch


def _start_worker() -> None:
    import gc
    import multiprocessing
    import signal
    import threading

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=leave_with_parent, daemon=True).start()
    os.environ["POLARS_MAX_THREADS"] = "1"
    gc.set_threshold(200_000)


def _in_workers(batches: list[Batch], n_workers: int) -> Iterator[Batch]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    pool = ProcessPoolExecutor(n_workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        futures = {pool.submit(stage, batch): batch for batch in batches}
        for future in as_completed(futures):
            future.result()
            yield futures[future]
    except BrokenExecutor:
        raise UserError("a worker was killed, perhaps for want of memory. Build again to go on.") from None
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()  # their work is on disk or unwanted, and a polite exit is slow
        pool.shutdown(cancel_futures=True)


def _on_cluster(batches: list[Batch], address: str) -> Iterator[Batch]:
    try:
        import distributed
    except ImportError:
        raise UserError("--scheduler needs Dask. Install floorboard with its [cluster] extra.") from None
    try:
        client = distributed.Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise UserError(f"can't reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=600)
            futures = {client.submit(stage, batch, pure=False): batch for batch in batches}
            for future in distributed.as_completed(futures):
                future.result()
                future.release()  # or Dask would run it again if its worker were lost
                yield futures.pop(future)
        except (distributed.KilledWorker, distributed.CancelledError, TimeoutError, ImportError) as error:
            raise UserError(f"the cluster did not finish ({error}). Build again to go on.") from None

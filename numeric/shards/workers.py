"""Where shards run: in local processes, or on a Dask cluster."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from numeric.errors import InputError

Task: TypeAlias = tuple[int, Any]
Finished: TypeAlias = tuple[int, str]

CONNECT_SECONDS = 10


def on_cores(work: Callable[[Any], str], tasks: Sequence[Task], workers: int) -> Iterator[Finished]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    context = multiprocessing.get_context("spawn")
    # Only this process holds the pipe open, so the workers see it close however this one ends.
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _follow_parent, (lifeline,))
    with lifeline, pool, held_end:
        try:
            indices = {pool.submit(work, shard): index for index, shard in tasks}
            for future in as_completed(indices):
                yield indices.pop(future), future.result()
        except BrokenExecutor:
            raise ChildProcessError(
                "a worker process died: it was killed, it ran out of memory, or the calling "
                'script lacks an `if __name__ == "__main__":` guard'
            ) from None
        pool.shutdown()


def _follow_parent(lifeline: Any) -> None:
    def exit_when_cut() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_cut, daemon=True).start()


def on_dask(work: Callable[[Any], str], tasks: Sequence[Task], address: str) -> Iterator[Finished]:
    """Dask itself hands the shards of a lost worker to another."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'banditproof[cluster]'") from None
    from concurrent.futures import CancelledError

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address!r}: {error}") from None
    with client:
        indices = {
            client.submit(work, shard, pure=False, priority=-rank): index
            for rank, (index, shard) in enumerate(tasks)
        }
        try:
            for future in as_completed(indices, loop=client.loop):
                yield indices.pop(future), future.result()
        except (KilledWorker, CancelledError) as error:
            raise ConnectionError(f"the cluster at {address} lost a shard: {error}") from None

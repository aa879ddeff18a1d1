"""Long runs: one function over many independent shards, resumable, on one core or on many."""

import json
import math
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from numeric.cores import core_count
from numeric.errors import InputError, require_count
from numeric.shards.checkpoint import Checkpoint
from numeric.shards.workers import Finished, Task, on_cores, on_dask

Progress: TypeAlias = Callable[[float, float], None]

MAX_WORKERS = 1024
# Starting processes costs about this many seconds, so a job that ends sooner never starts any.
PATIENCE = 1.0


def run_shards(
    work: Callable[[Any], Any],
    shards: Sequence[Any],
    *,
    costs: Sequence[float] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: Path | None = None,
    job: object = None,
    progress: Progress | None = None,
) -> list[Any]:
    """Return `work(shard)` for each shard, in order, wherever and whenever it was computed.

    Every result passes through JSON, so a resumed run sees just what an unbroken one does.

    >>> run_shards(sum, [[1, 2], [3, 4]], workers=1)
    [3, 7]

    Args:
        work: A deterministic module-level function, or a `functools.partial` of one.
        shards: JSON values.
        costs: Each shard's relative cost, for the order of work and for `progress`.
        workers: Local processes; by default one a core. With 1, all runs in this process.
        scheduler: The address of a Dask scheduler, to use in place of local processes.
        checkpoint: An SQLite file that keeps finished shards, and from which a run resumes.
        job: A JSON value that, with `shards`, determines every result. A checkpoint of another
            job is refused.
        progress: Called with the cost done and the total cost.
    """
    if scheduler is not None and workers is not None:
        raise InputError("give a number of local workers or a scheduler, not both")
    if scheduler is not None and not scheduler.strip():
        raise InputError("the scheduler's address is empty")
    workers = worker_count(workers)
    weights = [1.0] * len(shards) if costs is None else costs
    with ExitStack() as stack:
        store = None
        if checkpoint is not None:
            store = stack.enter_context(closing(Checkpoint(checkpoint, job, shards)))
        texts = store.finished() if store else {}
        waiting = sorted(set(range(len(shards))) - set(texts), key=lambda i: (-weights[i], i))
        done, total = sum(weights[index] for index in texts), sum(weights)
        if progress:
            progress(done, total)
        tasks = [(index, shards[index]) for index in waiting]
        arrivals = _dispatch(partial(_as_json, work), tasks, workers, scheduler)
        for index, text in stack.enter_context(closing(arrivals)):
            if store:
                store.save(index, text)
            texts[index] = text
            done += weights[index]
            if progress:
                progress(done, total)
    return [json.loads(texts[index]) for index in range(len(shards))]


def worker_count(workers: int | None) -> int:
    """How many shards may be in memory at once on this machine."""
    if workers is None:
        return core_count()
    return require_count(workers, "the number of workers", most=MAX_WORKERS)


def _as_json(work: Callable[[Any], Any], shard: Any) -> str:
    return json.dumps(work(shard), separators=(",", ":"))


def _dispatch(
    work: Callable[[Any], str], tasks: list[Task], workers: int, scheduler: str | None
) -> Generator[Finished, None, None]:
    """Tasks come dearest first, which leaves no core idle for long at the end."""
    if scheduler is not None and tasks:
        yield from on_dask(work, tasks, scheduler)
        return
    # The cheapest run here, which also fills any compiler's cache once rather than once a worker.
    deadline = math.inf
    while tasks and (min(workers, len(tasks)) == 1 or time.monotonic() < deadline):
        index, shard = tasks.pop()
        yield index, work(shard)
        deadline = min(deadline, time.monotonic() + PATIENCE)  # the first also loads libraries
    if tasks:
        yield from on_cores(work, tasks, min(workers, len(tasks)))

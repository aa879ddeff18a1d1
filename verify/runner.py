"""Run claims on all cores, so that a hang or a crash costs one claim and not the run."""

import multiprocessing
import os
import platform
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

from pebble import ProcessExpired, ProcessPool

from numeric.cores import core_count
from numeric.errors import InputError, require_count
from verify.claims import SEED, Claim, Statement, dependency_order
from verify.judging import judge, rest_on
from verify.outcomes import Status, describe_error
from verify.results import Audit, Result
from verify.selection import select

_LIBRARIES = (
    *("banditproof", "sympy", "z3-solver", "mpmath", "gmpy2", "python-flint"),
    *("numpy", "numba", "scipy", "hypothesis"),
)
_PRECISION = {
    "exact": "integers and rationals of any size",
    "float": "IEEE 754 binary64",
    "multiple precision": "as each claim's method states",
}
_WORKER_ENVIRONMENT = {
    # The order of sets, and with it sympy's and z3's choices, must be the same in every run.
    "PYTHONHASHSEED": str(SEED),
    # The workers already fill the cores.
    "OPENBLAS_NUM_THREADS": "1",
    # Each z3 query takes megabytes, which glibc would otherwise fetch afresh from the system.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
}


class _Job(NamedTuple):
    statement: Statement
    time_limit: float
    slow: bool


_Queues = dict[tuple[bool, str], deque[_Job]]  # by slowness and paper


@dataclass
class _Worker:
    """A pool of one process, so that the runner can choose which claim goes where."""

    pool: ProcessPool
    papers: set[str] = field(default_factory=set)


def audit(
    targets: Sequence[str] = (),
    *,
    full: bool = False,
    workers: int | None = None,
    on_result: Callable[[Result, int], None] | None = None,
) -> Audit:
    """Check the claims that `targets` name (ids, globs or Python files; by default, all).

    `on_result` gets each result as it arrives, before its dependencies are weighed, and the number
    of claims in the run. Workers are spawned, so a script must call this under
    `if __name__ == "__main__":`.
    """
    start = time.perf_counter()
    targets = tuple(map(str, [targets] if isinstance(targets, str | os.PathLike) else targets))
    workers = core_count() if workers is None else require_count(workers, "workers", most=1024)
    results: dict[str, Result] = {}
    with _pool_starter() as start_pool:
        # A worker reads the claims, so that this process never waits for sympy to be imported.
        # A selection may hold one claim, so its other workers start only once that is known.
        pools = [start_pool() for _ in range(1 if targets else workers)]
        plans = [pool.schedule(_plan, [targets, full]) for pool in pools]
        jobs = _planned(plans[0])
        pools += [start_pool() for _ in range(len(pools), min(workers, len(jobs)))]
        for result in _judge_in_workers(pools, start_pool, jobs, targets, full):
            results[result.id] = result
            if on_result:
                on_result(result, len(jobs))
    in_order = {job.statement.id: results[job.statement.id] for job in jobs}
    return _settle(in_order, targets, full, start)


def audit_here(*targets: Claim | str, full: bool = False) -> Audit:
    """Like `audit`, but in this process and with no time limits, so it suits a notebook.

    It also takes claims themselves. Name with each one the claims of your own that it rests on.
    """
    start = time.perf_counter()
    results = {id: judge(claim, full=full) for id, claim in select(targets).items()}
    return _settle(results, [t if isinstance(t, str) else t.id for t in targets], full, start)


def _settle(
    results: Mapping[str, Result], targets: Sequence[str], full: bool, start: float
) -> Audit:
    settled = dict(results)
    for id in dependency_order(results.values()):
        settled[id] = rest_on(settled[id], settled)
    return Audit(
        full=full,
        targets=tuple(targets),
        seed=SEED,
        precision=_PRECISION,
        versions={"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        seconds=f"{time.perf_counter() - start:.1f}",
        claims=tuple(settled.values()),
    )


@contextmanager
def _pool_starter() -> Iterator[Callable[[], ProcessPool]]:
    """However the run ends, Ctrl-C included, every worker that was started ends with it."""
    pools: list[ProcessPool] = []

    def start_pool() -> ProcessPool:
        context = multiprocessing.get_context("spawn")
        pools.append(ProcessPool(1, initializer=_prepare_worker, context=context))
        return pools[-1]

    added = {name: value for name, value in _WORKER_ENVIRONMENT.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield start_pool
    finally:
        for pool in pools:
            pool.stop()
        for pool in pools:
            pool.join()
        for name in added:
            del os.environ[name]


def _planned(future: Future[list[_Job]]) -> list[_Job]:
    if isinstance(error := future.exception(), BrokenExecutor | ProcessExpired):
        raise InputError(
            "the process that reads the claims died; "
            'a script must call audit() under `if __name__ == "__main__":`'
        ) from error
    return future.result()


def _judge_in_workers(
    pools: list[ProcessPool],
    start_pool: Callable[[], ProcessPool],
    jobs: list[_Job],
    targets: tuple[str, ...],
    full: bool,
) -> Iterator[Result]:
    queues: _Queues = {}
    for job in jobs:
        queues.setdefault((job.slow, job.statement.place.paper.key), deque()).append(job)
    idle = [_Worker(pool) for pool in reversed(pools)]
    running: dict[Future[Result], tuple[_Worker, _Job]] = {}
    finished: list[Result] = []
    while True:
        while idle and queues:
            worker = idle.pop()
            if not worker.pool.active:  # a process that dies between two claims breaks its pool
                worker = _Worker(start_pool())
            job = _take_job(queues, worker, [other for other, _ in running.values()])
            worker.pool.schedule(_load, [targets])  # imports are not on the claim's clock
            arguments = [targets, job.statement.id, full]
            future = worker.pool.schedule(_judge_by_id, arguments, timeout=job.time_limit)
            running[future] = worker, job
        yield from finished
        if not running:
            return
        finished = []
        for done in wait(running, return_when=FIRST_COMPLETED).done:
            worker, job = running.pop(done)
            idle.append(worker)
            finished.append(_result_of(done, job))


def _take_job(queues: _Queues, worker: _Worker, others: list[_Worker]) -> _Job:
    """Slow claims go first, so that no core ends up alone with one.

    A paper stays with one worker while it can, since its claims share compiled kernels and caches.
    """

    def cost(key: tuple[bool, str]) -> tuple[bool, ...]:
        slow, paper = key
        return not slow, any(paper in other.papers for other in others), paper not in worker.papers

    key = min(queues, key=cost)
    worker.papers.add(key[1])
    job = queues[key].popleft()
    if not queues[key]:
        del queues[key]
    return job


def _result_of(future: Future[Result], job: _Job) -> Result:
    statement, error = dict(job.statement), future.exception()
    if error is None:
        return future.result()
    if isinstance(error, TimeoutError):
        limit = f"{job.time_limit:f}".rstrip("0").rstrip(".")
        reason = f"no answer within its time limit of {limit} s"
        return Result(**statement, status=Status.UNDECIDED, reason=reason, seconds=limit)
    reason = f"its process died: {describe_error(error)}"
    return Result(**statement, status=Status.ERROR, reason=reason)


# The rest runs in the workers.

_selected = cache(select)


def _prepare_worker() -> None:
    os.dup2(2, 1)  # standard output belongs to the caller's report, whatever a check prints
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler cannot stop compiled code
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _plan(targets: tuple[str, ...], full: bool) -> list[_Job]:
    claims = _selected(targets).values()
    return [_Job(c.statement, c.time_limit(full=full), slow=bool(c.full)) for c in claims]


def _load(targets: tuple[str, ...]) -> None:
    _selected(targets)


def _judge_by_id(targets: tuple[str, ...], id: str, full: bool) -> Result:
    try:
        return judge(_selected(targets)[id], full=full)
    finally:
        sys.stdout.flush()

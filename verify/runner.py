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
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

from pebble import ProcessExpired, ProcessPool

from numeric.cores import core_count
from numeric.errors import InputError, require_count
from verify.claims import SEED, Claim, Statement
from verify.judging import judge, rest_on
from verify.outcomes import Status, describe_error
from verify.results import Audit, Result
from verify.selection import dependency_order, is_file_target, select

_LIBRARIES = (
    *("banditproof", "sympy", "z3-solver", "mpmath", "gmpy2", "python-flint"),
    *("numpy", "numba", "scipy", "hypothesis"),
)
_PRECISION = {
    "exact": "integers and rationals of any size",
    "float": "IEEE 754 binary64",
    "multiple precision": "as each claim's method states",
}


class _Job(NamedTuple):
    statement: Statement
    time_limit: float
    slow: bool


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
    with _worker_starter() as start_worker:
        # A worker reads the claims, so that this process never waits for sympy to be imported.
        first = start_worker()
        jobs = _planned(first.schedule(_plan, [targets, full]))
        idle = [*(start_worker() for _ in range(min(workers, len(jobs)) - 1)), first]
        for result in _judge_in_workers(idle, jobs, targets, full):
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
    return _settle(results, [t for t in targets if isinstance(t, str)], full, start)


def _settle(
    results: Mapping[str, Result], targets: Sequence[str], full: bool, start: float
) -> Audit:
    settled = dict(results)
    for id in dependency_order(results):
        settled[id] = rest_on(settled[id], settled)
    return Audit(
        full=full,
        files=tuple(filter(is_file_target, targets)),
        seed=SEED,
        precision=_PRECISION,
        versions={"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        seconds=f"{time.perf_counter() - start:.1f}",
        claims=tuple(settled.values()),
    )


@contextmanager
def _worker_starter() -> Iterator[Callable[[], ProcessPool]]:
    """Each worker is a pool of one, as their number is known only once the first has started."""
    pools: list[ProcessPool] = []

    def start_worker() -> ProcessPool:
        context = multiprocessing.get_context("spawn")
        pools.append(ProcessPool(1, initializer=_prepare_worker, context=context))
        return pools[-1]

    # The order of sets, and with it sympy's and z3's choices, must be the same in every run.
    hash_seed = os.environ.get("PYTHONHASHSEED", "")
    os.environ["PYTHONHASHSEED"] = hash_seed or str(SEED)
    try:
        yield start_worker
    finally:
        for pool in pools:
            pool.stop()
        for pool in pools:
            pool.join()
        if not hash_seed:
            del os.environ["PYTHONHASHSEED"]


def _planned(future: Future[list[_Job]]) -> list[_Job]:
    if isinstance(error := future.exception(), BrokenExecutor | ProcessExpired):
        raise InputError(
            "the process that reads the claims died; "
            'a script must call audit() under `if __name__ == "__main__":`'
        ) from error
    return future.result()


def _judge_in_workers(
    idle: list[ProcessPool], jobs: list[_Job], targets: tuple[str, ...], full: bool
) -> Iterator[Result]:
    # The slow ones go first, so that no core ends up alone with one of them.
    queue = deque(sorted(jobs, key=lambda job: not job.slow))
    running: dict[Future[Result], tuple[ProcessPool, _Job]] = {}
    finished: list[Result] = []
    while True:
        while idle and queue:
            worker, job = idle.pop(), queue.popleft()
            worker.schedule(_load, [targets])  # a new worker's imports are not on the claim's clock
            arguments = [targets, job.statement.id, full]
            running[worker.schedule(_judge_by_id, arguments, timeout=job.time_limit)] = worker, job
        yield from finished
        if not running:
            return
        finished = []
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            worker, job = running.pop(future)
            idle.append(worker)
            finished.append(_result_of(future, job))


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

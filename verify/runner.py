"""Run claims on all cores, so that a hang or a crash costs one claim and not the run."""

import multiprocessing
import os
import platform
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from functools import cache
from importlib.metadata import version

from pebble import ProcessPool

from numeric.cores import core_count
from numeric.errors import require_count
from verify.claims import SEED, Claim
from verify.judging import judge, rest_on
from verify.outcomes import Status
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


def audit(
    targets: Sequence[str] = (),
    *,
    full: bool = False,
    workers: int | None = None,
    on_result: Callable[[Result, int], None] | None = None,
) -> Audit:
    """Check the claims that `targets` name (ids, globs or Python files; by default, all).

    `on_result` gets each result as it arrives, and the number of claims in the run. Workers are
    spawned, so a script must call this under `if __name__ == "__main__":`.
    """
    start = time.perf_counter()
    targets = (targets,) if isinstance(targets, str) else tuple(map(str, targets))
    claims = select(targets)
    workers = core_count() if workers is None else require_count(workers, "workers", most=1024)
    results: dict[str, Result] = {}
    for result in _judge_in_workers(targets, claims, full, min(workers, len(claims))):
        results[result.id] = result
        if on_result:
            on_result(result, len(claims))
    for id in dependency_order(claims):
        results[id] = rest_on(results[id], results)
    return Audit(
        full=full,
        files=tuple(filter(is_file_target, targets)),
        seed=SEED,
        precision=_PRECISION,
        versions={"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        seconds=f"{time.perf_counter() - start:.1f}",
        claims=tuple(results[id] for id in claims),
    )


def _judge_in_workers(
    targets: tuple[str, ...], claims: dict[str, Claim], full: bool, workers: int
) -> Iterator[Result]:
    # The slow ones go first, so that no core ends up alone with one of them.
    queue = sorted(claims.values(), key=lambda claim: not claim.full)
    context = multiprocessing.get_context("spawn")
    pool = ProcessPool(workers, initializer=_start_worker, initargs=[targets], context=context)
    try:
        running: dict[Future[Result], Claim] = {
            pool.schedule(
                _judge_by_id, [targets, claim.id, full], timeout=claim.time_limit(full=full)
            ): claim
            for claim in queue
        }
        for future in as_completed(running):
            yield _result_of(future, running[future], full)
    finally:
        pool.stop()
        pool.join()


def _result_of(future: Future[Result], claim: Claim, full: bool) -> Result:
    statement = dict(claim.statement)
    try:
        return future.result()
    except TimeoutError:
        limit = claim.time_limit(full=full)
        reason = f"no answer within its time limit of {limit:g} s"
        return Result(**statement, status=Status.UNDECIDED, reason=reason, seconds=f"{limit:g}")
    except Exception as error:
        return Result(**statement, status=Status.ERROR, reason=f"its process died: {error}")


_selected = cache(select)


def _start_worker(targets: tuple[str, ...]) -> None:
    # Standard output belongs to the caller's report, whatever a check prints.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    _selected(targets)


def _judge_by_id(targets: tuple[str, ...], id: str, full: bool) -> Result:
    return judge(_selected(targets)[id], full=full)

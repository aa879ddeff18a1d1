"""How the benchmarks measure and print."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from verify.cli.output import print_table


class Timing(NamedTuple):
    wall: float
    cpu: float
    result: Any


def best_of(repeats: int, job: Callable[[], Any]) -> Timing:
    """The fastest of several runs in this process. CPU time counts every thread."""

    def once() -> Timing:
        wall, cpu = time.perf_counter(), time.process_time()
        result = job()
        return Timing(time.perf_counter() - wall, time.process_time() - cpu, result)

    return min((once() for _ in range(repeats)), key=lambda timing: timing.wall)


def report(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, with floats to three significant digits."""
    cells = ([f"{x:.3g}" if isinstance(x, float) else str(x) for x in row] for row in rows)
    print_table(headings, cells)

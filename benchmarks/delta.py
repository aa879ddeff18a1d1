"""The Δ_N engine beside two plain baselines. Usage: python benchmarks/delta.py [N ...]

Each N, by default 400, is solved by the kernel and by the textbook recursion.
"""

import subprocess
import sys
from functools import cache, partial

import mpmath
import numpy as np
from numba import njit
from timing import best_of, report

from numeric.berry.engine import solve
from numeric.berry.priors import Prior

RIGHT, LEFT = (1, 1), (2, 2)
ARMS = Prior(*RIGHT), Prior(*LEFT)


def memoised_mpmath(horizon: int) -> mpmath.mpf:
    """Recursion (12) at 50 digits, as one would first write it."""
    context = mpmath.mp.clone()
    context.dps = 50

    @cache
    def delta(n: int, r: int, r_: int, l: int, l_: int) -> mpmath.mpf:
        p, q = context.mpf(r) / (r + r_), context.mpf(l) / (l + l_)
        if n == 1:
            return p - q
        return (
            p * max(delta(n - 1, r + 1, r_, l, l_), 0)
            + (1 - p) * max(delta(n - 1, r, r_ + 1, l, l_), 0)
            + q * min(delta(n - 1, r, r_, l + 1, l_), 0)
            + (1 - q) * min(delta(n - 1, r, r_, l, l_ + 1), 0)
        )

    return delta(horizon, *RIGHT, *LEFT)


@njit
def textbook(horizon: int, r: int, r_: int, l: int, l_: int) -> float:
    """W_N by four loops over every state, in place and on one core, with no error bound."""
    start = np.zeros((horizon + 2, horizon + 2), np.int64)
    size = 0
    for s in range(horizon + 1):
        for f in range(horizon + 1 - s):
            start[s, f] = size
            size += horizon + 1 - s - f
    worth = np.zeros(size)
    for pulls in range(horizon - 1, -1, -1):
        for s in range(pulls + 1):
            for f in range(pulls + 1 - s):
                here, won, lost = start[s, f], start[s + 1, f], start[s, f + 1]
                p = (r + s) / (r + r_ + s + f)
                for t in range(pulls + 1 - s - f):
                    q = (l + t) / (l + l_ + pulls - s - f)
                    right = p * (1 + worth[won + t]) + (1 - p) * worth[lost + t]
                    left = q * (1 + worth[here + t + 1]) + (1 - q) * worth[here + t]
                    worth[here + t] = max(right, left)
    return worth[0]


def many_digits(horizon: int = 60) -> list[list[object]]:
    baseline = best_of(1, partial(memoised_mpmath, horizon))
    rows: list[list[object]] = [[horizon, "memoised mpmath, 50 digits", baseline.wall, 1.0]]
    for name, options in ("exact", {"exact": True}), ("50 digits", {"digits": 50}):
        ours = best_of(5, partial(solve, horizon, *ARMS, **options))
        assert abs(baseline.result - ours.result.delta.mpf) < 1e-47
        rows.append([horizon, name, ours.wall, baseline.wall / ours.wall])
    return rows


def kernel(horizon: int) -> list[list[object]]:
    textbook(2, *RIGHT, *LEFT)
    baseline = best_of(1, partial(textbook, horizon, *RIGHT, *LEFT))
    rows: list[list[object]] = [[horizon, "textbook, compiled, one core", baseline.wall, 1.0]]
    for name, threads in ("kernel, one core", 1), ("kernel, every core", None):
        ours = best_of(3, partial(solve, horizon, *ARMS, threads=threads))
        assert abs(baseline.result - float(ours.result.value)) < 1e-8
        rows.append([horizon, name, ours.wall, baseline.wall / ours.wall])
    command = [sys.executable, "-m", "verify", "delta", "-N", str(horizon), "--left", str(ARMS[1])]
    whole = best_of(3, partial(subprocess.run, command, check=True, capture_output=True))
    return [*rows, [horizon, "kernel, whole process", whole.wall, baseline.wall / whole.wall]]


if __name__ == "__main__":
    horizons = [int(argument) for argument in sys.argv[1:]] or [400]
    rows = many_digits() + [row for horizon in horizons for row in kernel(horizon)]
    report(("N", "Method", "Seconds", "Times the baseline"), rows)

"""The search, beside solving each case on its own. Run: python benchmarks/sweeps.py"""

import random
from functools import partial

from timing import best_of, report

from numeric.berry.band.solver import enclose
from numeric.berry.priors import Prior
from numeric.berry.search import (
    BERRY,
    MONOTONE_HORIZON,
    VARIANCE_BOUND,
    Case,
    Conjecture,
    Domain,
    Lattice,
    N,
    RandomBeta,
    RandomMeasures,
    delta,
    examine,
    left,
    right,
    sweep,
)

UNIFORM = Prior(1, 1)
BOUNDED = Conjecture("own-bound", given=BERRY.given, claim=delta >= (right.variance - 1) / N)
GENERAL = Conjecture("own-any-form", given=BERRY.given, claim=N * delta >= left.mean - right.mean)


def kernel_alone(size: int) -> None:
    for horizon in range(1, size - 3):
        enclose(horizon, UNIFORM, UNIFORM, threads=1)


def one_lattice_case(size: int, generator: random.Random) -> None:
    a, b, c, d, e = sorted(generator.sample(range(1, size + 1), 5))
    examine(BERRY, Case(a, f"{b - a},{c - b}", f"{d - c},{e - d}"), 20)


def one_random_case(horizon: int, generator: random.Random) -> None:
    priors = (",".join(f"{10 ** generator.uniform(-6, 6):.6g}" for _ in "rs") for _ in "RL")
    examine(BERRY, Case(horizon, *priors), 30)


def swept(conjecture: Conjecture, domain: Domain, label: str) -> tuple[str, str, str, float, float]:
    timing = best_of(1, partial(sweep, conjecture, domain, workers=1))
    cases = timing.result.counts.cases
    return conjecture.name, label, f"{cases:,}", timing.cpu, 1e9 * timing.cpu / cases


def alone(job: partial[None], label: str, cases: int = 100) -> tuple[str, str, str, float, float]:
    seconds = best_of(1, lambda: [job() for _ in range(cases)]).cpu
    return "baseline: one by one", label, f"{cases:,}", seconds, 1e9 * seconds / cases


if __name__ == "__main__":
    generator = random.Random(0)
    sweep(BERRY, Lattice(20), workers=1)
    report(
        ["Conjecture", "Range", "Cases", "CPU s", "ns a case"],
        [
            alone(partial(one_lattice_case, 100, generator), "M = 100"),
            swept(BERRY, Lattice(100), "M = 100"),
            swept(GENERAL, Lattice(100), "M = 100"),
            ("the kernel alone", "M = 200", "", best_of(1, partial(kernel_alone, 200)).cpu, ""),
            *(swept(x, Lattice(200), "M = 200") for x in (BERRY, BOUNDED, VARIANCE_BOUND)),
            swept(MONOTONE_HORIZON, Lattice(100), "M = 100"),
            alone(partial(one_random_case, 10, generator), "beta, N = 10"),
            swept(BERRY, RandomBeta(cases=100_000, horizons=10), "beta, N = 10"),
            swept(BERRY, RandomMeasures(cases=20_000, horizons=10), "atoms, N = 10"),
        ],
    )

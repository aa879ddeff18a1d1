"""The Bandit distribution beside scipy's normal one, bulk simulation, and the exact test."""

from functools import partial

import numpy as np
from scipy import stats
from timing import best_of, report

from numeric.strategic.distribution import bandit
from numeric.strategic.rewards import Normal, opposite_coins
from numeric.strategic.significance import OrderTest
from numeric.strategic.simulation import simulate
from numeric.strategic.strategies import Proportional, Steering, Tracking


def distribution():
    generator = np.random.default_rng(0)
    y, q = 2 * generator.standard_normal(10**6), generator.random(10**5)
    for name, points in (("pdf", y), ("cdf", y), ("ppf", q)):
        normal = best_of(5, partial(getattr(stats.norm, name), points)).cpu
        for shape in ((-1, 0, 0), (1, 0.3, 0.7), (30, 0, 0), (-50, 1, 0)):
            ours = best_of(3, partial(getattr(bandit, name), points, *shape)).cpu
            yield f"{name}, {len(points):,} points", shape, ours, normal, ours / normal


def simulation(n=1000, runs=20_000):
    laws = {"coins": opposite_coins("0.6"), "normal": (Normal(1, 1), Normal(0, 1))}
    for name, arms in laws.items():
        for strategy in (Tracking("0.3"), Steering.knowing(*arms, n), Proportional("0.3")):
            timing = best_of(3, partial(simulate, strategy, *arms, n, runs))
            yield type(strategy).__name__, name, n * runs / timing.cpu


def size_and_power(p, n):
    test = OrderTest(*opposite_coins(p), n)
    return float(test.size), float(test.power)


def exact_test():
    for p, n in (("0.6", 25), ("0.6", 100), ("0.52", 1000), ("0.8", 1000)):
        timing = best_of(2, partial(size_and_power, p, n))
        yield p, n, *timing.result, timing.cpu


if __name__ == "__main__":
    report(("Function", "α, β, c", "CPU s", "scipy.stats.norm", "Ratio"), distribution())
    report(("Strategy", "Rewards", "Pulls per CPU second"), simulation())
    report(("p", "n", "True size", "True power", "CPU s"), exact_test())

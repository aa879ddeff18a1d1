"""The pictures of this paper, which the claims store and `bandit plot` draws."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from numeric.errors import InputError, require_count
from numeric.rationals import Exact
from numeric.strategic.lattice import MAX_ROUNDS, Array
from numeric.strategic.rates import rate
from numeric.strategic.rewards import Discrete, Rewards
from numeric.strategic.significance import OrderTest
from numeric.strategic.statistic import law_of_statistic, limit_of_statistic
from numeric.strategic.suprema import log_best_chance
from verify.outcomes import Plot, Series

ALPHAS = (-1, 0, 2)


def _points(law: Any, c: float) -> Array:
    """Where to draw a density: over nearly all of its mass, and at its corner."""
    low, high = law.ppf([2e-4, 1 - 2e-4])
    if high - low < 1e-4 * max(abs(low), abs(high)):  # a picture keeps seven digits
        raise InputError(f"a law near {low:.3g} is too narrow to draw so far from 0: shift it")
    y = np.linspace(low, high, 140)
    if high - low > 40:  # even steps would pass over the humps
        hump = np.linspace(-1, 7, 50)
        y = np.concatenate([y, low + hump, high - hump])
    return np.union1d(y, [np.clip(c, low, high)])


def densities(alphas: Sequence[float] = ALPHAS, beta: float = 0, c: float = 0) -> Plot:
    from numeric.strategic.distribution import bandit

    series = []
    for alpha in alphas:
        law = bandit(alpha, beta, c)
        y = _points(law, c)
        shape = "spike" if alpha < 0 else "binormal" if alpha > 0 else "normal"
        series.append(Series.of(f"α = {alpha:g} ({shape})", y, law.pdf(y)))
    title = f"The Bandit density for β = {beta:g} and c = {c:g}"
    return Plot(title=title, x_label="y", y_label="density", series=tuple(series))


def law_over_limit(better: Rewards, worse: Rewards, n: int, c: Exact = 0) -> Plot:
    series = []
    for name, arms in (("L better", (better, worse)), ("R better", (worse, better))):
        law, limit = law_of_statistic(*arms, n, c), limit_of_statistic(*arms, c)
        # Bins one win wide hold one state of each row of the lattice, so they do not alias.
        width, centre = float(law.lattice.value(0, 0, 1)), float(law.lattice.strategy.c)
        bins = np.rint((law.values - centre) / width).astype(int)
        heights = np.bincount(bins - bins.min(), law.masses) / width
        visible = np.flatnonzero(heights > 1e-3 * heights.max())
        shown = np.arange(visible[0], visible[-1] + 1)
        x = centre + width * (bins.min() + shown)
        y = _points(limit, centre)
        series += [
            Series.of(f"{name}, n = {n}", x, heights[shown], "steps"),
            Series.of(f"{name}, limit", y, limit.pdf(y), "dashed"),
        ]
    title = "The law of T over its limit"
    return Plot(title=title, x_label="T", y_label="density", series=tuple(series))


def convergence(better: Rewards, worse: Rewards, n: int, c: Exact = 0) -> Plot:
    require_count(n, "the horizon n", most=MAX_ROUNDS)
    sizes = sorted({max(n >> halvings, 1) for halvings in range(6)})
    series = []
    for name, arms in (("L better", (better, worse)), ("R better", (worse, better))):
        cdf = limit_of_statistic(*arms, c).cdf
        distances = [law_of_statistic(*arms, size, c).distance(cdf) for size in sizes]
        series.append(Series.of(name, sizes, distances))
    guide = [distances[0] * (sizes[0] / size) ** 0.5 for size in sizes]
    return Plot(
        title="How fast T approaches its limit",
        x_label="n",
        y_label="Kolmogorov distance",
        series=(*series, Series.of("n^−0.5", sizes, guide, "dashed")),
        log_x=True,
        log_y=True,
    )


def rate_function(better: Rewards, worse: Rewards, n: int) -> Plot:
    """I(x), and for discrete rewards −log ν_n/n of the half-line that starts at x."""
    require_count(n, "the horizon n", most=MAX_ROUNDS)
    if not (isinstance(better, Discrete) and isinstance(worse, Discrete)):
        reach = Fraction(3 * float(max(better.variance, worse.variance)) ** 0.5)
        low, high, points = worse.mean - reach, better.mean + reach, []
    else:
        low, high = min(*better.values, *worse.values), max(*better.values, *worse.values)
        middle = (better.mean + worse.mean) / 2

        def observed(x: Fraction) -> float:
            return -log_best_chance(better, worse, n, lambda s: (s - x) * (x - middle) >= 0) / n

        starts = [low + (high - low) * k / 10 for k in range(11)]
        points = [Series.of(f"−log ν_n/n at n = {n}", starts, map(observed, starts), "points")]
    xs = [(low + (high - low) * k / 50).limit_denominator(10**30) for k in range(51)]
    curve = Series.of("I(x)", xs, (rate(x, better, worse, digits=4) for x in xs))
    title = "The rate function is zero between the two means"
    return Plot(title=title, x_label="average reward x", y_label="rate", series=(curve, *points))


def power_curves(better: Rewards, worse: Rewards, n: int, level: Exact = "0.05") -> Plot:
    require_count(n, "the horizon n", most=MAX_ROUNDS)
    sizes = sorted({-(-n * k // 12) for k in range(1, 13)})
    papers = [OrderTest(better, worse, size, level, "paper") for size in sizes]
    at_level = [test.powers_at(test.level) for test in papers]
    printed = (1 - test.approximation.printed_miss() for test in papers)
    series = (
        Series.of("(4.1) as printed", sizes, printed, "dashed"),
        Series.of("the paper's test, not held to the level", sizes, (t.power for t in papers)),
        Series.of("its statistic, held to the level", sizes, (p.strategic for p in at_level)),
        Series.of("one arm, one-sided", sizes, (p.one_sided for p in at_level), "dashed"),
        Series.of("one arm, two-sided", sizes, (p.two_sided for p in at_level), "dashed"),
    )
    title = f"Printed and true power at level {float(papers[0].level):g}"
    return Plot(title=title, x_label="n", y_label="power", series=series)

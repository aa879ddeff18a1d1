"""Random priors, as functions of points in a unit cube.

Each number drawn is a short decimal, and the exact priors are rational functions of those. So
equal means are exactly equal, and any case can be solved again in fractions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Any

import numpy as np

from numeric.berry.priors import Measure, Prior
from numeric.berry.search.balls import Array, Balls, BetaArms
from numeric.berry.search.conjectures import Conjecture
from numeric.berry.search.domains import RandomBeta, RandomMeasures

DIGITS = 6
MOST_EXPONENT = 6
# Where the hypotheses allow both, the share of draws with equal means: the hard cases are there.
EQUAL_MEANS_SHARE = 0.75


def dimensions(domain: RandomBeta | RandomMeasures) -> int:
    return 5 if isinstance(domain, RandomBeta) else 5 + 2 * domain.atoms[-1]


def _short(values: Array) -> Array:
    """The floats nearest to decimals of DIGITS digits. Powers of ten to 1e22 are exact floats."""
    places = DIGITS - 1 - np.floor(np.log10(values))
    up, down = 10 ** places.clip(0, 22), 10 ** (-places).clip(0, 22)
    short: Array = np.round(values * up / down) * down / up
    return short


def _meant(values: Array) -> list[Fraction]:
    return [Fraction(repr(value)) for value in values.tolist()]


def wants_equal_means(conjecture: Conjecture, choice: Array) -> Array:
    """`choice` is a point's first coordinate."""
    order = conjecture.order("mean")
    return choice <= (1 if order == {0} else EQUAL_MEANS_SHARE if 0 in order else -1)


class BetaDraws:
    """Right priors (r, r') and left priors (k·r, k'·r'). The means are equal where k = k'."""

    def __init__(self, conjecture: Conjecture, domain: RandomBeta, points: Array) -> None:
        choice, size, tilt, *logs = points
        low, high = np.log([float(domain.low), float(domain.high)])
        logs = [low + (high - low) * each for each in logs]
        least, most = low - np.minimum(*logs), high - np.maximum(*logs)
        log_k = least + (most - least) * size
        self.level = conjecture.order("observations") == {0}
        equal_means = wants_equal_means(conjecture, choice)
        tilted = log_k + np.where(equal_means, 0, (high - low) * (2 * tilt - 1) ** 5)
        if self.level:
            log_k = log_k - tilted
        self.numbers = _short(np.exp([*logs, log_k, tilted]))

        parameters = self._parameters(*map(Balls.of, self.numbers))
        self.right, self.left = BetaArms(*parameters[:2]), BetaArms(*parameters[2:])
        inside = [((x - domain.low) * (domain.high - x)).signs == 1 for x in parameters]
        self.valid = np.all(inside, axis=0)
        self.ties = {"mean": equal_means, "observations": np.full(len(choice), self.level)}

    def _parameters(self, r: Any, r_prime: Any, k: Any, k_prime: Any) -> list[Any]:
        """If the hypotheses ask for N_R = N_L, that fixes l'."""
        return [r, r_prime, k * r, r + r_prime - k * r if self.level else k_prime * r_prime]

    def priors(self, index: int) -> tuple[Prior, Prior]:
        parameters = self._parameters(*_meant(self.numbers[:, index]))
        return Prior(*parameters[:2]), Prior(*parameters[2:])

    def sequences(self, length: int) -> tuple[list[Balls], list[Balls]]:
        def row(arm: BetaArms) -> list[Balls]:
            unit = Balls(1 / (arm.observations.mid + length), 0.0)  # it cancels, and stops overflow
            wins, losses, total = (
                _products([(first + i) * unit for i in range(length)])
                for first in (arm.successes, arm.failures, arm.observations)
            )
            return [win / total[-1] * loss for win, loss in zip(wins, losses[::-1], strict=True)]

        return row(self.right), row(self.left)


def _products(factors: Sequence[Balls]) -> list[Balls]:
    return list(accumulate(factors, mul, initial=Balls.of(1)))


@dataclass(frozen=True)
class _AtomArms:
    """Many priors on finite measures. Atoms run along the first axis of `points` and `masses`."""

    successes: Array
    failures: Array
    points: Balls
    masses: Balls

    def expected(self, values: Balls) -> Balls:
        return (self.masses * values).sum() / self.masses.sum()

    @property
    def observations(self) -> Array:
        return self.successes + self.failures

    @cached_property
    def mean(self) -> Balls:
        return self.expected(self.points)

    @cached_property
    def variance(self) -> Balls:
        return self.expected((self.points - self.mean) ** 2)


def _powers(points: Balls, successes: Array, failures: Array) -> Balls:
    """x^successes (1 − x)^failures."""
    result = Balls.of(np.ones_like(points.mid))
    for base, exponents in (points, successes), (1 - points, failures):
        for i in range(exponents.max(initial=0)):
            result = (result * base).where(i < exponents, result)
    return result


def _balancing_weight(points: Any, weights: Any, right: Any, left: Any) -> Any:
    """The weight of the last atom that makes the means equal, in any arithmetic.

    `right` and `left` turn weights into each arm's masses. With moments taken about the last
    point, the equation is linear.
    """
    offsets = points[:-1] - points[-1]
    on_right, on_left = (weights * right)[:-1], (weights * left)[:-1]
    right_moment, left_moment = (on_right * offsets).sum(), (on_left * offsets).sum()
    imbalance = right_moment * on_left.sum() - left_moment * on_right.sum()
    return imbalance / (left_moment * right[-1] - right_moment * left[-1])


def on_atoms(
    atoms: Sequence[tuple[Fraction, Fraction]], exponents: Sequence[int], *, balancing: bool
) -> tuple[Prior, Prior]:
    """Both priors. If `balancing`, the last atom gets the weight that makes their means equal."""
    r, r_prime, l, l_prime = exponents
    points, weights = np.array(atoms, object).T
    if balancing:
        right, left = points**r * (1 - points) ** r_prime, points**l * (1 - points) ** l_prime
        weights[-1] = _balancing_weight(points, weights, right, left)
    measure = Measure.finite(*zip(points, weights, strict=True))
    return Prior(r, r_prime, measure), Prior(l, l_prime, measure)


class MeasureDraws:
    """Measures of interior atoms, of which the last is weighted to make the means equal.

    Half of the draws lie near a two-point measure with equal means, where Δ_N is exactly 0.
    """

    def __init__(self, conjecture: Conjecture, domain: RandomMeasures, cube: Array) -> None:
        most = domain.atoms[-1]
        choice, count, nearness, *shifts = cube[:5]
        points, sizes = cube[5 : 5 + most].clip(1e-4, 1 - 1e-4), cube[5 + most :]
        counts = np.array(domain.atoms)[(count * len(domain.atoms)).astype(int) % len(domain.atoms)]
        self.used = np.arange(most)[:, None] < counts - 1
        self.used[-1] = True
        # Only the differences of the exponents matter, since the weights absorb the rest.
        shift = np.round(MOST_EXPONENT * (2 * np.array(shifts) - 1)).astype(int)
        self.exponents = np.concatenate([(-shift).clip(0), shift.clip(0)])
        self.equal_means = wants_equal_means(conjecture, choice)

        weights = 10 ** (-4 * sizes**2)
        near = (nearness > 0.5) & (shift.prod(axis=0) > 0)
        weights[2:] *= np.where(near, 10 ** (4 - 8 * nearness), 1)
        points[1] = np.where(near, _across_the_mode(points[0], *abs(shift)), points[1])
        self.points, self.weights = np.round(points, DIGITS), _short(weights)

        atoms, masses = Balls.of(self.points), Balls.of(self.weights * self.used)
        r, r_prime, l, l_prime = self.exponents
        right, left = _powers(atoms, r, r_prime), _powers(atoms, l, l_prime)
        last = _balancing_weight(atoms, masses, right, left)
        masses = last.where((np.arange(most)[:, None] == most - 1) & self.equal_means, masses)
        self.right = _AtomArms(r, r_prime, atoms, masses * right)
        self.left = _AtomArms(l, l_prime, atoms, masses * left)

        ordered = np.sort(np.where(self.used, self.points, np.nan), axis=0)
        distinct = ~(ordered[1:] == ordered[:-1]).any(axis=0)
        self.valid = distinct & shift.any(axis=0) & (masses[-1].signs == 1)
        self.ties = {"mean": self.equal_means, "observations": shift.sum(axis=0) == 0}

    def priors(self, index: int) -> tuple[Prior, Prior]:
        used, exponents = self.used[:, index], self.exponents[:, index].tolist()
        points, weights = _meant(self.points[used, index]), _meant(self.weights[used, index])
        atoms = [*zip(points, weights, strict=True)]
        return on_atoms(atoms, exponents, balancing=self.equal_means[index])

    def sequences(self, length: int) -> tuple[list[Balls], list[Balls]]:
        points = self.right.points
        wins, losses = _products([points] * length), _products([1 - points] * length)
        chances = [win * loss for win, loss in zip(wins, losses[::-1], strict=True)]
        return [*map(self.right.expected, chances)], [*map(self.left.expected, chances)]


def _across_the_mode(points: Array, successes: Array, failures: Array) -> Array:
    """The other point where x^successes (1 − x)^failures is the same, by bisection."""

    def height(x: Array) -> Array:
        logarithm: Array = successes * np.log(x) + failures * np.log1p(-x)
        return logarithm

    level, inner = height(points), successes / (successes + failures)
    outer = np.where(points < inner, 1 - 1e-4, 1e-4)
    for _ in range(20):
        middle = (inner + outer) / 2
        above = height(middle) > level
        inner, outer = np.where(above, middle, inner), np.where(above, outer, middle)
    return outer

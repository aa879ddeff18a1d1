"""The test of section 4.3: is the arm with the larger mean L (the null hypothesis), or R?"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from numeric.errors import InputError
from numeric.rationals import Exact, decimal_text, rational
from numeric.strategic import enclosures
from numeric.strategic.approximations import Approximation
from numeric.strategic.lattice import MAX_ROUNDS, SHORT, Chance, Lattice, Law, share_a_lattice
from numeric.strategic.logs import Pull, replay
from numeric.strategic.rewards import Discrete, Rewards, chance, moderate
from numeric.strategic.strategies import Steering
from numeric.strategic.surds import Surd

Method: TypeAlias = Literal["calibrated", "asymptotic", "paper"]

# A lattice law in doubles is within these of the truth, so a level is held despite rounding.
_RELATIVE_ERROR, _LOST_MASS = 1e-11, 1e-288


@dataclass(frozen=True)
class Decision:
    """`distance` is |T̂ − c|. An asymptotic p-value is an approximation at this n."""

    statistic: float
    distance: float
    critical: float
    p_value: Chance
    reject: bool
    asymptotic: bool


class Powers(NamedTuple):
    """The powers of three tests at one size, which each reaches by randomising on its boundary."""

    strategic: Chance
    one_sided: Chance
    two_sided: Chance


class OrderTest:
    """Play `strategy` for n rounds, and reject if T̂ ends farther than `critical` from c.

    The two reward laws are known, and c is the midpoint of their means. The methods:

    - "calibrated" takes the critical value from the law of T̂ at this n, so its size is at most
      the level. That needs two-point rewards; for others it becomes "asymptotic".
    - "asymptotic" takes it from the limit law, widened by sₙ = 1 + σ/√n.
    - "paper" takes z_α from the limit law. Its size exceeds the level at moderate n.

    Chances are fractions up to n = 64, and floats beyond.

    >>> from numeric.strategic.rewards import opposite_coins
    >>> test = OrderTest(*opposite_coins("0.6"), n=25)
    >>> print(f"{float(test.size):.4f} {float(test.power):.4f}")
    0.0483 0.6196
    """

    def __init__(
        self,
        better: Rewards,
        worse: Rewards,
        n: int,
        level: Exact = "0.05",
        method: Method = "calibrated",
    ) -> None:
        if method not in get_args(Method):
            raise InputError(f"the test must be calibrated, asymptotic or paper, not {method!r}")
        self.strategy = Steering.testing(better, worse, n)
        self.better, self.worse = better, worse
        self.n = self.strategy.n
        self.level = moderate(chance(level, "the level"), "the level")
        self.two_point = share_a_lattice(better, worse)
        self.method = "asymptotic" if method == "calibrated" and not self.two_point else method
        self.asymptotic = self.method != "calibrated"
        if self.asymptotic and better.variance != worse.variance:
            variances = " and ".join(decimal_text(arm.variance, 6) for arm in (better, worse))
            need = f"an asymptotic test needs equal variances, not {variances}"
            if method == "calibrated":
                need = f"calibration needs two rewards on each arm, equally far apart, and {need}"
            raise InputError(need)
        if not self.asymptotic and n > MAX_ROUNDS:
            raise InputError(
                f"the calibrated test reaches n = {MAX_ROUNDS:,}, not {n:,}: use the asymptotic one"
            )
        half_gap = better.mean - self.strategy.c
        self.approximation = Approximation(half_gap, self.strategy.variance, n, self.level)

    @cached_property
    def null(self) -> Law:
        """The law of T̂ if L is the better arm."""
        return self._law(self.better, self.worse)

    @cached_property
    def alternative(self) -> Law:
        return self._law(self.worse, self.better)

    def _law(self, left: Rewards, right: Rewards) -> Law:
        if not (self.two_point and isinstance(left, Discrete) and isinstance(right, Discrete)):
            raise InputError(
                "the true size and power need two rewards on each arm, equally far apart; "
                "for other rewards, simulate"
            )
        return Lattice(left, right, self.strategy).law(exact=self.n <= SHORT)

    @cached_property
    def critical(self) -> Surd:
        if not self.asymptotic:
            return self._least_radius(self.level)
        zero, alpha = Fraction(0), -self.approximation.half_gap / self._widening
        z = enclosures.refine(lambda: -enclosures.ppf(self.level / 2, alpha, zero, zero), 128)
        return Surd(self._widening * enclosures.midpoint(z))

    @cached_property
    def _widening(self) -> Fraction:
        return Fraction(1 if self.method == "paper" else float(self.approximation.noise_scale()))

    @cached_property
    def size(self) -> Chance:
        """The true chance, at this n, of rejecting when L is the better arm."""
        return self.null.beyond(self.critical)

    @cached_property
    def power(self) -> Chance:
        """The true chance, at this n, of rejecting when R is the better arm."""
        return self.alternative.beyond(self.critical)

    def p_value(self, distance: Surd) -> Chance:
        """P(|T̂ − c| ≥ distance) under the null hypothesis, by this test's method."""
        if not self.asymptotic:
            return _at_least(self.null.beyond(distance, inclusive=True))
        radius, alpha = distance / self._widening, -self.approximation.half_gap / self._widening
        tail = enclosures.refine(
            lambda: enclosures.outside(radius.ball(), enclosures.ball(alpha)), 56
        )
        return max(float(tail), _LOST_MASS)

    def decide(self, pulls: Iterable[Pull]) -> Decision:
        """Test a log of (arm, reward) pairs. One that did not follow the strategy is refused."""
        tally = replay(self.strategy, pulls, (self.better, self.worse))
        if tally.rounds < self.n:
            raise InputError(f"the log has {tally.rounds} of the {self.n} rounds that were planned")
        statistic = self.strategy.statistic(tally)
        distance = abs(statistic - self.strategy.c)
        reject = (distance - self.critical).sign > 0
        sizes = float(statistic), float(distance), float(self.critical)
        return Decision(*sizes, self.p_value(distance), reject, self.asymptotic)

    def powers_at(self, size: Exact | float) -> Powers:
        """This statistic beside the one-sided and two-sided tests that only ever pull L."""
        size = size if isinstance(size, float) else rational(size, "the size")
        if not 0 <= size <= 1:
            raise InputError(f"the size must lie in [0, 1], not {size}")
        radius = self._least_radius(size)
        laws = self.null, self.alternative
        beyond = [law.beyond(radius) for law in laws]
        edge = [
            law.chance(law.outside(radius, inclusive=True) ^ law.outside(radius)) for law in laws
        ]
        return Powers(
            _power(size, (beyond, edge)),
            self._single_arm_power(size, lambda excess: -excess),
            self._single_arm_power(size, abs),
        )

    def _least_radius(self, size: Chance) -> Surd:
        """The least r with P(|T̂ − c| > r) ≤ size. Doubles propose it, and surds confirm it."""
        law, c = self.null, self.strategy.c
        order = np.argsort(-abs(law.values - float(c)))
        guess = np.searchsorted(np.cumsum(law.masses[order]), float(size), "right")
        candidates = order[np.argsort(abs(np.arange(len(order)) - guess), kind="stable")]
        while len(candidates):
            radius = abs(law.value(candidates[0]) - c)
            if _at_least(law.beyond(radius)) > size and law.outside(radius).any():
                candidates = candidates[law.outside(radius)[candidates]]
                continue
            least, edge = radius, law.outside(radius, inclusive=True)
            if _at_least(law.chance(edge)) > size:
                break
            candidates = candidates[~edge[candidates]]
        return least

    def _single_arm_power(self, size: Chance, extremity: Callable[[Fraction], Fraction]) -> Chance:
        """Reject where the total's excess over its null mean is most extreme."""
        groups: dict[Fraction, list[Chance]] = defaultdict(lambda: [0, 0])
        for hypothesis, arm in enumerate((self.null.lattice.left, self.null.lattice.right)):
            step = np.array(arm.chances, object if self.n <= SHORT else float)
            masses = step
            for _ in range(self.n - 1):
                masses = np.convolve(masses, step)
            low, high = arm.values
            for wins, mass in enumerate(masses.tolist()):
                excess = self.n * (low - self.better.mean) + wins * (high - low)
                groups[extremity(excess)][hypothesis] += mass
        return _power(size, (groups[key] for key in sorted(groups, reverse=True)))


def _at_least(tail: Chance) -> Chance:
    """A bound from above on the chance that `tail` stands for."""
    if isinstance(tail, Fraction):
        return tail
    return min(tail * (1 + _RELATIVE_ERROR) + _LOST_MASS, 1.0)


def _power(size: Chance, outcomes: Iterable[Iterable[Chance]]) -> Chance:
    """Spend `size` on outcomes in turn. Each has its chance under the null and the alternative."""
    power = 0
    for null, alternative in outcomes:
        if null > size:
            return power + alternative * size / null
        size, power = size - null, power + alternative
    return min(power, 1)

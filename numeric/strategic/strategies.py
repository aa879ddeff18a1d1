"""The paper's three strategies, as exact rules that can be stepped with live rewards."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Self

from numeric.errors import InputError, require_count
from numeric.rationals import Exact, decimal_text, rational
from numeric.strategic.rewards import MAX_SIZE, Rewards, moderate, positive
from numeric.strategic.surds import Surd


class Arm(StrEnum):
    LEFT = "L"
    RIGHT = "R"


class Tally(NamedTuple):
    """All that these strategies remember of the past."""

    left_pulls: int = 0
    right_pulls: int = 0
    left_total: Fraction = Fraction(0)
    right_total: Fraction = Fraction(0)

    @property
    def rounds(self) -> int:
        return self.left_pulls + self.right_pulls

    @property
    def total(self) -> Fraction:
        return self.left_total + self.right_total

    def after(self, arm: Arm, reward: Fraction) -> "Tally":
        left, right, left_total, right_total = self
        if arm is Arm.LEFT:
            return Tally(left + 1, right, left_total + reward, right_total)
        return Tally(left, right + 1, left_total, right_total + reward)


class Strategy(ABC):
    @abstractmethod
    def pulls_left(self, tally: Tally) -> bool:
        """Whether the next round takes arm L."""

    def arm(self, tally: Tally) -> Arm:
        return Arm.LEFT if self.pulls_left(tally) else Arm.RIGHT

    def start(self) -> "Play":
        return Play(self)


class Play:
    """One run of a strategy: pull `arm`, then `observe` what it paid.

    >>> play = Proportional("2/3").start()
    >>> "".join(play.observe(0) for _ in range(9))
    'LRLRLLRLL'
    """

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy
        self.tally = Tally()

    @property
    def arm(self) -> Arm:
        """The arm to pull next."""
        return self.strategy.arm(self.tally)

    def observe(self, reward: Exact) -> Arm:
        """Record the reward of `arm`, and return the arm that paid it."""
        arm = self.arm
        self.tally = self.tally.after(arm, rational(reward, "the reward"))
        return arm


def _share(value: Exact, name: str) -> Fraction:
    share = rational(value, name)
    if not 0 <= share <= 1:
        raise InputError(f"{name} must lie in [0, 1], not {value}")
    return moderate(share, name)


@dataclass(init=False)
class Tracking(Strategy):
    """θ^γ of section 5.2: the arm that looks better gets a share γ of the pulls.

    Rounds 2^i − 1 always take L and rounds 2^i take R, so that both means are learnt.
    """

    gamma: Fraction

    def __init__(self, gamma: Exact) -> None:
        self.gamma = _share(gamma, "gamma")

    def pulls_left(self, tally: Tally) -> bool:
        left, right, left_total, right_total = tally
        coming = tally.rounds + 1
        if (coming + 1).bit_count() == 1:
            return True
        if coming.bit_count() == 1:
            return False
        if left_total * right >= right_total * left:
            return left < self.gamma * tally.rounds
        return right >= self.gamma * tally.rounds


@dataclass(init=False)
class Proportional(Strategy):
    """θ^α of section 5.4: arm L gets a share α of the pulls, whatever the rewards."""

    alpha: Fraction

    def __init__(self, alpha: Exact) -> None:
        self.alpha = _share(alpha, "alpha")

    def pulls_left(self, tally: Tally) -> bool:
        if tally.rounds < 2:
            return tally.rounds == 0
        return tally.left_pulls < self.alpha * tally.rounds


@dataclass(init=False)
class Steering(Strategy):
    """θ^{n,c} of (3.7): take L while the statistic is at or below a line that ends at c.

    The statistic subtracts `left_mean` and `right_mean` from the rewards. It is T of (3.6) if
    those are the true means, and T̂ of (3.13) if they are the null hypothesis.

    >>> play = Steering(4, left_mean="0.6", right_mean="-0.6", variance="0.64").start()
    >>> [str(play.observe(reward)) for reward in (1, -1, -1, 1)]
    ['L', 'R', 'L', 'L']
    >>> float(play.strategy.statistic(play.tally))
    -0.75
    """

    n: int
    left_mean: Fraction
    right_mean: Fraction
    variance: Fraction
    c: Fraction

    def __init__(
        self, n: int, left_mean: Exact, right_mean: Exact, variance: Exact, c: Exact = 0
    ) -> None:
        self.n = require_count(n, "the horizon n", most=MAX_SIZE)
        self.left_mean = rational(left_mean, "the mean of L")
        self.right_mean = rational(right_mean, "the mean of R")
        self.variance = positive(variance, "the variance")
        self.c = moderate(c, "c")

    @classmethod
    def knowing(cls, left: Rewards, right: Rewards, n: int, c: Exact = 0) -> Self:
        """The strategy that is told these arms' means and their common variance."""
        if left.variance != right.variance:
            raise InputError(
                f"the arms must share one variance, not {left.variance} and {right.variance}"
            )
        return cls(n, left.mean, right.mean, left.variance, c)

    @classmethod
    def testing(cls, better: Rewards, worse: Rewards, n: int) -> Self:
        """The test's strategy: it supposes that L is the better arm, and aims between the means.

        Unequal variances are averaged, since calibration is valid whatever σ it is told.
        """
        if better.mean <= worse.mean:
            means = " and ".join(decimal_text(arm.mean, 6) for arm in (better, worse))
            raise InputError(f"the better arm must have the larger mean, but the means are {means}")
        strategy = cls(n, better.mean, worse.mean, (better.variance + worse.variance) / 2)
        strategy.c = (better.mean + worse.mean) / 2
        return strategy

    @cached_property
    def noise_weight(self) -> Surd:
        """1/(σ√n)."""
        return Surd.root(1 / (self.n * self.variance))

    def statistic(self, tally: Tally) -> Surd:
        expected = self.left_mean * tally.left_pulls + self.right_mean * tally.right_pulls
        return self.noise_weight * (tally.total - expected) + tally.total / self.n

    def threshold(self, rounds: int) -> Fraction:
        return self.c - Fraction(self.n - rounds, 2 * self.n) * (self.left_mean + self.right_mean)

    def pulls_left(self, tally: Tally) -> bool:
        if tally.rounds >= self.n:
            raise InputError(f"the strategy was planned for {self.n} rounds, and they are over")
        return (self.statistic(tally) - self.threshold(tally.rounds)).sign <= 0

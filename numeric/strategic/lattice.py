"""The law of T or T̂ at finite n, for arms that each pay one of two rewards.

If both arms' rewards lie equally far apart, the statistic depends only on the number of L pulls
and the number of wins. Every comparison with a threshold is exact, ties included.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from numeric.errors import InputError, require_count, require_memory
from numeric.strategic.rewards import Discrete, Rewards
from numeric.strategic.strategies import Steering, Tally
from numeric.strategic.surds import Operand, Surd

Array: TypeAlias = NDArray[Any]
# A Fraction from an exact law, and otherwise a float.
Chance: TypeAlias = Any

MAX_ROUNDS = 5000
MAX_EXACT_ROUNDS = 400
FLOOR = 1e-300
# Up to here the interpreter is done before numba has loaded.
SHORT = 64


def share_a_lattice(*arms: Rewards) -> bool:
    """Whether each arm has two rewards, equally far apart on all of them."""
    pairs = [arm.values for arm in arms if isinstance(arm, Discrete) and len(arm.values) == 2]
    return len(pairs) == len(arms) and len({high - low for low, high in pairs}) == 1


@dataclass(frozen=True)
class Lattice:
    """A strategy θ^{n,c} played on two arms, whose means need not be those that it was told.

    >>> from numeric.strategic.rewards import coin
    >>> better, worse = coin("0.6"), coin("0.4")
    >>> strategy = Steering.knowing(better, worse, n=2)
    >>> null, alternative = Lattice(better, worse, strategy), Lattice(worse, better, strategy)
    >>> null.law(exact=True).beyond(2), alternative.law(exact=True).beyond(2)
    (Fraction(2, 5), Fraction(3, 5))
    >>> [round(law.expect(abs), 4) for law in null.rounds()]
    [0.0, 1.1928, 1.0928]
    """

    left: Discrete
    right: Discrete
    strategy: Steering

    def __post_init__(self) -> None:
        require_count(self.strategy.n, "the horizon n of a lattice law", most=MAX_ROUNDS)
        if not share_a_lattice(self.left, self.right):
            raise InputError("each arm must have two rewards, equally far apart on both arms")

    def value(self, m: int, left_pulls: int, wins: int) -> Surd:
        """The statistic after m rounds, exactly."""
        (left_low, left_high), (right_low, _) = self.left.values, self.right.values
        # Only the sum of the two totals matters, so every win is booked on the left.
        left_total = left_low * left_pulls + (left_high - left_low) * wins
        tally = Tally(left_pulls, m - left_pulls, left_total, right_low * (m - left_pulls))
        return self.strategy.statistic(tally)

    @cached_property
    def _steps(self) -> tuple[Surd, Surd, Surd]:
        """The statistic is linear in m, the L pulls and the wins, with these coefficients."""
        return self.value(1, 0, 0), self.value(0, 1, 0), self.value(0, 0, 1)

    def values(self, m: int, left_pulls: Array, wins: Array) -> Array:
        """The statistic after m rounds, in floating point."""
        per_round, per_left_pull, per_win = map(float, self._steps)
        return per_round * m + per_left_pull * left_pulls + per_win * wins

    @cached_property
    def _in_wins(self) -> tuple[Surd, Surd, Surd]:
        per_round, per_left_pull, per_win = self._steps
        return Surd(Fraction(1)) / per_win, -per_round / per_win, -per_left_pull / per_win

    def most_wins(self, m: int, bound: Operand, *, strict: bool = False) -> Array:
        """For each number of L pulls, the most wins that keep the statistic ≤ bound, or < it."""
        unit, per_round, step = self._in_wins
        start = unit * bound + per_round * m
        origin, slope = float(start), float(step)
        estimates = origin + slope * np.arange(m + 1)
        wins = np.floor(estimates).clip(-1, m).astype(np.int64)
        close = abs(estimates - np.rint(estimates)) <= 1e-14 * (abs(origin) + m * abs(slope))
        for pulls in np.flatnonzero(close).tolist():
            edge = start + step * pulls
            wins[pulls] = min(max(-math.floor(-edge) - 1 if strict else math.floor(edge), -1), m)
        return wins

    def rounds(self, *, exact: bool = False) -> Iterator["Law"]:
        """The laws after 0, 1, ..., n rounds."""
        return (snapshot() for snapshot in self._walk(exact))

    def law(self, *, exact: bool = False) -> "Law":
        """The law after all n rounds, in fractions if `exact`.

        In floating point each probability has a relative error below 1e-11, and states of mass
        under `FLOOR` may be dropped, which loses less than 1e-288 in all.
        """
        *_, snapshot = self._walk(exact)
        return snapshot()

    def weights(self, exact: bool) -> tuple[tuple[Any, ...], int]:
        """The chances that L loses and wins and that R does, and the scale that they carry."""
        chances = (*self.left.chances, *self.right.chances)
        if not exact:
            return tuple(map(float, chances)), 1
        require_count(self.strategy.n, "the horizon n of an exact law", most=MAX_EXACT_ROUNDS)
        scale = math.lcm(*(chance.denominator for chance in chances))
        return tuple(int(chance * scale) for chance in chances), scale

    def _walk(self, exact: bool) -> Iterator[Callable[[], "Law"]]:
        n = self.strategy.n
        weights, scale = self.weights(exact)
        require_memory(16 * n * n, f"the law at n = {n}")
        mass = np.zeros((n + 2, n + 1), object if exact else float)
        first, last = np.full(n + 1, n + 1), np.full(n + 1, -1)
        mass[0, 0], first[0], last[0] = 1, 0, 0
        advance = _advance if exact or n <= SHORT else _compiled_advance()

        def snapshot() -> Law:
            left_pulls, wins = np.nonzero(mass[: m + 1, : m + 1])
            return Law(self, m, left_pulls, wins, mass[left_pulls, wins], scale**m)

        for m in range(n + 1):
            yield snapshot
            if m < n:
                cuts = self.most_wins(m, self.strategy.threshold(m))
                advance(mass, first, last, cuts, weights, 0 if exact else FLOOR)


@dataclass(frozen=True, eq=False)
class Law:
    """The states that m rounds can reach. Each has the probability weight/scale."""

    lattice: Lattice
    m: int
    left_pulls: Array
    wins: Array
    weights: Array
    scale: int

    @cached_property
    def values(self) -> Array:
        """The statistic in each state, in floating point."""
        return self.lattice.values(self.m, self.left_pulls, self.wins)

    @cached_property
    def masses(self) -> Array:
        """The probability of each state, in floating point."""
        return np.asarray(self.weights / self.scale, float)

    @property
    def pulls_left(self) -> Array:
        """Whether the strategy takes L next, in each state."""
        return self.at_most(self.lattice.strategy.threshold(self.m))

    def value(self, state: int) -> Surd:
        return self.lattice.value(self.m, int(self.left_pulls[state]), int(self.wins[state]))

    def at_most(self, bound: Operand, *, strict: bool = False) -> Array:
        """Which states have a statistic ≤ bound, or < it."""
        return self.wins <= self.lattice.most_wins(self.m, bound, strict=strict)[self.left_pulls]

    def chance(self, states: Array) -> Chance:
        total = self.weights[states].sum()
        if self.weights.dtype == object:
            return Fraction(total, self.scale)
        return float(total if total < 0.5 else 1 - self.weights[~states].sum())

    def between(self, low: Operand, high: Operand) -> Chance:
        """P(low ≤ T ≤ high)."""
        return self.chance(self.at_most(high) & ~self.at_most(low, strict=True))

    def outside(self, radius: Operand, *, inclusive: bool = False) -> Array:
        """Which states have |T − c| > radius, or |T − c| ≥ radius."""
        c = self.lattice.strategy.c
        below = self.at_most(-radius + c, strict=not inclusive)
        return below | ~self.at_most(radius + c, strict=inclusive)

    def beyond(self, radius: Operand, *, inclusive: bool = False) -> Chance:
        """The chance of the states `outside`."""
        return self.chance(self.outside(radius, inclusive=inclusive))

    def expect(self, function: Callable[[Array], Array]) -> float:
        """E function(T), in floating point."""
        return float((self.masses * function(self.values)).sum())

    def distance(self, cdf: Callable[[Array], Array]) -> float:
        """The Kolmogorov distance from a continuous law, in floating point."""
        return kolmogorov_distance(self.values, self.masses, cdf)


def kolmogorov_distance(values: Array, masses: Array, cdf: Callable[[Array], Array]) -> float:
    order = np.argsort(values)
    excess = np.cumsum(masses[order]) - cdf(values[order])
    return float(max(excess.max(), (masses[order] - excess).max()))


def _advance(
    mass: Array, first: Array, last: Array, cuts: Array, weights: tuple[Any, ...], floor: float
) -> None:
    """Play one round in place. The last row of `mass` is scratch space.

    Row l is zero outside first[l] ≤ wins ≤ last[l], and takes arm L up to cuts[l] wins.
    """
    left_loses, left_wins, right_loses, right_wins = weights
    spare = mass[-1]
    for l in range(len(cuts) - 1, -1, -1):
        row, next_row = mass[l], mass[l + 1]
        low, high, cut = first[l], last[l], cuts[l]
        while low <= high and row[low] <= floor:
            row[low] = 0
            low += 1
        while low <= high and row[high] <= floor:
            row[high] = 0
            high -= 1
        split = min(max(cut + 1, low), high + 1)
        first[l], last[l] = len(row), -1
        # Loops over whole slices are the ones that the compiler vectorises.
        if low <= split <= high:
            stay = row[split : high + 2]
            before, after = stay[:-1], stay[1:]
            for k in range(len(after)):
                spare[k] = before[k] * right_wins + after[k] * right_loses
            for k in range(len(after)):
                after[k] = spare[k]
            stay[0] *= right_loses
            first[l], last[l] = split, high + 1
        if low < split:
            leave, lose, win = row[low:split], next_row[low:], next_row[low + 1 :]
            for k in range(len(leave)):
                lose[k] += leave[k] * left_loses
            for k in range(len(leave)):
                win[k] += leave[k] * left_wins
                leave[k] = 0
            first[l + 1], last[l + 1] = min(first[l + 1], low), max(last[l + 1], split)


@cache
def _compiled_advance() -> Callable[..., None]:
    """Exact laws run the same loop on Python's integers, and so never wait for numba."""
    from numeric.compiling import compiled

    return compiled(_advance)

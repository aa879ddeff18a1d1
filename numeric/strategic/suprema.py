"""Suprema over all strategies, by backward induction."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from numeric.errors import InputError, require_count
from numeric.strategic.lattice import Array, Lattice
from numeric.strategic.rewards import Discrete

Event = Callable[[Fraction], bool]

MAX_STATES = 10**9


def best_expectation(lattice: Lattice, function: Callable[[Array], Array]) -> float:
    """sup E function(T) over all strategies, for the lattice's arms and statistic."""
    n = lattice.strategy.n
    (left_loses, left_wins, right_loses, right_wins), _ = lattice.weights(exact=False)
    counts = np.arange(n + 1)
    value = function(lattice.values(n, counts[:, None], counts))
    for _ in range(n):
        left = left_loses * value[1:, :-1] + left_wins * value[1:, 1:]
        right = right_loses * value[:-1, :-1] + right_wins * value[:-1, 1:]
        value = np.maximum(left, right, out=left)
    return float(value[0, 0])


def best_chance(left: Discrete, right: Discrete, n: int, event: Event) -> Fraction:
    """ν_n: the largest chance, over all strategies, that the average reward is in `event`.

    >>> from numeric.strategic.rewards import coin
    >>> best_chance(coin("0.6"), coin("0.4"), 2, lambda average: abs(average) >= 1)
    Fraction(3, 5)
    """
    scale = math.lcm(*(p.denominator for p in (*left.chances, *right.chances)))
    value = _inside(left, right, n, event).astype(int).astype(object)
    best = _induct(left, right, n, value, lambda p, later: int(p * scale) * later, np.add)
    return Fraction(best, scale**n)


def log_best_chance(
    left: Discrete, right: Discrete, n: int, event: Event, *, pick: np.ufunc = np.maximum
) -> float:
    """log ν_n in floating point. With `pick=np.minimum`, the log of the smallest chance."""
    value = np.where(_inside(left, right, n, event), 0, -np.inf)
    return float(
        _induct(left, right, n, value, lambda p, later: math.log(p) + later, np.logaddexp, pick)
    )


def _grid(left: Discrete, right: Discrete) -> tuple[Fraction, Fraction, int]:
    """The lowest reward, the spacing of a grid that holds them all, and the steps that it spans."""
    values = sorted({*left.values, *right.values})
    scale = math.lcm(*(value.denominator for value in values))
    spacing = Fraction(math.gcd(*(int((v - values[0]) * scale) for v in values)) or 1, scale)
    return values[0], spacing, int((values[-1] - values[0]) / spacing)


def _inside(left: Discrete, right: Discrete, n: int, event: Event) -> Array:
    lowest, spacing, span = _grid(left, right)
    if require_count(n, "the horizon n") ** 2 * span > MAX_STATES or n * span > 10**6:
        raise InputError(f"n = {n} is too large for rewards that span {span:,} grid steps")
    return np.array([event(lowest + spacing * k / n) for k in range(n * span + 1)], bool)


def _induct(
    left: Discrete,
    right: Discrete,
    n: int,
    value: Array,
    weigh: Callable[[Fraction, Array], Array],
    add: np.ufunc,
    pick: np.ufunc = np.maximum,
) -> Any:
    """The state is the total reward, counted in grid steps."""
    lowest, spacing, span = _grid(left, right)
    arms = [[(int((v - lowest) / spacing), p) for v, p in arm.atoms] for arm in (left, right)]
    for _ in range(n):
        size = len(value) - span
        value = pick(
            *(reduce(add, (weigh(p, value[k : k + size]) for k, p in arm)) for arm in arms)
        )
    return value[0]

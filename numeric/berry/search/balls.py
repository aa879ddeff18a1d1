"""Arrays of float64 midpoints and radii that enclose real numbers, through every rounding."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from numeric.berry.enclosure import UNIT_ROUNDOFF, Enclosure

Array: TypeAlias = NDArray[Any]

# The sign of a ball that holds 0, or that overflowed.
OPEN = 2

# A radius takes under 16 roundings to compute, and a few results that may underflow.
_SLACK = 1 + 32 * UNIT_ROUNDOFF
_UNDERFLOW = 1e-300


@dataclass(frozen=True)
class Balls:
    """Each true value lies within `radius` of `mid`. Use it under `np.errstate(all="ignore")`.

    >>> third = Balls.of(np.array([1, 1, 1])) / 3
    >>> (third - Balls.of(np.array([0.3, 1 / 3, 0.4]))).signs
    array([ 1,  2, -1])
    """

    mid: Any
    radius: Any

    __array_ufunc__ = None

    @classmethod
    def of(cls, value: Any) -> "Balls":
        """Exact numbers, or floats that are the nearest to the numbers meant."""
        if isinstance(value, Balls):
            return value
        values = np.asarray(value)
        nearest = np.vectorize(nearest_float, [float])(values) if values.dtype == object else values
        return _rounded(nearest.astype(float, copy=False), 0)

    @classmethod
    def around(cls, enclosures: Sequence[Enclosure]) -> "Balls":
        mids = np.array([nearest_float(each.midpoint) for each in enclosures])
        return _rounded(mids, np.array([nearest_float(each.radius) for each in enclosures]))

    def __getitem__(self, index: Any) -> "Balls":
        return Balls(self.mid[index], self.radius[index])

    def __neg__(self) -> "Balls":
        return Balls(-self.mid, self.radius)

    def __abs__(self) -> "Balls":
        return Balls(abs(self.mid), self.radius)

    def __add__(self, other: Any) -> "Balls":
        other = Balls.of(other)
        return _rounded(self.mid + other.mid, self.radius + other.radius)

    def __sub__(self, other: Any) -> "Balls":
        other = Balls.of(other)
        return _rounded(self.mid - other.mid, self.radius + other.radius)

    def __rsub__(self, other: Any) -> "Balls":
        return Balls.of(other) - self

    def __mul__(self, other: Any) -> "Balls":
        other = Balls.of(other)
        spread = abs(self.mid) * other.radius + self.radius * (abs(other.mid) + other.radius)
        return _rounded(self.mid * other.mid, spread)

    def __truediv__(self, other: Any) -> "Balls":
        other = Balls.of(other)
        quotient = self.mid / other.mid
        least = np.maximum(abs(other.mid) - other.radius, 0)
        return _rounded(
            quotient, (self.radius + (abs(quotient) + _UNDERFLOW) * other.radius) / least
        )

    def __pow__(self, power: int) -> "Balls":
        return reduce(Balls.__mul__, [self] * power)

    __radd__, __rmul__ = __add__, __mul__

    def sum(self) -> "Balls":
        """Along the first axis."""
        terms = len(self.mid)
        spread = (self.radius + terms * UNIT_ROUNDOFF * abs(self.mid)).sum(axis=0)
        return _rounded(self.mid.sum(axis=0), spread * (1 + 4 * terms * UNIT_ROUNDOFF))

    def spread_to(self, shape: tuple[int, ...]) -> "Balls":
        return Balls(np.broadcast_to(self.mid, shape), np.broadcast_to(self.radius, shape))

    def where(self, condition: Array, otherwise: Any) -> "Balls":
        other = Balls.of(otherwise)
        return Balls(
            np.where(condition, self.mid, other.mid), np.where(condition, self.radius, other.radius)
        )

    @property
    def signs(self) -> Array:
        return np.where(self.mid > self.radius, 1, np.where(-self.mid > self.radius, -1, OPEN))


def nearest_float(value: Any) -> float:
    return float(value) if abs(value) < 1e308 else math.inf if value > 0 else -math.inf


def _rounded(mid: Any, spread: Any) -> Balls:
    return Balls(mid, (spread + UNIT_ROUNDOFF * abs(mid)) * _SLACK + _UNDERFLOW)


@dataclass(frozen=True)
class BetaArms:
    """Many beta priors at once, in the arithmetic of their parameters."""

    successes: Any
    failures: Any

    @property
    def observations(self) -> Any:
        return self.successes + self.failures

    @property
    def mean(self) -> Any:
        return self.successes / self.observations

    @property
    def variance(self) -> Any:
        total = self.observations
        return self.successes * self.failures / (total * total * (total + 1))

"""The two arithmetics in which risks are evaluated, and the exact integers beneath both."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = tuple[tuple[Fraction, ...], ...]
# A float, or rigorously a Fraction, which gives way to a ball once a square root is irrational.
Number: TypeAlias = Any


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """`ratio` divides integers. Each operation takes arrays as well as single numbers."""

    dtype: type[Any]
    ratio: Callable[[Any, int], Any]
    root: Callable[[Any], Any]
    maximum: np.ufunc
    minimum: np.ufunc

    def number(self, value: Fraction | fmpq | int) -> Number:
        return self.ratio(int(value.numerator), int(value.denominator))

    def matrix(self, rows: Sequence[Sequence[Fraction]]) -> Array:
        return np.array([[self.number(entry) for entry in row] for row in rows], self.dtype)


def _float_ratio(numerators: Any, denominator: int) -> Any:
    if not isinstance(numerators, np.ndarray):
        return numerators / denominator
    exact = numerators.astype(object) if denominator >> 63 else numerators
    return np.asarray(exact / denominator, float)


def _root(square: fmpq | int) -> fmpq | arb:
    square = fmpq(square)
    root = fmpq(square.p.isqrt(), square.q.isqrt())
    return root if root * root == square else arb(square).sqrt()


def _extreme(of_rationals: Callable[..., Any], of_balls: Callable[..., arb]) -> Any:
    """Balls that overlap cannot be ordered, so their maximum is a new ball."""

    def extreme(x: Any, y: Any) -> Any:
        if isinstance(x, arb) or isinstance(y, arb):
            return of_balls(arb(x), arb(y))
        return of_rationals(x, y)

    return np.frompyfunc(extreme, 2, 1)


FLOATS = Arithmetic(float, _float_ratio, np.sqrt, np.maximum, np.minimum)
RIGOROUS = Arithmetic(
    object,
    lambda numerators, denominator: np.frompyfunc(lambda n: fmpq(n, denominator), 1, 1)(numerators),
    np.frompyfunc(_root, 1, 1),
    _extreme(max, arb.max),
    _extreme(min, arb.min),
)


def to_python(value: Any) -> Number:
    """A result as callers get it: a Fraction, a float or a ball."""
    if isinstance(value, fmpq | int):
        return Fraction(int(value.numerator), int(value.denominator))
    return value if isinstance(value, arb) else float(value)


class Scaled(NamedTuple):
    """A rational matrix as integers over one denominator, so that sums and ties are exact."""

    integers: Array
    denominator: int

    @classmethod
    def of(cls, rows: Any) -> "Scaled":
        denominator = math.lcm(*(entry.denominator for row in rows for entry in row))
        integers = [[int(entry * denominator) for entry in row] for row in rows]
        return cls(np.array(integers, object), denominator)

    def power(self, exponent: int) -> "Scaled":
        """The Kronecker power."""
        integers = np.ones((1, 1), object)
        for _ in range(exponent):
            integers = np.kron(integers, self.integers)
        return Scaled(integers, self.denominator**exponent)

    @property
    def largest(self) -> int:
        return int(abs(self.integers).max())

    def for_sums(self, weight: int) -> Array:
        """Machine integers, unless sums of this total weight or their differences may overflow."""
        fits = max(self.largest, 1) * weight < 2**62
        return self.integers.astype(np.int64) if fits else self.integers

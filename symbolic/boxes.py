"""Closed boxes with rational corners: reading, cutting and sampling them."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from numbers import Rational
from typing import Any, TypeAlias

import sympy as sp
from flint import arb, fmpq

Box: TypeAlias = dict[sp.Symbol, tuple[Fraction, Fraction]]
Point: TypeAlias = dict[sp.Symbol, Fraction]


def read_range(symbol: sp.Symbol, ends: tuple[Any, Any]) -> tuple[Fraction, Fraction]:
    if not isinstance(symbol, sp.Symbol):
        raise TypeError(f"the keys of a box must be sympy symbols, not {symbol!r}")
    if len(ends) != 2 or not all(isinstance(end, Rational) for end in ends):
        raise TypeError(f"the range of {symbol} must be two integers or fractions, not {ends}")
    low, high = (Fraction(int(end.numerator), int(end.denominator)) for end in ends)
    if low > high:
        raise ValueError(f"the range of {symbol} is empty: {low} is above {high}")
    # sympy has already simplified the inequality under the symbol's assumptions.
    signs = {"positive": low > 0, "nonnegative": low >= 0}
    signs |= {"negative": high < 0, "nonpositive": high <= 0}
    typical = sp.Dummy(real=True, **{name: True for name, known in signs.items() if known})
    if not sp.check_assumptions(typical, symbol):
        raise ValueError(
            f"not every number from {low} to {high} meets the assumptions on {symbol}: "
            "declare it with real=True alone"
        )
    return low, high


def halves(box: Box, x: sp.Symbol) -> list[Box]:
    """Cut at a simple fraction, so that a point where the sides touch soon lies on a face."""
    low, high = box[x]
    cut = _simplest_between(low + (high - low) / 8, high - (high - low) / 8)
    return [box | {x: (low, cut)}, box | {x: (cut, high)}]


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    if low <= 0 <= high:
        return Fraction(0)
    if math.ceil(low) <= high:
        return Fraction(round((low + high) / 2))
    whole = math.floor(low)
    return whole + 1 / _simplest_between(1 / (high - whole), 1 / (low - whole))


def sample_points(box: Box) -> Iterator[Point]:
    """The corners, up to sixteen of them, and the centre."""
    for _, corner in zip(range(16), product(*box.values()), strict=False):
        yield dict(zip(box, corner, strict=True))
    yield centre_of(box)


def centre_of(box: Box) -> Point:
    return {x: (low + high) / 2 for x, (low, high) in box.items()}


def box_at(point: Point) -> Box:
    return {x: (value, value) for x, value in point.items()}


def exact_ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def describe(box: Box) -> str:
    return ", ".join(f"{a} ≤ {x} ≤ {b}" if a < b else f"{x} = {a}" for x, (a, b) in box.items())

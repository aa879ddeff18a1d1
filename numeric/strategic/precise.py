"""The Bandit distribution B(α, β, c) to any number of digits, as mpmath numbers.

Arguments are exact numbers or mpmath numbers. Each value is enclosed in a ball, at a precision
that rises until the digits asked for are certain, so cancellation cannot spoil them.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import mpmath
from flint import arb

from numeric.errors import InputError, require_count
from numeric.rationals import Exact, rational
from numeric.strategic import enclosures
from numeric.strategic.rewards import MAX_SIZE, chance

Mpf: TypeAlias = Any

DIGITS = 30
MAX_DIGITS = 5000


def pdf(y: Mpf, alpha: Mpf, beta: Mpf = 0, c: Mpf = 0, *, digits: int = DIGITS) -> Mpf:
    """The density (3.5).

    >>> print(pdf(10, 30, digits=12))
    1.38282019779e-88
    """
    return _evaluate(enclosures.pdf, _exact(y, "y"), alpha, beta, c, digits)


def cdf(y: Mpf, alpha: Mpf, beta: Mpf = 0, c: Mpf = 0, *, digits: int = DIGITS) -> Mpf:
    """P(η ≤ y)."""
    return _evaluate(enclosures.cdf, _exact(y, "y"), alpha, beta, c, digits)


def sf(y: Mpf, alpha: Mpf, beta: Mpf = 0, c: Mpf = 0, *, digits: int = DIGITS) -> Mpf:
    """P(η > y)."""
    return _evaluate(enclosures.sf, _exact(y, "y"), alpha, beta, c, digits)


def ppf(q: Mpf, alpha: Mpf, beta: Mpf = 0, c: Mpf = 0, *, digits: int = DIGITS) -> Mpf:
    """The y with P(η ≤ y) = q."""
    return _evaluate(enclosures.ppf, chance(_exact(q, "q"), "q"), alpha, beta, c, digits)


def isf(q: Mpf, alpha: Mpf, beta: Mpf = 0, c: Mpf = 0, *, digits: int = DIGITS) -> Mpf:
    """The y with P(η > y) = q."""
    return ppf(1 - chance(_exact(q, "q"), "q"), alpha, beta, c, digits=digits)


def critical_value(mu: Mpf, level: Mpf, *, digits: int = DIGITS) -> Mpf:
    """z_α of section 4.3: for means ±mu, |T̂| exceeds it with probability `level` in the limit.

    >>> print(critical_value("0.2", "0.05", digits=10))
    1.795167705
    """
    half_gap = _exact(mu, "mu")
    if half_gap < 0:
        raise InputError(f"mu is the larger of the means ±mu, so it cannot be {mu}")
    return isf(chance(_exact(level, "the level"), "the level") / 2, -half_gap, digits=digits)


def to_digits(compute: Callable[[], arb], digits: int) -> Mpf:
    """The number that `compute` encloses, in an mpmath context of its own that prints `digits`."""
    require_count(digits, "the number of digits", most=MAX_DIGITS)
    value = enclosures.refine(compute, math.ceil((digits + 10) * math.log2(10)))
    mantissa, exponent = map(int, value.mid().man_exp())
    return context(digits).make_mpf(mpmath.libmp.from_man_exp(mantissa, exponent))


@lru_cache(maxsize=16)
def context(digits: int) -> Any:
    local = mpmath.MPContext()
    local.dps = digits
    return local


def _evaluate(
    function: Callable[..., arb], first: Fraction, alpha: Mpf, beta: Mpf, c: Mpf, digits: int
) -> Mpf:
    parameters = _exact(alpha, "alpha"), _exact(beta, "beta"), _exact(c, "c")
    return to_digits(lambda: function(first, *parameters), digits)


def _exact(value: Exact | Mpf, name: str) -> Fraction:
    number: Any = value if hasattr(value, "_mpf_") else rational(value, name)
    if not abs(number) <= MAX_SIZE:
        raise InputError(f"{name} must lie between -1e12 and 1e12, not {value}")
    if isinstance(number, Fraction):
        return number
    if number and mpmath.mag(number) < -enclosures.MAX_BITS:  # its fraction would fill the memory
        raise InputError(f"{name} is too close to 0: {mpmath.nstr(number)}")
    return Fraction(*map(int, mpmath.libmp.to_rational(number._mpf_)))

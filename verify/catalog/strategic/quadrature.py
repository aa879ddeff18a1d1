"""Cross-checks in mpmath, which share nothing with a proof but the printed formula."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import sympy as sp

from numeric.strategic import precise
from symbolic.strategic.distribution import density
from verify.checks import agree
from verify.outcomes import Outcome

DIGITS = 20
# With |α| ≤ 2, less than 1e-22 of the mass lies farther than this from β.
REACH = 12


def in_mpmath(formula: sp.Expr, *symbols: sp.Symbol) -> Callable[..., Any]:
    """The formula as a function of exact or mpmath numbers."""
    context = precise.context(DIGITS)
    names = {name: getattr(context, name) for name in ("mpf", "pi", "sqrt", "exp", "erfc")}
    function = sp.lambdify(symbols, formula.doit(), [names, "mpmath"], docstring_limit=0)
    return lambda *values: function(*map(context.convert, values))


def integral(function: Callable[[Any], Any], *points: Any) -> Any:
    """From the least point to the greatest. The others mark the kinks."""
    context = precise.context(DIGITS)
    return context.quad(function, [*map(context.convert, sorted(points))], method="gauss-legendre")


def mass(low: Fraction, high: Fraction, alpha: Fraction, beta: Fraction, c: Fraction) -> Any:
    """The integral of (3.5) over [low, high]."""
    kinks = [c] if low < c < high else []
    return integral(lambda y: _density()(y, alpha, beta, c), low, high, *kinks)


@cache
def _density() -> Callable[..., Any]:
    symbols = sp.symbols("y alpha beta c", real=True)
    return in_mpmath(density(*symbols), *symbols)


def matches(
    names: str,
    rows: Sequence[str],
    first: Callable[..., Any],
    second: Callable[..., Any],
    *,
    method: str,
) -> Iterator[Outcome]:
    """Two routes agree on every row of exact numbers. Nothing runs until the outcome is needed."""
    yield agree(
        (dict(zip(names.split(), map(Fraction, row.split()), strict=True)) for row in rows),
        lambda **case: first(*case.values()),
        lambda **case: second(*case.values()),
        tolerance=1e-17,
        method=method,
        scope=f"{_bracket(names)} = {', '.join(map(_bracket, rows))}",
    )


def _bracket(words: str) -> str:
    return f"({', '.join(words.split())})"

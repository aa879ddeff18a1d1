"""Rigorous lower and upper bounds of a sympy expression over a box.

A ball around [0, 1] also holds small negative numbers, so it cannot show that x² ≥ 0 or that √x
is defined there. These bounds keep the two ends apart, and use balls only to round them outwards.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import TypeAlias

import sympy as sp
from flint import arb

from symbolic.balls import FUNCTIONS, enclose

Range: TypeAlias = tuple[arb, arb]

# Each is defined, continuous and monotone on one interval.
_MONOTONE = {
    *(sp.exp, sp.log, sp.erf, sp.erfc, sp.asin, sp.acos, sp.atan),
    *(sp.sinh, sp.tanh, sp.asinh, sp.acosh, sp.atanh),
}


class UnboundedError(ArithmeticError):
    """The expression is not defined on the whole box, or the box is too wide to tell."""


def bounds(expression: sp.Expr, box: Mapping[sp.Symbol, Range]) -> Range:
    """Exact numbers between which the expression stays. It is then continuous on the box.

    >>> x = sp.Symbol("x")
    >>> [int(end.unique_fmpz()) for end in bounds(sp.sqrt(4 - x**2), {x: (arb(-1), arb(2))})]
    [0, 2]
    """
    known: dict[sp.Expr, Range] = dict(box)

    def visit(part: sp.Expr) -> Range:
        if part not in known:
            if part.func in FUNCTIONS:
                known[part] = _apply(part, [visit(inner) for inner in part.args])
            else:
                known[part] = hull([enclose(part)])
        return known[part]

    return visit(expression)


def hull(balls: Iterable[arb]) -> Range:
    """The least range that holds all the balls."""
    held = list(balls)
    if not all(ball.is_finite() for ball in held):
        raise UnboundedError
    return min(ball.lower() for ball in held), max(ball.upper() for ball in held)


def _apply(part: sp.Expr, arguments: list[Range]) -> Range:
    function = FUNCTIONS[part.func]
    if part.func in _MONOTONE or part.func in (sp.Add, sp.Max, sp.Min):
        return hull(function(*ends) for ends in zip(*arguments, strict=True))
    if part.is_Mul:
        return reduce(lambda left, right: _at_corners(function, left, right), arguments)
    if part.is_Pow:
        return _power(*arguments, whole=part.exp.is_Integer, even=part.exp.is_even)
    if part.func in (sp.Abs, sp.cosh):
        return hull(map(function, _magnitude(arguments[0])))
    ball = arb.union(*arguments[0])
    low, high = hull([function(ball)])
    if part.func is sp.gamma:
        return low, high
    # sin, cos and tan are monotone between turning points, and tan has no pole here by now.
    if part.func is sp.tan or not (ball.cos() if part.func is sp.sin else ball.sin()).contains(0):
        return hull(map(function, arguments[0]))
    return max(low, arb(-1)), min(high, arb(1))


def _power(base: Range, exponent: Range, *, whole: bool, even: bool) -> Range:
    if (base[0] < 0 and not whole) or (base[0] <= 0 <= base[1] and exponent[0] <= 0):
        raise UnboundedError
    return _at_corners(
        lambda x, power: x if x.is_zero() else x**power,
        _magnitude(base) if even else base,
        exponent,
    )


def _at_corners(function: Callable[[arb, arb], arb], first: Range, second: Range) -> Range:
    """For a function that is monotone in each argument."""
    return hull(function(x, y) for x in first for y in second)


def _magnitude(span: Range) -> Range:
    low, high = hull(map(abs, span))
    return arb(0) if span[0] <= 0 <= span[1] else low, high

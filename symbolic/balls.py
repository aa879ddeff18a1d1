"""Rigorous evaluation of sympy expressions in ball arithmetic."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import sympy as sp
from flint import arb, fmpq

_FUNCTIONS: dict[Any, Callable[..., arb]] = {
    sp.Add: lambda *terms: reduce(operator.add, terms),
    sp.Mul: lambda *factors: math.prod(factors, start=arb(1)),
    sp.Abs: abs,
    sp.Max: lambda *values: reduce(arb.max, values),
    sp.Min: lambda *values: reduce(arb.min, values),
    **{
        getattr(sp, name): getattr(arb, name)
        for name in ("exp", "log", "erf", "erfc", "gamma", "atan")
    },
    **{
        getattr(sp, name): getattr(arb, name)
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
}


def enclose(expression: sp.Expr, values: Mapping[sp.Symbol, arb] | None = None) -> arb:
    """A ball that holds the expression for all symbols in their balls; nan where undefined.

    >>> enclose(sp.erf(1) + sp.erfc(1)).contains(1)
    True
    """
    if values and expression in values:
        return values[expression]
    if expression.is_Rational:
        return arb(fmpq(expression.p, expression.q))
    if expression is sp.pi:
        return arb.pi()
    if expression is sp.E:
        return arb.const_e()
    if expression in (sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I):
        return arb("nan")
    if expression.is_Pow and expression.exp.is_Integer:
        # arb's own power is nan on a ball that contains zero.
        power = math.prod([enclose(expression.base, values)] * abs(expression.exp), start=arb(1))
        return power if expression.exp > 0 else 1 / power
    if expression.is_Pow:
        return enclose(expression.base, values) ** enclose(expression.exp, values)
    if expression.func not in _FUNCTIONS:
        raise NotImplementedError(f"no ball arithmetic for {expression.func.__name__}")
    return _FUNCTIONS[expression.func](*(enclose(part, values) for part in expression.args))


def ball_sign(ball: arb) -> int | None:
    """-1, 0 or 1 where the whole ball agrees, otherwise None.

    >>> ball_sign(arb(1, 0.5)), ball_sign(arb(0)), ball_sign(arb(1, 2))
    (1, 0, None)
    """
    if ball > 0:
        return 1
    if ball < 0:
        return -1
    return 0 if ball.is_zero() else None

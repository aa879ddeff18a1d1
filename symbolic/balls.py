"""Rigorous evaluation of sympy expressions in ball arithmetic."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import sympy as sp
from flint import arb, ctx, fmpq

_NAMES = "exp log erf erfc gamma sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"

FUNCTIONS: dict[Any, Callable[..., arb]] = {
    sp.Add: lambda *terms: reduce(operator.add, terms),
    sp.Mul: lambda *factors: reduce(operator.mul, factors),
    sp.Pow: operator.pow,
    sp.Abs: abs,
    sp.Max: lambda *values: reduce(arb.max, values),
    sp.Min: lambda *values: reduce(arb.min, values),
    **{getattr(sp, name): getattr(arb, name) for name in _NAMES.split()},
}
_CONSTANTS: dict[Any, Callable[[], arb]] = {
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    **dict.fromkeys((sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I), lambda: arb(math.nan)),
}


def enclose(expression: sp.Expr, values: Mapping[sp.Symbol, arb] | None = None) -> arb:
    """A ball that holds the expression for all symbols in their balls; nan where undefined.

    >>> enclose(sp.erf(1) + sp.erfc(1)).contains(1)
    True
    """
    known: dict[sp.Expr, arb] = dict(values or {})

    def ball(part: sp.Expr) -> arb:
        if part not in known:
            known[part] = _apply(part, [ball(inner) for inner in _arguments(part)])
        return known[part]

    return ball(expression)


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


def _arguments(part: sp.Expr) -> tuple[sp.Expr, ...]:
    if part.func in FUNCTIONS or part.is_Rational or part in _CONSTANTS:
        return tuple(part.args)
    if isinstance(part, sp.CRootOf) and part.is_real:
        return ()
    raise NotImplementedError(f"no ball arithmetic for {part.func.__name__}")


def _apply(part: sp.Expr, arguments: list[arb]) -> arb:
    if part.is_Rational:
        return arb(fmpq(part.p, part.q))
    if isinstance(part, sp.CRootOf):
        near = part.eval_rational(dx=sp.Rational(1, 2**ctx.prec))
        return arb(fmpq(near.p, near.q), fmpq(1, 2**ctx.prec))
    if not arguments:
        return _CONSTANTS[part]()
    # Otherwise a bounded function such as sin could hide an undefined argument.
    if not all(argument.is_finite() for argument in arguments):
        return arb(math.nan)
    if part.is_Pow and part.exp.is_Integer and part.exp.p > 0 and arguments[0].contains(0):
        # arb's own power is nan on a ball that contains zero.
        reach: arb = arguments[0].abs_upper() ** part.exp.p
        return reach.union(-reach if part.exp.p % 2 else arb(0))
    return FUNCTIONS[part.func](*arguments)

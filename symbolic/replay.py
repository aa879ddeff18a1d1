"""The truth of a statement at an exact point, found without the solver that proposed the point."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeAlias

import sympy as sp
from flint import ctx
from sympy.core.assumptions import assumptions
from sympy.polys.polyerrors import NotAlgebraic

from symbolic.balls import ball_sign, enclose
from symbolic.domains import OPERATORS

# Exact numbers for symbols, and for calls of unknown functions.
Values: TypeAlias = Mapping[sp.Expr, sp.Expr]

BITS = 256
_SIGNS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}


def truth(statement: sp.Basic, values: Values) -> bool | None:
    """None where a part that matters is undefined, or cannot be evaluated.

    >>> x = sp.Symbol("x")
    >>> truth(sp.Eq(x**5, x + 1), {x: sp.CRootOf(x**5 - x - 1, 0)}), truth(1 / x > 0, {x: sp.S(0)})
    (True, None)
    """
    if statement.is_Relational:
        sign = sign_of_gap(statement.lhs, statement.rhs, values)
        return None if sign is None else sign in _SIGNS[statement.rel_op]
    if isinstance(statement, sp.And | sp.Or | sp.Not | sp.Implies | sp.Equivalent | sp.ITE):
        parts = (truth(part, values) for part in statement.args)
        result = statement.func(*(sp.Dummy() if part is None else part for part in parts))
    else:
        result = statement.xreplace(values)
    return bool(result) if result is sp.true or result is sp.false else None


def sign_of_gap(left: sp.Expr, right: sp.Expr, values: Values) -> int | None:
    """The sign of left − right, from a ball or, for a zero, from exact algebra."""
    if _has_operator(left) or _has_operator(right):  # a value cannot stand for a bound variable
        return None
    try:
        gap = left.xreplace(values) - right.xreplace(values)
        if gap.is_Rational:
            return int(gap.p > 0) - int(gap.p < 0)
        gap = (left.doit() - right.doit()).xreplace(values)  # opens the functions that have names
        with ctx.workprec(BITS):
            ball = enclose(gap)
        if (sign := ball_sign(ball)) is not None or not ball.is_finite():
            return sign
        return 0 if sp.expand(gap) == 0 or sp.minimal_polynomial(gap).is_Symbol else None
    # sympy refuses to order complex numbers and nan.
    except (TypeError, ValueError, NotImplementedError, NotAlgebraic):
        return None


def fits(values: Values) -> bool:
    """Whether each value meets what was declared of its symbol or function."""
    return all(
        getattr(value, f"is_{fact}") is declared
        for unknown, value in values.items()
        for fact, declared in _declared(unknown).items()
    )


@cache
def _declared(unknown: sp.Expr) -> Any:
    return assumptions(unknown)


@cache
def _has_operator(term: sp.Expr) -> bool:
    return bool(term.has(*OPERATORS))

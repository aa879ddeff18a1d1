"""Where a term is a real number, and where a statement is true or false."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

KINKS = (sp.Abs, sp.sign, sp.Max, sp.Min, sp.Heaviside, sp.Piecewise)
# These look at their argument away from the point in hand.
OPERATORS = (sp.Integral, sp.Sum, sp.Product, sp.Derivative, sp.Subs, sp.Limit)
_EVERYWHERE_DEFINED = (
    *(sp.Add, sp.Mul, AppliedUndef, sp.floor, sp.ceiling, sp.exp, sp.erf, sp.erfc, *KINKS),
    *(sp.sin, sp.cos, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.asinh),
)
_NOT_REAL = (sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I)
SIGNS = {"positive": sp.Gt, "nonnegative": sp.Ge, "negative": sp.Lt, "nonpositive": sp.Le}


def is_integer(value: sp.Expr) -> sp.Basic:
    return sp.Eq(sp.floor(value), value)


_ARGUMENTS: dict[Any, Callable[[sp.Expr], sp.Basic]] = {
    sp.log: lambda x: x > 0,
    sp.asin: lambda x: abs(x) <= 1,
    sp.acos: lambda x: abs(x) <= 1,
    sp.atanh: lambda x: abs(x) < 1,
    sp.acosh: lambda x: x >= 1,
    sp.gamma: lambda x: (x > 0) | ~is_integer(x),
    sp.factorial: lambda x: (x > -1) | ~is_integer(x),
}


class _Realness(sp.Function):  # type: ignore[misc]
    """1 where its argument is real, and 0 elsewhere. z3 can prove nothing of it."""

    @classmethod
    def eval(cls, term: sp.Expr) -> sp.Expr | None:
        known = False if term in _NOT_REAL else term.is_real
        return None if known is None else sp.Integer(int(known))


@cache
def domain(term: sp.Basic) -> sp.Basic:
    """The condition under which every part that decides the term's value is a real number.

    The variable of a sum or an integral appears in it as a dummy, for all of whose values the
    condition must hold.

    >>> x = sp.Symbol("x", real=True)
    >>> domain(sp.sqrt(x) / (1 + x**2)), domain(sp.Piecewise((1 / x, x > -1)))
    (x >= 0, (x > -1) & Ne(x, 0))
    """
    if term in _NOT_REAL:
        return sp.false
    if not term.args or isinstance(term, _Realness | sp.CRootOf):
        return sp.true
    if isinstance(term, sp.Piecewise):
        return _of_pieces(term)
    if isinstance(term, sp.Sum | sp.Product | sp.Integral):
        return _over_limits(term)
    if isinstance(term, sp.Derivative):
        return domain(term.expr)
    if isinstance(term, sp.Subs | sp.Limit):
        return _Realness(term) > 0
    parts = _all(*map(domain, term.args))
    if isinstance(term, sp.And | sp.Or | sp.Implies) and parts is not sp.true:
        return sp.Or(parts, *(domain(part) & part for part in _deciding(term)))
    if parts is sp.false or not isinstance(term, sp.Expr):
        return parts
    return _all(parts, _own_condition(term))


def outermost(term: sp.Basic, kinds: tuple[type, ...]) -> Iterator[sp.Basic]:
    if isinstance(term, kinds):
        yield term
    else:
        for part in term.args:
            yield from outermost(part, kinds)


def _all(*conditions: sp.Basic) -> sp.Basic:
    """`And`, which is slow, only where there is something to join."""
    kept = {condition for condition in conditions if condition is not sp.true}
    return sp.And(*kept) if len(kept) > 1 else next(iter(kept), sp.true)


def _own_condition(term: sp.Expr) -> sp.Basic:
    inner = term.args[0]
    if isinstance(term, _EVERYWHERE_DEFINED):
        return sp.true
    if term.is_Pow and term.exp.is_integer:
        if term.exp.is_nonnegative or inner.is_nonzero:
            return sp.true
        return sp.Ne(inner, 0, evaluate=False) | (term.exp >= 0)
    if term.is_Pow:
        return inner >= 0 if term.exp.is_positive else inner > 0
    return _ARGUMENTS[term.func](inner) if term.func in _ARGUMENTS else _Realness(term) > 0


def _deciding(statement: sp.Basic) -> list[sp.Basic]:
    """Any one of these settles the statement, whether or not its other parts are defined."""
    if isinstance(statement, sp.Implies):
        return [~statement.args[0], statement.args[1]]
    return [part if isinstance(statement, sp.Or) else ~part for part in statement.args]


def _of_pieces(pieces: sp.Piecewise) -> sp.Basic:
    rest: sp.Basic = sp.false
    for value, test in reversed(pieces.args):
        here = domain(value)
        rest = _all(domain(test), here if here == rest else (test & here) | (~test & rest))
    return rest


def _over_limits(operator: sp.Expr) -> sp.Basic:
    """sympy telescopes a sum and subtracts primitives straight across a pole.

    It also negates a sum whose limits are reversed, where most authors mean 0.
    """
    condition, discrete = domain(operator.function), not isinstance(operator, sp.Integral)
    for variable, *ends in operator.limits:
        if len(ends) != 2:
            continue
        low, high = ends
        finite = [end for end in ends if not end.is_infinite]
        known = {"integer": True, "nonnegative": low.is_nonnegative or None} if discrete else {}
        point = sp.Dummy(variable.name, real=True, **known)
        # sympy has already simplified the body under the variable's assumptions.
        signs = (sign(point, 0) for kind, sign in SIGNS.items() if getattr(variable, f"is_{kind}"))
        body = _all(condition.xreplace({variable: point}), *signs)
        if discrete:
            inside = (low <= point) & (point <= high)
            limits = _all(*map(is_integer, finite), high >= low - 1)
        else:
            inside = ((low < point) & (point < high)) | ((high < point) & (point < low))
            limits = sp.true
        condition = _all(*map(domain, finite), limits, sp.Implies(inside, body))
    return condition

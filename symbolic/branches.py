"""Where an expression is defined, and the regions in which it has no kink."""

from collections.abc import Iterator
from typing import TypeAlias

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from symbolic.smt import follows
from symbolic.verdicts import Proved, Unsettled, Verdict

Conditions: TypeAlias = tuple[sp.Basic, ...]

_SOLVER_SECONDS = 5
_KINKS = (sp.Abs, sp.sign, sp.Max, sp.Min, sp.Heaviside, sp.Piecewise)
# These look at their argument away from the point in hand, so no region picks a branch for them.
_OPERATORS = (sp.Integral, sp.Sum, sp.Product, sp.Derivative, sp.Subs, sp.Limit)
_EVERYWHERE_DEFINED = (
    *(AppliedUndef, sp.floor, sp.ceiling, sp.exp, sp.erf, sp.erfc, *_KINKS),
    *(sp.sin, sp.cos, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.asinh),
)


def implied(goal: sp.Basic, given: Conditions) -> Verdict:
    """z3's answer to a side question, which may stay open."""
    try:
        return follows(goal, given, _SOLVER_SECONDS)
    except TypeError as error:
        return Unsettled(method="z3", reason=str(error))


def branches(expression: sp.Expr, given: Conditions) -> Iterator[tuple[sp.Expr, Conditions]]:
    """Regions that together cover `given`, each with the branch that the expression takes there.

    >>> x = sp.Symbol("x", real=True)
    >>> [branch for branch, _ in branches(abs(x) + abs(x - 1), (x > 0,))]
    [2*x - 1, 1]
    """
    operated = sp.Tuple(*expression.atoms(*_OPERATORS))
    # Outermost first: a Piecewise may guard an inner kink from points where that is undefined.
    for kink in sp.preorder_traversal(expression):
        if not isinstance(kink, _KINKS) or operated.has(kink):
            continue
        if isinstance(pieces := kink.rewrite(sp.Piecewise, deep=False), sp.Piecewise):
            (value, test), *others = pieces.args
            rest = sp.Piecewise(*others) if others else sp.nan
            for branch, side in ((value, test), (rest, ~test)):
                if not isinstance(implied(~side, given), Proved):
                    yield from branches(expression.xreplace({kink: branch}), (*given, side))
            return
    yield expression, given


def equations(region: Conditions) -> Conditions:
    """The weak inequalities that a thin region can meet only as equations."""
    edges = (sp.Eq(*test.args) for test in region if isinstance(test, sp.Ge | sp.Le))
    return tuple(edge for edge in edges if isinstance(implied(edge, region), Proved))


def creases(expression: sp.Basic) -> Iterator[sp.Basic]:
    """Conditions that keep each derivative off the kinks and jumps of what it differentiates.

    >>> x = sp.Symbol("x", real=True)
    >>> list(creases(sp.Derivative(abs(x), x)))
    [Ne(x, 0)]
    """
    for derivative in sp.ordered(expression.atoms(sp.Derivative)):
        kinks = derivative.expr.doit().atoms(*_KINKS)
        pieces = sp.Tuple(*(kink.rewrite(sp.Piecewise, deep=False) for kink in kinks))
        for test in sp.ordered(pieces.atoms(Relational)):
            if test.has(*derivative.variables):
                yield sp.Ne(*test.args)


def requirements(expression: sp.Basic) -> Iterator[sp.Basic | None]:
    """Conditions under which every term is a real number. None stands for one that is not known.

    >>> x = sp.Symbol("x", real=True)
    >>> list(requirements(sp.sqrt(x) / (1 + x**2)))
    [x >= 0]
    """
    for part in sp.ordered(expression.atoms(sp.Pow, sp.Function, *_OPERATORS)):
        inner = part.args[0]
        is_smooth = isinstance(part, sp.Derivative) and isinstance(inner, AppliedUndef)
        if is_smooth or isinstance(part, _EVERYWHERE_DEFINED):
            continue
        if part.is_Pow and part.exp.is_integer:
            if not (part.exp.is_nonnegative or inner.is_nonzero):
                yield sp.Ne(inner, 0) | (part.exp >= 0)
        elif part.is_Pow:
            if not inner.is_positive:
                yield inner >= 0 if part.exp.is_positive else inner > 0
        elif not part.is_real:
            yield inner > 0 if isinstance(part, sp.log) else None

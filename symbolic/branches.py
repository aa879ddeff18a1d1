"""The regions in which an expression has no kink."""

from collections.abc import Iterator
from typing import TypeAlias

import sympy as sp
from sympy.core.relational import Relational

from symbolic.domains import KINKS, OPERATORS
from symbolic.smt import follows
from symbolic.verdicts import Proved, Unsettled, Verdict

Conditions: TypeAlias = tuple[sp.Basic, ...]

_SOLVER_SECONDS = 5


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
    # No region picks a branch for what stands under an integral or the like.
    operated = sp.Tuple(*expression.atoms(*OPERATORS))
    # Outermost first: a Piecewise may guard an inner kink from points where that is undefined.
    for kink in sp.preorder_traversal(expression):
        if not isinstance(kink, KINKS) or operated.has(kink):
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
        function = derivative.expr.doit()
        kinks = function.atoms(*KINKS)
        pieces = sp.Tuple(*(kink.rewrite(sp.Piecewise, deep=False) for kink in kinks))
        for test in sp.ordered(pieces.atoms(Relational)):
            if test.has(*derivative.variables):
                yield sp.Ne(*test.args)
        for power in sp.ordered(function.atoms(sp.Pow)):  # such as √(x²)
            if not power.exp.is_integer and power.base.has(*derivative.variables):
                yield sp.Ne(power.base, 0)

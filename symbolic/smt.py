"""Statements about real polynomials, maxima and absolute values, decided by z3."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import sympy as sp
import z3
from sympy.core.function import AppliedUndef

from symbolic.verdicts import (
    Proved,
    Refuted,
    Unsettled,
    Verdict,
    conditional_latex,
    require_exact,
)

_OPERATIONS: dict[Any, Callable[..., Any]] = {
    sp.Add: z3.Sum,
    sp.Mul: z3.Product,
    sp.Abs: lambda x: z3.If(x >= 0, x, -x),
    sp.Max: lambda *values: reduce(lambda x, y: z3.If(x >= y, x, y), values),
    sp.Min: lambda *values: reduce(lambda x, y: z3.If(x <= y, x, y), values),
    sp.floor: lambda x: z3.ToReal(z3.ToInt(x)),
    sp.Eq: lambda x, y: x == y,
    sp.Ne: lambda x, y: x != y,
    sp.Lt: lambda x, y: x < y,
    sp.Le: lambda x, y: x <= y,
    sp.Gt: lambda x, y: x > y,
    sp.Ge: lambda x, y: x >= y,
    sp.And: z3.And,
    sp.Or: z3.Or,
    sp.Not: z3.Not,
    sp.Implies: z3.Implies,
    sp.Equivalent: lambda first, *rest: z3.And([first == other for other in rest]),
    sp.ITE: z3.If,
}


def prove_holds(goal: sp.Basic, given: Iterable[sp.Basic] = (), *, seconds: float = 30) -> Verdict:
    """Prove `goal` for all real values of its symbols that meet `given`.

    Symbols keep their sign and integer assumptions. Any other term, such as exp(x) or f(x), is
    an unknown real number. Contradictory hypotheses prove nothing, and a countermodel counts only
    once exact arithmetic has confirmed it.

    >>> x, y = sp.symbols("x y", real=True)
    >>> type(prove_holds(x * y <= sp.Max(x, y), given=[x >= 0, x <= 1, y >= 0, y <= 1])).__name__
    'Proved'
    """
    goal = sp.sympify(goal, strict=True)
    conditions = tuple(sp.sympify(condition, strict=True) for condition in given)
    require_exact(goal, *conditions)
    formulas = (conditional_latex(goal, conditions),)

    def unsettled(reason: str) -> Unsettled:
        return Unsettled(method="z3", formulas=formulas, reason=reason)

    translation = _Translation()
    negation = z3.Not(translation.term(goal))
    hypotheses = [translation.term(condition) for condition in conditions] + translation.facts
    defined = [divisor != 0 for divisor in translation.divisors]

    answer, model = _solve([*hypotheses, *defined, negation], seconds)
    if answer == z3.sat:
        witness = translation.replay(model, sp.And(*conditions, sp.Not(goal)))
        if witness is None:
            return unsettled("z3's countermodel is not one in exact arithmetic")
        return Refuted(method="z3, replayed exactly", formulas=formulas, witness=witness)
    if answer != z3.unsat:
        return unsettled("z3 gave up")
    if _solve([*hypotheses, *defined], seconds)[0] != z3.sat:
        return unsettled("z3 could not show that the hypotheses are satisfiable")
    if defined and _solve([*hypotheses, z3.Not(z3.And(defined))], seconds)[0] != z3.unsat:
        return unsettled("the hypotheses do not keep every denominator away from zero")
    return Proved(method="z3", formulas=formulas, trusts=("z3",))


def _solve(constraints: list[Any], seconds: float) -> tuple[Any, Any]:
    solver = z3.Solver()
    solver.set(timeout=int(seconds * 1000))
    solver.add(constraints)
    answer = solver.check()
    return answer, solver.model() if answer == z3.sat else None


class _Translation:
    """sympy to z3, remembering the unknowns, their assumptions and every denominator."""

    def __init__(self) -> None:
        self.unknowns: dict[sp.Expr, Any] = {}
        self.facts: list[Any] = []
        self.divisors: list[Any] = []

    def term(self, expression: sp.Basic) -> Any:
        if expression is sp.true or expression is sp.false:
            return z3.BoolVal(bool(expression))
        if expression.is_Rational:
            return z3.RealVal(str(expression))
        if expression.is_Pow and expression.exp.is_Integer:
            base = self.term(expression.base)
            power = z3.Product([base] * abs(int(expression.exp)))
            if expression.exp > 0:
                return power
            self.divisors.append(base)
            return 1 / power
        if isinstance(expression, sp.Piecewise) and expression.args[-1].cond is sp.true:
            result = self.term(expression.args[-1].expr)
            for value, condition in reversed(expression.args[:-1]):
                result = z3.If(self.term(condition), self.term(value), result)
            return result
        if expression.func in _OPERATIONS:
            return _OPERATIONS[expression.func](*map(self.term, expression.args))
        return self._unknown(expression)

    def _unknown(self, expression: sp.Expr) -> Any:
        if not isinstance(expression, sp.Expr) or expression.is_finite is False:
            raise TypeError(f"z3 cannot express {expression}")
        if expression not in self.unknowns:
            name = f"unknown{len(self.unknowns)}"
            unknown = z3.ToReal(z3.Int(name)) if expression.is_integer else z3.Real(name)
            signs = (
                (expression.is_nonnegative, unknown >= 0),
                (expression.is_nonpositive, unknown <= 0),
                (expression.is_nonzero, unknown != 0),
            )
            self.facts += [fact for assumed, fact in signs if assumed]
            self.unknowns[expression] = unknown
        return self.unknowns[expression]

    def replay(self, model: Any, failure: sp.Basic) -> dict[str, object] | None:
        """The model as rationals, if it makes `failure` true with every function at its value."""
        values = {}
        for expression, unknown in self.unknowns.items():
            if isinstance(expression, sp.Symbol | AppliedUndef):
                value = model.eval(unknown, model_completion=True)
                value = value.approx(20) if z3.is_algebraic_value(value) else value
                values[expression] = sp.Rational(value.as_fraction())
        if failure.xreplace(values) is not sp.true:
            return None
        return {str(name): value for name, value in values.items()} or {"statement": "false"}

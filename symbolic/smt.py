"""Statements about real polynomials, maxima and absolute values, decided by z3."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import combinations
from typing import Any

import sympy as sp
import z3
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from symbolic.verdicts import (
    Proved,
    Refuted,
    Unsettled,
    Verdict,
    conditional_latex,
    require_exact,
)

SECONDS = 30
_QUICK_SECONDS = 0.5


class Holds(Boolean):  # type: ignore[misc]
    """The statement that an unknown relation holds. Its one argument is then positive."""

    def __new__(cls, indicator: sp.Expr) -> Any:
        return indicator > 0 if indicator.is_Number else super().__new__(cls, indicator)

    def _sympystr(self, printer: Any) -> Any:
        return printer._print(self.args[0])

    _latex = _sympystr


def _call(name: str) -> Callable[..., str]:
    return lambda *arguments: f"({name} {' '.join(arguments)})"


def _extreme(order: str) -> Callable[..., str]:
    pick = f"(let ((x {{}}) (y {{}})) (ite ({order} x y) x y))"
    return lambda *values: reduce(pick.format, values)


# Queries are written as SMT-LIB text, which z3 reads far faster than its Python objects are built.
_OPERATIONS: dict[Any, Callable[..., str]] = {
    sp.Add: _call("+"),
    sp.Mul: _call("*"),
    sp.Abs: "(let ((x {})) (ite (>= x 0.0) x (- x)))".format,
    sp.Max: _extreme(">="),
    sp.Min: _extreme("<="),
    sp.floor: "(to_real (to_int {}))".format,
    sp.Eq: _call("="),
    sp.Ne: _call("distinct"),
    sp.Lt: _call("<"),
    sp.Le: _call("<="),
    sp.Gt: _call(">"),
    sp.Ge: _call(">="),
    sp.And: _call("and"),
    sp.Or: _call("or"),
    sp.Not: _call("not"),
    sp.Implies: _call("=>"),
    sp.Equivalent: _call("="),
    sp.ITE: _call("ite"),
}


def prove_holds(
    goal: sp.Basic, given: Iterable[sp.Basic] = (), *, seconds: float = SECONDS
) -> Verdict:
    """Prove `goal` for all real values of its symbols that meet `given`.

    Symbols keep their sign and integer assumptions. Any other term, such as exp(x) or f(x), is
    an unknown real number, so a proof covers only the points where such terms are real.
    Hypotheses that z3 finds contradictory prove nothing, and a countermodel counts only once exact
    arithmetic has confirmed it.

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

    verdict = follows(goal, conditions, seconds)
    if not isinstance(verdict, Proved):
        return replace(verdict, formulas=formulas)
    query = _Query(seconds)
    query.term(goal)
    hypotheses = [query.term(condition) for condition in conditions]
    if query.solve(*hypotheses, query.defined) != z3.sat:
        return unsettled("z3 could not show that the hypotheses are satisfiable")
    if query.divisors and query.solve(*hypotheses, f"(not {query.defined})") != z3.unsat:
        return unsettled("the hypotheses do not keep every denominator away from zero")
    return replace(verdict, formulas=formulas)


def follows(
    goal: sp.Basic, given: Sequence[sp.Basic], seconds: float = SECONDS, *, likely: bool = True
) -> Verdict:
    """The bare implication, wherever no denominator is zero. It may hold vacuously.

    `likely=False` only saves time, where a countermodel is expected.
    """
    query = _Query(seconds)
    assertions = [*map(query.term, given), f"(not {query.term(goal)})"]
    if likely and query.is_plainly_impossible(*assertions, query.defined):
        return Proved(method="z3", trusts=("z3",))
    while (answer := query.solve(*assertions, query.defined)) == z3.sat:
        values = query.values()
        if not (congruences := _broken_congruences(values)):
            break
        if set(lemmas := [*map(query.term, congruences)]) <= set(assertions):
            return Unsettled(method="z3", reason="z3's countermodel gives a function two values")
        assertions += lemmas
    if answer == z3.unsat:
        return Proved(method="z3", trusts=("z3",))
    if answer != z3.sat:
        return Unsettled(method="z3", reason="z3 gave up")
    if (
        all(_fits(unknown, value) for unknown, value in values.items())
        and all(_truth(condition, values) is sp.true for condition in given)
        and _truth(goal, values) is sp.false
    ):
        shown = values | {relation: values[relation] > 0 for relation in query.relations}
        witness = {_name(term): value for term, value in shown.items()} or {"statement": "false"}
        return Refuted(method="z3, replayed exactly", witness=witness)
    return Unsettled(method="z3", reason="z3's countermodel is not one in exact arithmetic")


@cache
def _fits(unknown: sp.Expr, value: sp.Rational) -> bool:
    return bool(sp.check_assumptions(value, unknown))


@cache
def _name(term: sp.Expr) -> str:
    return str(term)


def _truth(statement: sp.Basic, values: dict[sp.Expr, sp.Rational]) -> sp.Basic | None:
    try:
        return statement.xreplace(values)
    except (TypeError, ValueError):  # sympy refuses to order complex numbers and nan
        return None


def _broken_congruences(values: dict[sp.Expr, sp.Rational]) -> list[sp.Basic]:
    """z3 sees f(x) and f(y) as two numbers, so it must be told when x = y makes them one."""
    calls: dict[tuple[Any, ...], list[sp.Expr]] = {}
    for call in values:
        if isinstance(call, AppliedUndef):
            point = (call.func, *(argument.xreplace(values) for argument in call.args))
            calls.setdefault(point, []).append(call)
    return [
        sp.Or(*map(sp.Ne, one.args, other.args), sp.Eq(one, other))
        for group in calls.values()
        if len({values[call] for call in group}) > 1
        for one, other in combinations(group, 2)
    ]


def _strategy(context: Any, seconds: float) -> Any:
    """z3's default avoids nlsat, its best method for products, once any unknown is an integer."""
    nlsat = z3.Then("qfnra-nlsat", "fail-if-undecided", ctx=context)
    for_products = z3.OrElse(z3.TryFor(nlsat, math.ceil(seconds * 250)), "default", ctx=context)
    by_kind = z3.Cond(z3.Probe("is-lira", context), "smt", for_products, ctx=context)
    return z3.Then("simplify", by_kind, ctx=context)


class _Query:
    """sympy to z3, remembering the unknowns, their assumptions and every denominator."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.unknowns: dict[sp.Expr, str] = {}
        self.declarations: list[str] = []
        self.divisors: list[str] = []
        self.relations: list[sp.Expr] = []
        self.model: Any = None

    @property
    def defined(self) -> str:
        return _call("and true")(*(f"(distinct {divisor} 0.0)" for divisor in self.divisors))

    def term(self, expression: sp.Basic) -> str:
        if expression is sp.true or expression is sp.false:
            return str(expression).lower()
        if expression.is_Rational:
            size = f"(/ {abs(expression.p)}.0 {expression.q}.0)"
            return size if expression.p >= 0 else f"(- {size})"
        if expression.is_Pow and expression.exp.is_Integer:
            base = self.term(expression.base)
            power = f"(let ((x {base})) (* 1.0{' x' * abs(int(expression.exp))}))"
            if expression.exp >= 0:
                return power
            self.divisors.append(base)
            return f"(/ 1.0 {power})"
        if isinstance(expression, sp.Piecewise) and expression.args[-1].cond is sp.true:
            result = self.term(expression.args[-1].expr)
            for value, condition in reversed(expression.args[:-1]):
                result = f"(ite {self.term(condition)} {self.term(value)} {result})"
            return result
        if isinstance(expression, Holds):
            self.relations.append(expression.args[0])
            return f"(> {self.term(expression.args[0])} 0.0)"
        if expression.func in _OPERATIONS:
            return _OPERATIONS[expression.func](*map(self.term, expression.args))
        return self._unknown(expression)

    def _unknown(self, expression: sp.Expr) -> str:
        if expression in self.unknowns:
            name = self.unknowns[expression]
        elif not isinstance(expression, sp.Expr) or expression.is_finite is False:
            raise TypeError(f"z3 cannot express {expression}")
        else:
            name = self._declare(expression)
        return f"(to_real {name})" if expression.is_integer else name

    def _declare(self, expression: sp.Expr) -> str:
        name = self.unknowns[expression] = f"unknown{len(self.unknowns)}"
        signs = {
            ">=": expression.is_nonnegative,
            "<=": expression.is_nonpositive,
            "distinct": expression.is_nonzero,
        }
        self.declarations += [
            f"(declare-const {name} {'Int' if expression.is_integer else 'Real'})",
            *(f"(assert ({order} {name} 0))" for order, assumed in signs.items() if assumed),
        ]
        if isinstance(expression, AppliedUndef):
            for part in sp.preorder_traversal(expression):
                if isinstance(part, sp.Symbol | AppliedUndef):
                    self._unknown(part)
        return name

    def is_plainly_impossible(self, *assertions: str) -> bool:
        """A first try in z3's shared context, which spares the cost of a new one."""
        solver = self._solver(assertions, z3.main_ctx(), min(self.seconds, _QUICK_SECONDS))
        return bool(solver.check() == z3.unsat)

    def solve(self, *assertions: str) -> Any:
        # In a context of its own, the model does not depend on earlier queries.
        solver = self._solver(assertions, z3.Context(), self.seconds)
        answer = solver.check()
        self.model = solver.model() if answer == z3.sat else None
        return answer

    def _solver(self, assertions: Sequence[str], context: Any, seconds: float) -> Any:
        solver = _strategy(context, seconds).solver()
        solver.set(timeout=math.ceil(seconds * 1000))
        solver.from_string("".join([*self.declarations, *map("(assert {})".format, assertions)]))
        return solver

    def values(self) -> dict[sp.Expr, sp.Rational]:
        """The model as rationals. What it leaves open gets values that are far apart."""
        found = {declared.name(): self.model[declared] for declared in self.model.decls()}
        values = {}
        for index, (expression, name) in enumerate(self.unknowns.items(), 1):
            if not isinstance(expression, sp.Symbol | AppliedUndef):
                continue
            if (value := found.get(name)) is None:
                values[expression] = sp.Integer(10 * index)
            else:
                value = value.approx(20) if z3.is_algebraic_value(value) else value
                values[expression] = sp.Rational(value.as_string())
        return values

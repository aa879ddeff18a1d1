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

from symbolic.domains import domain
from symbolic.reading import read_hypotheses, read_statement, require_exact_reals
from symbolic.replay import Values, fits, sign_of_gap, truth
from symbolic.sampling import Sampler
from symbolic.verdicts import Proved, Refuted, Unsettled, Verdict, conditional_latex, point_text

SECONDS = 30
_QUICK_SECONDS = 0.5
_NO_VARIABLES = {"statement": "false"}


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

    Symbols keep their sign and integer assumptions. To z3 any other term, such as exp(x) or f(x),
    is an unknown real number. So a pass also needs the goal to be defined wherever the hypotheses
    hold, and an exact point at which they do. A countermodel counts only once it is replayed.

    >>> x, y = sp.symbols("x y", real=True)
    >>> type(prove_holds(x * y <= sp.Max(x, y), given=[x >= 0, x <= 1, y >= 0, y <= 1])).__name__
    'Proved'
    """
    goal, conditions = read_statement(goal), read_hypotheses(given)
    require_exact_reals(goal, *conditions)
    verdict = _follows_or_sampled(goal, conditions, seconds)
    if isinstance(verdict, Proved) and (doubt := _doubt(goal, conditions, seconds)):
        verdict = Unsettled(method="z3", reason=doubt)
    return replace(verdict, formulas=(conditional_latex(goal, conditions),))


def _doubt(goal: sp.Basic, given: Sequence[sp.Basic], seconds: float) -> str:
    """Why an implication that z3 has proved may yet say nothing, if there is a reason."""
    if not isinstance(_follows_or_sampled(sp.false, given, seconds), Refuted):
        return "found no point to show that the hypotheses are satisfiable"
    defined = follows(domain(goal), given, seconds)
    if isinstance(defined, Refuted):
        return undefined_at("the goal", defined)
    return "" if isinstance(defined, Proved) else "a term of the goal may be undefined"


def undefined_at(what: str, found: Refuted) -> str:
    if found.witness == _NO_VARIABLES:
        return f"{what} has a term that is not a real number"
    return f"{what} is undefined at {point_text(found.witness)}, which the hypotheses allow"


def _follows_or_sampled(goal: sp.Basic, given: Sequence[sp.Basic], seconds: float) -> Verdict:
    """z3 picks its countermodel knowing nothing of exp and the like, so chance may do better."""
    verdict = follows(goal, given, seconds, likely=goal is not sp.false)
    if isinstance(verdict, Unsettled):
        sampler = Sampler(sp.S.Zero, sp.S.Zero, _counterexample(goal, given))
        for point in sampler.points():
            return Refuted(method="ball arithmetic", witness=sampler.named(point) or _NO_VARIABLES)
    return verdict


def follows(
    goal: sp.Basic, given: Sequence[sp.Basic], seconds: float = SECONDS, *, likely: bool = True
) -> Verdict:
    """The bare implication, wherever the goal and hypotheses are defined. It may hold vacuously.

    `likely=False` only saves time, where a countermodel is expected.
    """
    if goal is sp.true:
        return Proved(method="z3", trusts=("z3",))
    query, wanted = _Query(seconds), _counterexample(goal, given)
    assertions = [*map(query.term, wanted)]
    if likely and query.is_plainly_impossible(*assertions):
        return Proved(method="z3", trusts=("z3",))
    while (answer := query.solve(*assertions)) == z3.sat:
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
    if fits(values) and all(truth(statement, values) for statement in wanted):
        shown = values | {relation: values[relation] > 0 for relation in query.relations}
        witness = {_name(term): value for term, value in shown.items()}
        return Refuted(method="z3, replayed exactly", witness=witness or _NO_VARIABLES)
    return Unsettled(method="z3", reason="z3's countermodel is not one in exact arithmetic")


def _counterexample(goal: sp.Basic, given: Sequence[sp.Basic]) -> tuple[sp.Basic, ...]:
    """All that is true at one."""
    statements = (*given, sp.Not(goal), *map(domain, (*given, goal)))
    return tuple(dict.fromkeys(each for each in statements if each is not sp.true))


@cache
def _name(term: sp.Expr) -> str:
    return str(term)


def _broken_congruences(values: Values) -> list[sp.Basic]:
    """z3 sees f(x) and f(y) as two numbers, so it must be told when x = y makes them one."""
    points = {
        call: [argument.xreplace(values) for argument in call.args]
        for call in values
        if isinstance(call, AppliedUndef)
    }
    return [
        sp.Or(*map(sp.Ne, one.args, other.args), sp.Eq(one, other))
        for one, other in combinations(points, 2)
        if (one.func, len(one.args)) == (other.func, len(other.args))
        if values[one] != values[other]
        if not any(map(_surely_differ, points[one], points[other]))
    ]


def _surely_differ(one: sp.Expr, other: sp.Expr) -> bool:
    if one.is_Rational and other.is_Rational:
        return bool(one != other)
    return bool(sign_of_gap(one, other, {}))


def _strategy(context: Any, seconds: float) -> Any:
    """z3's default avoids nlsat, its best method for products, once any unknown is an integer."""
    nlsat = z3.Then("qfnra-nlsat", "fail-if-undecided", ctx=context)
    for_products = z3.OrElse(z3.TryFor(nlsat, math.ceil(seconds * 250)), "default", ctx=context)
    by_kind = z3.Cond(z3.Probe("is-lira", context), "smt", for_products, ctx=context)
    return z3.Then("simplify", by_kind, ctx=context)


class _Query:
    """sympy to z3, remembering the unknowns and their assumptions."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.unknowns: dict[sp.Expr, str] = {}
        self.declarations: list[str] = []
        self.relations: list[sp.Expr] = []
        self.model: Any = None

    def term(self, expression: sp.Basic) -> str:
        if expression is sp.true or expression is sp.false:
            return str(expression).lower()
        if expression.is_Rational:
            size = f"(/ {abs(expression.p)}.0 {expression.q}.0)"
            return size if expression.p >= 0 else f"(- {size})"
        if expression.is_Pow and expression.exp.is_Integer:
            base = self.term(expression.base)
            power = f"(let ((x {base})) (* 1.0{' x' * abs(int(expression.exp))}))"
            return power if expression.exp >= 0 else f"(/ 1.0 {power})"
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
        for part in sp.preorder_traversal(expression):  # a replay needs values for these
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

    def values(self) -> dict[sp.Expr, sp.Expr]:
        """The model as exact numbers. What it leaves open gets values that are far apart."""
        found = {declared.name(): self.model[declared] for declared in self.model.decls()}
        values = {}
        for index, (expression, name) in enumerate(self.unknowns.items(), 1):
            if not isinstance(expression, sp.Symbol | AppliedUndef):
                continue
            value = found.get(name)
            values[expression] = sp.Integer(10 * index) if value is None else _number(value)
        return values


def _number(value: Any) -> sp.Expr:
    if not z3.is_algebraic_value(value):
        return sp.Rational(value.as_string())
    coefficients = [sp.Rational(coefficient.as_string()) for coefficient in value.poly()]
    return sp.rootof(sp.Poly(coefficients[::-1], sp.Symbol("t")), value.index() - 1)

"""The language of proofs: rational functions, max, min, abs, floor and unknown functions.

Every term of it is a real number wherever no denominator is zero. That is why sqrt, log and the
like are left out: sympy turns sqrt(x)**2 into x, so y² ≥ 0 at y = sqrt(x) would give x ≥ 0.
"""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair

from symbolic.domains import SIGNS, is_integer
from symbolic.reading import require_exact_reals
from symbolic.smt import Holds

# The whole language, with what each operation means on fractions.
_OPERATIONS: dict[Any, Callable[..., Any]] = {
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: math.prod(factors),
    sp.Pow: operator.pow,
    sp.Abs: abs,
    sp.Max: max,
    sp.Min: min,
    sp.floor: lambda x: Fraction(math.floor(x)),
    sp.Piecewise: lambda *pieces: next(value for value, chosen in pieces if chosen),
    ExprCondPair: lambda value, chosen: (value, chosen),
    sp.Eq: operator.eq,
    sp.Ne: operator.ne,
    sp.Lt: operator.lt,
    sp.Le: operator.le,
    sp.Gt: operator.gt,
    sp.Ge: operator.ge,
    sp.And: lambda *parts: all(parts),
    sp.Or: lambda *parts: any(parts),
    sp.Not: operator.not_,
    sp.Implies: lambda premise, conclusion: conclusion or not premise,
    sp.Equivalent: lambda *parts: len(set(parts)) == 1,
    Holds: bool,
}


def unknown_function(name: str, text: str = "", latex: str = "") -> Any:
    """A real function of which proofs know only what they cite. The templates take its arguments.

    >>> total = unknown_function("S", text="S_{{{0}}}")
    >>> print(total(sp.Symbol("n") + 1))
    S_{n + 1}
    """

    def as_text(call: sp.Expr, printer: Any) -> str:
        return text.format(*map(printer._print, call.args))

    def as_latex(call: sp.Expr, printer: Any, exp: str | None = None) -> str:
        written = latex.format(*map(printer._print, call.args))
        return written if exp is None else rf"\left({written}\right)^{{{exp}}}"

    printers = ({"_sympystr": as_text} if text else {}) | ({"_latex": as_latex} if latex else {})
    return sp.Function(name, real=True, __dict__=printers)


class UnknownRelation:
    """Like an unknown function, but true or false.

    >>> divides = UnknownRelation("divides", text="{0} | {1}")
    >>> print(divides(2, sp.Symbol("n")))
    2 | n
    """

    def __init__(self, name: str, text: str = "", latex: str = "") -> None:
        self.indicator = unknown_function(name, text, latex)

    def __call__(self, *arguments: Any) -> sp.Basic:
        return Holds(self.indicator(*arguments))


@cache
def require_in_language(term: sp.Basic) -> None:
    require_exact_reals(term)
    for part in sp.preorder_traversal(term):
        if isinstance(part, sp.Symbol):
            ranges(part)
        elif isinstance(part, AppliedUndef):
            if any(getattr(part, f"is_{kind}") is not None for kind in (*SIGNS, "rational")):
                raise TypeError(f"say what is known of {part.func} in an Assumption")
        elif not (part.is_Rational or part in (sp.true, sp.false) or _is_operation(part)):
            raise TypeError(f"a proof cannot hold {part}: name it with unknown_function")


def _is_operation(term: sp.Basic) -> bool:
    if isinstance(term, sp.Piecewise):
        return term.args[-1].cond is sp.true
    return bool(term.exp.is_Integer) if term.is_Pow else term.func in _OPERATIONS


@cache
def ranges(variable: sp.Symbol) -> tuple[Callable[[sp.Expr], sp.Basic], ...]:
    """What a value must meet to stand for this variable: its sign, and being an integer."""
    assumed = {kind: True for kind in (*SIGNS, "integer") if getattr(variable, f"is_{kind}")}
    if not variable.assumptions0.items() <= sp.Dummy(real=True, **assumed).assumptions0.items():
        raise TypeError(f"{variable} may be declared real, an integer or of one sign, and no more")
    return tuple(is_integer if kind == "integer" else _has_sign(kind) for kind in assumed)


def _has_sign(kind: str) -> Callable[[sp.Expr], sp.Basic]:
    return lambda value: SIGNS[kind](value, 0)


def substitute(term: sp.Basic, values: Mapping[sp.Expr, sp.Expr]) -> sp.Basic:
    """Replace terms, all at once, and write the arguments of functions in one normal form."""
    if term in values or not term.args:
        return values.get(term, term)
    return _rebuilt(term, *(substitute(part, values) for part in term.args))


@cache
def _rebuilt(term: sp.Basic, *parts: sp.Basic) -> sp.Basic:
    if isinstance(term, AppliedUndef):
        return term.func(*map(_normal_form, parts))
    if isinstance(term, Relational | sp.Max | sp.Min) and not all(p.is_Number for p in parts):
        return term.func(*parts, evaluate=False)  # sympy is slow to find that it cannot decide
    return term.func(*parts)


@cache
def _normal_form(argument: sp.Expr) -> sp.Expr:
    if argument.is_Atom or isinstance(argument, AppliedUndef):
        return argument
    return sp.cancel(argument) if denominators(argument) else sp.expand(argument)


@cache
def denominators(term: sp.Basic) -> tuple[sp.Expr, ...]:
    """Inner ones first, so that each is defined once those before it are not zero."""
    inner = [found for part in term.args for found in denominators(part)]
    own = [term.base] if term.is_Pow and term.exp.is_negative else []
    return tuple(dict.fromkeys(inner + own))


def evaluate(term: sp.Basic, meaning: Mapping[Any, Any]) -> Any:
    """The exact value, given a value for each variable and a callable for each unknown function.

    >>> f, x = unknown_function("f"), sp.Symbol("x")
    >>> evaluate(sp.Max(f(x), 1 / x), {x: Fraction(2), f: lambda x: -x})
    Fraction(1, 2)
    """
    if term.is_Rational:
        return Fraction(term.p, term.q)
    if term.is_Symbol:
        return _exact(meaning[term], term)
    if term is sp.true or term is sp.false:
        return bool(term)
    operation = meaning[term.func] if isinstance(term, AppliedUndef) else _OPERATIONS[term.func]
    return _exact(operation(*(evaluate(part, meaning) for part in term.args)), term)


def _exact(value: Any, term: sp.Basic) -> Any:
    if isinstance(value, float):
        raise TypeError(f"{term} has the float value {value}: give a Fraction")
    return value

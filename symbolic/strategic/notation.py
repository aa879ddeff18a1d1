"""Functions that print under the paper's names, and proof steps that show their definitions."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

import sympy as sp

from symbolic.identity import prove_equal
from symbolic.smt import prove_holds
from symbolic.verdicts import Proved, Verdict

Formula: TypeAlias = Callable[..., sp.Expr]

# Classical results that join the steps. A verdict lists those it needs among what it trusts.
CALCULUS = "the fundamental theorem of calculus"
MEAN_VALUE = "the mean value theorem"
INTERMEDIATE_VALUE = "the intermediate value theorem"
EXP_INCREASES = "that exp is increasing"
LEIBNIZ = "differentiation under an integral with Gaussian decay"
ITO = "the Itô–Tanaka formula"


class Named(sp.Function):  # type: ignore[misc]
    """A real function that stays folded until `doit` replaces it by its definition."""

    is_real = True
    template: str
    definition: Formula

    def opened(self) -> sp.Expr:
        """The definition at these arguments, with the named functions inside it still folded."""
        return type(self).definition(*self.args)

    def doit(self, **_: Any) -> sp.Expr:
        return _unfolded(self)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = self.template % tuple(map(printer._print, self.args))
        return rf"\left({text}\right)^{{{exp}}}" if exp else text


@cache
def _unfolded(call: Named) -> sp.Expr:
    return call.opened().doit()


def named(template: str, **assumptions: bool) -> Callable[[Formula], Formula]:
    """Name a formula by LaTeX with a %s for each argument.

    >>> @named("s(%s)")
    ... def square(x):
    ...     return x**2
    >>> sp.latex(square(3)), square(3).doit()
    ('s(3)', 9)
    """

    def declare(definition: Formula) -> Formula:
        members = {"template": template, "definition": definition, "__doc__": definition.__doc__}
        members |= {f"is_{fact}": truth for fact, truth in assumptions.items()}
        function: Formula = sp.FunctionClass(definition.__name__, (Named,), members)
        return function

    return declare


def equal(
    step: str,
    left: sp.Expr,
    right: sp.Expr,
    given: Iterable[sp.Basic] = (),
    *,
    by: Iterable[str] = (),
) -> Verdict:
    """One step of an argument: an identity, what it means, and the theorems it goes `by`."""
    return _explained(prove_equal(left, right, given), step, by, sp.Tuple(left, right))


def implies(
    step: str, given: Iterable[sp.Basic], goal: sp.Basic, *, by: Iterable[str] = ()
) -> Verdict:
    """A step for z3, which knows nothing of a named function but its declared sign."""
    return _explained(prove_holds(goal, given), step, by, goal)


def positive(step: str, expression: sp.Expr, *given: sp.Basic, by: Iterable[str] = ()) -> Verdict:
    return implies(step, given, sp.Gt(expression, 0, evaluate=False), by=by)


def _explained(verdict: Verdict, step: str, theorems: Iterable[str], subject: sp.Basic) -> Verdict:
    formulas = (*dict.fromkeys(definitions(subject)), *verdict.formulas)
    if isinstance(verdict, Proved):
        return replace(
            verdict, formulas=formulas, steps=(step,), trusts=(*verdict.trusts, *theorems)
        )
    return replace(verdict, formulas=formulas)


def definitions(expression: sp.Basic) -> Iterator[str]:
    """LaTeX that defines each named function in the expression, after those that it needs."""
    for function in sorted({call.func for call in expression.atoms(Named)}, key=str):
        yield from _definition(function)


@cache
def _definition(function: sp.FunctionClass) -> tuple[str, ...]:
    names = inspect.signature(function.definition).parameters
    call = function(*(sp.Symbol(name, real=True) for name in names))
    return *definitions(call.opened()), f"{sp.latex(call)} = {sp.latex(call.opened())}"

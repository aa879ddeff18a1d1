"""Identities, proved by reducing a difference to zero and refuted by a rigorous evaluation."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import sympy as sp
from flint import arb, ctx
from sympy.core.function import AppliedUndef

from symbolic.balls import ball_sign, enclose
from symbolic.verdicts import (
    Proved,
    Refuted,
    Unsettled,
    Verdict,
    conditional_latex,
    require_exact,
)

_ATTEMPTS = 3000
_BITS = 256


def prove_equal(left: sp.Expr, right: sp.Expr, given: Iterable[sp.Basic] = ()) -> Verdict:
    """Prove left = right wherever both are defined and the inequalities `given` hold.

    The reduction sees the symbols' own assumptions (positive, real). `given` confines the search
    for a witness, which also guards sympy: nothing is proved unless the two sides agree in ball
    arithmetic at admissible points.

    >>> x = sp.Symbol("x", real=True)
    >>> type(prove_equal(sp.cosh(x) ** 2 - sp.sinh(x) ** 2, 1)).__name__
    'Proved'
    >>> type(prove_equal(sp.sqrt(x**2), x)).__name__
    'Refuted'
    """
    left, right = sp.sympify(left, strict=True), sp.sympify(right, strict=True)
    conditions = tuple(sp.sympify(condition, strict=True) for condition in given)
    require_exact(left, right, *conditions)
    formulas = (conditional_latex(sp.Eq(left, right, evaluate=False), conditions),)
    left, right = left.doit(), right.doit()
    difference, comparisons = left - right, _compare(left, right, conditions)
    method = "sympy reduces the difference to zero"

    # The bolder the reduction, the more points must agree first.
    agreements = 0
    for samples, reductions in _STAGES:
        try:
            for witness in islice(comparisons, samples):
                if witness:
                    return Refuted(method="ball arithmetic", formulas=formulas, witness=witness)
                agreements += 1
        except NotImplementedError as error:
            return Unsettled(method="ball arithmetic", formulas=formulas, reason=str(error))
        if not agreements:
            reason = "found no point that meets the hypotheses and where both sides are defined"
            return Unsettled(method=method, formulas=formulas, reason=reason)
        if any(reduction(difference) == 0 for reduction in reductions):
            return Proved(method=method, formulas=formulas, trusts=("sympy",))
    reason = "sympy could not reduce the difference to zero, and no witness was found"
    return Unsettled(method=method, formulas=formulas, reason=reason)


def _compare(
    left: sp.Expr, right: sp.Expr, conditions: tuple[sp.Basic, ...]
) -> Iterator[dict[str, object] | None]:
    """For each admissible point where both sides are defined: a witness, or None if they agree."""
    examples = _example_functions(sp.Tuple(left, right, *conditions))
    if examples:
        left, right = (side.subs(examples).doit() for side in (left, right))
        conditions = tuple(condition.subs(examples).doit() for condition in conditions)
    for point in _admissible_points(sp.Tuple(left, right, *conditions).free_symbols, conditions):
        with ctx.workprec(_BITS):
            balls = [_enclose_at(side, point) for side in (left, right)]
            gap = balls[0] - balls[1]
        if ball_sign(gap):
            witness = {str(name): value for name, value in (point | examples).items()}
            yield witness | {"left side": balls[0].str(15), "right side": balls[1].str(15)}
        elif gap.is_finite():
            yield None


def _enclose_at(side: sp.Expr, point: dict[sp.Symbol, sp.Rational]) -> arb:
    try:
        return enclose(side, {symbol: enclose(value) for symbol, value in point.items()})
    except NotImplementedError:  # sympy may still know the term at exact arguments
        return enclose(side.xreplace(point))


def _merge_exponentials(difference: sp.Expr) -> sp.Expr:
    merged = sp.powsimp(sp.expand(difference.rewrite(sp.erf)), combine="exp")
    return sp.expand(merged.replace(sp.exp, lambda power: sp.exp(sp.expand(power))))


def _numerator(difference: sp.Expr) -> sp.Expr:
    return sp.expand(sp.together(difference).as_numer_denom()[0])


def _numerator_with_merged_exponentials(difference: sp.Expr) -> sp.Expr:
    return _merge_exponentials(_numerator(difference))


# Points to compare, then reductions to try. Each returns zero only if the difference is zero.
_STAGES: tuple[tuple[int, tuple[Callable[[sp.Expr], sp.Expr], ...]], ...] = (
    (3, (_numerator, _merge_exponentials, _numerator_with_merged_exponentials)),
    (40, (sp.simplify,)),
)


def _example_functions(expression: sp.Basic) -> dict[sp.Basic, sp.Lambda]:
    """A concrete smooth function for each undefined one, so that a witness is a real example."""
    arities = {call.func: len(call.args) for call in expression.atoms(AppliedUndef)}
    examples = {}
    for index, function in enumerate(sorted(arities, key=str)):
        arguments = sp.symbols(f"t:{arities[function]}", real=True)
        slope = sum(argument / (index + k + 2) for k, argument in enumerate(arguments))
        example = sp.exp(slope) + slope**2
        # With no example that meets its assumptions, the function stays and nothing is settled.
        for candidate in (example, -example):
            if sp.check_assumptions(candidate, function(*arguments)):
                examples[function] = sp.Lambda(arguments, candidate)
                break
    return examples


def _admissible_points(
    symbols: set[sp.Symbol], conditions: tuple[sp.Basic, ...]
) -> Iterator[dict[sp.Symbol, sp.Rational]]:
    ordered = sorted(symbols, key=sp.default_sort_key)
    generator = random.Random(0)
    for attempt in range(_ATTEMPTS if symbols else 1):
        point = {symbol: _draw(symbol, generator, attempt) for symbol in ordered}
        if all(_holds_at(condition, point) for condition in conditions) and all(
            _fits(value, symbol) for symbol, value in point.items()
        ):
            yield point


def _draw(symbol: sp.Symbol, generator: random.Random, attempt: int) -> sp.Rational:
    denominator = 1 if symbol.is_integer else generator.choice((7, 11, 13))
    size = sp.Rational(generator.randint(1, generator.choice((6, 30))), denominator)
    if attempt > 2 and generator.random() < 1 / 5:  # zero, and beyond the usual small values
        size = generator.choice((sp.S.Zero, size if symbol.is_integer else 50 * size))
    # The first two attempts try each sign, so that three samples never share one by chance.
    sign = (1, -1)[attempt] if attempt < 2 else generator.choice((1, -1))
    return size * (1 if symbol.is_nonnegative else -1 if symbol.is_nonpositive else sign)


def _fits(value: sp.Rational, symbol: sp.Symbol) -> bool:
    return all(getattr(value, f"is_{fact}") is truth for fact, truth in symbol.assumptions0.items())


def _holds_at(condition: sp.Basic, point: dict[sp.Symbol, sp.Rational]) -> bool:
    try:
        return condition.xreplace(point) is sp.true
    except TypeError:  # sympy refuses to order complex numbers and nan
        return False

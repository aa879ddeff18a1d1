"""Identities, proved by reducing a difference to zero and refuted by a rigorous evaluation."""

import random
from collections.abc import Callable, Iterable, Iterator

import sympy as sp
from flint import ctx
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

_SAMPLES = 3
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
    conditions = tuple(given)
    require_exact(left, right, *conditions)
    formulas = (conditional_latex(sp.Eq(left, right, evaluate=False), conditions),)
    left, right = left.doit(), right.doit()

    agreements = 0
    examples = _example_functions(sp.Tuple(left, right))
    sides = [side.subs(examples).doit() if examples else side for side in (left, right)]
    for point in _admissible_points(sides, conditions):
        with ctx.workprec(_BITS):
            try:
                balls = [enclose(side.xreplace(point)) for side in sides]
            except NotImplementedError as error:
                return Unsettled(method="ball arithmetic", formulas=formulas, reason=str(error))
            gap = balls[0] - balls[1]
        if ball_sign(gap):
            witness = {str(name): value for name, value in (point | examples).items()}
            witness |= {"left side": balls[0].str(15), "right side": balls[1].str(15)}
            return Refuted(method="ball arithmetic", formulas=formulas, witness=witness)
        agreements += gap.is_finite()
        if agreements == _SAMPLES:
            break

    method = "sympy reduces the difference to zero"
    if not agreements:
        reason = "found no point that meets the hypotheses and where both sides are defined"
    elif any(reduction(left - right) == 0 for reduction in _REDUCTIONS):
        return Proved(method=method, formulas=formulas, trusts=("sympy",))
    else:
        reason = "sympy could not reduce the difference to zero, and no witness was found"
    return Unsettled(method=method, formulas=formulas, reason=reason)


def _merge_exponentials(difference: sp.Expr) -> sp.Expr:
    merged = sp.powsimp(sp.expand(difference.rewrite(sp.erf)), combine="exp")
    return sp.expand(merged.replace(sp.exp, lambda power: sp.exp(sp.expand(power))))


def _numerator(difference: sp.Expr) -> sp.Expr:
    return sp.expand(sp.together(difference).as_numer_denom()[0])


# Cheapest first. Each returns zero only if the difference is zero.
_REDUCTIONS: tuple[Callable[[sp.Expr], sp.Expr], ...] = (
    _numerator,
    _merge_exponentials,
    lambda difference: _merge_exponentials(_numerator(difference)),
    sp.simplify,
)


def _example_functions(expression: sp.Basic) -> dict[sp.Basic, sp.Lambda]:
    """A concrete smooth function for each undefined one, so that a witness is a real example."""
    arities = {call.func: len(call.args) for call in expression.atoms(AppliedUndef)}
    examples = {}
    for index, function in enumerate(sorted(arities, key=str)):
        arguments = sp.symbols(f"t:{arities[function]}", real=True)
        slope = sum(argument / (index + k + 2) for k, argument in enumerate(arguments))
        examples[function] = sp.Lambda(arguments, sp.exp(slope) + slope**2)
    return examples


def _admissible_points(
    sides: list[sp.Expr], conditions: tuple[sp.Basic, ...]
) -> Iterator[dict[sp.Symbol, sp.Rational]]:
    symbols = sorted(sp.Tuple(*sides, *conditions).free_symbols, key=str)
    generator = random.Random(0)
    for attempt in range(_ATTEMPTS):
        point = {symbol: _draw(symbol, generator, attempt) for symbol in symbols}
        if all(sp.check_assumptions(value, symbol) for symbol, value in point.items()) and all(
            _holds_at(condition, point) for condition in conditions
        ):
            yield point


def _draw(symbol: sp.Symbol, generator: random.Random, attempt: int) -> sp.Rational:
    denominator = 1 if symbol.is_integer else generator.choice((7, 11, 13))
    size = sp.Rational(generator.randint(1, generator.choice((6, 30))), denominator)
    # The first two attempts try each sign, so that three samples never share one by chance.
    sign = (1, -1)[attempt] if attempt < 2 else generator.choice((1, -1))
    return size * (1 if symbol.is_nonnegative else -1 if symbol.is_nonpositive else sign)


def _holds_at(condition: sp.Basic, point: dict[sp.Symbol, sp.Rational]) -> bool:
    try:
        return condition.xreplace(point) is sp.true
    except TypeError:  # sympy refuses to order complex numbers and nan
        return False

"""Exact points that meet given conditions, and two sides compared there in ball arithmetic."""

import random
from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import TypeAlias

import sympy as sp
from flint import arb, ctx
from sympy.core.function import AppliedUndef

from symbolic.balls import ball_sign, enclose
from symbolic.replay import BITS, fits, truth

Point: TypeAlias = dict[sp.Symbol, sp.Expr]
# The inputs and values where the sides differ. It is empty where they agree.
Comparison: TypeAlias = dict[str, object]

_ATTEMPTS = 1000
_SMALL, _SMALL_ATTEMPTS = (0, 1, 2, 3, -1), 125


class Sampler:
    """Compares two sides at points that meet the conditions and the symbols' assumptions."""

    def __init__(self, left: sp.Expr, right: sp.Expr, conditions: tuple[sp.Basic, ...]) -> None:
        parts = sp.Tuple(left, right, *conditions)
        self.symbols = sorted(parts.free_symbols, key=sp.default_sort_key)
        self.examples = _example_functions(parts)
        for function, example in self.examples.items():
            parts = parts.replace(function, example)
        parts = parts.doit() if self.examples else parts
        self.sides, self.conditions = parts[:2], parts[2:]
        self.solved = solved_symbols(self.conditions)
        self.free = [symbol for symbol in self.symbols if symbol not in self.solved]

    def points(self) -> Iterator[Point]:
        """The admissible ones among seeded random points."""
        generator = random.Random(0)
        for attempt in range(_ATTEMPTS if self.free else 1):
            yield from self._admitted({x: _draw(x, generator, attempt) for x in self.free})

    def small_points(self) -> Iterator[Point]:
        """Small whole numbers, at which a formula for the general case tends to break."""
        for values in islice(product(_SMALL, repeat=len(self.free)), _SMALL_ATTEMPTS):
            yield from self._admitted(dict(zip(self.free, map(sp.Integer, values), strict=True)))

    def points_at(self, named: Mapping[str, object]) -> Iterator[Point]:
        """A solver's model, if it is admissible."""
        return self._admitted({x: sp.sympify(named.get(str(x), 1)) for x in self.symbols})

    def compare(self, point: Point) -> Comparison | None:
        """None where a side has no value."""
        with ctx.workprec(BITS):
            left, right = (_enclose_at(side, point) for side in self.sides)
            gap = left - right
        if ball_sign(gap):
            return self.named(point) | {"left side": left.str(15), "right side": right.str(15)}
        return {} if gap.is_finite() else None

    def named(self, point: Point) -> dict[str, object]:
        return {str(name): value for name, value in (point | self.examples).items()}

    def _admitted(self, point: Point) -> Iterator[Point]:
        point |= {symbol: value.xreplace(point) for symbol, value in self.solved.items()}
        if fits(point) and all(truth(condition, point) for condition in self.conditions):
            yield point


def solved_symbols(conditions: tuple[sp.Basic, ...]) -> Point:
    """The symbols that equations among the conditions give in terms of the others.

    >>> x, y = sp.symbols("x y")
    >>> solved_symbols((sp.Eq(x + 2 * y, 1), y > 0))
    {x: 1 - 2*y}
    """
    solved: Point = {}
    for equation in (condition for condition in conditions if isinstance(condition, sp.Eq)):
        gap = (equation.lhs - equation.rhs).xreplace(solved)
        for symbol in sorted(gap.free_symbols, key=lambda x: (x != equation.lhs, str(x))):
            rest, term = gap.as_independent(symbol, as_Add=True)
            if (slope := term / symbol).is_Rational and slope != 0:
                value = {symbol: -rest / slope}
                solved = {x: known.xreplace(value) for x, known in solved.items()} | value
                break
    return solved


def _enclose_at(side: sp.Expr, point: Point) -> arb:
    try:
        return enclose(side, {symbol: enclose(value) for symbol, value in point.items()})
    except NotImplementedError:  # sympy may still know the term at exact arguments
        try:
            is_sum = side.has(sp.Sum, sp.Product)
            return enclose(side.subs(point).doit() if is_sum else side.xreplace(point))
        except (TypeError, ValueError):  # it refuses to order complex numbers and nan
            return enclose(sp.nan)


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


def _draw(symbol: sp.Symbol, generator: random.Random, attempt: int) -> sp.Rational:
    denominator = 1 if symbol.is_integer else generator.choice((7, 11, 13))
    size = sp.Rational(generator.randint(1, generator.choice((6, 30))), denominator)
    if attempt > 2 and generator.random() < 1 / 5:  # zero, and beyond the usual small values
        size = generator.choice((sp.S.Zero, size if symbol.is_integer else 50 * size))
    # The first two attempts try each sign, so that three samples never share one by chance.
    sign = (1, -1)[attempt] if attempt < 2 else generator.choice((1, -1))
    return size * (1 if symbol.is_nonnegative else -1 if symbol.is_nonpositive else sign)

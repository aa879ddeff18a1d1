"""Formulas over a bandit's quantities, written with Python's operators.

A formula is kept as text, so that it travels to workers and into certificates as data, and one
evaluator runs it in any arithmetic.
"""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, NoReturn, TypeAlias

from numeric.errors import InputError, require_count
from numeric.rationals import Exact, fraction_text, rational

Operand: TypeAlias = "Term | Exact"

MAX_POWER = 64
MAX_CHARACTERS = 1000

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
# The signs of left − right that each relation allows.
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


@cache
def _tree(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _term(value: Operand) -> "Term":
    if isinstance(value, Term):
        return value
    return _built(fraction_text(rational(value, "a number in a conjecture")))


def _built(text: str) -> "Term":
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a formula may have at most {MAX_CHARACTERS} characters")
    return Term(ast.unparse(_tree(text)))


def _arithmetic(template: str) -> Callable[["Term", Operand], "Term"]:
    return lambda self, other: _built(template.format(self, _term(other)))


def _relation(symbol: str) -> Callable[["Term", Any], Any]:
    return lambda self, other: Comparison(self, symbol, _term(other))


@dataclass(frozen=True, eq=False)
class Term:
    """A quantity. It supports + − * /, whole powers and `abs`, with exact numbers.

    >>> print(delta >= (right.mean - left.mean) / (N + "1/2"))
    delta >= (right.mean - left.mean) / (N + 1 / 2)
    """

    text: str

    __add__, __radd__ = _arithmetic("({0}) + ({1})"), _arithmetic("({1}) + ({0})")
    __sub__, __rsub__ = _arithmetic("({0}) - ({1})"), _arithmetic("({1}) - ({0})")
    __mul__, __rmul__ = _arithmetic("({0}) * ({1})"), _arithmetic("({1}) * ({0})")
    __truediv__, __rtruediv__ = _arithmetic("({0}) / ({1})"), _arithmetic("({1}) / ({0})")
    __lt__, __le__, __eq__ = _relation("<"), _relation("<="), _relation("==")
    __gt__, __ge__, __ne__ = _relation(">"), _relation(">="), _relation("!=")

    def __neg__(self) -> "Term":
        return _built(f"-({self})")

    def __abs__(self) -> "Term":
        return _built(f"abs({self})")

    def __pow__(self, power: int) -> "Term":
        return _built(f"({self}) ** {require_count(power, 'a power', most=MAX_POWER)}")

    def __str__(self) -> str:
        return self.text

    @cached_property
    def names(self) -> set[str]:
        """Which of N, delta, previous_delta, right and left occur."""
        nodes = ast.walk(_tree(self.text))
        return {node.id for node in nodes if isinstance(node, ast.Name)} - {"abs"}

    def evaluate(self, scope: object, number: Callable[[Any], Any] = Fraction) -> Any:
        """Names are attributes of `scope`. `number` converts them, and constants, for use."""

        def value(node: ast.expr) -> Any:
            match node:
                case ast.BinOp(base, ast.Pow(), ast.Constant(int(power))):
                    return value(base) ** power
                case ast.BinOp(one, sign, other):
                    return _OPERATORS[type(sign)](value(one), value(other))
                case ast.UnaryOp(_, operand):
                    return -value(operand)
                case ast.Call(_, [operand]):
                    return abs(value(operand))
                case ast.Attribute(ast.Name(arm), name):
                    return number(getattr(getattr(scope, arm), name))
                case ast.Name(name):
                    return number(getattr(scope, name))
            return number(ast.literal_eval(node))

        try:
            return value(_tree(self.text))
        except ZeroDivisionError:
            cause = f"{self} divides by zero in some case: add a hypothesis that rules it out"
            raise InputError(cause) from None


@dataclass(frozen=True, eq=False)
class Comparison:
    left: Term
    symbol: str
    right: Term

    def __str__(self) -> str:
        return f"{self.left} {self.symbol} {self.right}"

    def __bool__(self) -> NoReturn:
        raise InputError(
            f"{self} has no truth value yet: list each comparison on its own, "
            "without 'and', 'or', 'if', min, max or a chain such as 0 < x < 1"
        )

    @cached_property
    def difference(self) -> Term:
        return Term(f"({self.left}) - ({self.right})")

    @property
    def signs(self) -> set[int]:
        """The signs of `difference` for which it is true."""
        return _SIGNS[self.symbol]

    def order_of(self, quantity: str) -> set[int] | None:
        """If it only orders the arms' `quantity`, the signs of right − left that it allows."""
        sides = [self.left.text, self.right.text] * (self.symbol != "!=")
        plain = [f"right.{quantity}", f"left.{quantity}"]
        if sides == plain[::-1]:
            return {-sign for sign in self.signs}
        return self.signs if sides == plain else None


class Arm:
    """The quantities of one prior, named as on `Prior`."""

    def __init__(self, side: str) -> None:
        self.successes = Term(f"{side}.successes")
        self.failures = Term(f"{side}.failures")
        self.observations = Term(f"{side}.observations")
        self.mean = Term(f"{side}.mean")
        self.variance = Term(f"{side}.variance")


right, left = Arm("right"), Arm("left")
N = Term("N")
delta = Term("delta")
# Δ_{N−1} for the same priors, with Δ_0 = 0.
previous_delta = Term("previous_delta")

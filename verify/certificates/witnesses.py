"""Replay one case of a conjecture from the definition of W, in exact fractions.

With `verify.definition` this is all that a witness rests on. It shares no code with the search,
on purpose, and so it reads the conjecture's formulas for itself. They are parsed, never run.
"""

import ast
import operator
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from numeric.errors import InputError
from verify.certificates.records import Finding, Formulas, Point, WitnessFile
from verify.certificates.replay import Replay, require
from verify.definition import posterior_mean, worth_of_each_arm

# Replaying this horizon takes about half a minute.
LONGEST_WITNESS = 60
LARGEST_EXPONENTS = 10_000
LARGEST_POWER_BITS = 10**7

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.GtE: operator.ge,
    ast.Gt: operator.gt,
}

Values = dict[str, Fraction]


@cache
def comparison(text: str) -> tuple[ast.expr, Any, ast.expr]:
    """The two sides of a hypothesis or a claim, and the relation between them."""
    match ast.parse(text, mode="eval").body:
        case ast.Compare(one, [relation], [other]) if type(relation) in _OPERATORS:
            return one, _OPERATORS[type(relation)], other
    raise ValueError(f"{text!r} is not a comparison")


def _value(node: ast.expr, values: Values) -> Any:
    match node:
        case ast.Constant(int(number)):
            return Fraction(number)
        case ast.Name(name) if name in values:
            return values[name]
        case ast.Attribute(ast.Name(arm), name) if f"{arm}.{name}" in values:
            return values[f"{arm}.{name}"]
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand, values)
        case ast.Call(ast.Name("abs"), [operand], []):
            return abs(_value(operand, values))
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(power))) if power <= 64:
            number = _value(base, values)
            bits = power * (number.numerator * number.denominator).bit_length()
            require(bits <= LARGEST_POWER_BITS, "a power in the conjecture is too large")
            return number**power
        case ast.BinOp(one, sign, other) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(one, values), _value(other, values))
    raise ValueError(f"{ast.unparse(node)!r} has no meaning in a conjecture")


def is_true(text: str, values: Values) -> bool:
    one, relation, other = comparison(text)
    return bool(relation(_value(one, values), _value(other, values)))


@cache
def _arm(side: str, prior: str, measure: str) -> Values:
    successes, failures = map(Fraction, prior.split(","))
    small = measure == "beta" or abs(successes) + abs(failures) <= LARGEST_EXPONENTS
    require(small, f"the exponents {prior} are too large for exact fractions")
    mean = posterior_mean(prior, measure)
    first = mean(0, 0)
    return {
        f"{side}.successes": successes,
        f"{side}.failures": failures,
        f"{side}.observations": successes + failures,
        f"{side}.mean": first,
        f"{side}.variance": first and first * (mean(1, 0) - first),
    }


def quantities(point: Point) -> Values:
    right, left = _arm("right", point.right, point.measure), _arm("left", point.left, point.measure)
    return {"N": Fraction(point.N), **right, **left}


def meets(conjecture: Formulas, point: Point) -> bool:
    values = quantities(point)
    return all(is_true(hypothesis, values) for hypothesis in conjecture.given)


def delta_and_margin(conjecture: Formulas, point: Point) -> tuple[Fraction, Fraction]:
    """Δ_N, and the claim's larger side minus its smaller."""

    def delta(horizon: int) -> Fraction:
        means = (posterior_mean(prior, point.measure) for prior in (point.right, point.left))
        right, left = worth_of_each_arm(horizon, *means)
        return right - left if horizon else Fraction(0)

    values = quantities(point) | {"delta": delta(point.N)}
    if "previous_delta" in conjecture.claim:
        values["previous_delta"] = delta(point.N - 1)
    one, relation, other = comparison(conjecture.claim)
    require(relation in (operator.ge, operator.le), "the claim has neither >= nor <=")
    difference = _value(one, values) - _value(other, values)
    return values["delta"], difference if relation is operator.ge else -difference


def replay_finding(conjecture: Formulas, finding: Finding) -> Fraction:
    """Require that the recorded values are the true ones, and return the margin."""
    require(meets(conjecture, finding), f"the case {finding} does not meet the hypotheses")
    delta, margin = delta_and_margin(conjecture, finding)
    for name, recorded, true in ("Δ_N", finding.delta, delta), ("margin", finding.margin, margin):
        right = recorded is None or recorded.hold(true)
        require(right, f"at {finding} the {name} is {float(true):.17g}, not what is recorded")
    return margin


def check_witness(path: Path, **_: object) -> Replay:
    witness = WitnessFile.model_validate_json(path.read_text(encoding="utf-8-sig"))
    if witness.N > LONGEST_WITNESS:
        raise InputError(f"a witness beyond N = {LONGEST_WITNESS} takes too long to replay")
    margin = replay_finding(witness.conjecture, witness)
    require(margin < 0, f"the claim holds at {witness}")
    return Replay(
        valid=True,
        replayed=1,
        total=1,
        statement=f"{witness.conjecture} is false at {witness}, by {float(-margin):.4g}.",
        checked=("the hypotheses and the margin, exactly, from the definition of W",),
    )

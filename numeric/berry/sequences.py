"""The probability that a prior gives to one particular sequence of outcomes, in any arithmetic."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate
from operator import mul
from typing import Any

from flint import arb, ctx, fmpq

from numeric.berry.priors import Prior

# Turns a fraction into the number type to compute with.
Arithmetic = Callable[[Fraction], Any]


def as_ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def sequence_probabilities(prior: Prior, length: int, number: Arithmetic = Fraction) -> list[Any]:
    """E[x^s (1-x)^(length-s)] for s = 0..length.

    >>> [str(v) for v in sequence_probabilities(Prior(1, 1), 2)]
    ['1/3', '1/6', '1/3']
    """

    def products(first: Fraction, step: int) -> list[Any]:
        factors = (number(first + step * i) for i in range(length))
        return list(accumulate(factors, mul, initial=number(Fraction(1))))

    def row(weight: Any, wins: list[Any], losses: list[Any]) -> list[Any]:
        return [weight * win * loss for win, loss in zip(wins, reversed(losses), strict=True)]

    if prior.is_beta:
        scale = 1 / products(prior.observations, 1)[-1]
        return row(scale, products(prior.successes, 1), products(prior.failures, 1))
    rows = (row(weight, products(x, 0), products(1 - x, 0)) for x, weight in prior.weights(number))
    return [sum(column) for column in zip(*rows, strict=True)]


def exact_numerators(prior: Prior, length: int) -> tuple[list[int], int]:
    """The probabilities over their least common denominator."""
    probabilities = sequence_probabilities(prior, length)
    denominator = math.lcm(*(v.denominator for v in probabilities))
    return [v.numerator * (denominator // v.denominator) for v in probabilities], denominator


def accurate_balls(prior: Prior, length: int, bits: int) -> list[arb]:
    """The probabilities, each exactly zero or with a relative radius below 2^-bits."""
    precision = bits + 64
    while True:
        with ctx.workprec(precision):
            balls = sequence_probabilities(prior, length, as_ball)
        if all(ball.is_zero() or ball.rel_accuracy_bits() > bits for ball in balls):
            return balls
        precision *= 2  # a huge exponent eats as many bits as it has


def rounded_numerators(prior: Prior, length: int, bits: int) -> list[int]:
    """The probabilities in units of 2^-bits, each off by less than 2."""
    balls = accurate_balls(prior, length, bits + 2)
    with ctx.workprec(bits + 64):
        return [int((ball.mid() * 2**bits).mid().floor().fmpz()) for ball in balls]

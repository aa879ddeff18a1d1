"""The recursion in the form that only adds and compares, for exact and many-digit values.

Weight each state by the probability of one sequence of outcomes that reaches it, and pay all the
successes at the end. A state is then worth the larger of two sums of two children, and a branch
of probability 0 needs no special case. docs/delta.md has the details.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from numeric.berry.priors import Prior
from numeric.berry.sequences import (
    Arithmetic,
    exact_numerators,
    rounded_numerators,
    sequence_probabilities,
)

# The states with a right and b left pulls, indexed by the successes on each: shape (a+1, b+1).
Block: TypeAlias = NDArray[np.object_]


def weighted_worths(final: Iterable[Block]) -> Iterator[tuple[Block, Block]]:
    """The worths of pulling right and of pulling left, block by block.

    `final` holds the weighted payoffs after all N pulls, for a = 0..N. Blocks come for N-1 pulls
    first, with a rising, and the root comes last. Any number type will do.
    """
    layer = list(final)
    while len(layer) > 1:
        for a in range(len(layer) - 1):
            after_right, after_left = layer[a + 1], layer[a]
            right = after_right[1:] + after_right[:-1]
            left = after_left[:, 1:] + after_left[:, :-1]
            yield right, left
            layer[a] = np.maximum(right, left)
        layer.pop()


def _root(final: Iterable[Block]) -> tuple[Any, Any]:
    for right, left in weighted_worths(final):  # noqa: B007
        pass
    return right[0, 0], left[0, 0]


def _paired_rows(right: Sequence[Any], left: Sequence[Any]) -> Iterator[tuple[Block, Block]]:
    """For a = 0..N, the weights of sequences of a right pulls and of N-a left pulls."""

    def shorter_and_shorter(longest: Sequence[Any]) -> Iterator[Block]:
        row = np.array(longest, dtype=object)
        while row.size:
            yield row
            row = row[1:] + row[:-1]

    return zip(reversed([*shorter_and_shorter(right)]), shorter_and_shorter(left), strict=True)


def _payoff(right: Block, left: Block) -> Block:
    successes = np.add.outer(np.arange(right.size), np.arange(left.size))
    payoff: Block = np.multiply.outer(right, left) * successes.astype(object)
    return payoff


def exact_payoffs(horizon: int, right: Prior, left: Prior) -> tuple[Iterator[Block], int]:
    """The final blocks as integers, and their common denominator."""
    (right_row, right_scale), (left_row, left_scale) = (
        exact_numerators(prior, horizon) for prior in (right, left)
    )
    rows = [(r, math.gcd(*r), l, math.gcd(*l)) for r, l in _paired_rows(right_row, left_row)]
    common = math.gcd(*(r_factor * l_factor for _, r_factor, _, l_factor in rows))
    blocks = (
        _payoff(r // r_factor * (r_factor * l_factor // common), l // l_factor)
        for r, r_factor, l, l_factor in rows
    )
    return blocks, right_scale * left_scale // common


def exact_worths(horizon: int, right: Prior, left: Prior) -> tuple[Fraction, Fraction]:
    """W_N^R and W_N^L for rational priors."""
    blocks, denominator = exact_payoffs(horizon, right, left)
    right_worth, left_worth = _root(blocks)
    return Fraction(right_worth, denominator), Fraction(left_worth, denominator)


def fixed_point_bits(horizon: int, accuracy_bits: int) -> int:
    return accuracy_bits + horizon + (5 * horizon + 1).bit_length()


def rounded_worths(
    horizon: int, right: Prior, left: Prior, accuracy_bits: int
) -> tuple[Fraction, Fraction]:
    """W_N^R and W_N^L for any priors, each within 2^-accuracy_bits.

    In units of 2^(N-bits): rounding moves each arm's law of N outcomes by under 2 in total, so
    their product by under 5 and a worth by under 5N; cutting the payoffs costs 1 more.
    """
    bits = fixed_point_bits(horizon, accuracy_bits)
    rows = _paired_rows(*(rounded_numerators(prior, horizon, bits) for prior in (right, left)))
    right_worth, left_worth = _root(_payoff(r, l) >> bits for r, l in rows)
    return Fraction(right_worth, 2**bits), Fraction(left_worth, 2**bits)


def worths_in(number: Arithmetic, horizon: int, right: Prior, left: Prior) -> tuple[Any, Any]:
    """W_N^R and W_N^L with every step in the given arithmetic, and no error bound.

    >>> import mpmath
    >>> mp = mpmath.mp.clone()
    >>> mp.dps = 30
    >>> print(worths_in(mp.convert, 2, Prior(1, 1), Prior(2, 2))[0])
    1.08333333333333333333333333333
    """
    rows = (sequence_probabilities(prior, horizon, number) for prior in (right, left))
    return _root(_payoff(r, l) for r, l in _paired_rows(*rows))

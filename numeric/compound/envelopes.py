"""Ψ^k: the least total risk of one fixed rule that looks at the k − 1 latest observations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from numeric.compound.arithmetic import Array, Scaled
from numeric.compound.problem import Problem, window_codes


@dataclass(frozen=True, eq=False)
class Envelope:
    """`contexts` has a row for each context that can occur, and `actions` the best reply to it."""

    k: int
    value: Fraction
    contexts: Array = field(repr=False)
    actions: Array = field(repr=False)

    @property
    def rule(self) -> dict[tuple[int, ...], int]:
        return dict(zip(map(tuple, self.contexts.tolist()), self.actions.tolist(), strict=True))


def envelope(problem: Problem, states: Sequence[int] | Array, k: int = 1) -> Envelope:
    """Ψ^k, exactly, over the rounds that follow the first k − 1 states.

    >>> best = envelope(Problem([[0, 1], [1, 0]]), [1, 2, 1, 2, 2], k=2)
    >>> best.value, best.rule
    (Fraction(1, 1), {(1,): 2, (2,): 1})
    """
    m, sequence = problem.m, problem.read_states(states, k)
    pasts, newest = np.divmod(window_codes(sequence, m, k), m)
    if problem.observed:
        contexts, pasts = np.unique(pasts, return_inverse=True)
        size = len(contexts)
    else:
        size = m ** (k - 1)
    counts = np.bincount(pasts * m + newest, minlength=size * m).reshape(size, m)
    totals, denominator = action_totals(problem, k, counts, len(newest))
    if not problem.observed:
        contexts = np.flatnonzero(counts.any(axis=1) @ (_context_laws(problem, k).integers > 0))
        totals = totals[contexts]
    digits = contexts[:, None] // problem.signals ** np.arange(k - 1)[::-1] % problem.signals
    value = Fraction(int(totals.min(axis=1).sum()), denominator)
    return Envelope(k, value, digits + 1, totals.argmin(axis=1) + 1)


def action_totals(problem: Problem, k: int, counts: Array, rounds: int) -> Scaled:
    """From counts[..., past states, state] to the total risks[..., context, action]."""
    losses = problem.scaled_losses
    if problem.observed:
        return Scaled(counts @ losses.for_sums(rounds).T, losses.denominator)
    laws = _context_laws(problem, k)
    totals = counts @ losses.for_sums(rounds * laws.denominator).T
    weights = laws.integers.astype(totals.dtype)
    return Scaled(weights.T @ totals, losses.denominator * laws.denominator)


def _context_laws(problem: Problem, k: int) -> Scaled:
    return Scaled.of(problem.laws).power(k - 1)

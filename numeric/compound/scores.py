"""A leader's moves for many rounds at once, from each action's exact estimated total loss."""

from fractions import Fraction
from functools import cache, cached_property

import numpy as np

from numeric.compound.arithmetic import FLOATS, Arithmetic, Array, Matrix, Scaled
from numeric.compound.leaders import Leader
from numeric.compound.volumes import leading_chances, operations


class Scoring:
    """Scores are integers over `denominator`, wide enough for the given number of rounds.

    A window of observations (c, y) adds kernel[x, c]·gains[y, j] to the score of action j in
    context x. With as many observations as states, the kernel is the identity.
    """

    def __init__(self, leader: Leader, rounds: int) -> None:
        self.leader, problem = leader, leader.problem
        losses, estimator = np.array(problem.losses), np.array(problem.estimator)
        # Only differences between actions matter, and more histories share those.
        gaps = (losses - losses[0]).T
        gains = Scaled.of(gaps if problem.observed else estimator @ gaps)
        self.float_gaps = gaps.astype(float)
        self.square = problem.signals == problem.m or leader.k == 1
        kernel = Scaled(np.ones((1, 1), object), 1)
        if not self.square:
            kernel = Scaled.of((estimator @ np.array(problem.laws)).T).power(leader.k - 1)
        self.gains = gains.for_sums(rounds * kernel.largest)
        self.kernel = kernel.integers.astype(self.gains.dtype)
        self.denominator = gains.denominator * kernel.denominator
        self.dimension = problem.m ** (1 if problem.observed else leader.k)
        self.directions = cache(self._directions)

    @property
    def operations(self) -> int:
        """The cost of the closed form for one round."""
        actions = len(set(self.leader.problem.losses))
        return operations(actions, min(self.dimension, 30)) if self.leader.schedule.scale else 1

    @cached_property
    def likelihoods(self) -> Scaled:
        """For noisy states, the probability of each context (a column) under each run of states."""
        return Scaled.of(self.leader.problem.laws).power(self.leader.k - 1)

    @cached_property
    def float_likelihoods(self) -> Array:
        return np.asarray(FLOATS.ratio(*self.likelihoods))

    def increments(self) -> Array:
        """What each window adds: a row for each window, holding [context, action] flattened."""
        contexts = self.leader.problem.signals ** (self.leader.k - 1)
        kernel = (
            np.eye(contexts, dtype=int).astype(self.gains.dtype) if self.square else self.kernel
        )
        return np.kron(kernel.T, self.gains)

    def along(self, windows: Array) -> tuple[Array, Array, Array]:
        """The scores, context and index of H in each round of one run of observed windows."""
        leader = self.leader
        contexts, newest = np.divmod(windows, leader.problem.signals)
        gains, indices = self.gains[newest], np.arange(len(windows)) + 1 - leader.delay
        if self.square:
            scores, visits = _sums_over_earlier_visits(gains, contexts)
            for lag in range(1, leader.delay):
                scores[lag:] -= gains[:-lag] * (contexts[lag:] == contexts[:-lag])[:, None]
            return scores, contexts, visits if leader.per_context else indices
        scores = np.zeros_like(gains)
        for context in np.unique(contexts):
            rounds = np.flatnonzero((contexts == context) & (indices > 0))
            totals = np.cumsum(self.kernel[context, contexts, None] * gains, axis=0)
            scores[rounds] = totals[rounds - leader.delay]
        return scores, contexts, indices

    def mixtures(
        self, scores: Array, contexts: Array, indices: Array, arithmetic: Arithmetic
    ) -> Array:
        """The chance of each action, in closed form. `indices` may hold one index for all rows."""
        heights = np.broadcast_to(self.leader.schedule.heights(indices, arithmetic), len(scores))
        perturbed = np.broadcast_to(self.is_perturbed(indices), len(scores))
        mixtures = np.zeros(scores.shape, arithmetic.dtype)
        mixtures[~perturbed] = self.unperturbed(scores[~perturbed], arithmetic)
        contexts = np.zeros_like(contexts) if self.leader.problem.observed else contexts
        for context in np.unique(contexts[perturbed]):
            cells = np.flatnonzero(perturbed & (contexts == context))
            scaled, directions = Scaled(scores[cells], self.denominator), self.directions(context)
            mixtures[cells] = leading_chances(scaled, directions, heights[cells], arithmetic)
        return mixtures

    def is_perturbed(self, indices: Array) -> Array:
        return (indices > 0) & bool(self.leader.schedule.scale)

    def unperturbed(self, scores: Array, arithmetic: Arithmetic) -> Array:
        if self.leader.ties == "first":
            pure = np.eye(scores.shape[1], dtype=int).astype(arithmetic.dtype)
            return np.asarray(pure[scores.argmin(axis=1)])
        tied = (scores == scores.min(axis=1, keepdims=True)).astype(int)
        return np.asarray(arithmetic.ratio(tied, 1) / arithmetic.ratio(tied.sum(1)[:, None], 1))

    def _directions(self, context: int) -> Matrix:
        """How each coordinate of Z moves each action's score."""
        problem = self.leader.problem
        if problem.observed:
            return problem.losses
        laws = self.likelihoods
        chances = [Fraction(p, laws.denominator) for p in laws.integers[:, context] if p]
        return tuple(tuple(p * loss for p in chances for loss in row) for row in problem.losses)


def _sums_over_earlier_visits(gains: Array, contexts: Array) -> tuple[Array, Array]:
    """For each round, the sum of the gains of earlier rounds in its context, and their number."""
    positions = np.arange(len(contexts))
    if not contexts.any():
        return np.cumsum(gains, axis=0) - gains, positions
    order = np.argsort(contexts, kind="stable")
    firsts = np.maximum.accumulate(positions * (np.diff(contexts[order], prepend=-1) > 0))
    before = np.cumsum(gains[order], axis=0) - gains[order]
    sums, visits = np.empty_like(before), np.empty_like(positions)
    sums[order], visits[order] = before - before[firsts], positions - firsts
    return sums, visits

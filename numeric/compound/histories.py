"""All histories at once, round by round, with those that cannot be told apart merged."""

from dataclasses import dataclass

import numpy as np

from numeric.compound.arithmetic import Arithmetic, Array
from numeric.compound.scores import Scoring


@dataclass(frozen=True, eq=False)
class Step:
    """From one round's nodes to the next's. Edge n·symbols + y leaves node n on symbol y.

    `edges[starts[i]:starts[i + 1]]` are those that enter the new node i.
    """

    edges: Array
    starts: Array

    def merge(self, combine: np.ufunc, values: Array) -> Array:
        """Combine, for each new node, the values of the edges that enter it."""
        return combine.reduceat(values[self.edges], self.starts)

    @property
    def representatives(self) -> Array:
        return self.edges[self.starts]


class Tallies:
    """Nodes that each hold the latest symbols, and the sum of `increments` over past windows.

    It starts with a node for each presample.
    """

    def __init__(self, increments: Array, symbols: int, k: int, delay: int) -> None:
        self.increments, self.symbols, self.k, self.delay = increments, symbols, k, delay
        self.rounds = 0
        self.latest = np.arange(symbols ** (k - 1))
        self.sums = np.zeros((len(self.latest), increments.shape[1]), increments.dtype)

    def __len__(self) -> int:
        return len(self.latest)

    @property
    def contexts(self) -> Array:
        return np.asarray(self.latest % self.symbols ** (self.k - 1))

    def ripe_sums(self) -> Array:
        """The sums without the delay − 1 latest windows."""
        sums = self.sums
        for lag in range(min(self.delay - 1, self.rounds)):
            sums = sums - self.increments[self.latest // self.symbols**lag % self.symbols**self.k]
        return sums

    def advance(self, *labels: Array, allowed: Array | None = None) -> Step:
        """Follow every edge, or the `allowed` ones. Edges that differ in a label stay apart."""
        edges = np.arange(len(self) * self.symbols) if allowed is None else allowed
        parents, symbols = np.divmod(edges, self.symbols)
        extended = self.latest[parents] * self.symbols + symbols
        sums = self.sums[parents] + self.increments[extended % self.symbols**self.k]
        latest = extended % self.symbols ** (self.k + self.delay - 2)
        order = np.lexsort(keys := (*sums.T, latest, *labels))
        differs = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
        starts = np.flatnonzero(np.concatenate([[True], differs]))
        self.sums, self.latest = sums[order[starts]], latest[order[starts]]
        self.rounds += 1
        return Step(edges[order], starts)


class Beliefs:
    """The law of what a leader has seen through noise: a column for each history of states."""

    def __init__(self, scoring: Scoring, presamples: Array, arithmetic: Arithmetic) -> None:
        leader, laws = scoring.leader, scoring.likelihoods
        self.scoring, self.arithmetic = scoring, arithmetic
        self.seen = Tallies(scoring.increments(), leader.problem.signals, leader.k, leader.delay)
        self.chances = arithmetic.ratio(laws.integers[presamples].T, laws.denominator)
        self.laws = arithmetic.matrix(leader.problem.laws)
        self.possible = np.array(leader.problem.laws).sum(axis=0) > 0
        self.possible_contexts = laws.integers.sum(axis=0) > 0

    def mixtures(self) -> Array:
        """The expected move after each history of states."""
        seen, actions = self.seen, self.scoring.leader.problem.actions
        scores = seen.ripe_sums().reshape(len(seen), -1, actions)[
            np.arange(len(seen)), seen.contexts
        ]
        live = np.flatnonzero(self.possible_contexts[seen.contexts])
        index = np.array([seen.rounds + 1 - seen.delay])
        moves = self.scoring.mixtures(scores[live], seen.contexts[live], index, self.arithmetic)
        return np.asarray(self.chances[live].T @ moves)

    def advance(self, histories: Array, states: Array) -> None:
        """Go on with these histories, each followed by its state."""
        step = self.seen.advance(allowed=np.flatnonzero(np.tile(self.possible, len(self.seen))))
        edges = self.chances[:, None, histories] * self.laws[states].T
        self.chances = step.merge(np.add, edges.reshape(-1, len(histories)))

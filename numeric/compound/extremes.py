"""The worst and the best sequence of states, out of all sequences and all presamples."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from numeric.compound.arithmetic import FLOATS, RIGOROUS, Arithmetic, Array, Number, to_python
from numeric.compound.blackwell import Blackwell
from numeric.compound.envelopes import action_totals
from numeric.compound.histories import Beliefs, Step, Tallies
from numeric.compound.leaders import Leader
from numeric.compound.regret import Procedure
from numeric.compound.scores import Scoring
from numeric.errors import InputError, require_count

MAX_CELLS = 200_000_000
MAX_SEQUENCES = 2**18
MAX_WINDOWS = 64
MAX_OPERATIONS = 200_000


@dataclass(frozen=True)
class Extreme:
    """`regrets[n - 1]` is the extreme after n rounds, and `states` attains the last of them."""

    regrets: tuple[Number, ...]
    states: tuple[int, ...]

    @property
    def regret(self) -> Number:
        return self.regrets[-1]


@dataclass(frozen=True)
class Extremes:
    worst: Extreme
    best: Extreme


def extremes(procedure: Procedure, rounds: int, *, exact: bool = False) -> Extremes:
    """The greatest and the least expected regret after each number of rounds up to `rounds`.

    Histories with the same counts of windows are merged if they lead to the same moves. For
    Blackwell's strategy few do, and for noise with k > 1 none, so the work doubles with each round.
    With `exact` the regrets are Fractions, or balls if H is irrational.

    >>> from numeric.compound import Problem, natural
    >>> extremes(natural(Problem([[0, 1], [1, 0]])), 4, exact=True).worst.regret
    Fraction(2, 1)
    """
    problem, k, arithmetic = procedure.problem, procedure.k, RIGOROUS if exact else FLOATS
    m, rounds = problem.m, require_count(rounds, "the number of rounds")
    mixes_by_losses = isinstance(procedure, Blackwell) and procedure.hull
    _require_reach(m, k, rounds, by_counts=not mixes_by_losses and (problem.observed or k == 1))
    delay = procedure.delay if isinstance(procedure, Leader) else 1
    tallies = Tallies(np.eye(m**k, dtype=np.int32), m, k, delay)
    searches = [_Search(sign, len(tallies), arithmetic) for sign in (1, -1)]
    if isinstance(procedure, Blackwell):
        steps = _blackwell_steps(procedure, tallies, exact)
    else:
        steps = _leader_steps(Scoring(procedure, rounds), tallies, arithmetic, rounds)
    for _ in range(rounds):
        risks, step = next(steps)
        counts = tallies.sums.reshape(len(tallies), -1, m)
        totals, denominator = action_totals(problem, k, counts, rounds)
        envelopes = arithmetic.ratio(totals.min(axis=2).sum(axis=1), denominator)
        for search in searches:
            search.extend(risks, step, envelopes)
    return Extremes(*(search.result(m, k) for search in searches))


def _require_reach(m: int, k: int, rounds: int, *, by_counts: bool) -> None:
    if m**k > MAX_WINDOWS:
        raise InputError(f"the search over sequences takes m^k ≤ {MAX_WINDOWS}, not {m}^{k}")
    sequences = m ** min(rounds + k - 1, 64)
    if not by_counts and sequences > MAX_SEQUENCES:
        raise InputError(
            f"this procedure must be run on each of {m}^{rounds + k - 1} sequences, "
            f"and the limit is {MAX_SEQUENCES:,}"
        )
    # Windows must join up, which leaves this many counts free.
    free = m**k - m ** (k - 1) + 1
    if min(sequences, math.comb(rounds + free, free) * m ** (k - 1)) > MAX_CELLS:
        raise InputError(
            f"the search over {rounds:,} rounds meets more than {MAX_CELLS:,} sets of counts"
        )


def _leader_steps(
    scoring: Scoring, tallies: Tallies, arithmetic: Arithmetic, rounds: int
) -> Iterator[tuple[Array, Step]]:
    """For each round, the risk of each node in each state, and where that leads."""
    leader, problem = scoring.leader, scoring.leader.problem
    if scoring.operations > MAX_OPERATIONS:
        raise InputError("the search needs the closed form, which is out of reach for this problem")
    losses = arithmetic.matrix(problem.losses)
    beliefs = None if problem.observed else Beliefs(scoring, tallies.latest, arithmetic)
    while True:
        if beliefs is None:
            counts = tallies.ripe_sums().reshape(len(tallies), -1, problem.m)
            counts = counts[np.arange(len(tallies)), tallies.contexts]
            elapsed = np.array([tallies.rounds + 1 - leader.delay])
            indices = counts.sum(axis=1) if leader.per_context else elapsed
            scores = counts @ scoring.gains
            mixtures = scoring.mixtures(scores, tallies.contexts, indices, arithmetic)
        else:
            if beliefs.chances.size * (rounds - tallies.rounds) > MAX_CELLS:
                raise InputError(f"{rounds:,} noisy rounds have too many histories to search")
            mixtures = beliefs.mixtures()
        order_matters = beliefs is not None and leader.k > 1
        step = tallies.advance(*[np.arange(len(tallies) * problem.m)] * order_matters)
        yield mixtures @ losses, step
        if beliefs is not None:
            beliefs.advance(*np.divmod(step.representatives, problem.m))


def _blackwell_steps(
    strategy: Blackwell, tallies: Tallies, exact: bool
) -> Iterator[tuple[Array, Step]]:
    m = strategy.problem.m
    presamples = product(range(1, m + 1), repeat=strategy.k - 1)
    players = [strategy.start(presample, exact=exact) for presample in presamples]
    while True:
        players = [player.branch() for player in players for _ in range(m)]
        risks = [player.play(index % m) for index, player in enumerate(players)]
        labels: dict[Hashable, int] = {}
        step = tallies.advance(
            np.array([labels.setdefault(p.memory, len(labels)) for p in players])
        )
        if len(labels) > MAX_SEQUENCES:
            raise InputError(f"the search has met more than {MAX_SEQUENCES:,} different histories")
        yield np.reshape(risks, (-1, m)), step
        players = [players[edge] for edge in step.representatives]


class _Search:
    """The greatest signed risk with which each node is reached, and an edge that attains it."""

    def __init__(self, sign: int, presamples: int, arithmetic: Arithmetic) -> None:
        self.sign, self.maximum = sign, arithmetic.maximum
        self.totals = np.zeros(presamples, arithmetic.dtype)
        self.choices: list[Array] = []
        self.regrets: list[Number] = []
        self.last = 0

    def extend(self, risks: Array, step: Step, envelopes: Array) -> None:
        candidates = (self.totals[:, None] + risks * self.sign).ravel()
        self.totals = step.merge(self.maximum, candidates)
        # The values are rigorous in any case. Only the choice of a sequence is made in floats.
        rough = candidates.astype(float)
        best = np.repeat(step.merge(np.maximum, rough), np.diff(step.starts, append=len(rough)))
        winners = np.where(rough[step.edges] == best, step.edges, len(rough))
        self.choices.append(np.minimum.reduceat(winners, step.starts).astype(np.int32))
        regrets = self.totals - envelopes * self.sign
        self.regrets.append(to_python(self.maximum.reduce(regrets) * self.sign))
        self.last = int(regrets.astype(float).argmax())

    def result(self, m: int, k: int) -> Extreme:
        node, states = self.last, []
        for choices in reversed(self.choices):
            node, state = divmod(int(choices[node]), m)
            states.append(state + 1)
        states += [node // m**lag % m + 1 for lag in range(k - 1)]
        return Extreme(tuple(self.regrets), tuple(reversed(states)))

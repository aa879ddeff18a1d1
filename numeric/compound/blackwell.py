"""Blackwell's strategy (19), and its form (20) with one copy for each context."""

from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Literal, NamedTuple

import numpy as np

from numeric.compound.arithmetic import FLOATS, RIGOROUS, Number, to_python
from numeric.compound.leaders import Schedule
from numeric.compound.online import (
    Guarantee,
    Mixture,
    read_observation,
    read_presample,
    require_observed,
)
from numeric.compound.problem import Problem
from numeric.compound.projection import Projection
from numeric.errors import InputError
from numeric.rationals import Exact, rational

# Rounding in the losses of mixed moves must not push a point on the boundary of Δ outside it.
_ROUNDING = 1e-12
MAX_EXACT_BITS = 100_000
# The strategy weighs losses against probabilities, and floats cannot span much more than this.
MAX_LOSS = 10**10


@dataclass(frozen=True)
class Blackwell:
    """Steer the mean of (state, loss) towards the set Δ where there is no regret.

    Args:
        k: Above 1, a copy runs in each context, and one that is new starts inside Δ.
        free_move: What to play inside Δ, where the thesis allows anything: the first Bayes response
            to the past ("leader") or to the last state ("repeat"), or a fixed mixture.
        hull: Whether to mix actions. Without mixing the thesis's bound fails.

    >>> player = Blackwell(Problem([[0, 1], [1, 0]])).start(exact=True)
    >>> for state in (2, 1, 2, 1, 2):
    ...     player.observe(state)
    >>> player.move()
    (Fraction(1, 6), Fraction(5, 6))
    """

    problem: Problem
    k: int = 1
    free_move: Literal["leader", "repeat"] | Sequence[Exact] = "leader"
    hull: bool = True

    def __post_init__(self) -> None:
        require_observed(self.problem, "Blackwell's strategy")
        self.problem.require_order(self.k)
        if self.problem.largest_loss > MAX_LOSS:
            raise InputError("Blackwell's strategy takes losses up to 1e10: use a larger unit")
        if isinstance(self.free_move, str):
            valid = self.free_move in ("leader", "repeat")
        else:
            chances = tuple(rational(chance, "a free move's chance") for chance in self.free_move)
            valid = len(chances) == self.problem.actions and min(chances) >= 0 and sum(chances) == 1
            object.__setattr__(self, "free_move", chances)
        if not valid:
            raise InputError(
                f"the free move must be 'leader', 'repeat' or {self.problem.actions} probabilities"
            )

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.problem)

    def start(self, presample: Sequence[int] = (), *, exact: bool = False) -> "BlackwellPlayer":
        """Begin, given the k − 1 states before the first round."""
        return BlackwellPlayer(self, read_presample(self.problem, self.k, presample), exact)

    def guarantees(self, rounds: int, *, exact: bool = False) -> list[Guarantee]:
        """The Proposition or (21). Neither bounds the regret from below."""
        m, B = self.problem.m, self.problem.largest_loss
        growth = Schedule(m ** (self.k - 1) * (2 + B**2) * (1 + m * B**2))
        upper = growth.heights(np.arange(1, rounds + 1), RIGOROUS if exact else FLOATS)
        return [Guarantee("Proposition" if self.k == 1 else "(21)", upper)] if self.hull else []


class _Ledger(NamedTuple):
    """One context's past. The regret against action j is leads[j]/denominator + mixed.

    The loss of mixed moves is kept apart, since only that is ever rounded.
    """

    counts: tuple[int, ...]
    leads: tuple[int, ...]
    mixed: Number
    last: int | None


class BlackwellPlayer:
    def __init__(self, strategy: Blackwell, presample: tuple[int, ...], exact: bool) -> None:
        self.strategy, self.context, self.exact = strategy, presample, exact
        problem, self.arithmetic = strategy.problem, RIGOROUS if exact else FLOATS
        self.columns = self.arithmetic.matrix(problem.losses).T.tolist()
        self.integer_columns: list[list[int]] = problem.scaled_losses.integers.T.tolist()
        self.unit = self.arithmetic.ratio(1, problem.scaled_losses.denominator)
        self.pure: list[Mixture] = [
            tuple(row) for row in np.eye(problem.actions, dtype=int).tolist()
        ]
        self.unseen = _Ledger((0,) * problem.m, (0,) * problem.actions, 0, None)
        self.ledgers: dict[tuple[int, ...], _Ledger] = {}
        self.planned: Mixture | None = None

    def move(self) -> Mixture:
        return tuple(map(to_python, self._plan()))

    def observe(self, observation: int) -> None:
        self.play(read_observation(self.strategy.problem, observation) - 1)

    def play(self, state: int) -> Number:
        """Meet a state, counted from 0, and return the expected loss."""
        mixture, column = self._plan(), self.integer_columns[state]
        counts, leads, mixed, _ = self.ledgers.get(self.context, self.unseen)
        loss = sum(map(mul, mixture, self.columns[state]))
        own, mixed = (column[mixture.index(1)], mixed) if 1 in mixture else (0, mixed + loss)
        if self.exact and mixed and mixed.denominator.bit_length() > MAX_EXACT_BITS:
            raise InputError("Blackwell's exact losses have outgrown their limit: use floats")
        self.ledgers[self.context] = _Ledger(
            (*counts[:state], counts[state] + 1, *counts[state + 1 :]),
            tuple([lead + own - theirs for lead, theirs in zip(leads, column, strict=True)]),
            mixed,
            state if self.strategy.free_move == "repeat" else None,
        )
        self.context, self.planned = (*self.context, state + 1)[1:], None
        return loss

    def branch(self) -> "BlackwellPlayer":
        """A copy that can meet another future."""
        self._plan()
        twin = copy(self)
        twin.ledgers = dict(self.ledgers)
        return twin

    @property
    def memory(self) -> Hashable:
        """Players with equal memories make the same moves from here on."""
        return self.context, frozenset(self.ledgers.items())

    def _plan(self) -> Mixture:
        if self.planned is None:
            ledger = self.ledgers.get(self.context, self.unseen)
            regrets = [lead * self.unit + ledger.mixed for lead in ledger.leads]
            inside = max(regrets) <= (0 if self.exact else _ROUNDING * ledger.mixed)
            self.planned = self._free(ledger) if inside else self._forced(ledger, regrets)
        return self.planned

    def _free(self, ledger: _Ledger) -> Mixture:
        rule = self.strategy.free_move
        if not isinstance(rule, str):
            return tuple(self.arithmetic.number(Fraction(chance)) for chance in rule)
        if ledger.last is not None:
            column = self.integer_columns[ledger.last]
            return self.pure[column.index(min(column))]
        return self.pure[ledger.leads.index(max(ledger.leads))]

    def _forced(self, ledger: _Ledger, regrets: list[Number]) -> Mixture:
        projection = self.strategy.projection
        solve = projection.exactly if self.exact else projection.in_floats
        multipliers = solve([*regrets, *(-count for count in ledger.counts)])
        shares, pushes = multipliers[: len(regrets)], multipliers[len(regrets) :]
        excess = sum(shares)
        if self.strategy.hull:
            return tuple([share / excess for share in shares])
        # (p − w)_i + s_i·(r − Ψ(w)) for each pure action s, up to a constant and a positive factor.
        costs = []
        for column, push in zip(self.columns, pushes, strict=True):
            offset = sum(map(mul, column, shares)) + push
            costs.append([loss * excess - offset for loss in column])
        worst = [*map(max, *costs)]
        slack = 0 if self.exact else _ROUNDING * excess * max(map(max, self.columns))
        return self.pure[[cost <= min(worst) + slack for cost in worst].index(True)]

"""Procedures that play a Bayes response to the estimated past: Hannan's and the natural one."""

import math
import random
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from numeric.compound.arithmetic import FLOATS, RIGOROUS, Arithmetic, Array
from numeric.compound.construct import Construct, Window
from numeric.compound.online import (
    Guarantee,
    Mixture,
    Player,
    read_observation,
    read_presample,
    require_observed,
)
from numeric.compound.problem import Problem
from numeric.errors import InputError, require_count
from numeric.rationals import Exact, rational

Ties = Literal["first", "even"]


@dataclass(frozen=True)
class Schedule:
    """The size of the perturbation: H_a = √(scale·a^power), and 0 for a ≤ 0.

    >>> Schedule(rounded_up=True).heights(np.arange(-1, 6))
    array([0., 0., 1., 2., 2., 2., 3.])
    """

    scale: Exact = 1
    power: int = 1
    rounded_up: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "scale", rational(self.scale, "the scale of H"))
        require_count(self.power, "the power in H", least=0, most=2)
        if Fraction(self.scale) < 0:
            raise InputError(f"the scale of H must not be negative, and is {self.scale}")

    def __str__(self) -> str:
        scale = Fraction(self.scale)
        rounds = ("", "a", "a²")[self.power]
        top = rounds if rounds and scale.numerator == 1 else f"{scale.numerator}{rounds}"
        square = top if scale.denominator == 1 else f"{top}/{scale.denominator}"
        root = {"0a": "0", "1": "1", "a": "√a", "a²": "a"}.get(square, f"√({square})")
        return f"⌈{root}⌉" if self.rounded_up else root

    def heights(self, indices: Array, arithmetic: Arithmetic = FLOATS) -> Array:
        scale, powers = Fraction(self.scale), np.where(indices > 0, indices**self.power, 0)
        if not self.rounded_up:
            return np.asarray(
                arithmetic.root(arithmetic.ratio(powers, 1) * arithmetic.number(scale))
            )
        squares = -(-powers.astype(object) * scale.numerator // scale.denominator)
        roots = [square and math.isqrt(square - 1) + 1 for square in squares]
        return np.asarray(arithmetic.ratio(np.array(roots, object), 1))


ROOT = Schedule()
UNPERTURBED = Schedule(scale=0)


@dataclass(frozen=True)
class Leader:
    """Round a plays s*(T + H·Z, context), where T estimates the windows up to round a − delay.

    H is indexed by a − delay or, `per_context`, by the earlier visits to the context. Where H = 0,
    as in the first round, tied actions are decided exactly: the first is played, or all evenly.
    Build one with `hannan`, `hannan_per_context`, `hannan_undelayed` or `natural`.
    """

    problem: Problem
    k: int
    delay: int
    schedule: Schedule
    per_context: bool = False
    ties: Ties = "first"

    def __post_init__(self) -> None:
        self.problem.require_order(self.k)
        if self.ties not in ("first", "even"):
            raise InputError(f"ties must be 'first' or 'even', not {self.ties!r}")

    def start(self, presample: Sequence[int] = (), *, seed: int | None = None) -> Player:
        """Draw Z and begin, given the k − 1 observations before the first round.

        >>> player = natural(Problem([[0, 1], [1, 0]])).start()
        >>> player.observe(2)
        >>> player.move()
        (0, 1)
        """
        return _LeaderPlayer(self, read_presample(self.problem, self.k, presample), seed)

    def guarantees(self, rounds: int, *, exact: bool = False) -> list[Guarantee]:
        """Each bound of the thesis whose hypotheses hold. Their constants are reconstructed."""
        arithmetic, problem = RIGOROUS if exact else FLOATS, self.problem
        counts, windows = np.arange(1, rounds + 1), problem.m**self.k
        B, found = arithmetic.number(problem.largest_loss), []
        tuned = Schedule(Fraction(6, problem.m if self.per_context else windows))
        if problem.observed and self.delay == 1 and self.schedule == tuned:
            upper = Schedule(6 * windows).heights(counts, arithmetic) * B
            found.append(Guarantee("(17)" if self.k == 1 else "(18)", upper, -upper / 2))
        covered = self.delay == self.k or (problem.observed and self.delay == 1)
        if covered and self.schedule.scale and not self.per_context:
            H = self.schedule.heights(counts, arithmetic)
            tau = arithmetic.root(arithmetic.number(problem.tau_squared(self.k)))
            upper = (H * windows / 2 + (np.cumsum(2 / H) * tau + 1) * tau * self.delay) * B
            found.append(Guarantee("Theorem 1" if self.delay == self.k else "section 3.5", upper))
        return found


def hannan(
    problem: Problem, k: int = 1, schedule: Schedule = ROOT, *, ties: Ties = "first"
) -> Leader:
    """Procedure (10). It waits k rounds before using a window, so observations may be noisy."""
    return Leader(problem, k, k, schedule, ties=ties)


def hannan_per_context(problem: Problem, k: int = 1, *, ties: Ties = "first") -> Leader:
    """Section 3.3: one copy of Hannan's strategy, with H_n = √(6n/m), in each context."""
    require_observed(problem, "Hannan's strategy per context")
    return Leader(problem, k, 1, Schedule(Fraction(6, problem.m)), per_context=k > 1, ties=ties)


def hannan_undelayed(
    problem: Problem, k: int = 1, schedule: Schedule | None = None, *, ties: Ties = "first"
) -> Leader:
    """Section 3.5: procedure (10) without its delay. By default H_a = √(6a/m^k)."""
    require_observed(problem, "the undelayed procedure")
    schedule = schedule or Schedule(Fraction(6, problem.m ** problem.require_order(k)))
    return Leader(problem, k, 1, schedule, ties=ties)


def natural(problem: Problem, *, ties: Ties = "first") -> Leader:
    """Procedure (27): σ of the estimated past, with no perturbation."""
    return Leader(problem, 1, 1, UNPERTURBED, ties=ties)


class _LeaderPlayer:
    def __init__(self, leader: Leader, presample: Window, seed: int | None) -> None:
        self.leader, self.context = leader, presample
        self.construct = Construct(leader.problem, leader.k)
        self.waiting: deque[Window] = deque()
        self.estimate: dict[Window, Fraction] = defaultdict(Fraction)
        self.visits: dict[Window | None, int] = defaultdict(int)
        # Z has m^k coordinates, so each is drawn when it is first needed.
        draw = random.Random(seed).random
        self.z: dict[Window, Fraction] = defaultdict(lambda: Fraction(draw()))

    def move(self) -> Mixture:
        leader, states = self.leader, range(1, self.leader.problem.m + 1)
        index = self.visits[self.context if leader.per_context else None]
        height = Fraction(leader.schedule.heights(np.array([index]))[0])
        windows = [(*past, j) for past in self.construct.likelihoods(self.context) for j in states]
        perturbed = {window: self.estimate[window] + height * self.z[window] for window in windows}
        weights = self.construct.weights_given(perturbed, self.context)
        totals = leader.problem.weighted_losses(weights)
        least = min(totals)
        if leader.ties == "even":
            return tuple(Fraction(total == least, totals.count(least)) for total in totals)
        return tuple(int(action == totals.index(least)) for action in range(len(totals)))

    def observe(self, observation: int) -> None:
        self.waiting.append((*self.context, read_observation(self.leader.problem, observation)))
        self.context = self.waiting[-1][1:]
        if len(self.waiting) == self.leader.delay:
            ripe = self.waiting.popleft()
            self.visits[ripe[:-1] if self.leader.per_context else None] += 1
            for window, value in self.construct.estimate(ripe).items():
                self.estimate[window] += value

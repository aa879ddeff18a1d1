"""A procedure's expected regret on one sequence of states."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from flint import arb

from numeric.compound.arithmetic import FLOATS, RIGOROUS, Arithmetic, Array, Number, to_python
from numeric.compound.blackwell import Blackwell
from numeric.compound.envelopes import envelope
from numeric.compound.histories import Beliefs
from numeric.compound.leaders import Leader
from numeric.compound.problem import window_codes
from numeric.compound.scores import Scoring
from numeric.errors import InputError, require_count, require_memory

Procedure: TypeAlias = Leader | Blackwell
Progress: TypeAlias = Callable[[float, float], None]

CONFIDENCE = 0.99
MAX_RUNS = 1_000_000
# A closed form is used if a round costs few operations, or if a short sequence can afford more.
_CHEAP_ROUND, _DEAREST_ROUND, _AFFORDABLE = 2_000, 30_000, 2_000_000_000
# Following the law of noisy observations costs a fixed amount a round, and more for each node.
_NOISY_WORK, _ROUND_OVERHEAD, _NODE_OVERHEAD = 150_000_000, 1_000, 200
_SIMULATED_ROUNDS, _FEWEST_RUNS, _MOST_RUNS = 1_000_000, 20, 1_000


class Method(StrEnum):
    EXACT = "exact"
    BALL = "enclosed in a ball"
    CLOSED_FORM = "closed form"
    FLOATS = "floats"
    SIMULATED = "simulated"


@dataclass(frozen=True, eq=False)
class Regret:
    """`value` is the expected total risk less `envelope`, and `risks` holds each round's risk.

    A simulation also has its number of runs, and a 99% Student interval for `value`.
    """

    value: Number
    method: Method
    envelope: Fraction
    risks: Array = field(repr=False)
    interval: tuple[float, float] | None = None
    runs: int | None = None


def expected_regret(
    procedure: Procedure,
    states: Sequence[int] | Array,
    *,
    exact: bool = False,
    runs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Regret:
    """Regret against Ψ^k: in closed form where that is within reach, and otherwise simulated.

    With `exact` the value is a Fraction, or a ball if H is irrational. Giving `runs` makes a
    leader's regret simulated in any case.

    >>> from numeric.compound import Problem, Schedule, hannan
    >>> procedure = hannan(Problem([[0, 1], [1, 0]]), schedule=Schedule(rounded_up=True))
    >>> expected_regret(procedure, [2, 1, 2, 1], exact=True).value
    Fraction(11, 8)
    """
    problem, k = procedure.problem, procedure.k
    sequence, arithmetic = problem.read_states(states, k), RIGOROUS if exact else FLOATS
    require_count(seed, "the seed", least=0)
    require_memory(80 * len(sequence) * (problem.actions + 2), f"a run of {len(sequence):,} rounds")
    least = envelope(problem, states, k).value
    if isinstance(procedure, Blackwell):
        risks = _blackwell_risks(procedure, sequence, exact, progress)
        method = Method.FLOATS
    else:
        scoring = Scoring(procedure, len(sequence))
        found = None if runs is not None else _leader_risks(scoring, sequence, arithmetic)
        if found is None and exact:
            raise InputError("the exact regret is out of reach here, and a simulation is not exact")
        if found is None:
            return _simulate(scoring, sequence, least, runs, seed, progress)
        risks, total = found
        if total is not None:
            return Regret(total - least, Method.EXACT, least, risks)
        method = Method.CLOSED_FORM
    value = to_python(risks.sum() - arithmetic.number(least))
    if exact:
        method = Method.BALL if isinstance(value, arb) else Method.EXACT
    return Regret(value, method, least, risks.astype(float))


def _blackwell_risks(
    strategy: Blackwell, sequence: Array, exact: bool, progress: Progress | None
) -> Array:
    presample, rounds = np.split(sequence, [strategy.k - 1])
    player, risks = strategy.start((presample + 1).tolist(), exact=exact), []
    for start in range(0, len(rounds), 10_000):
        risks.append(np.array([*map(player.play, rounds[start : start + 10_000].tolist())]))
        if progress:
            progress(start + len(risks[-1]), len(rounds))
    return np.concatenate(risks)


def _leader_risks(
    scoring: Scoring, sequence: Array, arithmetic: Arithmetic
) -> tuple[Array, Fraction | None] | None:
    """Each round's risk and, if every move is one action, their exact sum. None if too dear."""
    leader, problem, cost = scoring.leader, scoring.leader.problem, scoring.operations
    windows, rounds = window_codes(sequence, problem.m, leader.k), sequence[leader.k - 1 :]
    if cost > _DEAREST_ROUND or (cost > _CHEAP_ROUND and cost * len(rounds) > _AFFORDABLE):
        return None
    losses = arithmetic.matrix(problem.losses).T
    if not problem.observed:
        mixtures = _noisy_mixtures(scoring, windows, arithmetic)
        return None if mixtures is None else ((mixtures * losses[rounds]).sum(axis=1), None)
    scores, contexts, indices = scoring.along(windows)
    if leader.schedule.scale or leader.ties == "even":
        mixtures = scoring.mixtures(scores, contexts, indices, arithmetic)
        return (mixtures * losses[rounds]).sum(axis=1), None
    actions, scaled = scores.argmin(axis=1), problem.scaled_losses
    total = int(scaled.for_sums(len(rounds))[actions, rounds].sum())
    return losses.astype(float)[rounds, actions], Fraction(total, scaled.denominator)


def _noisy_mixtures(scoring: Scoring, windows: Array, arithmetic: Arithmetic) -> Array | None:
    problem, mixtures, spent = scoring.leader.problem, [], 0
    contexts = problem.signals ** (scoring.leader.k - 1)
    node_cost = scoring.operations + _NODE_OVERHEAD * contexts * problem.signals // 2
    beliefs = Beliefs(scoring, windows[:1] // problem.m, arithmetic)
    for done, state in enumerate(windows % problem.m):
        # Nodes never become fewer, so a job that cannot finish is given up early.
        cost = (len(beliefs.seen) + _ROUND_OVERHEAD * contexts) * node_cost
        if spent + cost * (len(windows) - done) > _NOISY_WORK:
            return None
        spent += cost
        mixtures.append(beliefs.mixtures()[0])
        beliefs.advance(np.array([0]), np.array([state]))
    return np.array(mixtures)


def _simulate(
    scoring: Scoring,
    sequence: Array,
    least: Fraction,
    runs: int | None,
    seed: int,
    progress: Progress | None,
) -> Regret:
    from scipy.special import stdtrit

    problem, rounds = scoring.leader.problem, sequence[scoring.leader.k - 1 :]
    if runs is None:
        runs = min(max(_SIMULATED_ROUNDS // len(rounds), _FEWEST_RUNS), _MOST_RUNS)
    runs = require_count(runs, "the number of runs", least=2, most=MAX_RUNS)
    generator, losses = np.random.default_rng(seed), FLOATS.matrix(problem.losses)
    thresholds = FLOATS.matrix(np.cumsum(np.array(problem.laws), axis=1)[:, :-1].tolist())
    means, totals = np.zeros(len(rounds)), []
    for run in range(runs):
        seen = sequence
        if not problem.observed:
            draws = generator.random(len(sequence))
            seen = np.sum([draws >= column[sequence] for column in thresholds.T], axis=0)
        risks = _risks_of_one_run(scoring, seen, rounds, losses, generator)
        means += risks / runs
        totals.append(risks.sum())
        if progress:
            progress(run + 1, runs)
    value = float(np.mean(totals)) - float(least)
    reach = float(
        stdtrit(runs - 1, (1 + CONFIDENCE) / 2) * np.std(totals, ddof=1) / math.sqrt(runs)
    )
    return Regret(value, Method.SIMULATED, least, means, (value - reach, value + reach), runs)


def _risks_of_one_run(
    scoring: Scoring, seen: Array, rounds: Array, losses: Array, generator: np.random.Generator
) -> Array:
    """Z is drawn afresh in each round, which keeps every expectation and lowers the variance."""
    leader, problem = scoring.leader, scoring.leader.problem
    scores, contexts, indices = scoring.along(window_codes(seen, problem.signals, leader.k))
    perturbed, risks = scoring.is_perturbed(indices), np.empty(len(rounds))
    plain = scoring.unperturbed(scores[~perturbed], FLOATS)
    risks[~perturbed] = (plain * losses.T[rounds[~perturbed]]).sum(axis=1)
    block, cells = max(1, 2**16 // scoring.dimension), np.flatnonzero(perturbed)
    for start in range(0, len(cells), block):
        part = cells[start : start + block]
        z = generator.random((len(part), scoring.dimension // problem.m, problem.m))
        weights = z[:, 0]
        if scoring.dimension > problem.m:
            weights = np.einsum("pc,cpj->cj", scoring.float_likelihoods[:, contexts[part]], z)
        totals = FLOATS.ratio(scores[part], scoring.denominator)
        totals += leader.schedule.heights(indices[part])[:, None] * (weights @ scoring.float_gaps)
        risks[part] = losses[totals.argmin(axis=1), rounds[part]]
    return risks

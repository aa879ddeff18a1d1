"""The steps of the proof of Theorem 1."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import Any

import numpy as np
import sympy as sp

from numeric.compound import Construct, Problem, Schedule
from numeric.compound.arithmetic import RIGOROUS, Array, Scaled, to_python
from numeric.compound.construct import Window
from numeric.compound.leaders import Leader
from numeric.compound.scores import Scoring
from numeric.compound.volumes import leading_chances
from symbolic.compound import leaders
from verify.catalog import COMPOUND
from verify.catalog.compound.models import GLOSSARY, model, sequences
from verify.checks import Answer, for_all
from verify.claims import claim
from verify.outcomes import Outcome
from verify.proofs import Model, proof_claim


@cache
def _arbitrary(*place: Fraction | int) -> Fraction:
    """A fixed table of numbers with no pattern."""
    return Fraction(random.Random(" ".join(map(str, place))).randint(-20, 20), 23)


def _sum(term: Callable[[int], Any], last: Fraction, first: Fraction | int = 1) -> Fraction:
    return sum(map(term, range(int(first), int(last) + 1)), Fraction(0))


def _draw(generator: random.Random, variables: list[sp.Symbol]) -> dict[sp.Symbol, int]:
    return {variable: generator.randint(0, 7) for variable in variables}


def _total(rounds: Fraction, decision: Fraction | int) -> Fraction:
    return _sum(lambda a: _arbitrary(a, decision), rounds)


@cache
def _leader(rounds: Fraction) -> int:
    return min(range(8), key=lambda decision: _total(rounds, decision))


lemma_1 = proof_claim(
    leaders.LEMMA_1,
    "Playing each round's leader with foresight costs no more than the best single decision, and "
    "following the previous leader costs no less. With linear losses this is (8).",
    COMPOUND.at("Lemma 1"),
    guard=Model(
        {
            leaders.loss: _arbitrary,
            leaders.total: _total,
            leaders.leader: _leader,
            leaders.foresight: lambda n: _sum(lambda a: _arbitrary(a, _leader(a)), n),
            leaders.following: lambda n: _sum(lambda a: _arbitrary(a, _leader(a - 1)), n),
        },
        _draw,
        "arbitrary losses of eight decisions",
        cases=20,
    ),
    given=["each partial sum F_a has a minimiser d_a", "d_0 is arbitrary"],
)


def _smoothed_risks(problem: Problem, weights: list[tuple[int, ...]], unit: int) -> Array:
    """E σ(v/unit + Z) for each v, exactly."""
    losses = problem.scaled_losses
    scores = Scaled(np.array(weights) @ losses.integers.T, unit * losses.denominator)
    heights = RIGOROUS.ratio(np.ones(len(weights), int), 1)
    chances = leading_chances(scores, problem.losses, heights, RIGOROUS)
    return np.asarray(chances @ RIGOROUS.matrix(problem.losses))


@claim(
    "compound.lemma-2-grid",
    COMPOUND.at("(9)"),
    formula=r"\|E\sigma(v+Z) - E\sigma(v'+Z)\|_\infty \le B\,\|v - v'\|_1",
    controls={"nine tenths of B": {"share": Fraction(9, 10)}},
    full={"reach": 12},
    note=GLOSSARY,
)
def lemma_2_grid(share: Fraction = Fraction(1), reach: int = 3) -> Iterator[Outcome]:
    """Lemma 2 holds for exact volumes at neighbouring points of a grid with weights of both
    signs, and its constant B cannot be lowered."""
    problems = {name: model(name) for name in ("0-1 loss", "three actions", "three states")}
    problems["one informative state"] = Problem([[0, 0], [1, 0]])
    for name, problem in problems.items():
        yield _lipschitz_on_grid(name, problem, share, reach)


def _lipschitz_on_grid(name: str, problem: Problem, share: Fraction, reach: int) -> Outcome:
    points = list(product(range(-reach, reach + 1), repeat=problem.m))
    risks, ratios = dict(zip(points, _smoothed_risks(problem, points, 4), strict=True)), []

    def lipschitz(losses: str, quarters: tuple[int, ...], axis: int) -> Answer:
        neighbour = tuple(v + (i == axis) for i, v in enumerate(quarters))
        if neighbour not in risks:
            return None
        change = to_python(abs(risks[quarters] - risks[neighbour]).max())
        ratios.append(4 * change / problem.largest_loss)
        return ratios[-1] <= share, {"change": change}

    cases = ({"losses": name, "quarters": v, "axis": i} for v in points for i in range(problem.m))
    scope = f"{name}, weights in quarters from −{reach}/4 to {reach}/4"
    outcome = for_all(cases, lipschitz, scope=scope)
    return outcome.adding(figures={f"largest change/bound, {name}": max(ratios)})


def _shift(coordinate: Fraction | int) -> Fraction:
    return _arbitrary(coordinate) / 4


def _overlap(coordinates: Fraction) -> Fraction:
    shifts = map(_shift, range(1, int(coordinates) + 1))
    return prod((1 - abs(v) for v in shifts), start=Fraction(1))


def _change(coordinates: Fraction) -> Fraction:
    """σ reads the first two coordinates alone, so that its means are areas."""
    moved = tuple(int(92 * _shift(i)) * (i <= coordinates) for i in (1, 2))
    before, after = _smoothed_risks(model("three actions"), [(0, 0), moved], 92)
    return Fraction(to_python(abs(before - after).max()))


lemma_2 = proof_claim(
    leaders.LEMMA_2,
    "Averaged over a uniform perturbation in the unit cube, the Bayes response is Lipschitz with "
    "constant B, from the 1-norm of the weights to the largest risk.",
    COMPOUND.at("Lemma 2"),
    guard=Model(
        {
            leaders.B.func: lambda: Fraction(1),
            leaders.shift: _shift,
            leaders.distance: lambda n: _sum(lambda i: abs(_shift(i)), n),
            leaders.overlap: _overlap,
            leaders.change: _change,
        },
        _draw,
        "three actions, and shifts of both signs",
        cases=8,
    ),
    cross_check=lambda: _lipschitz_on_grid("three actions", model("three actions"), Fraction(1), 3),
    given=["risks lie in [0, B]", "the weights may have either sign"],
    note="The thesis refers to Gilliland (1969) for the proof. The one here is ours.",
)


def _reciprocal(a: Fraction | int) -> Fraction:
    return 1 + _arbitrary(a)


def _remainder(k: Fraction, rounds: Fraction) -> Fraction:
    g = _reciprocal
    return _sum(lambda a: k * g(a) + (a - k) * (g(a - k) - g(a)), rounds, k + 1)


summation_by_parts = proof_claim(
    leaders.BY_PARTS,
    "The sum that ends the proof of Theorem 1 telescopes to 2k·Σ 1/H_a over a > k, plus Σ a/H_a "
    "over the first k rounds, less the same over the last k rounds.",
    COMPOUND.at("after (14)"),
    guard=Model(
        {
            leaders.reciprocal: _reciprocal,
            leaders.plain: lambda n: _sum(_reciprocal, n),
            leaders.weighted: lambda n: _sum(lambda a: a * _reciprocal(a), n),
            leaders.remainder: _remainder,
        },
        _draw,
        "arbitrary positive H",
        cases=20,
    ),
    note="In our damaged text the last sum seems to start at N − k, and the identity needs "
    "N − k + 1. The proof drops that sum, so Theorem 1 follows on either reading.",
    tags=["reconstructed"],
)

corollary_1_sum = proof_claim(
    leaders.EXPLICIT_BOUND,
    "With H_a = √a the sum of 1/H_a is at most 2√N, so the bound of Theorem 1 is at most "
    "Bkτ + B(M/2 + 4kτ²)√N, where M = m^k.",
    COMPOUND.at("Corollary 1"),
    note="The thesis gives the order only. The explicit constant is ours, and comes from the "
    "reconstructed bound of Theorem 1.",
    tags=["reconstructed"],
)


@claim(
    "compound.theorem-1-identity",
    COMPOUND.at("proof of Theorem 1"),
    formula=r"E\,\theta_a \hat s_a = E\,\tilde t_a\,\tilde\sigma(\tilde T_{a-k} + H_{a-k} Z)",
    given=["a window is used only k rounds after it ends"],
    controls={"a delay of one round": {"delay": 1}},
    full={"round": 5},
    note="The start of this proof is lost in our text. Without the delay the identity fails, "
    f"though the bound may not. {GLOSSARY}",
    tags=["reconstructed"],
)
def theorem_1_identity(delay: int = 2, round: int = 3) -> Outcome:
    """A round's risk is the mean of the estimated window times the perturbed Γ^k Bayes risk."""
    problem = model(noise="three signals")
    gamma, losses = Construct(problem, 2), np.array(problem.losses)
    scoring = Scoring(Leader(problem, 2, delay, Schedule(power=0)), round)
    pasts = list(sequences(3, round + 1 - delay))

    def moves_in(context: int) -> dict[Window, Array]:
        """The expected risk point after each past, from the thesis's own definition of T."""
        totals = []
        for past in pasts:
            estimate: Any = Counter()
            for start in range(len(past) - 1):
                estimate.update(gamma.estimate(past[start : start + 2]))
            totals.append(problem.weighted_losses(gamma.weights_given(estimate, [context])))
        heights, directions = RIGOROUS.ratio(np.ones(len(pasts), int), 1), scoring.directions
        chances = leading_chances(Scaled.of(totals), directions(context - 1), heights, RIGOROUS)
        return dict(zip(pasts, np.frompyfunc(to_python, 1, 1)(chances) @ losses, strict=True))

    moves = {context: moves_in(context) for context in (1, 2, 3)}

    @cache
    def estimated_risk(seen: Window) -> Fraction:
        past = seen[: round + 1 - delay]
        return sum(
            (
                weight * chance * moves[context][past][state - 1]
                for (before, state), weight in gamma.estimate(seen[-2:]).items()
                for (context,), chance in gamma.law([before]).items()
            ),
            Fraction(0),
        )

    def equal(states: Window) -> Answer:
        law = gamma.law(states).items()
        true = sum(p * moves[x[-2]][x[: round + 1 - delay]][states[-1] - 1] for x, p in law)
        estimated = sum(p * estimated_risk(x) for x, p in law)
        return bool(true == estimated), {"risk": true, "estimated form": estimated}

    cases = ({"states": states} for states in sequences(2, round + 1))
    scope = f"0-1 loss, three signals, k = 2, H = 1, round {round} of every sequence"
    return for_all(cases, equal, scope=scope)

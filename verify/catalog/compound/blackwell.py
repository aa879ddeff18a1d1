"""Blackwell's strategy: the Proposition, the steps of its proof in A.1, and (21)."""

import random
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import sympy as sp

from numeric.compound import Blackwell
from symbolic.compound import blackwell as proof
from symbolic.identity import prove_equal
from symbolic.smt import prove_holds
from symbolic.verdicts import Verdict
from verify.catalog import COMPOUND
from verify.catalog.compound.certifying import Trial, certify, guarantee_of
from verify.catalog.compound.games import Position, game_trees, play, squared_length
from verify.catalog.compound.models import GLOSSARY, model
from verify.checks import Answer, for_all
from verify.claims import claim
from verify.outcomes import Outcome
from verify.proofs import Model, proof_claim

_CONVEX = "S is convex"
_GAME = (2, 1, 2, 1, 1, 1, 2, 2, 2, 1)


@claim(
    "compound.blackwell-expansion",
    COMPOUND.at("(A-5)"),
    controls={"the mean moves by 1/(a + 1) of the gap": {"lag": 1}},
)
def expansion(lag: int = 0) -> Verdict:
    """In each coordinate, and so for their sum, the squared distance of the new mean
    φ + (y − φ)/a from a point g splits into the old one, a cross term and the step."""
    phi, y, g = sp.symbols("phi y g", real=True)
    a = sp.Symbol("a", positive=True)
    parts = proof.expansion((phi - g) ** 2, (phi - g) * (y - g), (y - phi) ** 2, a)
    return prove_equal((phi + (y - phi) / (a + lag) - g) ** 2, parts)


@claim(
    "compound.blackwell-signs",
    COMPOUND.at("(A-1), (A-2), (A-6)"),
    given=[_CONVEX, "the mean lies outside Δ"],
    controls={"no mixing of actions": {"hull": False}},
    full={"extra": 3},
    note="(A-1) follows, since each point of Δ lies below a mixture of those terms. " + GLOSSARY,
)
def signs(hull: bool = True, extra: int = 0) -> Outcome:
    """Outside Δ, the nearest point is (w, Ψ(w)) and lies below the mean. Against the move of (19),
    every state gives a term on the far side of the tangent plane there, or on it."""

    def separates(position: Position) -> Answer:
        if not position.squared_distance:
            return None
        normal, (*w, u) = position.mean - position.nearest, position.nearest
        crosses = [normal @ (term - position.nearest) for term in position.next_terms()]
        on_graph = min(w) >= 0 and sum(w) == 1 and u == position.problem.bayes_risk(w)
        return on_graph and normal[-1] > 0 and max(crosses) <= 0, {"cross terms": crosses}

    positions, scope = game_trees(extra, hull=hull)
    return for_all(({"position": each} for each in positions), separates, scope=scope)


@cache
def _position(rounds: Fraction) -> Position:
    return play(Blackwell(model("three actions")), _GAME[: int(rounds)])


def _term(a: Fraction) -> Any:
    return _position(a - 1).next_terms()[_GAME[int(a) - 1] - 1]


def _fall(n: Fraction) -> Fraction:
    at = _position(n)
    return at.problem.bayes_risk([*at.nearest[:-1]]) - at.problem.bayes_risk([*at.mean[:-1]])


def _draw(generator: random.Random, variables: list[sp.Symbol]) -> dict[sp.Symbol, int]:
    return {variable: generator.randint(1, len(_GAME)) for variable in variables}


PLAYED = Model(
    {
        proof.B.func: lambda: Fraction(1),
        proof.m.func: lambda: Fraction(2),
        proof.squared: lambda a: _position(a).squared_distance,
        proof.cross: lambda a: (
            ((at := _position(a - 1)).mean - at.nearest) @ (_term(a) - at.nearest)
        ),
        proof.stride: lambda a: squared_length(_term(a) - _position(a - 1).mean),
        proof.series: lambda n: sum(Fraction(a - 1, a) for a in range(1, int(n) + 1)),
        proof.regret: lambda n: _position(n).regret,
        proof.height: lambda n: (_position(n).mean - _position(n).nearest)[-1],
        proof.fall: _fall,
    },
    _draw,
    "the rounds of one game",
    cases=12,
)


def _on_every_game() -> Outcome:
    ratios = []

    def recurs(position: Position) -> Answer:
        a, B = len(position.states), position.problem.largest_loss
        if position.before is None:
            return None
        bound = (1 - Fraction(2, a)) * position.before.squared_distance + (2 + B**2) / a**2
        ratios.append(position.squared_distance / bound)
        return position.squared_distance <= bound, {"ρ²": position.squared_distance}

    positions, scope = game_trees()
    outcome = for_all(({"position": each} for each in positions), recurs, scope=scope)
    return outcome.adding(figures={"largest ρ²/bound": f"{float(max(ratios)):.3f}"})


recursion = proof_claim(
    proof.RECURSION,
    "The squared distance to Δ obeys ρ²_a ≤ (1 − 2/a)·ρ²_{a−1} + (2 + B²)/a².",
    COMPOUND.at("(A-3)"),
    guard=PLAYED,
    cross_check=_on_every_game,
    given=[_CONVEX],
    note="The sign of the cross term is trusted here. compound.blackwell-signs certifies it on a "
    "range.",
)

iteration = proof_claim(
    proof.DISTANCE,
    "Iterating (A-3) gives ρ²_N ≤ (2 + B²)/N for every N ≥ 1.",
    COMPOUND.at("(A-8)"),
    guard=PLAYED,
    given=[_CONVEX],
    note="The middle of (A-8) is damaged in our text. As we read it, it divides by N − 1, so the "
    "proof here takes N = 1 separately.",
    tags=["reconstructed"],
)

proposition = proof_claim(
    proof.PROPOSITION,
    "Blackwell's strategy has regret at most √(N(2 + B²)(1 + mB²)), whatever its free moves.",
    COMPOUND.at("Proposition, 3.4 and A.1"),
    guard=PLAYED,
    given=[_CONVEX, "the states are observed", "B > 0"],
    note="The bound depends on the unit of loss; see compound.proposition-unit.",
)


@claim(
    "compound.proposition-unit",
    COMPOUND.at("Proposition, 3.4 and A.1"),
    given=["the strategy is run on losses scaled to lie in [0, b]", "c = √(2m)"],
    controls={
        "the constant 1 + √(m/2)": {"multiple": sp.S.Half},
        "the constant 1 + √(3m)": {"multiple": 3},
    },
    note="This consequence of the Proposition is not in the thesis.",
)
def proposition_unit(multiple: sp.Rational | int = 2) -> Iterator[Verdict]:
    """In the original units the Proposition's bound is B√N·√((2 + b²)(1 + mb²))/b. It is least for
    b⁴ = 2/m, where it is (1 + √(2m))·B√N."""
    b, c, m = sp.symbols("b c m", positive=True)
    squared, root = proof.growth(b, m) / b**2, sp.Eq(c**2, multiple * m)
    yield prove_holds(squared >= (1 + c) ** 2, [root])
    yield prove_holds(sp.Eq(squared, (1 + c) ** 2), [root, sp.Eq(b**4, 2 / m)])


@claim(
    "compound.proposition-range",
    COMPOUND.at("Proposition, 3.4 and A.1"),
    formula=r"\mathrm{regret} \le \sqrt{N(2 + B^2)(1 + mB^2)}",
    given=[_CONVEX, "the states are observed"],
    controls={"no mixing of actions, over 35 rounds": {"hull": False, "rounds": 35}},
    full={"rounds": 15},
    note=GLOSSARY,
)
def proposition_range(hull: bool = True, rounds: int = 10) -> Iterator[Outcome]:
    """The strategy as implemented keeps the Proposition's bound on every sequence, under each of
    three rules for its free move."""
    plans: list[tuple[str, Any, int]] = [
        ("0-1 loss", "leader", rounds),
        ("0-1 loss", "repeat", rounds),
        ("0-1 loss", ("1/2", "1/2"), rounds),
        ("three actions", "leader", rounds - 2),
        ("three states", "leader", rounds // 2 + 1),
    ]
    trials = []
    for name, free, length in plans:
        label = f"{name}, free move {free if isinstance(free, str) else 'even'}"
        strategy = Blackwell(model(name), free_move=free, hull=hull)
        promise = guarantee_of(Blackwell(model(name)), "Proposition", length)
        trials.append(Trial(label, strategy, length, promise))
    return certify("Proposition", trials)


@claim(
    "compound.blackwell-per-context",
    COMPOUND.at("(20), (21)"),
    formula=r"\mathrm{regret} \le m^{(k-1)/2}\sqrt{N(2 + B^2)(1 + mB^2)}",
    given=[_CONVEX, "the states are observed"],
    controls={"a fifth of the bound": {"upper": Fraction(1, 5)}},
    full={"rounds": 15},
    note=GLOSSARY,
)
def per_context(upper: Fraction | int = 1, rounds: int = 10) -> Iterator[Outcome]:
    """One copy of Blackwell's strategy in each context has regret against Ψ^k at most m^((k−1)/2)
    times the Proposition's bound."""
    plans = (
        ("0-1 loss", 2, rounds),
        ("three actions", 3, rounds - 4),
        ("three states", 2, rounds // 2),
    )
    trials = [Trial(f"{name}, k = {k}", Blackwell(model(name), k), n) for name, k, n in plans]
    return certify("(21)", trials, upper=upper)

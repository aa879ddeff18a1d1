"""What the unknown functions of the Berry proofs stand for, so that each fact can be tested.

Δ comes from the engine and W from `verify.definition`, which share no code.
"""

import random
from fractions import Fraction
from functools import cache, partial
from itertools import combinations
from typing import Any

import sympy as sp

from numeric.berry.priors import BETA, Measure, Prior
from numeric.errors import InputError
from symbolic.berry import notation
from symbolic.proofs import Lemma
from verify.catalog import BERRY
from verify.claims import Claim
from verify.definition import worth_of_each_arm
from verify.proofs import Guard, Model, UndefinedError, proof_claim

# Two-point measures whose C_τ is rational, so that integer exponents can lie on the line (31).
SLOPES = {
    Measure.parse("1/3,2/3"): Fraction(-1, 2),
    Measure.parse("1/7,4/7"): Fraction(-1, 3),
    Measure.parse("3/7,6/7"): Fraction(-2, 3),
}
INTERIOR = [BETA, *map(Measure.parse, ("1/5,2/3", "1/10:1,1/2:2,9/10:1", "0,1/4,2/3:2,1"))]
EDGES = [*map(Measure.parse, ("0,1/2", "1/2,1"))]
_MEASURES = [BETA, *INTERIOR, *EDGES, Measure.parse("0,1"), Measure.parse("2/5")]


def finite_measures() -> Any:
    """For hypothesis: two to four atoms inside (0, 1), with or without atoms at 0 and 1."""
    from hypothesis import strategies as st

    return st.builds(
        lambda points, ends: Measure.finite(*((f"{x}/12", 1) for x in points | ends)),
        st.sets(st.integers(1, 11), min_size=2, max_size=4),
        st.sets(st.sampled_from([0, 12])),
    )


@cache
def exact_delta(horizon: int, right: Prior, left: Prior) -> Fraction:
    from numeric.berry import engine

    return engine.exact_delta(horizon, right, left)


@cache
def prior_or_none(successes: Any, failures: Any, measure: Measure) -> Prior | None:
    try:
        return Prior(successes, failures, measure)
    except InputError:
        return None


@cache
def _prior(*arm: Any) -> Prior | None:
    prior = prior_or_none(*arm)
    if prior and not prior.is_rational:
        raise UndefinedError
    return prior


@cache
def _mean(*arm: Any) -> Fraction:
    return prior.mean if (prior := _prior(*arm)) else Fraction(1, 2)


@cache
def _worths(horizon: Fraction, *arms: Any) -> tuple[Fraction, Fraction]:
    def mean_after(r: Fraction, r_prime: Fraction, measure: Measure, s: int, f: int) -> Fraction:
        return _mean(r + s, r_prime + f, measure)

    if horizon < 1:
        return Fraction(0), Fraction(0)
    right, left = partial(mean_after, *arms[:3]), partial(mean_after, *arms[3:])
    return worth_of_each_arm(int(horizon), right, left)


def _delta(horizon: Fraction, *arms: Any) -> Fraction:
    right, left = _prior(*arms[:3]), _prior(*arms[3:])
    if horizon >= 1 and right and left:
        return exact_delta(int(horizon), right, left)
    first, second = _worths(horizon, *arms)
    return first - second


def _variance(*arm: Any) -> Fraction:
    return prior.variance if (prior := _prior(*arm)) else Fraction(0)


@cache
def _possible(*arm: Any) -> bool:
    prior = _prior(*arm)
    return bool(prior and (prior.is_beta or any(0 < x < 1 for x, _ in prior.support)))


def _dominates(*arms: Any) -> bool:
    higher, lower = _prior(*arms[:3]), _prior(*arms[3:])
    if not (higher and lower and _possible(*arms[:3]) and _possible(*arms[3:])):
        return False
    if higher.is_beta or lower.is_beta:
        ordered = higher.successes >= lower.successes and higher.failures <= lower.failures
        return ordered and higher.measure == lower.measure
    p, q = dict(lower.weights()), dict(higher.weights())
    pairs = combinations(sorted({*p, *q}), 2)
    return all(q.get(y, 0) * p.get(x, 0) >= q.get(x, 0) * p.get(y, 0) for x, y in pairs)


MEANING: dict[Any, Any] = {
    notation.DELTA: _delta,
    notation.WORTH: lambda *state: max(_worths(*state)),
    notation.WORTH_RIGHT: lambda *state: _worths(*state)[0],
    notation.WORTH_LEFT: lambda *state: _worths(*state)[1],
    notation.MEAN: _mean,
    notation.VARIANCE: _variance,
    notation.BETA: lambda: BETA,
    notation.SLOPE: SLOPES.__getitem__,
    notation.POSSIBLE.indicator: _possible,
    notation.DOMINATES.indicator: _dominates,
    notation.TWO_POINT.indicator: SLOPES.__contains__,
    # The cases drawn are small enough for the conjecture to be known, or to be refuted here.
    notation.STATEMENT.indicator: lambda horizon, measure: True,
}

_WHOLE = [Fraction(x) for x in (-2, -1, 0, 0, 1, 1, 1, 2, 2, 3, 4)]
_FRACTIONS = [Fraction(x, 6) for x in (-3, 0, 1, 3, 3, 4, 6, 6, 9, 12, 18, 30, 54)]


def _draw(longest: int, rng: random.Random, variables: list[sp.Symbol]) -> dict[sp.Symbol, Any]:
    """Few values, and often one measure for all arms, so that ties and equal means come up."""
    shared = rng.choice(_MEASURES)
    measures = {
        variable: rng.choice([shared, shared, shared, rng.choice(_MEASURES)])
        for variable in (notation.mu, notation.nu, notation.kappa)
    } | {notation.tau: rng.choice([*SLOPES])}
    only_beta = all(measures[variable] == BETA for variable in variables if variable in measures)
    numbers = _FRACTIONS if only_beta else _WHOLE
    drawn = {variable: rng.choice(numbers) for variable in variables}
    return drawn | measures | {notation.N: rng.randint(0, longest)}


def _guard(longest: int, cases: int) -> Guard:
    """An assumption has no proof behind it, so it gets many more cases than a lemma."""
    scope = f"beta and finite measures, N ≤ {longest}"
    few, many = (Model(MEANING, partial(_draw, longest), scope, n) for n in (cases, 12 * cases))
    return cache(lambda fact: few(fact) if isinstance(fact, Lemma) else many(fact))


GUARD, _FULL_GUARD = _guard(longest=3, cases=12), _guard(longest=6, cases=100)


def proved(lemma: Lemma, where: str, text: str, **details: Any) -> Claim:
    """A claim of the paper that the kit proves, and that is tested on real bandits as well."""
    full = {"guard": _FULL_GUARD}
    return proof_claim(lemma, text, BERRY.at(where), guard=GUARD, full=full, **details)

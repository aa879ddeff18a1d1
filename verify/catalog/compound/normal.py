"""The appendix's lemmas on normal laws, and their use in (35) and (36)."""

from collections.abc import Iterator
from itertools import product

import sympy as sp

from numeric.compound.normal import normal_distance
from symbolic.compound.normal import (
    a,
    d,
    density,
    distance_bound,
    distribution,
    log_affinity,
    q,
    r,
    x,
)
from symbolic.identity import prove_equal
from symbolic.smt import prove_holds
from symbolic.verdicts import Verdict
from verify.catalog import COMPOUND
from verify.checks import for_all
from verify.claims import claim
from verify.outcomes import Outcome, cross_checked, trusting

_REDERIVED = "The display is damaged in our text, and was derived again from the proof."
_SLOPE = sp.sqrt(2 / sp.pi)
_MONOTONE = "a function whose derivative has one sign is monotone"


def _least_at_zero(function: sp.Expr, least: sp.Expr, *given: sp.Basic) -> Iterator[Verdict]:
    """The function of x falls to `least` at 0, and rises after."""
    slope = sp.factor(function.diff(x))
    yield prove_equal(sp.Subs(function, x, 0), least)
    yield prove_equal(sp.Derivative(function, x), slope, given)
    yield prove_holds(sp.Ge(x * slope, 0, evaluate=False), given)


def _log_is_below_its_tangent() -> Iterator[Verdict]:
    return _least_at_zero(x - sp.log(1 + x), sp.S.Zero, x > -1)


def _density_peaks_at_zero() -> Iterator[Verdict]:
    return _least_at_zero(-sp.exp(-(x**2) / 2), -sp.S.One)


def _log_of_factors(argument: sp.Expr) -> sp.Expr:
    return sp.log(sp.factor(argument))


def _bounds_distances(cases: list[tuple[int, float, float, float]], scope: str) -> Outcome:
    """Each (rank, scale, shift, bound) against the true distance, with the tightest ratio."""
    rows = [
        {"r": rank, "q": scale, "d": shift, "ratio": normal_distance(rank, scale, shift) / bound}
        for rank, scale, shift, bound in cases
    ]
    method = "noncentral chi-square probabilities"
    outcome = for_all(rows, lambda ratio, **_: ratio <= 1, scope=scope, method=method)
    tightest = max(row["ratio"] for row in rows)
    return outcome.adding(figures={"largest distance/bound": f"{tightest:.4f}"})


@claim(
    "compound.lemma-a1-affinity",
    COMPOUND.at("(A-14)"),
    controls={"twice the squared shift": {"weight": 2}},
    note=_REDERIVED,
    tags=["reconstructed"],
)
def affinity(weight: int = 1) -> Outcome:
    """The affinity ∫√(f₁f₂) of N(0, I_r) and N(d, q²I_r) is ((q + 1/q)/2)^(−r/2) times
    exp(−‖d‖²/(4(1 + q²))). In one dimension √(f₁f₂) is that multiple of a normal density, and each
    further coordinate adds its logarithm."""
    shift = sp.Symbol("delta", real=True)
    blend = density(x, shift / (1 + q**2), 2 * q**2 / (1 + q**2))
    first, second, third = (
        sp.expand_log(sp.log(each)) for each in (density(x), density(x, shift, q**2), blend)
    )
    multiple = sp.expand_log(log_affinity(1, q, weight * shift**2).replace(sp.log, _log_of_factors))
    steps = (
        prove_equal((first + second) / 2, multiple + third),
        prove_equal(
            log_affinity(r + 1, q, d**2 + shift**2),
            log_affinity(r, q, d**2) + log_affinity(1, q, shift**2),
        ),
    )
    return trusting(steps, "a normal density integrates to 1", "Fubini's theorem")


@claim(
    "compound.lemma-a1",
    COMPOUND.at("Lemma A1"),
    given=["the difference of the means lies in the range of the covariance"],
    uses=[affinity],
    controls={"half the bound": {"share": sp.Rational(1, 2)}},
    note=f"The distance is the L1 distance, which ranges from 0 to 2. {_REDERIVED}",
    tags=["reconstructed"],
)
def lemma_a1(share: sp.Rational = sp.S.One) -> Outcome:
    """N(0, I_r) and N(d, q²I_r) are at most 2√(r·log((q + 1/q)/2) + ‖d‖²/(2(1 + q²))) apart, since
    their squared distance is at most 8(1 − h) ≤ −8·log h for their affinity h."""
    bound = share * distance_bound(r, q, d**2)
    steps = (prove_equal(bound**2, -8 * log_affinity(r, q, d**2)), *_log_is_below_its_tangent())
    proved = trusting(steps, "(A-13): the Cauchy–Schwarz inequality for integrals", _MONOTONE)
    value = sp.lambdify((r, q, d), bound, "math")
    grid = product((1, 2, 5, 50), (0.3, 0.9, 0.99, 1, 1.01, 1.5, 4), (0.01, 0.1, 1, 3))
    cases = [(*point, value(*point)) for point in grid]
    return cross_checked(proved, _bounds_distances(cases, "a grid with r ≤ 50"))


@claim(
    "compound.lemma-a1-shift",
    COMPOUND.at("Lemma A1, q = 1"),
    controls={"half the constant": {"slope": _SLOPE / 2}},
    note=_REDERIVED,
    tags=["reconstructed"],
)
def lemma_a1_shift(slope: sp.Expr = _SLOPE) -> Outcome:
    """Normal laws with unit covariance and means d apart have the L1 distance
    2(Φ(d/2) − Φ(−d/2)), which is at most √(2/π)·d."""
    primitive = distribution(x) - distribution(x - d)
    left, right = (primitive.subs(x, end) for end in (-sp.oo, sp.oo))
    middle = sp.Subs(primitive, x, d / 2)
    distance = 2 * (distribution(d / 2) - distribution(-d / 2))
    steps = (
        # The first density is the larger exactly where x < d/2.
        prove_equal(density(x), density(x, d) * sp.exp(d * (d / 2 - x))),
        prove_equal(sp.Derivative(primitive, x), density(x) - density(x, d)),
        prove_equal((middle - left) - (right - middle), distance),
        prove_equal(sp.Derivative(distance, d), slope * sp.exp(-((d / 2) ** 2) / 2)),
        prove_equal(sp.Subs(distance, d, 0), 0),
        *_density_peaks_at_zero(),
    )
    facts = "the fundamental theorem of calculus", "a rotation puts the shift on one axis"
    return trusting(steps, *facts, _MONOTONE)


@claim(
    "compound.scaled-distance",
    COMPOUND.at("(35), (36)"),
    given=["(26)", "u = ‖t − G_a/a‖²/λ"],
    uses=[lemma_a1],
    controls={"half the term for the scale": {"share": sp.Rational(1, 2)}},
    note=_REDERIVED,
    tags=["reconstructed"],
)
def scaled_distance(share: sp.Rational = sp.S.One) -> Outcome:
    """The laws of W_a/a and (W_a + t)/(a + 1) are at most
    2√((m − 1)/(2(a² + a))) + 2√(a·u/(4a² + 4a + 2)) apart."""
    u, y, z = sp.symbols("u y z", positive=True)
    scale, squared_shift = a / (a + 1), a * u / (a + 1) ** 2
    spread, offset = share / (2 * (a**2 + a)), a * u / (4 * a**2 + 4 * a + 2)
    steps = (
        prove_equal((scale + 1 / scale) / 2, 1 + spread),
        prove_equal(squared_shift / (2 * (1 + scale**2)), offset),
        *_log_is_below_its_tangent(),
        prove_holds(y**2 + z**2 <= (y + z) ** 2),
    )
    bound = 2 * sp.sqrt(r * spread) + 2 * sp.sqrt(offset)
    values = sp.lambdify((r, a, u), (r, scale, sp.sqrt(squared_shift), bound), "math")
    cases = [values(*point) for point in product((1, 2, 9), (1, 2, 10, 100), (0, 0.1, 1, 10))]
    return cross_checked(trusting(steps, _MONOTONE), _bounds_distances(cases, "a grid, a ≤ 100"))


@claim(
    "compound.lemma-a2",
    COMPOUND.at("Lemma A2"),
    given=["the covariance is nonsingular, with least eigenvalue η"],
    controls={
        "half the constant": {"constant": _SLOPE / 2},
        "the least positive eigenvalue of a singular covariance": {"nonsingular": False},
    },
    note="The constant is illegible in our text, and √(2/π) is the best possible. The lemma's "
    "wording also admits a singular covariance, for which the bound is infinite and says nothing. "
    "The least positive eigenvalue cannot stand in: diag(1, 0) puts mass 1 on every strip about "
    "the first axis. The thesis uses only the nonsingular case.",
    tags=["reconstructed"],
)
def lemma_a2(constant: sp.Expr = _SLOPE, nonsingular: bool = True) -> Outcome:
    """A normal law gives the points within ε of a hyperplane probability at most ε·√(2/(πη)).
    Across the plane it is normal with some mean c and a deviation s ≥ s₀ = √η."""
    width, s, s_0, upper, lower = sp.symbols("epsilon s s_0 E_1 E_2", positive=True)
    c = sp.Symbol("c", real=True)
    strip = distribution((width - c) / s) - distribution((-width - c) / s)
    heights = {
        upper: sp.exp(-(((width - c) / s) ** 2) / 2),
        lower: sp.exp(-(((width + c) / s) ** 2) / 2),
    }
    mean_height = (upper + lower) / (2 * s)
    # Across a plane that holds the range of a singular covariance, s is below every such √η.
    spread = [s >= s_0] if nonsingular else []
    steps = (
        prove_equal(sp.Subs(strip, width, 0), 0),
        prove_equal(sp.Derivative(strip, width), constant * mean_height.subs(heights)),
        *_density_peaks_at_zero(),
        prove_holds(mean_height <= 1 / s_0, [upper <= 1, lower <= 1, *spread]),
    )
    tight = (strip / (constant * width)).subs({c: 0, s: 1, width: sp.Rational(1, 100)})
    outcome = trusting(steps, "a linear image of a normal vector is normal", _MONOTONE)
    return outcome.adding(figures={"probability/bound at ε = 1/100": f"{float(tight):.5f}"})

"""Lemma 5.1: the transition density q of the diffusion dY = α·sgn(Y − c) ds + dB."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy import Derivative, Expr, sqrt

from symbolic.strategic.diffusion import alpha, c, tau, transition
from symbolic.strategic.distribution import density, distribution, normal_cdf
from symbolic.strategic.limits import AtInfinity, AtZero
from symbolic.strategic.notation import CALCULUS, ITO, LEIBNIZ, Formula, equal
from symbolic.verdicts import Verdict
from verify.catalog import STRATEGIC
from verify.catalog.strategic.density import is_positive, normalised, scaled_tail
from verify.catalog.strategic.quadrature import REACH, in_mpmath, integral, matches
from verify.claims import claim
from verify.outcomes import Outcome, cross_checked

x, z = sp.symbols("x z", real=True)
r, u, k = sp.symbols("r u k", positive=True)
d = sp.Symbol("d", nonnegative=True)

LEMMA = STRATEGIC.at("Lemma 5.1")
SIDES = {1: "right", -1: "left"}
REVERSED = {
    "the drift is reversed": {"q": lambda tau, x, z, alpha, c: transition(tau, x, z, -alpha, c)}
}
GAUSSIAN_ONLY = {"the second term of q is dropped": {"q": scaled_tail(transition, 0)}}


@claim(
    "strategic.transition-symmetry",
    STRATEGIC.at("proof of Lemma 5.2 (3)"),
    controls={"only the start is reflected": {"end_sign": 1}},
)
def symmetry(end_sign: int = -1) -> Verdict:
    """Reflecting both the start and the end in c leaves q unchanged."""
    reflected = transition(tau, c - x, c + end_sign * z, alpha, c)
    return equal("Compare the two.", reflected, transition(tau, c + x, c + z, alpha, c))


@claim("strategic.transition-scaling", LEMMA, controls=REVERSED)
def scaling(q: Formula = transition) -> Iterator[Verdict]:
    """After unit time, q is the Bandit density with β at the starting point. After any other time
    τ it is a rescaled Bandit density."""
    yield equal("Put τ = 1.", q(1, x, z, alpha, c), density(z, alpha, x, c))
    rescaled = k * density(k * z, alpha / k, k * x, k * c)
    yield equal("Put τ = 1/k².", q(1 / k**2, x, z, alpha, c), rescaled)


@claim("strategic.forward-equation", LEMMA, uses=[symmetry], controls=REVERSED)
def forward(q: Formula = transition) -> Iterator[Verdict]:
    """For z ≠ c, q solves Kolmogorov's forward equation ∂q/∂τ = ½·∂²q/∂z² − α·sgn(z − c)·∂q/∂z."""
    for side, name in SIDES.items():
        p = q(tau, c + side * d, c + u, alpha, c)
        step = f"Take z = c + u, and x {name} of c. Symmetry gives z < c."
        yield equal(step, Derivative(p, tau), Derivative(p, u, 2) / 2 - alpha * Derivative(p, u))


@claim("strategic.backward-equation", LEMMA, uses=[symmetry], controls=REVERSED)
def backward(q: Formula = transition) -> Iterator[Verdict]:
    """For x ≠ c, q solves Kolmogorov's backward equation
    ∂q/∂τ = ½·∂²q/∂x² + α·sgn(x − c)·∂q/∂x."""
    for side, name in SIDES.items():
        p = q(tau, c + r, c + side * d, alpha, c)
        step = f"Take x = c + r, and z {name} of c. Symmetry gives x < c."
        yield equal(step, Derivative(p, tau), Derivative(p, r, 2) / 2 + alpha * Derivative(p, r))


@claim("strategic.interface", LEMMA, controls=GAUSSIAN_ONLY | REVERSED)
def interface(q: Formula = transition) -> Iterator[Verdict]:
    """Across z = c, both q and the flux ½·∂q/∂z − α·sgn(z − c)·q are continuous, although ∂q/∂z
    jumps. Across x = c, both q and ∂q/∂x are continuous."""
    right, left = (q(tau, x, c + side * u, alpha, c) for side in SIDES)
    yield equal("q is continuous in z.", AtZero(right, u), AtZero(left, u))
    yield equal(
        "So is the flux. Left of c, ∂/∂z is −∂/∂u.",
        AtZero(Derivative(right, u) / 2 - alpha * right, u),
        AtZero(-Derivative(left, u) / 2 + alpha * left, u),
    )
    right, left = (q(tau, c + side * r, z, alpha, c) for side in SIDES)
    yield equal("q is continuous in x.", AtZero(right, r), AtZero(left, r))
    slopes = AtZero(Derivative(right, r), r), AtZero(-Derivative(left, r), r)
    yield equal("So is ∂q/∂x.", *slopes)


@claim(
    "strategic.lemma-5-1",
    LEMMA,
    uses=[scaling, normalised, is_positive, symmetry, backward, interface],
    controls={"the process starts from c": {"memory": 0}},
)
def is_transition_density(memory: int = 1) -> Iterator[Verdict]:
    """q is the transition density of the diffusion (5.2). It is a probability density in z, it
    solves the backward equation with a continuous slope at c, and it starts as a point mass at x.
    """
    tail, normal = normal_cdf(-x / sqrt(tau)), sp.exp(-(x**2) / (2 * tau)) / sqrt(2 * sp.pi * tau)
    step = "The printed integral is the value of Φ that q uses, as their slopes agree."
    yield equal(step, Derivative(tail, x), -normal)
    yield equal("So do their limits.", AtInfinity(tail.subs(x, u), u), 0, by=[CALCULUS])
    # By scaling, this is the mass left of z after time 1/k². Shifting puts c at 0.
    for name, start, end, limit in (
        ("z < c < x", r, -u, 0),
        ("z < c = x", 0, -u, 0),
        ("c < z < x", r + u, u, 0),
        ("c = x < z", 0, u, 1),
        ("c < x < z", r, r + u, 1),
    ):
        mass = distribution(k * end, alpha / k, k * start * memory, 0)
        step = f"For {name}, the mass left of z tends to {limit} as τ = 1/k² falls to 0."
        yield equal(step, AtInfinity(mass, k), limit, by=[ITO, LEIBNIZ])


@claim(
    "strategic.chapman-kolmogorov",
    STRATEGIC.at("Lemma 5.2 (4)"),
    uses=[forward, backward, interface, is_transition_density],
    controls={"the second step has the opposite drift": {"second_drift": -1}},
)
def semigroup(second_drift: int = 1) -> Outcome:
    """Two steps of q make one: ∫ q(σ, x, y)·q(τ − σ, y, z) dy = q(τ, x, z). Integrating against φ
    gives the Markov property of H."""
    y, drift = sp.symbols("y b", real=True)
    first, second = sp.Function("P")(y), sp.Function("Q")(y)

    def slope(function: Expr, order: int = 1) -> Expr:
        return Derivative(function, y, order)

    gain = (slope(first, 2) / 2 - drift * slope(first)) * second
    loss = first * (slope(second, 2) / 2 + second_drift * drift * slope(second))
    current = (slope(first) / 2 - drift * first) * second - first * slope(second) / 2
    proof = equal(
        "Let P and Q be the two factors, and b the drift on one side of c. By the forward and "
        "backward equations, ∂(PQ)/∂σ is the y-derivative of a current that is continuous at c and "
        "vanishes at ±∞. So the integral does not depend on σ, and σ → 0 gives its value.",
        gain - loss,
        slope(current),
        by=[CALCULUS, LEIBNIZ],
    )

    def guard() -> Iterator[Outcome]:
        q = in_mpmath(transition(tau, x, z, alpha, 0), tau, x, z, alpha)

        def two_steps(x: Fraction, z: Fraction, alpha: Fraction) -> Any:
            half = Fraction(1, 2)
            return integral(lambda y: q(half, x, y, alpha) * q(half, y, z, alpha), -REACH, 0, REACH)

        rows = ["0.3 -0.8 -0.6", "0.5 1 0.7"]
        yield from matches(
            "x z alpha",
            rows,
            two_steps,
            lambda *point: q(1, *point),
            method="quadrature in mpmath, with σ = 1/2, τ = 1 and c = 0",
        )

    return cross_checked(proof, guard())

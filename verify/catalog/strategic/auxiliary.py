"""Three short steps: Gaussian smoothing, the condition (3.19) for ±1 arms, and the fair mix γ*."""

from collections.abc import Iterator

import sympy as sp
from sympy import Derivative, Eq, Expr, Max, Min, exp, pi, sqrt

from symbolic.strategic.distribution import normal_cdf, normal_pdf
from symbolic.strategic.limits import AtInfinity
from symbolic.strategic.notation import EXP_INCREASES, LEIBNIZ, Formula, equal, implies
from symbolic.verdicts import Verdict
from verify.catalog import STRATEGIC
from verify.claims import claim


@claim(
    "strategic.gaussian-smoothing",
    STRATEGIC.at("(5.15) and after"),
    given=["φ is continuous, has limits at ±∞, is symmetric about c and falls strictly right of c"],
    controls={"the kernel is off centre": {"offset": 1}, "φ_h′ has h² for h³": {"power": 2}},
)
def smoothing(offset: int = 0, power: int = 3) -> Iterator[Verdict]:
    """The convolution φ_h of φ with N(0, h²) is symmetric about c, falls right of c, and tends to
    φ uniformly as h → 0."""
    x, y = sp.symbols("x y", real=True)
    h, k, r, v, delta = sp.symbols("h k r v delta", positive=True)
    kernel = normal_pdf((y - x - offset) / h) / h
    yield equal(
        "The kernel is even, so φ_h is symmetric.", *(kernel.subs(y, x + e) for e in (v, -v))
    )
    weight = (y - x) * exp(-((y - x) ** 2) / (2 * h**2)) / (sqrt(2 * pi) * h**power)
    yield equal(
        "Its slope is odd in v = y − x, so φ_h′(x) integrates φ(x + v) − φ(x − v) against a "
        "positive weight on v > 0.",
        Derivative(kernel, x),
        weight,
        by=[LEIBNIZ],
    )
    yield implies(
        "For x = c + r, that difference is negative, as x + v is farther from c than x − v is.",
        [],
        abs(r - v) < r + v,
    )
    yield equal(
        "As h = 1/k falls, the kernel's mass beyond any distance δ vanishes.",
        AtInfinity(2 * normal_cdf(-delta * k), k),
        0,
        by=["that a continuous function with limits at ±∞ is bounded and uniformly continuous"],
    )


@claim(
    "strategic.mgf-order",
    STRATEGIC.at("(3.19), Remark 3.6"),
    given=["the rewards are ±1"],
    controls={"the better arm also leads for λ < 0": {"leader_below": Max}},
)
def mgf_order(leader_below: Formula = Min) -> Iterator[Verdict]:
    """Arms that pay ±1 meet (3.19): the larger log moment generating function is the better arm's
    for λ ≥ 0, and the worse arm's for λ < 0."""
    left, right, tilt = sp.symbols("p_L p_R lambda", real=True)
    w = sp.Symbol("w", positive=True)

    def mgf(p: Expr, growth: Expr = w) -> Expr:
        return p * growth + (1 - p) / growth

    gap = mgf(left, exp(tilt)) - mgf(right, exp(tilt))
    yield equal("The two functions differ by a sinh.", gap, 2 * (left - right) * sp.sinh(tilt))
    larger = Max(mgf(left), mgf(right))
    for side, leader, name in ((w >= 1, Max, "λ ≥ 0"), (w < 1, leader_below, "λ < 0")):
        goal = Eq(larger, mgf(leader(left, right)))
        yield implies(f"Put w = exp(λ), for {name}.", [side], goal, by=[EXP_INCREASES])


@claim(
    "strategic.fair-mix",
    STRATEGIC.at("Section 4.1"),
    given=["one mean is negative and the other positive"],
    controls={"the means are exchanged": {"share": lambda low, high: high / (high - low)}},
    note="γ* needs the values of both means, not only their signs.",
)
def fair_mix(share: Formula = lambda low, high: low / (low - high)) -> Verdict:
    """γ* = μ̲/(μ̲ − μ̄) lies in (0, 1), and is the only γ with γ·μ̄ + (1 − γ)·μ̲ = 0."""
    low, high, gamma = sp.symbols(r"\underline{\mu} \overline{\mu} gamma", real=True)
    best = share(low, high)
    fair = sp.Equivalent(Eq(gamma * high + (1 - gamma) * low, 0), Eq(gamma, best))
    return implies("Solve for γ.", [low < 0, high > 0], fair & (best > 0) & (best < 1))

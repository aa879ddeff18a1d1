"""The Bandit density (3.5): its mass, its sign and its shape."""

from collections.abc import Iterator

import sympy as sp
from sympy import Derivative, exp

from numeric.strategic import precise
from symbolic.strategic.distribution import density, distribution, mills_gap, normal_cdf, normal_pdf
from symbolic.strategic.limits import AtInfinity, AtZero
from symbolic.strategic.notation import (
    CALCULUS,
    EXP_INCREASES,
    INTERMEDIATE_VALUE,
    MEAN_VALUE,
    Formula,
    equal,
    implies,
    positive,
)
from symbolic.verdicts import Verdict
from verify.catalog import STRATEGIC
from verify.catalog.strategic.quadrature import REACH, in_mpmath, mass, matches
from verify.claims import claim
from verify.outcomes import Outcome, cross_checked

x, y, alpha, beta, c, shift = sp.symbols("x y alpha beta c h", real=True)
u, d = sp.symbols("u d", nonnegative=True)
v = sp.Symbol("v", positive=True)


def scaled_tail(formula: Formula, factor: int) -> Formula:
    """For controls: the formula with its term in Φ multiplied by `factor`."""

    def altered(*point: sp.Expr) -> sp.Expr:
        body = formula(*point).opened()
        return body.replace(normal_cdf, lambda x: factor * normal_cdf(x))

    return altered


@claim(
    "strategic.density-normalised",
    STRATEGIC.at("(3.5)"),
    controls={
        "the density is doubled": {
            "f": lambda *point: 2 * density(*point),
            "cdf": lambda *point: 2 * distribution(*point),
        },
        "the term in Φ is dropped": {"f": scaled_tail(density, 0)},
    },
    note="The paper gives no distribution function. F was guessed, and is checked here.",
)
def normalised(f: Formula = density, cdf: Formula = distribution) -> Outcome:
    """For all real α, β and c, the density (3.5) has total mass 1: it is the derivative, away from
    c, of a continuous function F that runs from 0 to 1."""

    def proof() -> Iterator[Verdict]:
        below, above = cdf(c - v, alpha, beta, c), cdf(c + v, alpha, beta, c)
        yield equal("F starts from 0.", AtInfinity(below, v), 0)
        yield equal("F ends at 1.", AtInfinity(above, v), 1)
        yield equal("F is continuous at c.", AtZero(above, v), cdf(c, alpha, beta, c))
        slope = Derivative(cdf(y, alpha, beta, c), y)
        yield equal(
            "F′ = f away from c.", slope, f(y, alpha, beta, c), [sp.Ne(y, c)], by=[CALCULUS]
        )

    def guards() -> Iterator[Iterator[Outcome]]:
        yield matches(
            "alpha beta c",
            ["-1 0 0", "0.7 0.3 0.7", "2 1 -0.5"],
            lambda alpha, beta, c: mass(beta - REACH, beta + REACH, alpha, beta, c),
            lambda *_: 1,
            method="quadrature of (3.5) in mpmath",
        )
        yield matches(
            "y alpha beta c",
            ["0.2 -0.7 0.3 0.7", "1.5 0.7 0.3 0.7", "-1 2 1 -0.5", "3 -1 1 -0.5"],
            in_mpmath(cdf(y, alpha, beta, c), y, alpha, beta, c),
            precise.cdf,
            method="F in mpmath against ball arithmetic",
        )

    return cross_checked(proof(), guards())


@claim(
    "strategic.mills-ratio",
    STRATEGIC.at("needed for (3.5)"),
    controls={"the tail is doubled": {"m": lambda x: normal_pdf(x) - 2 * x * normal_cdf(-x)}},
    note="A classical bound, which the paper leaves implicit.",
)
def mills_ratio(m: Formula = mills_gap) -> Iterator[Verdict]:
    """The normal density g and distribution function Φ have m(x) = g(x) − x·Φ(−x) > 0 for all x."""
    yield equal("The slope of m is −Φ(−x).", Derivative(m(x), x), -normal_cdf(-x))
    yield equal("So m falls strictly, and its limit is 0.", AtInfinity(m(v), v), 0, by=[MEAN_VALUE])


@claim(
    "strategic.density-positive",
    STRATEGIC.at("(3.5)"),
    uses=[mills_ratio],
    controls={"the term in Φ is doubled": {"f": scaled_tail(density, 2)}},
)
def is_positive(f: Formula = density) -> Iterator[Verdict]:
    """The density (3.5) is positive everywhere, also for α > 0, where it is a difference."""
    w = u + d + alpha
    far = exp(2 * alpha * u) * (mills_gap(w) + (u + d) * normal_cdf(-w))
    near = far + exp(2 * alpha * u) * normal_pdf(w) * (exp(2 * u * d) - 1)
    for side, name in ((1, "right"), (-1, "left")):
        for form, place, where in ((far, -side, "away from"), (near, side, "of")):
            step = f"With β {name} of c, rewrite f on the side {where} β."
            yield equal(step, f(c + place * u, alpha, c + side * d, c), form)
    yield positive("The first form is positive, as m is.", far, mills_gap(w) > 0)
    facts = mills_gap(w) > 0, exp(2 * u * d) >= 1
    yield positive("So is the second, as u·d ≥ 0.", near, *facts, by=[EXP_INCREASES])


@claim(
    "strategic.density-shape",
    STRATEGIC.at("Remark 3.2"),
    given=["β = c = 0"],
    uses=[is_positive],
    controls={
        "two peaks for α < 0 instead": {"f": lambda y, alpha, *rest: density(y, -alpha, *rest)}
    },
)
def shape(f: Formula = density) -> Iterator[Verdict]:
    """The density is even. For α ≤ 0 it falls strictly on y > 0, so it has one peak. For α > 0 it
    rises and then falls there, so it has exactly two. Its slope just right of 0 is 2α·f(0), which
    makes a corner unless α = 0."""
    yield equal("f is even.", f(-v, alpha, 0, 0), f(v, alpha, 0, 0))
    h = exp(-2 * alpha * v) * Derivative(f(v, alpha, 0, 0), v)
    yield equal(
        "For y > 0, h(y) = exp(−2αy)·f′(y) has the sign of f′. It starts with the sign of α.",
        AtZero(h, v),
        2 * alpha * f(0, alpha, 0, 0),
    )
    yield equal("h ends at 0.", AtInfinity(h, v), 0)
    quadratic = v**2 - alpha * v - 1
    yield equal(
        "h′ has the sign of a quadratic that is negative at 0.",
        Derivative(h, v),
        normal_pdf(v + alpha) * quadratic,
    )
    yield implies(
        "The quadratic turns positive once and stays so. Thus h falls to a negative minimum and "
        "then rises towards 0: it has one zero if α > 0, and none otherwise.",
        [quadratic >= 0, y > v],
        quadratic.subs(v, y) > 0,
        by=[MEAN_VALUE, INTERMEDIATE_VALUE],
    )


@claim(
    "strategic.density-normal",
    STRATEGIC.at("Remark 3.2"),
    controls={"α = 1/10": {"drift": sp.Rational(1, 10)}},
)
def normal(drift: sp.Expr = sp.S.Zero) -> Verdict:
    """For α = 0 the Bandit distribution is N(β, 1), whatever c is."""
    return equal("Put α = 0.", density(y, drift, beta, c), normal_pdf(y - beta))


@claim(
    "strategic.density-shift",
    STRATEGIC.at("proof of Theorem 3.2"),
    controls={"c stays where it is": {"share": 0}},
)
def shifts(share: int = 1) -> Verdict:
    """Moving y, β and c by one amount leaves the density unchanged."""
    moved = density(y + shift, alpha, beta + shift, c + share * shift)
    return equal("f depends only on differences.", moved, density(y, alpha, beta, c))

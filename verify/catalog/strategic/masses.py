"""The closed forms of Corollaries 3.1 and 3.2, as masses of the Bandit density, and z_α."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy import Derivative, Eq, Expr, Rational, exp

from numeric.strategic import precise
from symbolic.balls import enclose
from symbolic.strategic.distribution import (
    alternative_mass,
    corollary_3_1,
    distribution,
    normal_cdf,
    normal_pdf,
    null_mass,
)
from symbolic.strategic.limits import AtInfinity
from symbolic.strategic.notation import INTERMEDIATE_VALUE, MEAN_VALUE, Formula, equal, positive
from symbolic.verdicts import Verdict
from verify.catalog import STRATEGIC
from verify.catalog.strategic.density import normalised
from verify.catalog.strategic.quadrature import in_mpmath, mass, matches
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Outcome, as_outcome, cross_checked

a, b, c, left_mean, right_mean = sp.symbols("a b c mu_L mu_R", real=True)
radius, z, sigma = sp.symbols("a z sigmahat", positive=True)
mu, alpha = sp.Symbol("mubar", nonnegative=True), sp.Symbol("alphahat_n", real=True)

QUADRATURE = "quadrature of (3.5) in mpmath"


def between(low: Expr, high: Expr, *parameters: Expr) -> Expr:
    return distribution(high, *parameters) - distribution(low, *parameters)


def four_branches(centre: Expr, *given: sp.Basic) -> Iterator[Verdict]:
    """Theorem 3.2's limit law gives [a, b] the printed mass, in each part and each branch."""
    limit = between(a, b, (right_mean - left_mean) / 2, (left_mean + right_mean) / 2, centre)
    printed = corollary_3_1(a, b, left_mean, right_mean)
    high = a + b >= left_mean + right_mean
    # Exchanging the arms turns the formulas of part (1) into those of part (2), so with no order
    # between the means each identity covers both parts.
    for formula, branch, name in zip(printed, (high, ~high), ("first", "second"), strict=True):
        step = f"The {name} branch of part (1), where μ_L ≥ μ_R, and of part (2), where μ_L ≤ μ_R."
        yield equal(step, limit, formula, [a < b, branch, *given])


@claim(
    "strategic.corollary-3-1",
    STRATEGIC.at("Corollary 3.1"),
    given=["c = (a + b)/2"],
    uses=[normalised],
    controls={"c = a": {"share": 0}, "c is slightly off centre": {"share": Rational(501, 1000)}},
    note="That T has this limit law is Theorem 3.2, which is checked on its own.",
)
def centred_interval(share: Expr = sp.S.Half) -> Outcome:
    """With c the midpoint of [a, b], each of the four printed formulas is the mass of [a, b] under
    the limit law B((μ_R − μ_L)/2, (μ_L + μ_R)/2, c)."""

    first, second = corollary_3_1(a, b, left_mean, right_mean)
    both = sp.Piecewise((first, a + b >= left_mean + right_mean), (second, True))
    printed = in_mpmath(both, a, b, left_mean, right_mean)

    def integrated(a: Fraction, b: Fraction, left: Fraction, right: Fraction) -> Any:
        return mass(a, b, (right - left) / 2, (left + right) / 2, (a + b) / 2)

    rows = ["0 2 1 -0.4", "-1.5 0.5 1 -0.4", "0 2 -0.4 1", "-1.5 0.5 -0.4 1"]
    guard = matches("a b left right", rows, printed, integrated, method=QUADRATURE)
    return cross_checked(four_branches(a + share * (b - a)), guard)


@claim(
    "strategic.corollary-3-1-as-printed",
    STRATEGIC.at("Corollary 3.1"),
    uses=[normalised],
    erratum=Erratum(
        fault=Fault.MISSING_HYPOTHESIS,
        correction=centred_interval.id,
        consequence="The indicator of [a, b] is symmetric only about (a + b)/2, so the authors "
        "surely meant that c. Nothing else in the paper is affected.",
    ),
)
def free_centre() -> Outcome:
    """For every centre c of the strategy, the limit of P(a ≤ T ≤ b) is given by the four printed
    formulas, which do not involve c."""
    means = Rational(3, 5), Rational(-3, 5)
    instance = map(Eq, (a, b, c, left_mean, right_mean), (0, 2, 0, *means))
    outcome = as_outcome(four_branches(c, *instance))
    # Theorem 3.2 speaks only of symmetric events. This second witness needs no limit theorem.
    gap = Rational(1, 10)
    total = corollary_3_1(gap, 2, *means)[0] + corollary_3_1(-2, -gap, *means)[1]
    name = "sum of the printed chances of the disjoint [1/10, 2] and [−2, −1/10]"
    return outcome.adding(figures={name: enclose(total.doit()).str(6, radius=False)})


@claim(
    "strategic.null-mass",
    STRATEGIC.at("Corollary 3.2, (3.16)"),
    uses=[normalised],
    controls={"the sign of μ̄ is flipped": {"printed": lambda a, mu: null_mass(a, -mu)}},
)
def null(printed: Formula = null_mass) -> Outcome:
    """The right side of (3.16) is the mass of [−a, a] under B(−μ̄, 0, 0)."""
    formula = printed(radius, mu)
    guard = matches(
        "a mu",
        ["1.8 0.2", "0.5 2"],
        in_mpmath(formula, radius, mu),
        lambda a, mu: mass(-a, a, -mu, Fraction(0), Fraction(0)),
        method=QUADRATURE,
    )
    proof = equal("Take F(a) − F(−a).", between(-radius, radius, -mu, 0, 0), formula)
    return cross_checked(proof, guard)


@claim(
    "strategic.alternative-mass",
    STRATEGIC.at("Corollary 3.2, (3.18)"),
    uses=[normalised],
    controls={"σ̂ is left out": {"printed": lambda a, alpha, _: alternative_mass(a, alpha, 1)}},
    note="This is about the formula alone. It is a poor approximation to the law of T̂.",
)
def alternative(printed: Formula = alternative_mass) -> Outcome:
    """The bracket of (3.18) is P(|σ̂η| ≤ a) for η ~ B(α̂ₙ, 0, 0), whatever α̂ₙ and σ̂ > 0 are."""
    formula = printed(radius, alpha, sigma)
    guard = matches(
        "a alpha sigma",
        ["1.8 2 1.25", "3 0.5 2"],
        in_mpmath(formula, radius, alpha, sigma),
        lambda a, alpha, sigma: mass(-a / sigma, a / sigma, alpha, Fraction(0), Fraction(0)),
        method=QUADRATURE,
    )
    limit = between(-radius / sigma, radius / sigma, alpha, 0, 0)
    return cross_checked(equal("Take F(a/σ̂) − F(−a/σ̂).", limit, formula), guard)


@claim(
    "strategic.critical-value",
    STRATEGIC.at("Section 4.3"),
    controls={
        "the second term is added": {
            "left_side": lambda z, mu: 2 * normal_cdf(mu + z) - null_mass(z, mu)
        }
    },
)
def critical_value(left_side: Formula = null_mass) -> Outcome:
    """For each μ̄ ≥ 0 and each level 0 < α < 1, exactly one z > 0 solves the equation
    Φ(μ̄ + z) − exp(−2μ̄z)·Φ(μ̄ − z) = 1 − α."""

    def proof() -> Iterator[Verdict]:
        slope = 2 * normal_pdf(mu + z) + 2 * mu * exp(-2 * mu * z) * normal_cdf(mu - z)
        yield equal("The left side starts from 0.", left_side(0, mu), 0)
        yield equal("It ends at 1.", AtInfinity(left_side(z, mu), z), 1)
        yield equal("Its slope is a sum of two terms.", Derivative(left_side(z, mu), z), slope)
        yield positive("That sum is positive.", slope, by=[MEAN_VALUE, INTERMEDIATE_VALUE])

    equation = in_mpmath(left_side(z, mu), z, mu)
    guard = matches(
        "mu level",
        ["0 0.05", "0.2 0.05", "30 0.01"],
        lambda mean, level: equation(precise.critical_value(mean, level), mean),
        lambda _, level: 1 - level,
        method="the equation in mpmath, at a root found in ball arithmetic",
    )
    return cross_checked(proof(), guard)

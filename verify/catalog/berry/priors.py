"""§2.1: the priors, their possibility regions and their means."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import sympy as sp
from sympy import log

from numeric.berry.priors import Measure, Prior
from symbolic.berry.beta import beta_mean
from symbolic.berry.formulas import (
    INTERIOR_ATOMS,
    kernel,
    tau1,
    tau2,
    two_point_mean,
    two_point_weight,
)
from symbolic.berry.notation import Arm, R, m, mu, n, r, rp
from symbolic.identity import prove_equal
from symbolic.smt import prove_holds
from verify.catalog import BERRY
from verify.checks import Answer, agree, for_all
from verify.claims import claim
from verify.outcomes import Evidence, Finding, cross_checked, trusting

x, y = sp.symbols("x y", positive=True)


@claim(
    "berry.possibility-region",
    BERRY.at("§2.1"),
    controls={"m may be negative": {"least": -1}},
    note="The paper calls the region a quadrant. Either side may be open, closed or unbounded "
    "below: for an interior two-point measure it is the plane, and for e^(1/x) dx it is empty.",
)
def possibility_region(least: int = 0) -> Finding:
    """Raising the exponents by m, n ≥ 0 keeps the normaliser v finite, since it multiplies the
    integrand by at most 1."""
    a, b = sp.symbols("a b", real=True)  # log x and log(1 − x)
    before, after = (kernel(x, arm).rewrite(sp.exp) for arm in (R, R.shifted(m, n)))
    steps = [
        prove_equal(after, before * sp.exp(m * log(x) + n * log(1 - x)), [x < 1]),
        prove_holds(m * a + n * b <= 0, [a <= 0, b <= 0, m >= least, n >= 0]),
    ]
    at_the_ends = "0^m ≤ 1, for atoms at 0 and 1"
    return trusting(
        steps, "log ≤ 0 on (0, 1]", at_the_ends, "a smaller integrand has a smaller integral"
    )


@claim(
    "berry.two-point-regions",
    BERRY.at("§2.1"),
    given=["0⁰ = 1"],
    controls={"the half-planes are open": {"closed": False}},
    note="On the edge of a half-plane the mean jumps, which is what breaks Theorem 1 and the "
    "proof of Theorem 3 there.",
)
def two_point_regions(closed: bool = True) -> Finding:
    """A two-point measure's possibility region is the plane if 0 < τ₁ < τ₂ < 1, the half-plane
    r ≥ 0 if τ₁ = 0, and the half-plane r′ ≥ 0 if τ₂ = 1."""
    a, b, c, size, other = sp.symbols("a b c t t′", positive=True)
    inside = a / (a + b + c), (a + b) / (a + b + c)
    atoms = {"inside": inside, "τ₁ = 0": (sp.S.Zero, inside[1]), "τ₂ = 1": (inside[0], sp.S.One)}

    def as_printed(measure: str, sign: int, sign_prime: int) -> Answer:
        low, high = (
            atom ** (sign * size) * sp.factor(1 - atom) ** (sign_prime * other)
            for atom in atoms[measure]
        )
        v = (low + high) / 2
        edge = {"inside": 1, "τ₁ = 0": sign, "τ₂ = 1": sign_prime}[measure]
        converges = bool(v.is_positive)
        if not (converges or v.has(sp.zoo)):
            raise ArithmeticError(f"sympy cannot tell whether {v} is finite")
        return converges == (edge >= 0 if closed else edge > 0), {"v": v}

    signs = (-1, 0, 1)
    cases = ({"measure": w, "sign": i, "sign_prime": j} for w, i, j in product(atoms, signs, signs))
    method = "sympy, for each sign of r and of r′"
    found = for_all(
        cases, as_printed, scope="all parameters", method=method, evidence=Evidence.PROOF
    )
    return trusting(found, "sympy")


@claim(
    "berry.two-point-priors",
    BERRY.at("(5) to (8)"),
    given=["0 < τ₁ < τ₂ < 1"],
    controls={"the mean after a success": {"mean": lambda arm: two_point_mean(arm.won)}},
)
def two_point_priors(mean: Callable[[Arm], sp.Expr] = two_point_mean) -> Finding:
    """With half of μ on each of τ₁ and τ₂, the prior (3) has the weights (5) and the mean (7)."""
    v = kernel(tau1, R) / 2 + kernel(tau2, R) / 2
    weights = {atom: kernel(atom, R) / 2 / v for atom in (tau1, tau2)}
    steps = [prove_equal(weights[t], two_point_weight(t, R), INTERIOR_ATOMS) for t in weights]
    steps += [prove_equal(sum(t * w for t, w in weights.items()), mean(R), INTERIOR_ATOMS)]

    def matches(successes: int, failures: int) -> bool:
        point = {tau1: sp.Rational(1, 5), tau2: sp.Rational(2, 3), r: successes, rp: failures}
        prior = Prior(successes, failures, Measure.parse("1/5,2/3"))
        return bool(mean(R).xreplace(point) == sp.Rational(prior.mean))

    cases = ({"successes": i, "failures": j} for i, j in product((-2, 0, 3), repeat=2))
    return cross_checked(steps, for_all(cases, matches, scope="nine of the engine's priors"))


@claim(
    "berry.beta-priors",
    BERRY.at("(9) to (11)"),
    controls={"the mean r′/(r + r′)": {"mean": lambda arm: 1 - beta_mean(arm)}},
)
def beta_priors(mean: Callable[[Arm], sp.Expr] = beta_mean) -> Finding:
    """On the measure dx/(x(1−x)), positive exponents give the beta distribution with mean
    r/(r + r′), and a success or a failure raises one exponent by 1."""
    arm = Arm(sp.Symbol("r", positive=True), sp.Symbol("r′", positive=True), mu)

    def v(arm: Arm) -> sp.Expr:
        return sp.gamma(arm.successes) * sp.gamma(arm.failures) / sp.gamma(arm.observations)

    def by_quadrature(successes: Fraction, failures: Fraction) -> Any:
        from mpmath import MPContext

        mp = MPContext()
        a, b = mp.convert(successes), mp.convert(failures)
        moments = [
            mp.quad(lambda t, i=i: t ** (a + i) * (1 - t) ** (b - 1), [0, 1]) for i in (0, -1)
        ]
        return moments[0] / moments[1]

    steps = [
        prove_equal(kernel(x, arm) / (x * (1 - x)), kernel(x, arm.shifted(-1, -1)), [x < 1]),
        prove_equal(x * kernel(x, arm), kernel(x, arm.won), [x < 1]),
        prove_equal((1 - x) * kernel(x, arm), kernel(x, arm.lost), [x < 1]),
        prove_equal(sp.expand_func(v(arm.won) / v(arm)), mean(arm)),
    ]
    return cross_checked(
        trusting(steps, "Euler's integral: v = Γ(r)Γ(r′)/Γ(r + r′), finite just if r, r′ > 0"),
        agree(
            [{"successes": Fraction(3, 2), "failures": Fraction(b, 3)} for b in (4, 17)],
            by_quadrature,
            lambda successes, failures: float(Prior(successes, failures).mean),
            tolerance=1e-12,
            method="quadrature in mpmath",
            scope="two priors",
        ),
    )


@claim(
    "berry.mean-derivatives",
    BERRY.at("(16) to (19)"),
    given=["(r, r′) is an interior point of the possibility region"],
    controls={
        "∂E/∂r′ = Cov(ρ, log ρ)": {"score": lambda t: log(t)},
        "∂E/∂r′ ≥ 0": {"sign": 1},
    },
)
def mean_derivatives(
    score: Callable[[sp.Expr], sp.Expr] = lambda t: log(1 - t), sign: int = -1
) -> Finding:
    """For any measure, ∂E/∂r = Cov(ρ, log ρ) ≥ 0 and ∂E/∂r′ = Cov(ρ, log(1−ρ)) ≤ 0."""

    def steps() -> Iterator[Finding]:
        # v²·∂E and v²·Cov are double integrals against μ × μ. Their integrands, once made symmetric
        # in x and y, are the same.
        at_x, at_y = kernel(x, R), kernel(y, R)
        for exponent, g, direction in ((r, log, 1), (rp, score, sign)):
            quotient_rule = x * at_x.diff(exponent) * at_y - x * at_x * at_y.diff(exponent)
            symmetric = quotient_rule + quotient_rule.xreplace({x: y, y: x})
            yield prove_equal(symmetric, (x - y) * (g(x) - g(y)) * at_x * at_y, [x < 1, y < 1])
            u, w = sp.symbols("g_x g_y", real=True)
            monotone = sp.Equivalent(x <= y, u <= w if exponent == r else u >= w)
            yield prove_holds(direction * (x - y) * (u - w) >= 0, [monotone])

    pairwise = "Cov(ρ, g(ρ)) = ½E(x − y)(g(x) − g(y)) for independent copies x, y of ρ"
    return trusting(steps(), "differentiating under an integral", pairwise, "log is increasing")

"""§3: Lemma 1, and Theorem 3's reduction of the conjecture to equal means."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import sympy as sp

from numeric.berry.priors import Measure, Prior
from symbolic.berry import equivalence, monotonicity
from symbolic.berry.beta import THEOREM_3_BETA
from symbolic.berry.formulas import tau1, tau2, two_point_mean
from symbolic.berry.notation import Arm, tau, theta
from symbolic.berry.two_point import THEOREM_3_TWO_POINT
from symbolic.identity import prove_equal
from symbolic.smt import prove_holds
from symbolic.verdicts import Proved
from verify.catalog import BERRY
from verify.catalog.berry.meaning import (
    EDGES,
    INTERIOR,
    exact_delta,
    finite_measures,
    prior_or_none,
    proved,
)
from verify.catalog.berry.monotonicity import ONE_MEASURE, POSSIBLE
from verify.checks import Answer, for_all, for_examples
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Evidence, Finding, fails, unchecked, undecided

# A value and its one-sided derivative. Tuples compare as the functions do just beside the point.
Germ = tuple[Fraction, Fraction]


def delta_germ(horizon: int, r: int, rp: int, l: int, lp: int, side: int) -> Germ:
    """Δ_N(r, r′; l + θ, l′ − θ) for beta priors by (12), as θ leaves 0 towards `side`.

    >>> delta_germ(1, 1, 1, 1, 3, side=1)
    (Fraction(1, 4), Fraction(-1, 4))
    """
    p, q, q_slope = Fraction(r, r + rp), Fraction(l, l + lp), Fraction(side, l + lp)
    if horizon == 1:
        return p - q, -q_slope
    zero = Fraction(0), Fraction(0)
    terms = [
        ((p, zero[1]), max(zero, delta_germ(horizon - 1, r + 1, rp, l, lp, side))),
        ((1 - p, zero[1]), max(zero, delta_germ(horizon - 1, r, rp + 1, l, lp, side))),
        ((q, q_slope), min(zero, delta_germ(horizon - 1, r, rp, l + 1, lp, side))),
        ((1 - q, -q_slope), min(zero, delta_germ(horizon - 1, r, rp, l, lp + 1, side))),
    ]
    value = sum((weight[0] * part[0] for weight, part in terms), zero[0])
    return value, sum((w[0] * part[1] + w[1] * part[0] for w, part in terms), zero[1])


@claim(
    "berry.lemma-1-as-printed",
    BERRY.at("Lemma 1, (20)"),
    erratum=Erratum(
        fault=Fault.FALSE_STATEMENT,
        correction="berry.lemma-1",
        consequence="None: Δ⁺ and Δ⁻ have kinks, but every later use needs only that Δ_N does not "
        "rise with θ, which is true.",
    ),
)
def lemma_1_as_printed() -> Finding:
    """For K ≤ 0, Δ_N(r + θK, r′ − θK; l + θ, l′ − θ) has a derivative in θ, and it is ≤ 0."""

    def differentiable(N: int, right: tuple[int, int], left: tuple[int, int]) -> Answer:
        below, above = (side * delta_germ(N, *right, *left, side)[1] for side in (-1, 1))
        return below == above <= 0, {"slope below θ = 0": below, "slope above θ = 0": above}

    priors = [(1, 1), (2, 1), (1, 2)]
    cases = ({"N": N, "right": a, "left": b} for N, a, b in product((1, 2), priors, priors))
    method = "exact one-sided derivatives"
    return for_all(cases, differentiable, scope="beta priors, K = 0", method=method)


lemma_1 = proved(
    monotonicity.LEMMA_1,
    "Lemma 1",
    "For K ≤ 0 and all N ≥ 1, Δ_N(r + θK, r′ − θK; l + θ, l′ − θ) does not rise with θ.",
    given=POSSIBLE,
    note="The points need not be interior, and the arms' measures may differ.",
)

lemma_1_means = proved(
    monotonicity.LEMMA_1_MEANS,
    "(21), (22)",
    "Along the path of Lemma 1, the right mean does not rise and the left mean does not fall.",
    given=POSSIBLE,
)

lemma_1_comparisons = proved(
    monotonicity.LEMMA_1_COMPARISONS,
    "(24), (25)",
    """Δ⁺_N is no smaller after a right success than after a right failure, and Δ⁻_N is no larger
    after a left success than after a left failure.""",
    given=POSSIBLE,
)


@claim(
    "berry.lemma-1-product-rule",
    BERRY.at("(23)"),
    given=["the four terms are differentiable at θ"],
    controls={"the last bracket reversed": {"sign": -1}},
    note="The text after (25) says “negative” for ≤ 0, and its second tuple should end in l, l′.",
)
def lemma_1_product_rule(sign: int = 1) -> Finding:
    """Away from kinks, the derivative of (12) along the path of Lemma 1 is the six terms (23)."""
    p, q, a, b, c, d = (sp.Function(name, real=True)(theta) for name in "pqABCD")
    printed = (
        *(p * a.diff(), (1 - p) * b.diff(), q * c.diff(), (1 - q) * d.diff()),
        *(p.diff() * (a - b), sign * q.diff() * (c - d)),
    )
    return prove_equal(
        sp.Derivative(p * a + (1 - p) * b + q * c + (1 - q) * d, theta), sum(printed)
    )


bracket = proved(
    equivalence.BRACKET,
    "proof of Theorem 3",
    """If N_R ≤ N_L and Eρ > Eλ, then r′ < l′, and moving the left arm by θ = l′ − r′ raises its
    mean to at least Eρ.""",
    given=ONE_MEASURE,
)


@claim(
    "berry.theorem-3-theta-exists",
    BERRY.at("proof of Theorem 3"),
    erratum=Erratum(
        fault=Fault.PROOF_GAP,
        correction="berry.theorem-3-given-theta",
        consequence="The mean can jump when μ has an atom at 1 and r′ = 0. The beta and interior "
        "two-point cases, the only ones that the paper goes on to use, are sound.",
    ),
)
def theta_exists() -> Finding:
    """If N_R ≤ N_L, r < l and Eρ > Eλ, then some θ* ≤ l′ − r′ gives E(l + θ*, l′ − θ*) = Eρ."""
    right, left = (Arm(sp.S(count), sp.S(count), tau) for count in (0, 1))
    atoms, far_end = {tau1: sp.Rational(1, 2), tau2: sp.S.One}, left.failures - right.failures

    def mean(arm: Arm) -> sp.Expr:
        return sp.simplify(two_point_mean(arm).subs(atoms))

    target, at_end = mean(right), mean(left.tilted(far_end))
    before_end = mean(left.tilted(far_end - sp.Symbol("t", positive=True)))
    missed = sp.And(target > mean(left), sp.Ne(before_end, target), sp.Ne(at_end, target))
    if not isinstance(prove_holds(missed), Proved):
        return undecided("the example does not show a jump over Eρ")
    witness = {"atoms": [*atoms.values()], "right": right[:2], "left": left[:2], "Eρ": target}
    witness |= {f"Eλ for θ < {far_end}": before_end, f"Eλ for θ = {far_end}": at_end}
    return fails(Evidence.CERTIFIED, method="sympy, for every θ", witness=witness)


given_theta = proved(
    equivalence.THEOREM_3_GIVEN_THETA,
    "Theorem 3",
    """Let the Statement (the conjecture for equal means) hold for μ at the horizon N. If N_R ≤ N_L
    and some θ* ≥ 0 gives E(l + θ*, l′ − θ*) = Eρ, then Δ_N ≥ 0.""",
    given=ONE_MEASURE,
    note="The introduction glosses the Statement as being about equal prior distributions. It is "
    "about equal prior means.",
)

_CONVERSE = "The converse is immediate, as the Statement is a special case of the conjecture."
theorem_3_beta = proved(
    THEOREM_3_BETA,
    "Theorem 3",
    """For beta priors and each horizon N: if Δ_N ≥ 0 whenever N_R ≤ N_L and the means are equal,
    then Δ_N ≥ 0 whenever N_R ≤ N_L and Eρ ≥ Eλ.""",
    note=_CONVERSE,
)

theorem_3_two_point = proved(
    THEOREM_3_TWO_POINT,
    "Theorem 3",
    """For two-point priors and each horizon N: if Δ_N ≥ 0 whenever N_R ≤ N_L and the means are
    equal, then Δ_N ≥ 0 whenever N_R ≤ N_L and Eρ ≥ Eλ.""",
    given=["0 < τ₁ < τ₂ < 1"],
    note=_CONVERSE,
)


@claim(
    "berry.theorem-3-finite-measures",
    BERRY.at("Theorem 3"),
    given=["both arms have the same finite measure μ, which may have atoms at 0 and 1"],
    controls={"N_R ≤ N_L dropped": {"ordered": False}, "θ beyond Eρ": {"beyond": 1}},
    full={"longest": 6, "examples": 3000},
    note="θ* is irrational as a rule, or does not exist, so the left arm stops at a whole θ. The "
    "cases include equal means, and those in which the paper's proof has its gap.",
)
def theorem_3_finite_measures(
    ordered: bool = True, beyond: int = 0, longest: int = 3, examples: int = 60
) -> Iterator[Finding]:
    """Let N_R ≤ N_L and Eρ ≥ Eλ, and let θ ≥ 0 be the last whole number up to l′ − r′ with
    E(l + θ, l′ − θ) ≤ Eρ. Then Δ_N(r, r′; l, l′) ≥ Δ_N(r, r′; l + θ, l′ − θ) ≥ 0."""
    from hypothesis import strategies as st

    def reduces(N: int, measure: Measure, right: tuple[int, int], left: tuple[int, int]) -> Answer:
        first, second = prior_or_none(*right, measure), prior_or_none(*left, measure)
        if not (first and second and first.mean >= second.mean):
            return None
        if ordered and sum(right) > sum(left):
            return None
        path = [Prior(left[0] + t, left[1] - t, measure) for t in range(left[1] - right[1] + 1)]
        path = path or [second]
        last = max(t for t, prior in enumerate(path) if prior.mean <= first.mean)
        moved = min(last + beyond, len(path) - 1)
        before, after = (exact_delta(N, first, path[t]) for t in (0, moved))
        return before >= after >= 0, {"θ": moved, "Δ": before, "Δ after θ": after}

    measures = [*EDGES, *INTERIOR[1:]]
    exponents = [*product(range(3), repeat=2)]
    grid = product((1, longest), measures, exponents, exponents)
    cases = (dict(zip(("N", "measure", "right", "left"), case, strict=True)) for case in grid)
    scope = f"N = 1 or {longest}, whole exponents up to 2, μ = {' or '.join(map(str, measures))}"
    yield for_all(cases, reduces, scope=scope)

    pairs = st.tuples(st.integers(0, 6), st.integers(0, 6))
    yield for_examples(
        {
            "N": st.integers(1, longest + 1),
            "measure": finite_measures(),
            "right": pairs,
            "left": pairs,
        },
        reduces,
        scope=f"measures with 2 to 6 atoms, exponents up to 6, N ≤ {longest + 1}",
        examples=examples,
    )


@claim(
    "berry.theorem-3", BERRY.at("Theorem 3"), uses=[bracket, given_theta, theorem_3_finite_measures]
)
def theorem_3() -> Finding:
    """Over all measures μ, the Statement is equivalent to Berry's conjecture."""
    return unchecked(
        "For a general μ, θ* comes from the intermediate value theorem, and an atom at 1 needs a "
        "limit of measures. Both are beyond the proof kit. The other steps are proved, and "
        "berry.theorem-3-finite-measures tests the reduction exactly."
    )


equal_counts = proved(
    equivalence.EQUAL_COUNTS,
    "abstract, §2.3",
    "If N_R = N_L and Eρ ≥ Eλ, then Δ_N ≥ 0 for all N ≥ 1.",
    given=ONE_MEASURE,
    note="The abstract states the conjecture with N_R < N_L and §2.3 with N_R ≤ N_L. By this "
    "claim they are the same conjecture.",
    tags=["new"],
)

"""§5: beta priors."""

from collections.abc import Iterator
from fractions import Fraction

import sympy as sp
from sympy import floor

from symbolic.berry import beta as lemmas
from symbolic.berry.beta import LEFT, RIGHT, SCALED, SIX_TERMS, THETA_STAR
from symbolic.berry.monotonicity import K
from symbolic.berry.notation import N, delta, l, lp, m, phi, r, rp, theta
from symbolic.identity import prove_equal
from symbolic.proofs.terms import evaluate
from symbolic.smt import prove_holds
from verify.catalog import BERRY
from verify.catalog.berry.meaning import MEANING, proved
from verify.checks import Answer, for_all
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Finding

_SCALED = ["the left prior is Beta(l, l′) and the right one Beta(φl, φl′), with 0 < φ ≤ 1"]
_PROOF_6 = "proof of Theorem 6"

beta_recursion = proved(
    lemmas.BETA_RECURSION,
    "(12), §5",
    "For beta priors, (12) holds with the means r/(r + r′) and l/(l + l′).",
)

beta_monotone = proved(
    lemmas.BETA_MONOTONE,
    "Theorem 1, §5",
    "For beta priors and all N ≥ 1, Δ_N does not fall as r or l′ rises, or as r′ or l falls.",
    note="The proof of Theorem 6 once applies Theorem 1's test without its shift by N − 1, and "
    "once cites Theorem 1 for Remark 2. This claim covers both steps.",
)

base_case = proved(
    lemmas.BASE_CASE,
    _PROOF_6,
    "The inequalities (42) and (43) hold for N = 1 and all m ≥ 0.",
    given=_SCALED,
)

step_42 = proved(
    lemmas.STEP_42,
    _PROOF_6,
    "If (42), and (43) with m = 1, hold for N − 1 pulls, then (42) holds for N pulls.",
    given=["the left prior is Beta(l, l′) and the right one Beta(φl, φl′), with φ > 0"],
)

equation_44 = proved(
    lemmas.EQUATION_44,
    "(44)",
    "By (12), Δ_N(φl + m, φl′; l, l′) + Δ_N(φl, φl′; l + m, l′) is the sum of the six terms (44).",
    given=["beta priors, with φ > 0, m ≥ 0 and N ≥ 2"],
)

step_43 = proved(
    lemmas.STEP_43,
    "(44), (45)",
    """For 1 ≤ m ≤ l/l′, (43) holds for N pulls if, for N − 1 pulls, (43) holds at m + 1 and (42)
    at three pairs of priors. In (44), terms 1 and 5 together are ≥ 0, as is each of the rest.""",
    given=_SCALED,
)


@claim(
    "berry.equation-44-signs",
    BERRY.at(_PROOF_6),
    erratum=Erratum(
        fault=Fault.SLIP,
        correction=step_43.id,
        consequence="None: the proof has already paired term 5 with term 1, and needs only ≥ 0.",
    ),
)
def equation_44_signs() -> Finding:
    """Where the proof uses (44), none of its six terms is negative. The paper says positive."""
    used = sp.And(m <= l / lp, delta(N, SCALED, LEFT.shifted(m, 0)) < 0)

    def no_negative_term(**case: int) -> Answer:
        point = MEANING | {v: Fraction(case[v.name]) for v in (N, phi, l, lp, m)}
        if not evaluate(used, point):
            return None
        terms = [evaluate(term, point) for term in SIX_TERMS]
        return min(terms) >= 0, {"terms": terms}

    cases = ({"N": 2, "φ": 1, "l": count, "l′": 1, "m": 1} for count in (1, 2, 3))
    return for_all(cases, no_negative_term, scope="N = 2, φ = l′ = m = 1, l ≤ 3")


induction = proved(
    lemmas.INDUCTION,
    "(42), (43)",
    "If l/l′ ≥ N* − 1, then (42) and (43) hold for all N ≥ 1 and 1 ≤ m ≤ N* + 1 − N.",
    given=_SCALED,
    note="For the sixth term the paper writes l/l′ > N* − 1. Only ≥ holds, and it is enough.",
)

theorem_6 = proved(
    lemmas.THEOREM_6,
    "Theorem 6",
    "If l/l′ ≥ N* − 1, then Δ_N(φl, φl′; l, l′) ≥ 0 for 1 ≤ N ≤ N*.",
    given=_SCALED,
    note="The lead-in announces N < ⌊l/l′⌋ + 1. The theorem has ≤, and is right.",
)

theorem_6_extended = proved(
    lemmas.THEOREM_6_EXTENDED,
    "Theorem 6",
    "If l/l′ ≥ N* − 1, then Δ_N(φl, φl′; l, l′) ≥ 0 for 1 ≤ N ≤ N* + 1: one pull more.",
    given=_SCALED,
    note="The paper's induction reaches (43) for N = N* and m = 1, which is all that one more step "
    "for (42) needs.",
    tags=["new"],
)


@claim(
    "berry.theorem-7-substitution",
    BERRY.at("before Theorem 7"),
    controls={"θ divided by N_L": {"shift": THETA_STAR * (r + rp) / (l + lp)}},
)
def theorem_7_substitution(shift: sp.Expr = THETA_STAR) -> Iterator[Finding]:
    """On the path of Lemma 1, beta priors have equal means where rl′ − r′l = θ(N_R − K·N_L). For
    K = 0 that gives θ = (rl′ − r′l)/N_R, (l + θ)/(l′ − θ) = r/r′ and φ = r/(l + θ) = N_R/N_L."""
    right, left, moved = RIGHT.tilted(theta * K), LEFT.tilted(theta), LEFT.tilted(shift)
    positive = [r > 0, rp > 0, l > 0, lp > 0]
    yield prove_equal(
        right.successes * left.failures - right.failures * left.successes,
        r * lp - rp * l - theta * (RIGHT.observations - K * LEFT.observations),
    )
    yield prove_equal(moved.successes / moved.failures, r / rp, positive)
    yield prove_equal(r / moved.successes, RIGHT.observations / LEFT.observations, positive)


theorem_7 = proved(
    lemmas.THEOREM_7,
    "Theorem 7",
    "For beta priors with N_R ≤ N_L and r/r′ ≥ l/l′, Δ_N ≥ 0 for 1 ≤ N ≤ ⌊r/r′⌋ + 1.",
)

theorem_7_extended = proved(
    lemmas.THEOREM_7_EXTENDED,
    "Theorem 7",
    """For beta priors with N_R ≤ N_L and r/r′ ≥ l/l′, Δ_N ≥ 0 for 1 ≤ N ≤ ⌊r/r′⌋ + 2, which is one
    pull more than the paper has.""",
    tags=["new"],
)


def _reach_exceeds(pulls: int) -> Finding:
    return prove_holds(floor(r / rp) + 1 > pulls, [r > 0, rp > 0])


@claim(
    "berry.reach-as-printed",
    BERRY.at("after Theorem 7"),
    erratum=Erratum(
        fault=Fault.SLIP,
        correction="berry.reach",
        consequence="None for the proofs, but below a mean of ½ Theorem 7 covers only N = 1.",
    ),
)
def reach_as_printed() -> Finding:
    """For all beta priors, N* = ⌊r/r′⌋ + 1 > 1."""
    return _reach_exceeds(1)


@claim("berry.reach", BERRY.at("after Theorem 7"), controls={"N* ≥ 2": {"least": 2}})
def reach(least: int = 1) -> Iterator[Finding]:
    """For all beta priors, N* = ⌊r/r′⌋ + 1 ≥ 1, and N* > 1 exactly when r ≥ r′."""
    yield _reach_exceeds(least - 1)
    yield prove_holds(sp.Equivalent(floor(r / rp) + 1 > 1, r >= rp), [r > 0, rp > 0])

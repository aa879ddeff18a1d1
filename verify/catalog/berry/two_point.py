"""§4: two-point priors."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import sympy as sp
from sympy import And, exp, log

from numeric.berry.priors import Measure
from symbolic.berry import two_point as lemmas
from symbolic.berry.formulas import (
    C_TAU,
    INTERIOR_ATOMS,
    LOG_ODDS_RATIO,
    kernel,
    tau1,
    tau2,
    two_point_mean,
)
from symbolic.berry.notation import SLOPE, Arm, L, R, l, lp, m, n, r, rp, tau
from symbolic.identity import prove_equal
from symbolic.smt import prove_holds
from verify.catalog import BERRY
from verify.catalog.berry.meaning import exact_delta, prior_or_none, proved
from verify.checks import Answer, agree, for_all
from verify.claims import claim
from verify.definition import worth_of_each_arm
from verify.outcomes import Finding, cross_checked, trusting

_INSIDE = ["0 < τ₁ < τ₂ < 1"]
_DIGITS = 50
_REAL_CASES = [
    dict(zip(("τ_1", "τ_2", "l", "N_R", "N_L", "m", "n"), values.split(), strict=True))
    for values in (
        "1/5 2/3 1/2 3 7/2 1 -2",
        "1/100 9/10 -7/3 5/4 -2 3/7 1/9",
        "49/100 1/2 11 40 13/3 -5/2 8/3",
    )
]


def _in_mpmath(case: dict[str, Any], *arms: Arm) -> list[Any]:
    """Each arm's mean after s successes and f failures, from (3) and not from (7)."""
    from mpmath import MPContext

    mp = MPContext()
    mp.dps = _DIGITS
    atoms = [mp.convert(sp.Rational(case[str(atom)])) for atom in (tau1, tau2)]

    def number(term: sp.Expr) -> Any:
        term = term.xreplace({SLOPE(tau): C_TAU})
        values = {symbol: sp.Rational(case[symbol.name]) for symbol in term.free_symbols}
        return mp.convert(term.evalf(_DIGITS, subs=values))

    def posterior_mean(successes: Any, failures: Any) -> Any:
        def mean(s: int, f: int) -> Any:
            weights = [x ** (successes + s) * (1 - x) ** (failures + f) for x in atoms]
            return mp.fdot(atoms, weights) / mp.fsum(weights)

        return mean

    return [posterior_mean(number(arm.successes), number(arm.failures)) for arm in arms]


def _agree_in_mpmath(first: Any, second: Any, cases: Sequence[Any], scope: str) -> Finding:
    method = f"mpmath at {_DIGITS} digits"
    return agree(cases, first, second, tolerance=1e-45, method=method, scope=scope)


@claim(
    "berry.slope",
    BERRY.at("(31)"),
    given=_INSIDE,
    controls={"C_τ < −1/2": {"upper": sp.Rational(-1, 2)}},
)
def slope(upper: sp.Expr = sp.S.Zero) -> Finding:
    """The denominator of C_τ is positive, and −1 < C_τ < 0."""
    arguments = {"τ₁": tau1, "τ₂": tau2, "1 − τ₁": 1 - tau1, "1 − τ₂": 1 - tau2}
    logarithms = {log(x): sp.Symbol(f"log({name})", real=True) for name, x in arguments.items()}
    goal = And(LOG_ODDS_RATIO > 0, C_TAU > -1, upper > C_TAU)
    given = [log(tau1) < log(tau2), log(1 - tau2) < log(1 - tau1)]
    verdict = prove_holds(goal.xreplace(logarithms), [g.xreplace(logarithms) for g in given])
    return trusting(verdict, "log is increasing")


@claim(
    "berry.equal-means-line",
    BERRY.at("(26) to (31)"),
    given=_INSIDE,
    uses=[slope, "berry.two-point-priors"],
    controls={"the slope −C_τ": {"slope": -C_TAU}, "the slope −1 − C_τ": {"slope": -1 - C_TAU}},
)
def equal_means_line(slope: sp.Expr = C_TAU) -> Finding:
    """For two-point priors and all real exponents, Eρ − Eλ has the sign of r − l + C_τ(N_R − N_L).
    So the means are equal exactly on the line r = l − C_τ(N_R − N_L)."""
    (r1, r2), (l1, l2) = ([kernel(atom, arm) for atom in (tau1, tau2)] for arm in (R, L))
    bracket_28 = l1 * r2 - r1 * l2
    sides_29 = [(r - l) * log(atom) + (rp - lp) * log(1 - atom) for atom in (tau2, tau1)]
    gap_29 = sides_29[0] - sides_29[1]
    excess = r - l + slope * (R.observations - L.observations)

    identities = {
        "(26) to (28): Eρ − Eλ is the bracket of (28) times a positive factor.": (
            two_point_mean(R) - two_point_mean(L),
            (tau2 - tau1) * bracket_28 / ((r1 + r2) * (l1 + l2)),
        ),
        "(29): the bracket is a positive multiple of e^X − 1, for X = left side − right side.": (
            bracket_28.rewrite(exp),
            (r1 * l2).rewrite(exp) * (exp(gap_29) - 1),
        ),
        "(30), (31): X is r − l + C_τ(N_R − N_L) times the positive denominator of C_τ.": (
            gap_29,
            LOG_ODDS_RATIO * excess,
        ),
    }
    steps = (
        replace(prove_equal(*sides, INTERIOR_ATOMS), steps=(step,))
        for step, sides in identities.items()
    )
    return cross_checked(
        trusting(steps, "exp(x) − 1 has the sign of x, and a positive factor keeps a sign"),
        _agree_in_mpmath(
            lambda **case: _in_mpmath(case, lemmas.RIGHT_ON_LINE)[0](0, 0),
            lambda **case: _in_mpmath(case, lemmas.LEFT_ON_LINE)[0](0, 0),
            _REAL_CASES,
            "three pairs of priors on the line, with irrational C_τ",
        ),
    )


def _symmetry_in_mpmath() -> Finding:
    right, left = lemmas.RIGHT_ON_LINE, lemmas.LEFT_ON_LINE

    def delta(case: dict[str, Any], *arms: Arm) -> Any:
        first, second = worth_of_each_arm(case["N"], *_in_mpmath(case, *arms))
        return first - second

    return _agree_in_mpmath(
        lambda **case: delta(case, right.shifted(m, n), left),
        lambda **case: -delta(case, right, left.shifted(m, n)),
        [{"N": N, **case} for N, case in zip((5, 4, 1), _REAL_CASES, strict=True)],
        "three cases with irrational C_τ, fractional m and n and N ≤ 5, from the definition of W",
    )


theorem_4 = proved(
    lemmas.THEOREM_4,
    "Theorem 4, (32) to (37)",
    """Take two-point priors on the line (31). For all N ≥ 1 and real m, n, adding (m, n) to the
    right arm's exponents, or else to the left arm's, gives two values of Δ_N that sum to 0.""",
    given=_INSIDE,
    cross_check=_symmetry_in_mpmath,
    note="The text has m and n now integers and now any numbers. Any real numbers will do.",
)

corollary_3 = proved(
    lemmas.COROLLARY_3,
    "Corollary 3",
    "Two-point priors on the line (31) have Δ_N = 0 for all N ≥ 1.",
    given=_INSIDE,
)

theorem_5 = proved(
    lemmas.THEOREM_5,
    "Theorem 5, (38) to (41)",
    "For two-point priors and all N ≥ 1, Δ_N ≥ 0 if Eρ ≥ Eλ, and Δ_N ≤ 0 if Eρ ≤ Eλ.",
    given=_INSIDE,
)

theorem_5_converse = proved(
    lemmas.ONLY_IF,
    "§1",
    """For two-point priors and all N ≥ 1, Δ_N < 0 if Eρ < Eλ. So the right arm is optimal only
    if Eρ ≥ Eλ.""",
    given=_INSIDE,
    note="The introduction announces this, but Theorem 5 gives only Δ_N ≤ 0. The proof is ours.",
    tags=["new"],
)


@claim(
    "berry.theorem-5-edges",
    BERRY.at("abstract, §2.1"),
    given=["τ₁ = 0 or τ₂ = 1, but not both"],
    controls={"three atoms": {"measures": ["0,1/2,1"]}},
    full={"longest": 10, "largest": 4},
    note="§2.1 admits these measures and the abstract speaks of all two-point priors, but §4 "
    "proves nothing about them.",
)
def theorem_5_edges(
    measures: Sequence[str] = ("0,2/3", "1/4,1"), longest: int = 4, largest: int = 1
) -> Finding:
    """With an atom at 0 or at 1, too, Δ_N has the sign of Eρ − Eλ for two-point priors."""

    def myopic(N: int, measure: Measure, right: Any, left: Any) -> Answer:
        first, second = prior_or_none(*right, measure), prior_or_none(*left, measure)
        if not (first and second):
            return None
        delta, lead = exact_delta(N, first, second), first.mean - second.mean
        return delta * lead > 0 or delta == lead == 0, {"Δ": delta, "Eρ − Eλ": lead}

    exponents = [*product(range(-1, largest + 1), repeat=2)]
    grid = product(range(1, longest + 1), map(Measure.parse, measures), exponents, exponents)
    cases = (dict(zip(("N", "measure", "right", "left"), case, strict=True)) for case in grid)
    scope = f"N ≤ {longest}, whole exponents from −1 to {largest}, μ = {' or '.join(measures)}"
    return for_all(cases, myopic, scope=scope)

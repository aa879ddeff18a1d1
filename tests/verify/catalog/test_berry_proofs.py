"""The Berry proofs: their guards have teeth, they prove nothing more, and witnesses are right."""

from dataclasses import replace
from fractions import Fraction

import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from numeric.berry.priors import Prior
from symbolic.berry import assumptions, beta, monotonicity, recursion, two_point
from symbolic.berry.formulas import C_TAU, tau1, tau2
from symbolic.berry.notation import (
    SLOPE,
    WORTH_LEFT,
    L,
    N,
    R,
    delta,
    l,
    lp,
    m,
    mean,
    phi,
    r,
    rp,
    tau,
)
from symbolic.proofs import Assumption, Gap, prove
from verify.catalog.berry import beta as beta_claims
from verify.catalog.berry import equivalence, quoted
from verify.catalog.berry import two_point as two_point_claims
from verify.catalog.berry.meaning import GUARD, SLOPES, exact_delta
from verify.judging import judge
from verify.outcomes import Status

ASSUMPTIONS = [fact for fact in vars(assumptions).values() if isinstance(fact, Assumption)]


def altered(fact, old, new):
    changed = replace(
        fact,
        conclusion=fact.conclusion.xreplace({old: new}),
        given=[condition.xreplace({old: new}) for condition in fact.given],
    )
    assert (changed.conclusion, changed.given) != (fact.conclusion, fact.given)
    return changed


@pytest.mark.parametrize("fact", ASSUMPTIONS, ids=lambda fact: fact.name)
def test_each_assumption_is_true_of_real_bandits(fact):
    assert GUARD(fact).status is Status.PASS


@pytest.mark.parametrize(
    ("fact", "position"),
    [
        *[(assumptions.PULL_RIGHT, 0), (assumptions.PULL_LEFT, 0), (assumptions.MEAN_INSIDE, 0)],
        *[(assumptions.POSSIBLE_ABOVE, position) for position in range(3)],
        *[(assumptions.SHIFT_DOMINATES, position) for position in range(4)],
        *[(assumptions.ORDER_SURVIVES, 0), (assumptions.MEANS_ORDERED, 0)],
        *[(assumptions.SAME_LAW, 0), (assumptions.SAME_LAW, 1), (assumptions.VARIANCE_BY_MEANS, 0)],
        *[(assumptions.THE_STATEMENT, 5)],
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_the_guard_misses_no_dropped_hypothesis(fact, position):
    careless = replace(fact, given=fact.given[:position] + fact.given[position + 1 :])
    assert GUARD(careless).status is Status.FAIL


@pytest.mark.parametrize(
    ("fact", "old", "new"),
    [
        (assumptions.PULL_RIGHT, rp + 1, rp),
        (assumptions.PULL_LEFT, mean(L), mean(R)),
        (assumptions.BEST_PULL, WORTH_LEFT(N, *R, *L), sp.S.Zero),
        (assumptions.LINE, SLOPE(tau), -1 - SLOPE(tau)),
        (assumptions.BETA_PRIOR, r + rp, r + rp + 1),
        (assumptions.BETA_PRIOR, r > 0, r >= 0),
        (assumptions.MEANS_ORDERED, mean(R), mean(R.won)),
    ],
    ids=str,
)
def test_the_guard_catches_a_slip(fact, old, new):
    assert GUARD(altered(fact, old, new)).status is Status.FAIL


@pytest.mark.parametrize(
    ("lemma", "old", "new"),
    [
        (recursion.RECURSION, N >= 2, N >= 1),
        (recursion.PROPOSITION_1, 1 - mean(L), 1 - mean(R)),
        (monotonicity.THEOREM_2, rp <= lp, rp <= lp + 1),
        (monotonicity.INEQUALITY_15, delta(N - 1, R.won, L), delta(N - 1, R, L)),
        (two_point.THEOREM_4, SLOPE(tau), -SLOPE(tau)),
        (beta.STEP_43, m * lp <= l, m * lp <= l + 1),
        (beta.THEOREM_6, phi <= 1, phi <= 2),
        (beta.THEOREM_6_EXTENDED, beta.N_STAR + 1, beta.N_STAR + 2),
        (beta.THEOREM_7_EXTENDED, sp.floor(r / rp) + 2, sp.floor(r / rp) + 3),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_same_steps_prove_nothing_stronger(lemma, old, new):
    assert isinstance(prove(altered(lemma, old, new)), Gap)


@pytest.mark.parametrize(("measure", "slope"), SLOPES.items(), ids=str)
def test_the_rational_slopes_are_the_papers(measure, slope):
    atoms = {
        symbol: sp.Rational(x) for symbol, (x, _) in zip((tau1, tau2), measure.atoms, strict=True)
    }
    assert abs(C_TAU.evalf(40, subs=atoms) - sp.Rational(slope)) < 1e-38


def test_the_mpmath_check_of_theorem_4_can_fail(monkeypatch):
    monkeypatch.setattr(two_point_claims, "C_TAU", C_TAU + sp.Rational(1, 10**30))
    assert judge(two_point_claims.theorem_4).status is Status.ERROR


@pytest.mark.parametrize(
    ("erratum", "values"),
    [
        (quoted.theorem_1_as_printed, ["0", "-1/24"]),
        (quoted.remark_1_as_printed, ["0", "-1/6"]),
        (equivalence.lemma_1_as_printed, ["-5/12", "-1/3"]),
        (equivalence.theta_exists, ["3/4", "1/2", "9/10"]),
        (beta_claims.equation_44_signs, [["1/6", "0", "0", "0", "-1/6", "0"]]),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_the_errata_have_the_known_witnesses(erratum, values):
    assert [*judge(erratum).witness.values()][-len(values) :] == values


@given(st.integers(1, 4), *[st.integers(1, 4)] * 4, st.sampled_from([-1, 1]))
def test_one_sided_derivatives_match_difference_quotients(horizon, r, rp, l, lp, side):
    step = Fraction(1, 10**20)
    value, slope = equivalence.delta_germ(horizon, r, rp, l, lp, side)
    moved = exact_delta(horizon, Prior(r, rp), Prior(l + side * step, lp - side * step))
    assert value == exact_delta(horizon, Prior(r, rp), Prior(l, lp))
    assert abs((moved - value) / step - slope) < 100 * step


POSITIVE = st.fractions(Fraction(1, 20), 6, max_denominator=20)


@given(POSITIVE, POSITIVE, POSITIVE, POSITIVE)
def test_theorem_7_holds_at_its_extra_pull(r, rp, more, worse):
    horizon = min(r // rp + 2, 9)
    left = Prior(r * (1 + more), rp * (1 + more) + worse / 100)
    assert exact_delta(horizon, Prior(r, rp), left) >= 0

"""§5: beta priors."""

import sympy as sp
from sympy import And, Eq, floor

from symbolic.berry.assumptions import BETA_PRIOR
from symbolic.berry.equivalence import THEOREM_3_GIVEN_THETA
from symbolic.berry.monotonicity import FEWER_OBSERVATIONS, MONOTONE_LEFT, MONOTONE_RIGHT
from symbolic.berry.notation import (
    BETA,
    L2,
    R2,
    STATEMENT,
    Arm,
    L,
    N,
    R,
    delta,
    k,
    kp,
    l,
    lp,
    m,
    minus,
    mu,
    nu,
    phi,
    plus,
    r,
    rp,
    s,
    sp_,
    theta,
)
from symbolic.berry.recursion import ONE_PULL, RECURSION, unrolled
from symbolic.proofs import HYPOTHESIS, Case, Lemma
from symbolic.proofs.facts import Instance

RIGHT, LEFT, RIGHT_2, LEFT_2 = (arm.on(BETA()) for arm in (R, L, R2, L2))
_ON_BETA = {mu: BETA(), nu: BETA()}
_POSITIVE = [r > 0, rp > 0, l > 0, lp > 0]


def beta_mean(arm: Arm) -> sp.Expr:
    return arm.successes / arm.observations


def _priors(*arms: Arm) -> list[Instance]:
    return [BETA_PRIOR.at({RIGHT: arm}) for arm in arms]


BETA_RECURSION = Lemma(
    "(12) for beta priors",
    Eq(delta(N, RIGHT, LEFT), unrolled(N, RIGHT, LEFT, beta_mean)),
    [N >= 2, *_POSITIVE],
    proof=[RECURSION.at(_ON_BETA), *_priors(RIGHT, LEFT)],
    id="berry.beta-recursion",
)
_BETA_ONE_PULL = Lemma(
    "(13) for beta priors",
    Eq(delta(1, RIGHT, LEFT), beta_mean(RIGHT) - beta_mean(LEFT)),
    _POSITIVE,
    proof=[ONE_PULL.at(_ON_BETA), *_priors(RIGHT, LEFT)],
)
BETA_MONOTONE = Lemma(
    "Δ is monotone for beta priors",
    delta(N, RIGHT_2, LEFT_2) >= delta(N, RIGHT, LEFT),
    [N >= 1, s >= r, r > 0, rp >= sp_, sp_ > 0, l >= k, k > 0, kp >= lp, lp > 0],
    proof=[
        *_priors(RIGHT, RIGHT_2, LEFT, LEFT_2),
        MONOTONE_RIGHT.at(_ON_BETA),
        MONOTONE_LEFT.at({R: RIGHT_2, L: LEFT_2, (k, kp): (l, lp)}),
    ],
    id="berry.beta-monotone",
)


def _no_worse(right: Arm, left: Arm, *, than: tuple[Arm, Arm]) -> Instance:
    """Δ_{N−1}(right; left) ≥ Δ_{N−1} at `than`, where the paper cites Theorem 1 or Remark 2."""
    return BETA_MONOTONE.at({N: N - 1, RIGHT_2: right, LEFT_2: left, RIGHT: than[0], LEFT: than[1]})


# Theorem 6. The right prior is the left one scaled by φ. N∗ and m need not be integers.
N_STAR = sp.Symbol("N∗", real=True)
SCALED = Arm(phi * l, phi * lp, BETA())
_SCALING = [l > 0, lp > 0, phi > 0]
_RIGHT_AHEAD = {RIGHT: SCALED.shifted(m, 0)}
_LEFT_AHEAD = {RIGHT: SCALED, LEFT: LEFT.shifted(m, 0)}


def inequality_42(horizon: sp.Expr, right: Arm = SCALED, left: Arm = LEFT) -> sp.Basic:
    return delta(horizon, right, left) >= 0


def inequality_43(horizon: sp.Expr, successes: sp.Expr) -> sp.Basic:
    right_ahead = delta(horizon, SCALED.shifted(successes, 0), LEFT)
    left_ahead = delta(horizon, SCALED, LEFT.shifted(successes, 0))
    return plus(right_ahead) + minus(left_ahead) >= 0


BASE_CASE = Lemma(
    "(42) and (43) for one pull",
    And(inequality_42(1), inequality_43(1, m)),
    [*_SCALING, phi <= 1, m >= 0],
    proof=[_BETA_ONE_PULL.at(arms) for arms in ({RIGHT: SCALED}, _RIGHT_AHEAD, _LEFT_AHEAD)],
    id="berry.theorem-6-base",
)

STEP_42 = Lemma(
    "the step for (42)",
    inequality_42(N),
    [N >= 2, *_SCALING, inequality_42(N - 1), inequality_43(N - 1, 1)],
    proof=[
        BETA_RECURSION.at({RIGHT: SCALED}),
        _no_worse(SCALED, LEFT.lost, than=(SCALED, LEFT)),
    ],
    id="berry.theorem-6-step-42",
)


def _after(right: tuple[sp.Expr, int], left: tuple[sp.Expr, int]) -> sp.Expr:
    return delta(N - 1, SCALED.shifted(*right), LEFT.shifted(*left))


_total = l + lp
SIX_TERMS = (
    (phi * l + m) / (phi * _total + m) * plus(_after((m + 1, 0), (0, 0))),
    phi * lp / (phi * _total + m) * plus(_after((m, 1), (0, 0))),
    l / _total * (minus(_after((m, 0), (1, 0))) + plus(_after((1, 0), (m, 0)))),
    lp / _total * (minus(_after((m, 0), (0, 1))) + plus(_after((0, 1), (m, 0)))),
    (l + m) / (_total + m) * minus(_after((0, 0), (m + 1, 0))),
    lp / (_total + m) * minus(_after((0, 0), (m, 1))),
)
EQUATION_44 = Lemma(
    "(44)",
    Eq(
        delta(N, SCALED.shifted(m, 0), LEFT) + delta(N, SCALED, LEFT.shifted(m, 0)),
        sum(SIX_TERMS),
    ),
    [N >= 2, *_SCALING, m >= 0],
    proof=[BETA_RECURSION.at(_RIGHT_AHEAD), BETA_RECURSION.at(_LEFT_AHEAD)],
    id="berry.equation-44",
)

# Two more pairs of priors with equal means, for the third and the sixth term.
_THIRD = (SCALED.shifted(phi, 0), LEFT.won)
_SIXTH = (SCALED, LEFT.shifted(l / lp, 1))
_BEFORE_43 = [
    *(N >= 2, lp > 0, phi > 0, phi <= 1, m >= 1, m * lp <= l),
    inequality_43(N - 1, m + 1),  # (45), for terms 1 and 5 together
    *(inequality_42(N - 1, *_THIRD), inequality_42(N - 1), inequality_42(N - 1, *_SIXTH)),
]
TERMS_44 = Lemma(
    "the signs in (44)",
    And(SIX_TERMS[0] + SIX_TERMS[4] >= 0, *(SIX_TERMS[i] >= 0 for i in (1, 2, 3, 5))),
    _BEFORE_43,
    proof=[
        _no_worse(SCALED.shifted(m, 0), LEFT.won, than=_THIRD),
        _no_worse(SCALED.shifted(m, 0), LEFT.lost, than=(SCALED, LEFT)),
        _no_worse(SCALED, LEFT.shifted(m, 1), than=_SIXTH),
    ],
)
STEP_43 = Lemma(
    "the step for (43)",
    inequality_43(N, m),
    _BEFORE_43,
    proof=[EQUATION_44, TERMS_44],
    id="berry.theorem-6-step-43",
)

_THEOREM_6_PRIORS = [*_SCALING, phi <= 1, l / lp >= N_STAR - 1]
_SHORTER = HYPOTHESIS.at({N: N - 1, m: 1})
INDUCTION = Lemma(
    "(42) and (43)",
    And(inequality_42(N), inequality_43(N, m)),
    [N >= 1, *_THEOREM_6_PRIORS, m >= 1, m <= N_STAR + 1 - N],
    induction_on=N,
    proof=[
        Case(Eq(N, 1), BASE_CASE),
        Case(
            N >= 2,
            *(_SHORTER, STEP_42),
            _SHORTER.at({m: m + 1}),
            _SHORTER.at({l: l + 1}),
            _SHORTER.at({LEFT: _SIXTH[1], phi: phi * lp / (lp + 1)}),
            STEP_43,
        ),
    ],
    id="berry.theorem-6-induction",
)
THEOREM_6 = Lemma(
    "Theorem 6",
    inequality_42(N),
    [N >= 1, *_THEOREM_6_PRIORS, N <= N_STAR],
    proof=[INDUCTION.at({m: 1})],
    id="berry.theorem-6",
)
THEOREM_6_EXTENDED = Lemma(
    "Theorem 6 with one more pull",
    inequality_42(N),
    [N >= 1, *_THEOREM_6_PRIORS, N <= N_STAR + 1],
    proof=[
        Case(Eq(N, 1), BASE_CASE.at({m: 1})),
        Case(N >= 2, INDUCTION.at({N: N - 1, m: 1}), STEP_42),
    ],
    id="berry.theorem-6-extended",
)

# Theorems 3 and 7 move the left arm by this θ, which gives it the right arm's mean.
THETA_STAR = (r * lp - rp * l) / (r + rp)
EQUALISED = LEFT.tilted(THETA_STAR)
# Then r > 0 follows.
_CONJECTURED = [N >= 1, rp > 0, l > 0, lp > 0, FEWER_OBSERVATIONS, r / rp >= l / lp]

THEOREM_3_BETA = Lemma(
    "Theorem 3 for beta priors",
    delta(N, RIGHT, LEFT) >= 0,
    [*_CONJECTURED, STATEMENT(N, BETA())],
    proof=[
        *_priors(RIGHT, LEFT, EQUALISED),
        THEOREM_3_GIVEN_THETA.at({mu: BETA(), theta: THETA_STAR}),
    ],
    id="berry.theorem-3-beta",
)


def _theorem_7(name: str, pulls: int, theorem_6: Lemma, id: str) -> Lemma:
    scaled = {LEFT: EQUALISED, phi: R.observations / L.observations, N_STAR: r / rp + 1}
    return Lemma(
        name,
        delta(N, RIGHT, LEFT) >= 0,
        [*_CONJECTURED, floor(r / rp) + pulls >= N],
        proof=[
            theorem_6.at(scaled),
            BETA_MONOTONE.at({RIGHT_2: RIGHT, LEFT_2: LEFT, LEFT: EQUALISED}),
        ],
        id=id,
    )


THEOREM_7 = _theorem_7("Theorem 7", 1, THEOREM_6, "berry.theorem-7")
THEOREM_7_EXTENDED = _theorem_7(
    "Theorem 7 with one more pull", 2, THEOREM_6_EXTENDED, "berry.theorem-7-extended"
)

"""§3: from equal means to the whole conjecture."""

from sympy import And, Eq, Implies

from symbolic.berry.assumptions import (
    HIGHER,
    MEANS_ORDERED,
    POSSIBLE_ABOVE,
    SAME_LAW,
    SHIFT_DOMINATES,
    THE_STATEMENT,
)
from symbolic.berry.monotonicity import (
    ALIKE,
    BOTH_POSSIBLE,
    FEWER_OBSERVATIONS,
    LIKELIHOOD_RATIO,
    MEAN_RISES,
    MONOTONE_LEFT,
    THEOREM_2,
)
from symbolic.berry.notation import (
    L2,
    R2,
    STATEMENT,
    L,
    N,
    R,
    delta,
    l,
    lp,
    m,
    mean,
    mu,
    n,
    nu,
    possible,
    r,
    rp,
    theta,
)
from symbolic.berry.recursion import SWAP
from symbolic.proofs import Case, Lemma

_FAR_END = ALIKE.tilted(lp - rp)
BRACKET = Lemma(
    "the bracket for θ*",
    Implies(mean(R) > mean(ALIKE), And(rp < lp, mean(_FAR_END) >= mean(R))),
    [*BOTH_POSSIBLE, FEWER_OBSERVATIONS],
    proof=[
        Case(rp >= lp, MEAN_RISES.at({R2: ALIKE})),
        Case(
            rp < lp,
            POSSIBLE_ABOVE.at({(m, n): (L.observations - R.observations, 0)}),
            MEAN_RISES.at({R2: _FAR_END}),
        ),
    ],
    id="berry.theorem-3-bracket",
)

_EQUALISED = ALIKE.tilted(theta)
THEOREM_3_GIVEN_THETA = Lemma(
    "Theorem 3, given θ*",
    delta(N, R, ALIKE) >= 0,
    [
        *(N >= 1, STATEMENT(N, mu), *BOTH_POSSIBLE, FEWER_OBSERVATIONS),
        *(theta >= 0, possible(_EQUALISED), Eq(mean(R), mean(_EQUALISED))),
    ],
    proof=[THE_STATEMENT.at({ALIKE: _EQUALISED}), MONOTONE_LEFT.at({L2: _EQUALISED})],
    id="berry.theorem-3-given-theta",
)

_LEFT_ABOVE = {HIGHER: ALIKE}
EQUAL_COUNTS = Lemma(
    "the conjecture for N_R = N_L",
    delta(N, R, ALIKE) >= 0,
    [N >= 1, *BOTH_POSSIBLE, Eq(R.observations, L.observations), mean(R) >= mean(ALIKE)],
    proof=[
        Case(r >= l, THEOREM_2),
        Case(
            r < l,
            SHIFT_DOMINATES.at({R2: ALIKE}),
            *(MEANS_ORDERED.at(_LEFT_ABOVE), SAME_LAW.at(_LEFT_ABOVE)),
            LIKELIHOOD_RATIO.at({HIGHER: R, R: ALIKE, nu: mu}),
            SWAP.at({R: ALIKE, nu: mu}),
        ),
    ],
    id="berry.equal-counts",
)

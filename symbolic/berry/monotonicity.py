"""§2.3 and Lemma 1, all from one likelihood-ratio lemma and not from Berry's Theorem 1."""

import sympy as sp
from sympy import And, Eq

from symbolic.berry.assumptions import (
    HIGHER,
    MEAN_IN_RANGE,
    MEANS_ORDERED,
    ORDER_SURVIVES,
    POSSIBLE_ABOVE,
    SHIFT_DOMINATES,
    VARIANCE_BY_MEANS,
)
from symbolic.berry.notation import (
    L2,
    R2,
    VARIANCE,
    L,
    N,
    R,
    delta,
    dominates,
    k,
    kappa,
    kp,
    l,
    lp,
    m,
    mean,
    minus,
    mu,
    n,
    nu,
    plus,
    possible,
    r,
    rp,
    s,
    sp_,
    theta,
)
from symbolic.berry.recursion import (
    LEFT_LOSES,
    LEFT_WINS,
    ONE_PULL,
    PROBABILITIES,
    RECURSION,
    RIGHT_LOSES,
    RIGHT_WINS,
    SWAP,
    SWAPPED,
)
from symbolic.proofs import HYPOTHESIS, Case, Lemma

LIKELIHOOD_RATIO = Lemma(
    "the likelihood-ratio lemma",
    delta(N, HIGHER, L) >= delta(N, R, L),
    [N >= 1, dominates(HIGHER, R)],
    induction_on=N,
    proof=[
        Case(Eq(N, 1), MEANS_ORDERED, ONE_PULL, ONE_PULL.at({R: HIGHER})),
        Case(
            N >= 2,
            *(MEANS_ORDERED, ORDER_SURVIVES),
            *(MEAN_IN_RANGE.at({R: HIGHER}), MEAN_IN_RANGE.at({R: L})),
            *(RECURSION, RECURSION.at({R: HIGHER})),
            # Each of the four terms of (12) rises,
            HYPOTHESIS.at(RIGHT_WINS).at({HIGHER: HIGHER.won}),
            HYPOTHESIS.at(RIGHT_LOSES).at({HIGHER: HIGHER.lost}),
            *(HYPOTHESIS.at(LEFT_WINS), HYPOTHESIS.at(LEFT_LOSES)),
            # and weight moves from the second to the first, which is the larger.
            HYPOTHESIS.at(RIGHT_LOSES).at({HIGHER: R.won}),
        ),
    ],
    id="berry.likelihood-ratio-lemma",
)

_BETTER_RIGHT = [possible(R), possible(R2), s >= r, sp_ <= rp]
MEAN_RISES = Lemma(
    "the mean is monotone",
    mean(R2) >= mean(R),
    _BETTER_RIGHT,
    proof=[SHIFT_DOMINATES, MEANS_ORDERED.at({kappa: mu})],
    id="berry.monotone-mean",
)
MONOTONE_RIGHT = Lemma(
    "Δ is monotone in the right arm",
    delta(N, R2, L) >= delta(N, R, L),
    [N >= 1, *_BETTER_RIGHT],
    proof=[SHIFT_DOMINATES, LIKELIHOOD_RATIO.at({kappa: mu})],
    id="berry.monotone-right",
)
MONOTONE_LEFT = Lemma(
    "Δ is monotone in the left arm",
    delta(N, R, L2) <= delta(N, R, L),
    [N >= 1, possible(L), possible(L2), k >= l, kp <= lp],
    proof=[MONOTONE_RIGHT.at(SWAPPED).at({(s, sp_): (k, kp)}), SWAP, SWAP.at({L: L2})],
    id="berry.monotone-left",
)

_POSTERIORS = (POSSIBLE_ABOVE.at({(m, n): (1, 0)}), POSSIBLE_ABOVE.at({(m, n): (0, 1)}))
_WON, _LOST = {R2: R.won}, {R2: R, R: R.lost}

INEQUALITY_14 = Lemma(
    "(14)",
    And(delta(N, R.won, L) >= delta(N, R, L), delta(N, R, L) >= delta(N, R.lost, L)),
    [N >= 1, possible(R)],
    proof=[*_POSTERIORS, MONOTONE_RIGHT.at(_WON), MONOTONE_RIGHT.at(_LOST)],
    id="berry.inequality-14",
)
INEQUALITY_15 = Lemma(
    "(15)",
    delta(N, R, L) <= plus(delta(N - 1, R.won, L)),
    [N >= 2, possible(R)],
    proof=[RECURSION, *PROBABILITIES, INEQUALITY_14.at({N: N - 1})],
    id="berry.inequality-15",
)

# From here on, a left arm on the right arm's measure.
ALIKE = L.on(mu)
BOTH_POSSIBLE = [possible(R), possible(ALIKE)]
FEWER_OBSERVATIONS = R.observations <= L.observations

THEOREM_2 = Lemma(
    "Theorem 2",
    delta(N, R, ALIKE) >= 0,
    [N >= 1, *BOTH_POSSIBLE, r >= l, rp <= lp],
    proof=[MONOTONE_RIGHT.at({R2: R, R: ALIKE, nu: mu}), SWAP.at({R: ALIKE, nu: mu})],
    id="berry.theorem-2",
)
COROLLARY_1 = Lemma(
    "Corollary 1",
    delta(N, R, ALIKE) <= 0,
    [N >= 1, *BOTH_POSSIBLE, FEWER_OBSERVATIONS, rp >= lp],
    proof=[THEOREM_2.at({R: ALIKE, ALIKE: R}), SWAP.at({nu: mu})],
    id="berry.corollary-1",
)
# As printed, the hypotheses r ≥ l and N_R ≤ N_L give r′ ≤ l′.
COROLLARY_2 = Lemma(
    "Corollary 2",
    delta(N, R, ALIKE) >= 0,
    [N >= 1, *BOTH_POSSIBLE, FEWER_OBSERVATIONS, r >= l],
    proof=[THEOREM_2],
    id="berry.corollary-2",
)

K = sp.Symbol("K", real=True)
_RIGHT_MOVED, _LEFT_MOVED = R.tilted(theta * K), L.tilted(theta)
_ALONG_THE_PATH = [
    *(theta >= 0, K <= 0),
    *map(possible, (R, L, _RIGHT_MOVED, _LEFT_MOVED)),
]
# Any point of the path may serve as its start, so this compares any two values of θ.
LEMMA_1 = Lemma(
    "Lemma 1",
    delta(N, _RIGHT_MOVED, _LEFT_MOVED) <= delta(N, R, L),
    [N >= 1, *_ALONG_THE_PATH],
    proof=[
        MONOTONE_LEFT.at({L2: _LEFT_MOVED}),
        MONOTONE_RIGHT.at({R2: R, R: _RIGHT_MOVED, L: _LEFT_MOVED}),
    ],
    id="berry.lemma-1",
)
LEMMA_1_MEANS = Lemma(
    "(21) and (22)",
    And(mean(_RIGHT_MOVED) <= mean(R), mean(_LEFT_MOVED) >= mean(L)),
    _ALONG_THE_PATH,
    proof=[
        MEAN_RISES.at({R2: R, R: _RIGHT_MOVED}),
        MEAN_RISES.at({R2: _LEFT_MOVED, R: L}),
    ],
    id="berry.lemma-1-means",
)
LEMMA_1_COMPARISONS = Lemma(
    "(24) and (25)",
    And(
        plus(delta(N, R.won, L)) >= plus(delta(N, R.lost, L)),
        minus(delta(N, R, L.won)) <= minus(delta(N, R, L.lost)),
    ),
    [N >= 1, possible(R), possible(L)],
    proof=[INEQUALITY_14, INEQUALITY_14.at(SWAPPED), SWAP.at({L: L.won}), SWAP.at({L: L.lost})],
    id="berry.lemma-1-comparisons",
)

_POSTERIOR_MEANS = Lemma(
    "a success raises the mean and a failure lowers it",
    And(mean(R.won) >= mean(R), mean(R) >= mean(R.lost)),
    [possible(R)],
    proof=[*_POSTERIORS, MEAN_RISES.at(_WON), MEAN_RISES.at(_LOST)],
)
TWO_PULLS = Lemma(
    "Δ₂ for equal means",
    Eq(delta(2, R, L), VARIANCE(*R) - VARIANCE(*L)),
    [possible(R), possible(L), Eq(mean(R), mean(L))],
    proof=[
        RECURSION.at({N: 2}),
        *(ONE_PULL.at({R: after}) for after in (R.won, R.lost)),
        *(ONE_PULL.at({L: after}) for after in (L.won, L.lost)),
        *(_POSTERIOR_MEANS, _POSTERIOR_MEANS.at({R: L})),
        *(VARIANCE_BY_MEANS, VARIANCE_BY_MEANS.at({R: L})),
    ],
    id="berry.two-pulls",
)

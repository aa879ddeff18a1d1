"""§4: two-point priors, for which the arm with the larger mean is optimal."""

import sympy as sp
from sympy import And, Eq, Implies

from symbolic.berry.assumptions import EXCESS, LINE, MEAN_IN_RANGE, MEAN_INSIDE, TWO_POINT_POSSIBLE
from symbolic.berry.equivalence import THEOREM_3_GIVEN_THETA
from symbolic.berry.monotonicity import FEWER_OBSERVATIONS, INEQUALITY_14, MONOTONE_LEFT
from symbolic.berry.notation import (
    L2,
    SLOPE,
    STATEMENT,
    TWO_POINT,
    Arm,
    L,
    N,
    R,
    delta,
    l,
    m,
    mean,
    mu,
    n,
    nu,
    r,
    tau,
    theta,
)
from symbolic.berry.recursion import ONE_PULL, RECURSION, SWAP
from symbolic.proofs import HYPOTHESIS, Case, Lemma

N_R, N_L = sp.symbols("N_R N_L", real=True)
_GIVEN = [N >= 1, TWO_POINT(tau)]

RIGHT, LEFT = R.on(tau), L.on(tau)
_ON_TAU = {R: RIGHT, L: LEFT}


def _equation_32(right: Arm, left: Arm) -> sp.Basic:
    return Eq(delta(N, right.shifted(m, n), left) + delta(N, right, left.shifted(m, n)), 0)


# The induction of Theorem 4, with r and r′ for the paper's long expressions.
_ON_THE_LINE = Eq(r, l - SLOPE(tau) * (R.observations - L.observations))
_EQUATION_34 = Lemma(
    "(34)", Eq(mean(RIGHT), mean(LEFT)), [TWO_POINT(tau), _ON_THE_LINE], proof=[LINE]
)
_EQUATION_35 = _EQUATION_34.at({RIGHT: RIGHT.shifted(m, n), LEFT: LEFT.shifted(m, n)})
_RIGHT_SHIFTED, _LEFT_SHIFTED = {R: RIGHT.shifted(m, n), L: LEFT}, {R: RIGHT, L: LEFT.shifted(m, n)}
_SHORTER = HYPOTHESIS.at({N: N - 1})
_SYMMETRY = Lemma(
    "(32) on the line (31)",
    _equation_32(RIGHT, LEFT),
    [*_GIVEN, _ON_THE_LINE],
    induction_on=N,
    proof=[
        Case(
            Eq(N, 1),
            *(ONE_PULL.at(_RIGHT_SHIFTED), ONE_PULL.at(_LEFT_SHIFTED)),  # (33)
            *(_EQUATION_34, _EQUATION_35),
        ),
        Case(
            N >= 2,
            *(RECURSION.at(_RIGHT_SHIFTED), RECURSION.at(_LEFT_SHIFTED)),  # (36)
            *(_EQUATION_34, _EQUATION_35),
            _SHORTER.at({m: m + 1}),  # terms 1 and 7 cancel, (37)
            _SHORTER.at({n: n + 1}),  # terms 2 and 8
            _SHORTER.at({RIGHT: RIGHT.won, LEFT: LEFT.won, m: m - 1}),  # terms 3 and 5
            _SHORTER.at({RIGHT: RIGHT.lost, LEFT: LEFT.lost, n: n - 1}),  # terms 4 and 6
        ),
    ],
)

_R_ON_LINE = l - SLOPE(tau) * (N_R - N_L)
RIGHT_ON_LINE, LEFT_ON_LINE = Arm(_R_ON_LINE, N_R - _R_ON_LINE, tau), Arm(l, N_L - l, tau)
THEOREM_4 = Lemma(
    "Theorem 4",
    _equation_32(RIGHT_ON_LINE, LEFT_ON_LINE),
    _GIVEN,
    proof=[_SYMMETRY.at({RIGHT: RIGHT_ON_LINE, LEFT: LEFT_ON_LINE})],
    id="berry.theorem-4",
)
COROLLARY_3 = Lemma(
    "Corollary 3",
    Eq(delta(N, RIGHT_ON_LINE, LEFT_ON_LINE), 0),
    _GIVEN,
    proof=[THEOREM_4.at({m: 0, n: 0})],
    id="berry.corollary-3",
)

_SWAPPED = {RIGHT: LEFT, LEFT: RIGHT}
# (40): the left arm, moved by θ* = r − l + C_τ(N_R − N_L) to the right arm's mean.
_EQUALISED = LEFT.tilted(EXCESS)
_TIE = COROLLARY_3.at({l: _EQUALISED.successes, N_R: R.observations, N_L: L.observations})
_POSSIBLE = [TWO_POINT_POSSIBLE.at({RIGHT: arm}) for arm in (RIGHT, LEFT, _EQUALISED)]

THEOREM_3_TWO_POINT = Lemma(
    "Theorem 3 for two-point priors",
    delta(N, RIGHT, LEFT) >= 0,
    [*_GIVEN, STATEMENT(N, tau), FEWER_OBSERVATIONS, mean(RIGHT) >= mean(LEFT)],
    proof=[
        *(LINE, LINE.at({LEFT: _EQUALISED}), *_POSSIBLE),
        THEOREM_3_GIVEN_THETA.at({mu: tau, theta: EXCESS}),
    ],
    id="berry.theorem-3-two-point",
)

_INEQUALITY_41 = Lemma(
    "(41)",
    delta(N, RIGHT, LEFT) >= 0,
    [*_GIVEN, mean(RIGHT) >= mean(LEFT)],
    proof=[LINE, *_POSSIBLE[1:], MONOTONE_LEFT.at({mu: tau, L2: _EQUALISED}), _TIE],
)
_AHEAD, _BEHIND = mean(RIGHT) >= mean(LEFT), mean(RIGHT) <= mean(LEFT)
THEOREM_5 = Lemma(
    "Theorem 5",
    And(Implies(_AHEAD, delta(N, RIGHT, LEFT) >= 0), Implies(_BEHIND, delta(N, RIGHT, LEFT) <= 0)),
    _GIVEN,
    proof=[
        Case(mean(RIGHT) > mean(LEFT), _INEQUALITY_41),
        Case(mean(RIGHT) < mean(LEFT), _INEQUALITY_41.at(_SWAPPED), SWAP.at(_ON_TAU)),
        Case(
            Eq(mean(RIGHT), mean(LEFT)),
            *(_INEQUALITY_41, _INEQUALITY_41.at(_SWAPPED), SWAP.at(_ON_TAU)),
        ),
    ],
    id="berry.theorem-5",
)

# The introduction's "only if" needs Δ to rise strictly. Terms of (12) may stay at 0, but not the
# first and the third at once, since Δ(R; L won) ≤ Δ(R; L) ≤ Δ(R won; L).
_BETTER = RIGHT.tilted(theta)
_EARLIER = {N: N - 1, mu: tau, nu: tau}
_STRICTLY = Lemma(
    "Δ rises strictly",
    delta(N, _BETTER, LEFT) > delta(N, RIGHT, LEFT),
    [*_GIVEN, theta > 0],
    induction_on=N,
    proof=[
        Case(
            Eq(N, 1),
            LINE.at({RIGHT: _BETTER, LEFT: RIGHT}),
            *(ONE_PULL.at(_ON_TAU), ONE_PULL.at(_ON_TAU).at({R: _BETTER})),
        ),
        Case(
            N >= 2,
            LINE.at({RIGHT: _BETTER, LEFT: RIGHT}),
            *(*_POSSIBLE[:2], TWO_POINT_POSSIBLE.at({RIGHT: LEFT.won})),
            *(MEAN_INSIDE.at({R: RIGHT}), MEAN_INSIDE.at({R: LEFT})),
            MEAN_IN_RANGE.at({R: _BETTER}),
            *(RECURSION.at(_ON_TAU), RECURSION.at(_ON_TAU).at({R: _BETTER})),
            *(_SHORTER.at({RIGHT: after}) for after in (RIGHT.won, RIGHT.lost)),
            *(_SHORTER.at({LEFT: after}) for after in (LEFT.won, LEFT.lost)),
            INEQUALITY_14.at(_EARLIER),
            MONOTONE_LEFT.at(_EARLIER).at({L2: LEFT.won}),
        ),
    ],
)
ONLY_IF = Lemma(
    "the converse of Theorem 5",
    delta(N, RIGHT, LEFT) < 0,
    [*_GIVEN, mean(RIGHT) < mean(LEFT)],
    proof=[
        LINE,
        _STRICTLY.at({theta: -EXCESS}),
        COROLLARY_3.at({N_R: R.observations, N_L: L.observations}),
    ],
    id="berry.theorem-5-converse",
)

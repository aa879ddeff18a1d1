"""All that the proofs take on trust about W, Δ and the priors: definitions, and calculus.

The catalog evaluates each of these exactly on real bandits, so that a slip here shows.
"""

from sympy import And, Eq, Equivalent, Max

from symbolic.berry.notation import (
    BETA,
    R2,
    SLOPE,
    STATEMENT,
    TWO_POINT,
    VARIANCE,
    WORTH,
    WORTH_LEFT,
    WORTH_RIGHT,
    L,
    N,
    R,
    delta,
    dominates,
    kappa,
    l,
    m,
    mean,
    mu,
    n,
    possible,
    r,
    rp,
    tau,
)
from symbolic.proofs import Assumption

_p, _q = mean(R), mean(L)
_DEFINED = "the definition in §2.2"

NO_PULLS = Assumption("W₀", Eq(WORTH(0, *R, *L), 0), because=_DEFINED)
PULL_RIGHT = Assumption(
    "Wᴿ",
    Eq(
        WORTH_RIGHT(N, *R, *L),
        _p + _p * WORTH(N - 1, *R.won, *L) + (1 - _p) * WORTH(N - 1, *R.lost, *L),
    ),
    [N >= 1],
    because=_DEFINED,
)
PULL_LEFT = Assumption(
    "Wᴸ",
    Eq(
        WORTH_LEFT(N, *R, *L),
        _q + _q * WORTH(N - 1, *R, *L.won) + (1 - _q) * WORTH(N - 1, *R, *L.lost),
    ),
    [N >= 1],
    because=_DEFINED,
)
BEST_PULL = Assumption(
    "W",
    Eq(WORTH(N, *R, *L), Max(WORTH_RIGHT(N, *R, *L), WORTH_LEFT(N, *R, *L))),
    [N >= 1],
    because=_DEFINED,
)
ADVANTAGE = Assumption(
    "Δ",
    Eq(delta(N, R, L), WORTH_RIGHT(N, *R, *L) - WORTH_LEFT(N, *R, *L)),
    [N >= 1],
    because=_DEFINED,
)
THE_STATEMENT = Assumption(
    "the Statement",
    delta(N, R, L.on(mu)) >= 0,
    [
        *(N >= 1, STATEMENT(N, mu), possible(R), possible(L.on(mu))),
        *(R.observations <= L.observations, Eq(mean(R), mean(L.on(mu)))),
    ],
    because="this is what the hypothesis Statement_N(μ) means",
)

MEAN_IN_RANGE = Assumption(
    "a mean is a probability", And(_p >= 0, _p <= 1), because="priors live on [0, 1]"
)
MEAN_INSIDE = Assumption(
    "a mean is neither 0 nor 1",
    And(_p > 0, _p < 1),
    [possible(R)],
    because="a possible prior has mass inside (0, 1)",
)
VARIANCE_BY_MEANS = Assumption(
    "the variance",
    Eq(VARIANCE(*R), _p * mean(R.won) - _p**2),
    [possible(R)],
    because="by Bayes' rule, Eρ² is Eρ times the mean after a success",
)
POSSIBLE_ABOVE = Assumption(
    "the possibility region",
    possible(R.shifted(m, n)),
    [possible(R), m >= 0, n >= 0],
    because="the extra factor is at most 1, and positive inside (0, 1)",
    id="berry.possibility-region",
)

# The likelihood-ratio order, between priors on any two measures.
HIGHER = R2.on(kappa)
SHIFT_DOMINATES = Assumption(
    "shifted exponents dominate",
    dominates(R2, R),
    [possible(R), possible(R2), R2.successes >= r, R2.failures <= rp],
    because="x^a/(1−x)^b does not decrease, for a, b ≥ 0",
)
ORDER_SURVIVES = Assumption(
    "updating keeps the order",
    And(dominates(HIGHER.won, R.won), dominates(HIGHER.lost, R.lost), dominates(R.won, R.lost)),
    [dominates(HIGHER, R)],
    because="a common factor x or 1−x cancels in the ratio, and x/(1−x) rises",
)
MEANS_ORDERED = Assumption(
    "the order ranks the means",
    mean(HIGHER) >= mean(R),
    [dominates(HIGHER, R)],
    because="the likelihood-ratio order implies the stochastic order",
)
SAME_LAW = Assumption(
    "ordered priors with equal means",
    dominates(R, HIGHER),
    [dominates(HIGHER, R), Eq(mean(HIGHER), mean(R))],
    because="stochastically ordered laws with the same mean are the same law",
)

BETA_PRIOR = Assumption(
    "the beta prior",
    And(possible(R.on(BETA())), Eq(mean(R.on(BETA())), r / (r + rp))),
    [r > 0, rp > 0],
    because="(9) to (11)",
    id="berry.beta-priors",
)

TWO_POINT_POSSIBLE = Assumption(
    "all two-point exponents are possible",
    possible(R.on(tau)),
    [TWO_POINT(tau)],
    because="the normaliser is a sum of two positive numbers",
    id="berry.two-point-regions",
)
# How far r lies above the line (31).
EXCESS = r - l + SLOPE(tau) * (R.observations - L.observations)
_right, _left = mean(R.on(tau)), mean(L.on(tau))
LINE = Assumption(
    "(31)",
    And(Equivalent(_right >= _left, EXCESS >= 0), Equivalent(_right <= _left, EXCESS <= 0)),
    [TWO_POINT(tau)],
    because="Eρ − Eλ has the sign of r − l + C_τ(N_R − N_L)",
    id="berry.equal-means-line",
)

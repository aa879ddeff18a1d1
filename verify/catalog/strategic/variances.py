"""Arms with unequal variances, which the paper reduces to equal ones by rescaling."""

import math
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
from numpy.fft import irfft, rfft, rfftfreq

from numeric.strategic.lattice import Array
from numeric.strategic.rewards import Normal, Rewards, coin
from verify.catalog import STRATEGIC
from verify.catalog.strategic import limits
from verify.catalog.strategic.studies import FULL_SIZES, SIZES, extrapolated
from verify.checks import Answer, for_all
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Finding

PLACE = STRATEGIC.at("Section 3.2, after (3.4)")
# The rewards 2 ± 4 and 1 ± 1, each divided by its standard deviation.
RESCALED = coin("1/2", "-1/2", "3/2"), coin("1/2", 0, 2)
UNEQUAL = Normal(2, 4), Normal(1, 1)


@claim(
    "strategic.rescaling-as-printed",
    PLACE,
    erratum=Erratum(
        fault=Fault.MISSING_HYPOTHESIS,
        correction="strategic.rescaling",
        consequence="The theorems stand for the rescaled arms, but they then concern μ/σ. With "
        "unequal variances the test can name the arm with the smaller mean as the better one.",
    ),
)
def rescaling_as_printed() -> Finding:
    """Dividing each arm's rewards by its standard deviation loses no generality: the arm with the
    larger mean still has the larger mean."""

    def keeps_order(left: tuple[int, int], right: tuple[int, int]) -> Answer:
        if left[0] <= right[0]:
            return None
        return Fraction(*left) >= Fraction(*right), {"μ/σ": (Fraction(*left), Fraction(*right))}

    arms = list(product((1, 2), (1, 4)))
    cases = ({"left": left, "right": right} for left, right in product(arms, arms))
    return for_all(cases, keeps_order, scope="arms given as (mean, sd), from {1, 2} × {1, 4}")


@claim(
    "strategic.rescaling",
    PLACE,
    controls={"the limit follows the order of the raw means": {"order": -1}},
    full={"sizes": FULL_SIZES},
)
def rescaling(sizes: tuple[int, ...] = SIZES, order: int = 1) -> Finding:
    """After rescaling, Theorem 3.2 holds with μ/σ in place of each mean. So if L pays 2 ± 4 and R
    pays 1 ± 1, the limit is the binormal law, although L has the larger mean."""
    target = limits.limit(RESCALED[::order], limits.bump)

    def error(n: int) -> float:
        return limits.law(*RESCALED, n, limits.CENTRE).expect(limits.bump) - target

    return extrapolated(error, sizes, "E φ(T) − E φ(η)", "rewards 2 ± 4 and 1 ± 1, and c = 0.7")


@cache
def standardised_mean(arms: tuple[Normal, Normal], n: int, cells: int = 1024) -> float:
    """E φ(T) when only the noise is standardised, from the density of T on a grid about c.

    With the drift β that is still to come added to T, the strategy switches at c in every round.
    Each step is normal, so it is a product in Fourier space.
    """
    c, beta, width = float(limits.CENTRE), float(arms[0].mean + arms[1].mean) / 2, 24 / cells
    x, w = c + width * (np.arange(cells) - (cells - 1) / 2), math.tau * rfftfreq(cells, width)

    def step(arm: Normal) -> Array:
        mean, sd = (float(arm.mean) - beta) / n, math.sqrt(arm.variance) / n + 1 / math.sqrt(n)
        return np.asarray(np.exp(-1j * w * mean - (w * sd) ** 2 / 2))

    left, right = map(step, arms)
    mass = irfft((left if beta <= c else right) * np.exp(-1j * w * (beta - x[0])))
    for _ in range(n - 1):
        mass = irfft(left * rfft(mass * (x <= c)) + right * rfft(mass * (x > c)))
    return float(mass @ limits.bump(x))


@claim(
    "strategic.standardised-noise",
    PLACE,
    controls={
        "the limit for the means μ/σ": {"limit_arms": RESCALED},
        "α = −0.47 for −0.5": {"limit_arms": (Normal("1.97", 4), Normal("1.03", 1))},
    },
    full={"sizes": FULL_SIZES},
    tags=["new"],
)
def standardised_noise(
    sizes: tuple[int, ...] = SIZES, limit_arms: tuple[Rewards, Rewards] = UNEQUAL
) -> Finding:
    """If only the centred sum in (3.6) is standardised, arm by arm, then E φ(T) has the limit of
    Theorem 3.2 for the raw means, also when the variances differ."""
    target = limits.limit(limit_arms, limits.bump)

    def error(n: int) -> float:
        return standardised_mean(UNEQUAL, n) - target

    model = "normal rewards with means 2 and 1 and sds 4 and 1, and c = 0.7"
    method = "the density of T on a grid, round by round"
    # With σ = 4 the term in 1/n is not small, so it is removed too.
    return extrapolated(error, sizes, "E φ(T) − E φ(η)", model, method, terms=2)

"""Arms with unequal variances, which the paper reduces to equal ones by rescaling."""

import math
from fractions import Fraction
from itertools import product

import numpy as np

from numeric.strategic.rewards import coin
from verify.catalog import STRATEGIC
from verify.catalog.strategic import limits
from verify.checks import Answer, for_all
from verify.claims import SEED, Erratum, Fault, claim
from verify.outcomes import Finding

PLACE = STRATEGIC.at("Section 3.2, after (3.4)")
# The rewards 2 ± 4 and 1 ± 1, each divided by its standard deviation.
RESCALED = coin("1/2", "-1/2", "3/2"), coin("1/2", 0, 2)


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
    full={"sizes": limits.FULL_SIZES},
)
def rescaling(sizes: tuple[int, ...] = limits.SIZES, order: int = 1) -> Finding:
    """After rescaling, Theorem 3.2 holds with μ/σ in place of each mean. So if L pays 2 ± 4 and R
    pays 1 ± 1, the limit is the binormal law, although L has the larger mean."""
    target = limits.limit(RESCALED[::order], limits.bump)

    def error(n: int) -> float:
        return limits.law(*RESCALED, n, limits.CENTRE).expect(limits.bump) - target

    return limits.extrapolated(
        error, sizes, "E φ(T) − E φ(η)", "rewards 2 ± 4 and 1 ± 1, and c = 0.7"
    )


@claim(
    "strategic.standardised-noise",
    PLACE,
    controls={"the whole reward is rescaled": {"rescaled": True}},
    full={"n": 6400, "runs": 20_000},
    tags=["new"],
)
def standardised_noise(n: int = 900, runs: int = 3000, rescaled: bool = False) -> Finding:
    """If only the centred sum in (3.6) is standardised, arm by arm, then T has the limit of
    Theorem 3.2 for the raw means, also when the variances differ."""
    from numeric.strategic.distribution import bandit

    means, sds, c = (2, 1), (4, 1), 1.5
    generator, statistic = np.random.default_rng(SEED), np.zeros(runs)
    for m in range(n):
        arm = (statistic > c - (1 - m / n) * sum(means) / 2).astype(int)
        noise, sd = generator.standard_normal(runs), np.take(sds, arm)
        reward = np.take(means, arm) + sd * noise
        statistic += (reward / sd if rescaled else reward) / n + noise / math.sqrt(n)
    cdf = bandit((means[1] - means[0]) / 2, sum(means) / 2, c).cdf
    scope = f"{runs:,} runs of {n} rounds, normal rewards with means 2 and 1 and sds 4 and 1"
    return limits.sample_agrees(statistic, cdf, 1.5 / math.sqrt(n), scope)

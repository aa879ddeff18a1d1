"""The strategic central limit theorems, against the law of T at finite n."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

import numpy as np

from numeric.strategic.lattice import Array, Lattice, kolmogorov_distance
from numeric.strategic.rewards import Discrete, Normal, Rewards, coin, opposite_coins
from numeric.strategic.statistic import law_of_statistic, limit_of_statistic
from numeric.strategic.strategies import Steering
from numeric.strategic.suprema import best_expectation
from verify.catalog import STRATEGIC
from verify.catalog.strategic import pictures
from verify.catalog.strategic.studies import FULL_SIZES, SIZES, extrapolated, mean_under
from verify.checks import Answer, converges, for_all
from verify.claims import SEED, claim
from verify.outcomes import Evidence, Finding, Outcome, as_outcome, fails, holds

Arms = tuple[Discrete, Discrete]

FALSE_ALARM = 2e-9
CENTRE = Fraction(7, 10)
BETTER_FIRST = coin("1/2", 0, 2), coin("1/2", "-7/5", "3/5")
WORSE_FIRST = BETTER_FIRST[::-1]
WIDER = coin("1/2", "0.03", "2.03"), coin("1/2", "-1.43", "0.57")
MODEL = "rewards μ ± 1 with means 1 and −0.4, c = 0.7 and φ = exp(−(x − c)²/2) or 1 minus it"
GIVEN = "the arms share one variance", "φ is continuous, symmetric about c, monotone on each side"

law = cache(law_of_statistic)


def bump(x: Array) -> Array:
    return np.asarray(np.exp(-((x - float(CENTRE)) ** 2) / 2))


def dip(x: Array) -> Array:
    return 1 - bump(x)


@cache
def limit(arms: tuple[Rewards, Rewards], function: Callable[[Array], Array]) -> float:
    """E φ(η), where η has the law that Theorem 3.2 gives for these arms."""
    return mean_under(limit_of_statistic(*arms, CENTRE), function, float(CENTRE))


def reaches_limit(arms: Arms, limit_arms: Arms, sizes: tuple[int, ...]) -> Outcome:
    def error(n: int) -> float:
        return law(*arms, n, CENTRE).expect(bump) - limit(limit_arms, bump)

    return extrapolated(error, sizes, "E φ(T) − E φ(η)", MODEL)


@claim(
    "strategic.theorem-3-2-spike",
    STRATEGIC.at("Theorem 3.2(1)"),
    given=GIVEN,
    controls={
        "the binormal limit": {"limit_arms": WORSE_FIRST},
        "α = −0.73 in place of −0.7": {"limit_arms": WIDER},
    },
    full={"sizes": FULL_SIZES},
    note="The theorem stands. The errata of this paper concern its test and two steps of proofs.",
)
def spike_limit(sizes: tuple[int, ...] = SIZES, limit_arms: Arms = BETTER_FIRST) -> Finding:
    """If L is the better arm, then under θ^{n,c} E φ(T) tends to E φ(η), where η has the law
    B((μ⁻ − μ⁺)/2, (μ⁺ + μ⁻)/2, c)."""
    found = reaches_limit(BETTER_FIRST, limit_arms, sizes)
    return found.adding(plots=(pictures.densities(), *found.plots))


@claim(
    "strategic.theorem-3-2-binormal",
    STRATEGIC.at("Theorem 3.2(2)"),
    given=GIVEN,
    controls={
        "the spike limit": {"limit_arms": BETTER_FIRST},
        "α = 0.73 in place of 0.7": {"limit_arms": WIDER[::-1]},
    },
    full={"sizes": FULL_SIZES},
)
def binormal_limit(sizes: tuple[int, ...] = SIZES, limit_arms: Arms = WORSE_FIRST) -> Finding:
    """If R is the better arm, then under θ^{n,c} E φ(T) tends to E φ(η), where η has the law
    B((μ⁺ − μ⁻)/2, (μ⁺ + μ⁻)/2, c)."""
    found = reaches_limit(WORSE_FIRST, limit_arms, sizes)
    picture = pictures.law_over_limit(*BETTER_FIRST, sizes[1], CENTRE)
    return found.adding(plots=(picture, *found.plots))


@claim(
    "strategic.null-law",
    STRATEGIC.at("Corollary 3.2(1), (3.15)"),
    given=GIVEN,
    uses=["strategic.steering-rule"],
    controls={"R is the better arm": {"order": -1}, "α = −0.62 for −0.6": {"limit_p": "0.81"}},
    full={"sizes": FULL_SIZES},
    note="Its special case (3.16) is studied at a = z_α by strategic.size-limit.",
)
def null_law(sizes: tuple[int, ...] = SIZES, order: int = 1, limit_p: str = "0.8") -> Finding:
    """If L is the better arm, then under the strategy (3.14) E φ(T̂) tends to E φ(η), where η has
    the law B((μ⁻ − μ⁺)/2, (μ⁺ + μ⁻)/2, c)."""
    supposed, target = opposite_coins("0.8"), limit(opposite_coins(limit_p), bump)
    left, right = supposed[::order]

    def error(n: int) -> float:
        estimate = Lattice(left, right, Steering.knowing(*supposed, n, CENTRE))
        return estimate.law().expect(bump) - target

    model = "coins 0.8 and 0.2, c = 0.7 and φ = exp(−(x − c)²/2)"
    return extrapolated(error, sizes, "E φ(T̂) − E φ(η)", model)


@claim(
    "strategic.single-arm-limit",
    STRATEGIC.at("Section 3.2, after (3.6)"),
    controls={"a limit centred at 0": {"centre": 0}},
)
def single_arm_limit(centre: float = 0.4) -> Finding:
    """If one arm is pulled throughout, T tends in law to N(μ, 1)."""
    from scipy.stats import binom, norm

    def distance(n: int) -> float:
        wins = np.arange(n + 1)
        values = (2 * wins - n) / n + (2 * wins - 1.4 * n) / math.sqrt(0.84 * n)
        return kolmogorov_distance(values, binom.pmf(wins, n, 0.7), norm(centre).cdf)

    label, sizes = "Kolmogorov distance of T from N(μ, 1)", (100, 1000, 10_000, 100_000)
    return converges(
        distance, sizes, rate=0.5, label=label, method="the binomial law of a 0.7 coin"
    )


@claim(
    "strategic.theorem-3-2-continuous",
    STRATEGIC.at("Theorem 3.2"),
    given=GIVEN[:1],
    controls={"the limit for the other order of the arms": {"order": -1}},
    full={"n": 1600, "runs": 50_000},
    note="This tests the whole law, where the theorem speaks only of symmetric functions.",
)
def continuous_rewards(n: int = 400, runs: int = 8000, order: int = 1) -> Finding:
    """The limit law of T is also the Bandit distribution when the rewards are continuous."""
    from numeric.strategic.simulation import simulate

    better, worse, bias = Normal(1, "1/4"), Normal("-0.4", "1/4"), 0.01
    distances = {}
    for name, arms in (("L better", (better, worse)), ("R better", (worse, better))):
        strategy = Steering.knowing(*arms, n, CENTRE)
        sample = simulate(strategy, *arms, n, runs, seed=SEED).statistics(strategy)
        left, right = arms[::order]
        cdf = limit_of_statistic(left, right, CENTRE).cdf
        distances[name] = kolmogorov_distance(sample, np.full(runs, 1 / runs), cdf)
    # Dvoretzky, Kiefer and Wolfowitz's bound, with half of the false alarms for each sample.
    allowed = bias + math.sqrt(math.log(4 / FALSE_ALARM) / (2 * runs))
    figures = {
        "Kolmogorov distance": {name: f"{distance:.4f}" for name, distance in distances.items()},
        "allowed": f"{allowed:.4f}",
    }
    method = (
        f"simulation (seed {SEED}), with a false-alarm probability of {FALSE_ALARM:g} "
        f"if the law at this n is within {bias:g} of its limit"
    )
    scope = f"{runs:,} runs of {n} rounds, normal rewards with means 1 and −0.4 and sd 1/4"
    if all(distance <= allowed for distance in distances.values()):
        return holds(Evidence.STATISTICAL, method=method, scope=scope, figures=figures)
    return fails(Evidence.STATISTICAL, method=method, witness=figures, scope=scope)


@cache
def supremum(arms: Arms, function: Callable[[Array], Array], n: int) -> float:
    return best_expectation(law(*arms, n, CENTRE).lattice, function)


def is_optimal(arms: Arms, function: Callable[[Array], Array], sizes: tuple[int, ...]) -> Outcome:
    """The gap is at the level of rounding, so no rate is fitted to it."""

    def gap_is_small(n: int) -> Answer:
        gap = supremum(arms, function, n) - law(*arms, n, CENTRE).expect(function)
        return -1e-12 <= gap <= 1 / n**2, {"gap to the supremum": gap}

    method = "backward induction over all strategies, which θ^{n,c} must match within 1/n²"
    label = "sup E φ(T) − E φ(η)"
    converging = extrapolated(
        lambda n: supremum(arms, function, n) - limit(arms, function), sizes, label, MODEL
    )
    gaps = for_all(({"n": n} for n in sizes), gap_is_small, scope=converging.scope, method=method)
    return as_outcome([gaps, converging])


@claim(
    "strategic.theorem-3-3-decreasing",
    STRATEGIC.at("Theorem 3.3(1)"),
    given=(*GIVEN, "φ decreases away from c", "L is the better arm"),
    controls={"R is the better arm": {"arms": WORSE_FIRST}},
    full={"sizes": FULL_SIZES},
)
def optimal_for_bumps(sizes: tuple[int, ...] = SIZES, arms: Arms = BETTER_FIRST) -> Finding:
    """θ^{n,c} is asymptotically optimal: E φ(T) under it and the supremum over all strategies
    both tend to the mean of φ under the spike law."""
    return is_optimal(arms, bump, sizes)


@claim(
    "strategic.theorem-3-3-increasing",
    STRATEGIC.at("Theorem 3.3(2)"),
    given=(*GIVEN, "φ increases away from c", "R is the better arm"),
    controls={"L is the better arm": {"arms": BETTER_FIRST}},
    full={"sizes": FULL_SIZES},
)
def optimal_for_dips(sizes: tuple[int, ...] = SIZES, arms: Arms = WORSE_FIRST) -> Finding:
    """θ^{n,c} is asymptotically optimal: E φ(T) under it and the supremum over all strategies
    both tend to the mean of φ under the binormal law."""
    return is_optimal(arms, dip, sizes)


@claim(
    "strategic.supremum-ignores-labels",
    STRATEGIC.at("Remark 3.4"),
    given=GIVEN,
    controls={"the limit follows the order of the arms": {"order": 1}},
    full={"sizes": FULL_SIZES},
)
def supremum_ignores_labels(sizes: tuple[int, ...] = SIZES, order: int = -1) -> Finding:
    """The supremum over all strategies has the limits of Theorem 3.3 whichever arm is better."""

    def swapped(arms: Arms, function: Callable[[Array], Array], label: str) -> Outcome:
        target = limit(arms[::order], function)
        return extrapolated(lambda n: supremum(arms, function, n) - target, sizes, label, MODEL)

    yield swapped(WORSE_FIRST, bump, "sup E φ(T) − E φ(η), φ decreasing and R better")
    yield swapped(BETTER_FIRST, dip, "sup E φ(T) − E φ(η), φ increasing and L better")

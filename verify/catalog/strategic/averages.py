"""The laws of large numbers for the average reward."""

import math
from fractions import Fraction

import numpy as np

from numeric.strategic.rewards import coin
from numeric.strategic.strategies import Proportional, Strategy, Tracking
from numeric.strategic.suprema import log_best_chance
from verify.catalog import STRATEGIC
from verify.checks import Answer, converges, for_all
from verify.claims import SEED, claim
from verify.outcomes import Evidence, Finding

BETTER, WORSE = coin("0.7"), coin("0.4")
METHOD = "backward induction over all strategies, for coins 0.7 and 0.4"
SIZES, FULL_SIZES = (100, 300, 1000), (100, 300, 1000, 4000)


@claim(
    "strategic.strong-law",
    STRATEGIC.at("Theorem 3.1(1)"),
    controls={"a strategy that gives L the share γ, whichever arm leads": {"rule": Proportional}},
    full={"n": 256_000},
    note="The proof leaves out equal means, where the claim is trivial. For γ = 0 or 1 the other "
    "arm gets only log₂ n pulls, so a few runs stay on the wrong arm for very long. The paper "
    "calls S_n an average where it defines it; it is the sum.",
)
def strong_law(n: int = 16_000, rule: type[Tracking | Proportional] = Tracking) -> Finding:
    """Under θ^γ the average reward tends almost surely to γμ⁺ + (1 − γ)μ⁻."""
    from scipy.stats import binom

    from numeric.strategic.simulation import simulate

    runs, needed, margin = 100, 70, 4 / math.sqrt(n)
    cases = [
        {"gamma": Fraction(gamma), "better": side} for gamma in ("0", "0.3", "1") for side in "RL"
    ]

    def errors(gamma: Fraction, better: str, rounds: int) -> np.ndarray:
        strategy: Strategy = rule(gamma)
        arms = (BETTER, WORSE) if better == "L" else (WORSE, BETTER)
        averages = simulate(strategy, *arms, rounds, runs, seed=SEED).averages
        return np.abs(averages - float(gamma * BETTER.mean + (1 - gamma) * WORSE.mean))

    def most_runs_arrive(gamma: Fraction, better: str) -> Answer:
        arrived = int((errors(gamma, better, n) <= margin).sum())
        return arrived >= needed, {"runs that arrived": arrived}

    method = (
        f"simulation (seed {SEED}): {needed} of {runs} runs must end within {margin:.2g} of the "
        f"limit. If 95% do in truth, the false-alarm probability is "
        f"{len(cases) * binom.cdf(needed - 1, runs, 0.95):.0e}"
    )
    scope = f"n = {n:,}, γ = 0, 0.3 and 1, and coins 0.7 and 0.4 in either order"
    yield for_all(
        cases, most_runs_arrive, scope=scope, method=method, evidence=Evidence.STATISTICAL
    )
    yield converges(
        lambda rounds: np.median(errors(Fraction(3, 10), "R", rounds)),
        [n // 256, n // 16, n],
        rate=0.5,
        label="median error of the average for γ = 0.3",
    )


@claim(
    "strategic.weak-law",
    STRATEGIC.at("Theorem 3.1(2), (3.2) and (5.1)"),
    controls={"an interval narrower than that of the means": {"margin": Fraction(-1, 10)}},
    full={"sizes": FULL_SIZES},
    note="The proof gives the order 1/n; for these arms the decay is exponential. Its test "
    "function vanishes from μ⁻ on, so 'decreasing' there means non-increasing.",
)
def weak_law(sizes: tuple[int, ...] = SIZES, margin: Fraction = Fraction(1, 10)) -> Finding:
    """For each ε > 0, the largest chance over all strategies that the average reward leaves
    (μ⁻ − ε, μ⁺ + ε) tends to 0."""
    low, high = WORSE.mean - margin, BETTER.mean + margin

    def escape(n: int) -> float:
        return math.exp(log_best_chance(BETTER, WORSE, n, lambda x: not low < x < high))

    return converges(escape, sizes, rate=1, method=METHOD, label="largest chance to leave, ε = 0.1")


@claim(
    "strategic.means-are-reachable",
    STRATEGIC.at("Theorem 3.1(2), (3.3)"),
    controls={"a target above both means": {"targets": ("0.6",)}},
    full={"sizes": FULL_SIZES},
)
def means_are_reachable(
    sizes: tuple[int, ...] = SIZES, targets: tuple[str, ...] = ("-0.2", "0.05", "0.4")
) -> Finding:
    """For each h in [μ⁻, μ⁺] and ε > 0, some strategy brings the average reward within ε of h
    with a chance that tends to 1."""

    def reached(target: str) -> Finding:
        low, high = (Fraction(target) + side * Fraction(1, 10) for side in (-1, 1))

        def miss(n: int) -> float:
            least = log_best_chance(BETTER, WORSE, n, lambda x: not low < x < high, pick=np.minimum)
            return math.exp(least)

        label = f"least chance to miss {target} by 0.1"
        return converges(miss, sizes, rate=1, method=METHOD, label=label)

    return map(reached, targets)

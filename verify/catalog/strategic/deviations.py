"""The large deviation principle, against ν_n found by backward induction."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from numeric.strategic.rates import rate
from numeric.strategic.rewards import Discrete, coin, opposite_coins
from numeric.strategic.strategies import Proportional
from numeric.strategic.suprema import Event, best_chance, log_best_chance
from verify.catalog import STRATEGIC
from verify.catalog.strategic import pictures
from verify.catalog.strategic.averages import BETTER, FULL_SIZES, METHOD, SIZES, WORSE
from verify.catalog.strategic.studies import rate_study
from verify.checks import Answer, agree, converges, for_all
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Finding, Outcome, Plot, as_outcome

Arms = tuple[Discrete, Discrete]

PROOF = STRATEGIC.at("Section 5.4")
HIGH, LOW = Fraction(3, 5), Fraction(-1, 2)
# Each set, with the points of its closure that lie nearest to the means.
SETS: dict[str, tuple[Event, tuple[Fraction, ...]]] = {
    "[0.6, ∞)": (lambda x: x >= HIGH, (HIGH,)),
    "(−∞, −0.5]": (lambda x: x <= LOW, (LOW,)),
    "(−∞, −0.5] ∪ [0.6, ∞)": (lambda x: not LOW < x < HIGH, (LOW, HIGH)),
    "(0.6, 0.8)": (lambda x: HIGH < x < Fraction(4, 5), (HIGH,)),
    "(0.3, 0.5)": (lambda x: Fraction(3, 10) < x < Fraction(1, 2), (Fraction(2, 5),)),
}
# Equal variances, but the arm with the smaller mean has the heavier upper tail.
UNORDERED = coin("1/2", "-9/10", "11/10"), coin("1/10", "-1/3", 3)


def printed_rate(x: Fraction, better: Discrete, worse: Discrete) -> float:
    """(3.20)."""
    arm = better if x > better.mean else worse if x < worse.mean else None
    return float(rate(x, arm, arm, digits=12)) if arm else 0.0


@cache
def rate_picture() -> Plot:
    return pictures.rate_function(BETTER, WORSE, 100)


@cache
def observed_rate(name: str, n: int) -> float:
    return -log_best_chance(BETTER, WORSE, n, SETS[name][0]) / n


@claim(
    "strategic.theorem-3-4",
    STRATEGIC.at("Theorem 3.4"),
    given=["the cumulants are finite, which the paper leaves unsaid", "they are ordered by (3.19)"],
    controls={
        "the better arm's chance is 0.697": {"arms": (coin("0.697"), WORSE)},
        "the worse arm's chance is 0.403": {"arms": (BETTER, coin("0.403"))},
    },
    full={"sizes": FULL_SIZES},
    note="The theorem stands. Off the interval of the means the error is of order (log n)/n.",
)
def large_deviations(sizes: tuple[int, ...] = SIZES, arms: Arms = (BETTER, WORSE)) -> Finding:
    """The largest chance ν_n(A), over all strategies, that the average reward lies in A obeys a
    large deviation principle. Its rate is 0 between the means, the better arm's above them and
    the worse arm's below."""

    def study(name: str) -> Outcome:
        least = min(printed_rate(x, *arms) for x in SETS[name][1])
        label = f"−log ν_n/n − inf I on {name}"

        def error(n: int) -> float:
            return observed_rate(name, n) - least

        if least == 0:
            return converges(error, sizes, rate=1, method=METHOD, label=label)
        return rate_study(error, sizes, label, METHOD)

    found = as_outcome(map(study, SETS))
    return found.adding(plots=(rate_picture(), *found.plots))


def chernoff_bound(arm: Discrete, n: int, wins: int) -> Fraction:
    """exp(−nΛ*(x)) at x = 2·wins/n − 1, which for a ±1 arm is rational."""
    factors = zip(arm.chances, (n - wins, wins), strict=True)
    return math.prod(((p * n / count) ** count for p, count in factors if count), start=Fraction(1))


@claim(
    "strategic.chernoff-bounds",
    PROOF,
    given=["(3.19)"],
    controls={"the two arms' rates exchanged": {"order": -1}},
    full={"most": 60},
    note="The step for the left tail needs y < μ⁻, and prints y < μ⁺.",
)
def chernoff_bounds(most: int = 16, order: int = 1) -> Finding:
    """For every n, ν_n([y, ∞)) ≤ exp(−nI(y)) if y > μ⁺, and ν_n((−∞, y]) ≤ exp(−nI(y)) if
    y < μ⁻."""

    def is_bounded(n: int, wins: int) -> Answer:
        y = Fraction(2 * wins, n) - 1
        if WORSE.mean <= y <= BETTER.mean:
            return None
        side = 1 if y > BETTER.mean else -1
        chance = best_chance(BETTER, WORSE, n, lambda x: side * x >= side * y)
        bound = chernoff_bound(BETTER if side == order else WORSE, n, wins)
        return chance <= bound, {"y": y, "ν_n": chance, "bound": bound}

    cases = ({"n": n, "wins": wins} for n in range(1, most + 1) for wins in range(n + 1))
    scope = f"all strategies, n ≤ {most} and every attainable y, for coins 0.7 and 0.4"
    return for_all(cases, is_bounded, scope=scope)


def bounds_both_tails(factor: int, most: int) -> Outcome:
    better, worse = opposite_coins("0.6")

    def is_bounded(n: int, wins: int) -> Answer:
        y = Fraction(2 * wins, n) - 1
        if y <= better.mean:
            return None
        chance = best_chance(better, worse, n, lambda x: abs(x) >= y)
        bound = factor * max(chernoff_bound(better, n, wins), chernoff_bound(worse, n, n - wins))
        return chance <= bound, {"F": f"|x| ≥ {y}", "ν_n(F)": chance, "bound": bound}

    cases = ({"n": n, "wins": wins} for n in range(2, most + 1) for wins in range(n + 1))
    scope = f"all strategies, 2 ≤ n ≤ {most} and every F = {{|x| ≥ y}}, for coins 0.6 and 0.4"
    return for_all(cases, is_bounded, scope=scope)


@claim(
    "strategic.closed-sets-as-printed",
    PROOF,
    erratum=Erratum(
        fault=Fault.PROOF_GAP,
        correction="strategic.closed-sets",
        consequence="Theorem 3.4 stands: splitting F costs a factor 2, which the limit ignores.",
    ),
)
def closed_sets_as_printed() -> Finding:
    """A closed set F that misses [μ⁻, μ⁺] lies on one side of it, so the one-sided bound gives
    ν_n(F) ≤ exp(−n·inf_F I)."""
    return bounds_both_tails(1, 16)


@claim(
    "strategic.closed-sets",
    PROOF,
    given=["(3.19)"],
    uses=[chernoff_bounds],
    controls={"without the factor 2": {"factor": 1}},
    full={"most": 60},
)
def closed_sets(most: int = 16, factor: int = 2) -> Finding:
    """A closed set F that misses [μ⁻, μ⁺] has a part on each side, and
    ν_n(F) ≤ 2·exp(−n·inf_F I)."""
    return bounds_both_tails(factor, most)


@claim(
    "strategic.ordering-is-needed",
    STRATEGIC.at("(3.19)"),
    controls={"arms that meet (3.19)": {"arms": (BETTER, WORSE)}},
    tags=["control"],
)
def ordering_is_needed(arms: Arms = UNORDERED) -> Finding:
    """Equal variances cannot replace (3.19). If one arm pays 0.1 ± 1 and the other pays 3 with
    chance 0.1 and otherwise −1/3, then (3.20) gives I(2) = ∞, and yet ν_n([2, ∞)) ≥ 10^−n."""

    def beats_the_formula(n: int) -> Answer:
        chance = best_chance(*arms, n, lambda x: x >= 2)
        return printed_rate(Fraction(2), *arms) == math.inf and chance * 10**n >= 1, {"ν_n": chance}

    return for_all(({"n": n} for n in range(1, 9)), beats_the_formula, scope="n ≤ 8")


@claim(
    "strategic.rate-without-ordering",
    STRATEGIC.at("Theorem 3.4"),
    controls={"the rate of the better arm, as in (3.20)": {"arms": UNORDERED[:1] * 2}},
    full={"sizes": (20, 40, 80, 160, 320)},
    tags=["new"],
    note="Chernoff's bound gives the upper estimate, and θ^α with the minimax theorem the lower. "
    "This is the rate that `bandit rate` computes.",
)
def rate_without_ordering(sizes: tuple[int, ...] = (20, 40, 80), arms: Arms = UNORDERED) -> Finding:
    """Without (3.19), the rate is the Legendre transform of the larger of the two cumulants."""

    least = float(rate(1, *arms, digits=12))

    def error(n: int) -> float:
        return -log_best_chance(*UNORDERED, n, lambda x: x >= 1) / n - least

    method = "backward induction over all strategies, for the arms that break (3.19)"
    return rate_study(error, sizes, "−log ν_n/n − I(1) on [1, ∞)", method)


@claim(
    "strategic.mixture-share",
    PROOF,
    controls={"within 1/2 of αn": {"slack": Fraction(1, 2)}},
    full={"n": 10_000},
)
def mixture_share(n: int = 500, slack: Fraction = Fraction(1)) -> Finding:
    """In its first m rounds, θ^α pulls L a number of times that is within 1 of αm."""

    def keeps_close(alpha: Fraction) -> Answer:
        play, worst = Proportional(alpha).start(), Fraction(0)
        for m in range(1, n + 1):
            play.observe(0)
            worst = max(worst, abs(play.tally.left_pulls - alpha * m))
        return worst <= slack, {"largest deviation": worst}

    shares = ({"alpha": Fraction(alpha)} for alpha in ("0", "0.3", "1/2", "5/7", "0.99", "1"))
    return for_all(shares, keeps_close, scope=f"m ≤ {n:,} and six values of α")


@claim(
    "strategic.mixture-rate",
    PROOF,
    controls={"the shares exchanged in one formula": {"share": lambda alpha: 1 - alpha}},
    note="The sum is not of identically distributed terms, so the principle comes from Gärtner and "
    "Ellis's theorem, where the paper cites Cramér's.",
)
def mixture_rate(share: Callable[[float], float] = lambda alpha: alpha) -> Finding:
    """The rate of θ^α, the Legendre transform of αΛ_L + (1 − α)Λ_R, is also the least value of
    αΛ*_L(y) + (1 − α)Λ*_R(z) subject to αy + (1 − α)z = x."""
    from scipy.optimize import minimize_scalar
    from scipy.special import rel_entr

    def least(function: Callable[[float], float], low: float, high: float) -> float:
        return float(minimize_scalar(function, bounds=(low, high), options={"xatol": 1e-10}).fun)

    def cumulant(p: float, tilt: float) -> float:
        return math.log(p * math.exp(tilt) + (1 - p) * math.exp(-tilt))

    def entropy(p: float, x: float) -> float:
        return float(rel_entr((1 + x) / 2, p) + rel_entr((1 - x) / 2, 1 - p))

    def transform(alpha: float, x: float) -> float:
        a = share(alpha)
        return -least(lambda t: a * cumulant(0.7, t) + (1 - a) * cumulant(0.4, t) - t * x, -9, 9)

    def contraction(alpha: float, x: float) -> float:
        def cost(y: float) -> float:
            z = (x - alpha * y) / (1 - alpha)
            return alpha * entropy(0.7, y) + (1 - alpha) * entropy(0.4, z)

        return least(cost, max(-1, (x - 1 + alpha) / alpha), min(1, (x + 1 - alpha) / alpha))

    cases = ({"alpha": a, "x": x} for a in (0.1, 0.3, 0.8) for x in (-0.9, -0.3, 0.1, 0.5, 0.9))
    scope = "three shares and five averages, for coins 0.7 and 0.4"
    return agree(
        cases, transform, contraction, tolerance=1e-12, method="two optimisations", scope=scope
    )

"""The law of T̂ when R is the better arm: Corollary 3.2(2), and what it does not say."""

from collections.abc import Callable
from functools import cache

import numpy as np
from flint import arb

from numeric.strategic.approximations import Approximation
from numeric.strategic.enclosures import inside
from numeric.strategic.lattice import Array, kolmogorov_distance
from numeric.strategic.rewards import opposite_coins
from numeric.strategic.significance import OrderTest
from verify.catalog import STRATEGIC
from verify.catalog.strategic.studies import FULL_SIZES, SIZES, mean_under, study
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Finding, Outcome

# The scale s and the drift α of a law s·B(α, 0, 0).
Shape = Callable[[Approximation], tuple[float, float]]

EMPTY = (
    "This is true, but only vacuously. Both laws escape to infinity, so both terms vanish whatever "
    "σ̂ is: the check also passes with σ̂ doubled. It gives no approximation to the law of T̂."
)


@cache
def papers_test(p: str, n: int) -> OrderTest:
    return OrderTest(*opposite_coins(p), n, method="paper")


def printed(formulas: Approximation) -> tuple[float, float]:
    return float(formulas.sigma_hat()), float(formulas.drift())


def doubled(formulas: Approximation) -> tuple[float, float]:
    return 2 * float(formulas.sigma_hat()), float(formulas.drift())


def without_escape(formulas: Approximation) -> tuple[float, float]:
    return float(formulas.sigma_hat()), float(formulas.half_gap)


def corrected(formulas: Approximation) -> tuple[float, float]:
    return float(formulas.noise_scale()), float(formulas.drift() / formulas.noise_scale())


def vanishes(
    difference: Callable[[OrderTest, float, float], float], shape: Shape, sizes: tuple[int, ...]
) -> Outcome:
    def error(n: int) -> float:
        test = papers_test("0.6", n)
        return difference(test, *shape(test.approximation))

    label = f"the difference, with σ̂ {'doubled' if shape is doubled else 'as printed'}"
    return study(error, sizes, label, "coins 0.6 and 0.4")


@claim(
    "strategic.alternative-expectations",
    STRATEGIC.at("Corollary 3.2(2), (3.17)"),
    controls={"a drift that does not grow with n": {"shapes": (without_escape,)}},
    full={"sizes": FULL_SIZES},
    tags=["vacuous"],
    note=EMPTY,
)
def alternative_expectations(
    sizes: tuple[int, ...] = SIZES, shapes: tuple[Shape, ...] = (printed, doubled)
) -> Finding:
    """If R is the better arm, E φ(T̂) − E φ(σ̂η̂ₙ) tends to 0, where η̂ₙ has the law B(α̂ₙ, 0, 0).
    Here φ(x) = exp(−x²/2)."""
    from numeric.strategic.distribution import bandit

    def bump(x: Array) -> Array:
        return np.asarray(np.exp(-x * x / 2))

    def difference(test: OrderTest, scale: float, drift: float) -> float:
        return test.alternative.expect(bump) - mean_under(bandit(drift, 0, 0, scale=scale), bump, 0)

    return (vanishes(difference, shape, sizes) for shape in shapes)


@claim(
    "strategic.alternative-intervals",
    STRATEGIC.at("Corollary 3.2(2), (3.18)"),
    controls={"a drift that does not grow with n": {"shapes": (without_escape,)}},
    full={"sizes": FULL_SIZES},
    tags=["vacuous"],
    note=EMPTY,
)
def alternative_intervals(
    sizes: tuple[int, ...] = SIZES, shapes: tuple[Shape, ...] = (printed, doubled)
) -> Finding:
    """If R is the better arm, P(|T̂| ≤ a) − P(|σ̂η̂ₙ| ≤ a) tends to 0. Here a = 2."""

    def difference(test: OrderTest, scale: float, drift: float) -> float:
        return float(test.alternative.between(-2, 2)) - float(inside(arb(2 / scale), arb(drift)))

    return (vanishes(difference, shape, sizes) for shape in shapes)


def approximates(shape: Shape, sizes: tuple[int, ...]) -> Outcome:
    from numeric.strategic.distribution import bandit

    def distance(n: int) -> float:
        test = papers_test("0.8", n)
        scale, drift = shape(test.approximation)
        law, limit = test.alternative, bandit(drift, 0, 0, scale=scale)
        return kolmogorov_distance(abs(law.values), law.masses, lambda y: 1 - 2 * limit.sf(y))

    return study(distance, sizes, "Kolmogorov distance for |T̂|", "coins 0.8 and 0.2")


@claim(
    "strategic.alternative-law-as-printed",
    STRATEGIC.at("Corollary 3.2(2), as section 4.3 uses it"),
    erratum=Erratum(
        fault=Fault.FALSE_STATEMENT,
        correction="strategic.alternative-law",
        consequence="The corollary itself stands, vacuously, but (4.1) does not follow from it. "
        "σ̂² is the limiting second moment of a step of √n·T̂, where the variance is needed.",
    ),
)
def alternative_law_as_printed() -> Finding:
    """If R is the better arm, the law of T̂ for large n is close to that of σ̂η̂ₙ, where
    σ̂² = 1 + (μ⁺ − μ⁻)²/σ²."""
    return approximates(printed, SIZES)


@claim(
    "strategic.alternative-law",
    STRATEGIC.at("Corollary 3.2(2)"),
    controls={"σ̂ as printed": {"shape": printed}},
    full={"sizes": FULL_SIZES},
    tags=["new"],
    note="As sₙ tends to 1, the limit also holds with 1 in its place. What fails is σ̂.",
)
def alternative_law(sizes: tuple[int, ...] = SIZES, shape: Shape = corrected) -> Finding:
    """If R is the better arm, the law of |T̂| approaches that of sₙ·|η| in Kolmogorov distance,
    where sₙ = 1 + σ/√n and η has the law B(α̂ₙ/sₙ, 0, 0)."""
    return approximates(shape, sizes)

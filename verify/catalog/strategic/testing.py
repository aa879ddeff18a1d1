"""The test of section 4.3: its true size, and the formulas for its power."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from statistics import fmean

from flint import arb

from numeric.rationals import decimal_text
from numeric.strategic.approximations import Approximation
from numeric.strategic.enclosures import ball, inside, refine
from numeric.strategic.rewards import opposite_coins
from numeric.strategic.significance import Method, OrderTest
from verify.catalog import STRATEGIC
from verify.catalog.strategic import pictures
from verify.catalog.strategic.alternative import papers_test
from verify.catalog.strategic.studies import FULL_SIZES, SIZES, extrapolated
from verify.checks import Answer, for_all
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Evidence, Finding, Outcome, fails, holds

Grid = tuple[tuple[str, ...], tuple[int, ...]]
Miss = Callable[[Approximation], arb]

SECTION = STRATEGIC.at("Section 4.3")
LEVEL = Fraction(1, 20)
CHANCES = "0.52", "0.55", "0.6", "0.65", "0.7", "0.75", "0.8"
GRID: Grid = CHANCES, (9, 15, 25)
# The laws are exact fractions up to n = 64.
EXACT_GRID: Grid = CHANCES, (9, *range(10, 61, 5))
EXAMPLE: Grid = ("0.6",), (25,)


def describe(grid: Grid) -> str:
    chances, sizes = (", ".join(map(str, axis)) for axis in grid)
    return f"level 0.05, coins p and 1 − p with p = {chances}, and n = {sizes}"


def on_grid(grid: Grid, predicate: Callable[[OrderTest], Answer]) -> Outcome:
    """Decide `predicate` for the paper's test at each point of the grid."""

    def at(p: str, n: int) -> Answer:
        test, error = papers_test(p, n), Fraction(1, 2**100)
        # z_α is known to 128 bits, so the rejection region is exact unless a state is this close.
        if test.null.beyond(test.critical - error) != test.null.beyond(test.critical + error):
            raise ArithmeticError("a value of the statistic cannot be told from z_α")
        return predicate(test)

    return for_all(
        ({"p": p, "n": n} for p in grid[0] for n in grid[1]),
        at,
        scope=describe(grid),
        method="the lattice law in exact arithmetic",
    )


def shown(**chances: Fraction) -> dict[str, str]:
    return {name.replace("_", " "): decimal_text(value, 8) for name, value in chances.items()}


@claim(
    "strategic.size-as-printed",
    SECTION,
    erratum=Erratum(
        fault=Fault.MISSING_HYPOTHESIS,
        correction="strategic.calibrated-size",
        consequence="The level is only asymptotic. The paper does ask for a large n, but the "
        "excess falls slowly, like 1/√n, and it flatters the test's power.",
    ),
)
def size_as_printed() -> Finding:
    """Rejecting when |T̂| > z_α is a test of level α, read as a bound on its size at the n that is
    used."""
    return on_grid(EXAMPLE, lambda test: (test.size <= test.level, shown(true_size=test.size)))


@claim(
    "strategic.calibrated-size",
    SECTION,
    controls={"the paper's z_α": {"method": "paper"}},
    full={"grid": EXACT_GRID},
    tags=["new"],
    note="This is the default of `bandit test` and `bandit power`.",
)
def calibrated_size(grid: Grid = GRID, method: Method = "calibrated") -> Finding:
    """With the critical value taken from the law of T̂ at the given n, the size is at most α, and
    no smaller critical value achieves that."""

    def is_tight(papers: OrderTest) -> Answer:
        test = OrderTest(papers.better, papers.worse, papers.n, method=method)
        size, wider = test.size, test.null.beyond(test.critical, inclusive=True)
        return size <= test.level < wider, shown(size=size, size_with_the_boundary=wider)

    return on_grid(grid, is_tight)


@claim(
    "strategic.size-limit",
    STRATEGIC.at("Section 4.3 and (3.16)"),
    controls={"a size that tends to 1.1α": {"limit": LEVEL * Fraction(11, 10)}},
    full={"sizes": FULL_SIZES},
)
def size_limit(sizes: tuple[int, ...] = SIZES, limit: Fraction = LEVEL) -> Finding:
    """The true size of the test that rejects when |T̂| > z_α tends to α."""
    model = "level 0.05 and coins 0.6 and 0.4"
    return extrapolated(
        lambda n: float(papers_test("0.6", n).size - limit), sizes, "size − α", model
    )


@claim(
    "strategic.power-formula-as-printed",
    STRATEGIC.at("(4.1)"),
    erratum=Erratum(
        fault=Fault.FALSE_STATEMENT,
        correction="strategic.power-formula",
        consequence="The formula can promise a power that no test attains. It is offered as an "
        "approximation for large n, where it and the true power both tend to 1.",
    ),
)
def power_formula_as_printed() -> Finding:
    """(4.1), read as the power of the test at the n that is used, is a power that some test has:
    it is at most the Neyman–Pearson bound at the test's true size."""

    def is_attainable(test: OrderTest) -> Answer:
        formula = refine(lambda: 1 - test.approximation.printed_miss(), 64)
        bound, at_level = (test.powers_at(size).one_sided for size in (test.size, test.level))
        values = shown(true_power=test.power, bound_at_true_size=bound, bound_at_level=at_level)
        excess = refine(lambda: 1 - test.approximation.printed_miss() - ball(bound), 4)
        return bool(excess < 0), {"(4.1)": formula.str(8, radius=False), **values}

    picture = pictures.power_curves(*opposite_coins("0.6"), 36)
    return on_grid(EXAMPLE, is_attainable).adding(plots=(picture,))


@cache
def formula_error(miss: Miss, p: str, n: int) -> float:
    test = papers_test(p, n)
    return abs(1 - float(miss(test.approximation)) - float(test.power))


def half_corrected(formulas: Approximation) -> arb:
    return inside(formulas.critical() / formulas.noise_scale(), formulas.drift())


def unscaled(formulas: Approximation) -> arb:
    return inside(formulas.critical(), formulas.drift())


@claim(
    "strategic.power-formula",
    STRATEGIC.at("(4.1)"),
    uses=["strategic.alternative-law"],
    controls={
        "only z_α is divided by sₙ": {"miss": half_corrected},
        "σ̂ is dropped, with no sₙ": {"miss": unscaled},
    },
    full={"grid": (CHANCES, tuple(range(10, 101, 5)))},
    tags=["new"],
    note="This describes a measurement, and the factor 1/2 was chosen after it. It is no bound for "
    "other cases, and the worst error is not always halved. `bandit power` gives the true power.",
)
def power_formula(grid: Grid = GRID, miss: Miss = Approximation.corrected_miss) -> Finding:
    """Put α̂ₙ/sₙ and z_α/sₙ for α̂ₙ and z_α/σ̂ in (4.1), where sₙ = 1 + σ/√n. Over the cases listed,
    the mean error falls to less than half and the worst error falls too, though in a few of them
    the printed formula is the closer one."""
    ours, printed = (
        [formula_error(each, p, n) for p in grid[0] for n in grid[1]]
        for each in (miss, Approximation.printed_miss)
    )
    closer = sum(old < new for new, old in zip(ours, printed, strict=True))
    figures = {
        "mean error": f"{fmean(ours):.3f}, from {fmean(printed):.3f}",
        "worst error": f"{max(ours):.3f}, from {max(printed):.3f}",
        "the printed formula is closer in": f"{closer} of {len(ours)}",
    }
    method, scope = "both formulas against the true power", describe(grid)
    if 2 * fmean(ours) < fmean(printed) and max(ours) < max(printed):
        return holds(Evidence.NUMERICAL, method=method, scope=scope, figures=figures)
    return fails(Evidence.NUMERICAL, method=method, scope=scope, witness=figures)


@claim(
    "strategic.single-arm-power",
    STRATEGIC.at("(4.2)"),
    controls={"half the shift": {"shrink": 2}},
)
def single_arm_power(shrink: int = 1) -> Finding:
    """(4.2) approximates the power of the two-sided single-arm test: its error is within the
    Berry–Esseen bound for the two tails, which is of order 1/√n."""
    from scipy.stats import binom, norm

    def is_close(n: int, shift: float) -> Answer:
        half_gap = Fraction(f"{shift / (2 * math.sqrt(n)):.4f}")
        p, variance = float(1 - half_gap) / 2, 1 - half_gap**2
        centre, reach = n * (1 - p), norm.isf(0.025) * math.sqrt(n * variance) / 2
        power = binom.cdf(math.ceil(centre - reach) - 1, n, p) + binom.sf(centre + reach, n, p)
        formula = 1 - float(Approximation(half_gap / shrink, variance, n, LEVEL).single_arm_miss())
        bound = 2 * 0.4748 * (p**2 + (1 - p) ** 2) / math.sqrt(n * p * (1 - p))
        return bool(abs(formula - power) <= bound), {"(4.2)": formula, "true power": power}

    cases = ({"n": 25 * 4**k, "shift": shift} for k in range(7) for shift in (1, 2, 3))
    scope = "n = 25, 100, ..., 102400, with coins whose means differ by 1, 2 or 3 over √n"
    return for_all(cases, is_close, scope=scope, method="the binomial law, in doubles")

"""Whether the strategic test has more power than tests that pull one arm."""

from collections.abc import Callable
from fractions import Fraction

from flint import arb

from numeric.strategic.approximations import Approximation
from numeric.strategic.enclosures import ball, inside, normal_cdf, ppf, refine
from numeric.strategic.significance import OrderTest
from verify.catalog import STRATEGIC
from verify.catalog.strategic.testing import EXACT_GRID, GRID, LEVEL, SECTION, Grid, on_grid, shown
from verify.checks import Answer, for_all
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Finding

PLACE = STRATEGIC.at("Remark 3.5 and section 4.3")


def is_positive(compute: Callable[[], arb]) -> bool:
    """The sign of a number that is not zero, from a ball that is refined until it shows it."""
    return bool(refine(compute, 4) > 0)


@claim(
    "strategic.more-power-as-printed",
    PLACE,
    erratum=Erratum(
        fault=Fault.FALSE_STATEMENT,
        correction="strategic.power-ranking",
        consequence="The paper compares (4.1) with (4.2), and those are in the order that it says. "
        "At equal size the new test usually does beat the two-sided single-arm test. But the "
        "alternative is one-sided, and on the paper's coins it never beats that test.",
    ),
)
def more_power_as_printed() -> Finding:
    """The strategic test has more power than the two-sided single-arm test of the same size."""

    def wins(test: OrderTest) -> Answer:
        powers = test.powers_at(test.level)
        return powers.strategic >= powers.two_sided, shown(**powers._asdict())

    return on_grid((("0.6", "0.8"), (25, 9)), wins)


@claim(
    "strategic.power-ranking",
    PLACE,
    controls={"nor does it ever beat the two-sided test": {"rival": "two_sided"}},
    full={"grid": EXACT_GRID},
    note="Negating each reward of R gives independent tosses of one coin under every strategy, so "
    "by Neyman and Pearson's lemma the one-sided binomial test is the most powerful of all.",
)
def power_ranking(grid: Grid = GRID, rival: str = "one_sided") -> Finding:
    """For coins p and 1 − p, the strategic test never has more power than the one-sided single-arm
    test of the same size."""
    wins = []

    def is_bounded(test: OrderTest) -> Answer:
        powers = test.powers_at(test.level)
        wins.append(powers.strategic > powers.two_sided)
        return powers.strategic <= getattr(powers, rival), shown(**powers._asdict())

    found = on_grid(grid, is_bounded)
    return found.adding(figures={"it beats the two-sided test in": f"{sum(wins)} of {len(wins)}"})


@claim(
    "strategic.local-power",
    PLACE,
    controls={"the strategic test is the best of the three": {"ranking": (1, 0, 2)}},
    tags=["new"],
)
def local_power(ranking: tuple[int, int, int] = (0, 1, 2)) -> Finding:
    """Let n grow with δ = (μ⁺ − μ⁻)√n/σ and σ fixed. The limits of the power formulas put the
    strategic test strictly between the one-sided and the two-sided single-arm tests."""
    zero = Fraction(0)

    def misses(shift: Fraction) -> tuple[arb, arb, arb]:
        one, two = (-ppf(tail, zero, zero, zero) for tail in (LEVEL, LEVEL / 2))
        delta = ball(shift)
        two_sided = normal_cdf(two - delta) - normal_cdf(-two - delta)
        return normal_cdf(one - delta), inside(two, delta), two_sided

    def is_ranked(shift: Fraction) -> Answer:
        best, middle, worst = (misses(shift)[place] for place in ranking)
        return bool(best < middle < worst), {"misses": [m.str(4) for m in (best, middle, worst)]}

    shifts = ({"shift": Fraction(k, 2)} for k in range(1, 13))
    found = for_all(shifts, is_ranked, scope="level 0.05 and δ = 0.5, 1, ..., 6", method="balls")
    names = "one-sided", "strategic", "two-sided"
    powers = {
        name: f"{float(1 - m):.3f}" for name, m in zip(names, misses(Fraction(2)), strict=True)
    }
    return found.adding(figures={"power at δ = 2": powers})


@claim(
    "strategic.formula-order",
    SECTION,
    controls={"(4.2) is the larger": {"sign": -1}},
    full={"chances": range(501, 1000, 7)},
    note="This compares two formulas, and does not rank the two tests.",
)
def formula_order(chances: range = range(510, 1000, 80), sign: int = 1) -> Finding:
    """For coins p and 1 − p, formula (4.1) exceeds formula (4.2)."""

    def is_larger(p: Fraction, n: int) -> Answer:
        formulas = Approximation(2 * p - 1, 4 * p * (1 - p), n, LEVEL)
        return is_positive(lambda: sign * (formulas.single_arm_miss() - formulas.printed_miss()))

    cases = ({"p": Fraction(k, 1000), "n": 4**j} for k in chances for j in range(7))
    scope = f"level 0.05, {len(chances)} values of p in (1/2, 1), and n = 1, 4, ..., 4096"
    return for_all(cases, is_larger, scope=scope, method="balls")

"""The solver itself, against the definition of W."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

from numeric.berry.additive import worths_in
from numeric.berry.enclosure import Enclosure
from numeric.berry.engine import solve
from numeric.berry.priors import Prior
from verify.catalog import BERRY
from verify.checks import Answer, for_all
from verify.claims import claim
from verify.definition import posterior_mean, worth_of_each_arm
from verify.outcomes import Outcome, Plot, Series

Worths = Callable[[int, Prior, Prior], tuple[Fraction, Fraction]]

PRIORS = (
    Prior(1, 1),
    Prior("1/2", "5/2"),
    Prior("1e-9", "1e9"),
    Prior(2, -1, "1/5:1,2/3:1"),
    Prior(1, 1, "1/10:1,1/2:2,9/10:1"),
    Prior(0, 0, "0:1,1/2:1,1:2"),
    Prior(0, 0, "0:1,1:1"),
)
DIGITS = 50


def by_definition(horizon: int, right: Prior, left: Prior) -> tuple[Fraction, Fraction]:
    means = (posterior_mean(str(prior), str(prior.measure)) for prior in (right, left))
    return worth_of_each_arm(horizon, *means)


def never_switching(horizon: int, right: Prior, left: Prior) -> tuple[Fraction, Fraction]:
    return horizon * right.mean, horizon * left.mean


def slightly_off(horizon: int, right: Prior, left: Prior) -> tuple[Fraction, Fraction]:
    right_worth, left_worth = by_definition(horizon, right, left)
    return right_worth + Fraction(1, 10**12), left_worth


def _in_mpmath(horizon: int, right: Prior, left: Prior) -> tuple[Enclosure, Enclosure]:
    """No bound is proved for this route, so it must come within ten guard digits."""
    import mpmath

    context = mpmath.mp.clone()
    context.dps = DIGITS + 10
    one, other = worths_in(context.convert, horizon, right, left)
    delta, value = (
        Enclosure.around(Fraction(context.nstr(x, context.dps)), Fraction(1, 10**DIGITS))
        for x in (one - other, max(one, other))
    )
    return delta, value


def _every_arithmetic(horizon: int, right: Prior, left: Prior) -> dict[str, Any]:
    from numeric.berry.band.solver import enclose

    exact = solve(horizon, right, left, exact=True)
    fixed = solve(horizon, right, left, digits=DIGITS)
    return {
        "float64 band": enclose(horizon, right, left, threads=1),
        "integers": (exact.delta, exact.value),
        "fixed point": (fixed.delta, fixed.value),
        "mpmath": _in_mpmath(horizon, right, left),
    }


@claim(
    "berry.engine",
    BERRY.at("(12), (13)"),
    formula=r"\Delta_N = W_N^R - W_N^L, \quad W_N = \max(W_N^R, W_N^L)",
    controls={
        "each arm is kept to the end": {"worths": never_switching},
        "the right arm is worth 1e-12 more": {"worths": slightly_off},
    },
    full={"horizons": (1, 2, 3, 7, 12, 20)},
    tags=["new"],
)
def engine(horizons: tuple[int, ...] = (1, 2, 6), worths: Worths = by_definition) -> Outcome:
    """Exact integers, 50-digit fixed point, mpmath and the compiled kernel all enclose the Δ_N and
    W_N that the definition of W gives, for beta, two-point and finite measures."""

    def agrees(N: int, right: Prior, left: Prior) -> Answer:
        right_worth, left_worth = worths(N, right, left)
        truth = right_worth - left_worth, max(right_worth, left_worth)
        for name, enclosures in _every_arithmetic(N, right, left).items():
            if not all(map(Enclosure.__contains__, enclosures, truth)):
                measures = [right.measure, left.measure]
                return False, {"measures": measures, "(Δ, W)": truth, name: enclosures}
        return True

    cases = ({"N": n, "right": r, "left": l} for n, r, l in product(horizons, PRIORS, PRIORS))
    scope = f"N = {', '.join(map(str, horizons))} and each pair of {len(PRIORS)} priors"
    outcome = for_all(cases, agrees, scope=scope, method="a second program, from the definition")
    return outcome.adding(plots=[optimal_arm_plot()])


def optimal_arm_plot(horizon: int = 12, most: int = 14) -> Plot:
    """Where the optimal arm is not the one with the larger mean, information is worth the loss."""
    left = Prior(2, 2)
    regions: dict[str, list[tuple[int, int]]] = {}
    for r, r_prime in product(range(1, most + 1), repeat=2):
        solution = solve(horizon, Prior(r, r_prime), left)
        against_the_means = (solution.sign or 0) * (r - r_prime) < 0
        label = solution.arm + ", despite its smaller mean" * against_the_means
        regions.setdefault(label, []).append((r, r_prime))
    return Plot(
        title=f"The optimal first pull at N = {horizon}, with Beta(2, 2) on the left arm",
        x_label="r, of the right arm's Beta(r, r′)",
        y_label="r′",
        series=tuple(
            Series.of(label, [r for r, _ in points], [r for _, r in points], style="points")
            for label, points in sorted(regions.items())
        ),
    )

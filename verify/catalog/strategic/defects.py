"""The one-step defects that the proofs of Theorems 3.2 and 3.3 and Corollary 3.2 add up."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import sympy as sp

from numeric.strategic.lattice import Array, Lattice
from numeric.strategic.rewards import Discrete, coin
from numeric.strategic.strategies import Steering
from symbolic.strategic.notation import ITO, equal, implies
from symbolic.verdicts import Verdict
from verify.catalog import STRATEGIC
from verify.catalog.strategic.smoothness import SMOOTH, bounded, keeps_sign
from verify.catalog.strategic.transition import semigroup
from verify.checks import converges
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Outcome, cross_checked

if TYPE_CHECKING:
    from numeric.strategic.expectations import Jet

TEST_FUNCTION = "φ(x) = (5·exp(−|x|) − 4·exp(−2|x|) + exp(−3|x|))/2 and c = 0"
ON_A_GRID = "convergence study, with suprema over a grid of x"
ON_THE_LATTICE = "convergence study of the exact finite law"
COIN = "±1 rewards, with chances 0.8 and 0.2 of +1"
BETTER, WORSE = coin("0.8"), coin("0.2")
MU, SIGMA = 0.6, 0.8
SIGMA_HAT = math.sqrt(1 + (2 * MU / SIGMA) ** 2)


def alpha_hat(n: int) -> float:
    return (1 + 2 * math.sqrt(n) / SIGMA) * MU


def one_step(h: "Jet", n: int, coefficient: float, sigma: float = 1) -> Array:
    """L of (5.8), L̂ of Lemma 5.4 or L* of (5.18), by the coefficient of |H′|."""
    return h.value + (coefficient * abs(h.slope) + sigma**2 * h.curvature / 2) / n


def grid(n: int) -> tuple[Array, Array]:
    """A row of states x ≥ 0, densest at c, and a column of the times left after 0, ..., n steps."""
    return 6 * np.linspace(0, 1, 81) ** 2, 1 - np.arange(n + 1)[:, None] / n


def generator_defect(n: int, drift: float, coefficient: float, sigma: float = 1) -> float:
    """Σₘ supₓ |H at step m − 1, less `one_step` at step m|."""
    from numeric.strategic.expectations import expectation

    h = expectation(*grid(n), drift, sigma)
    return float(abs(h.value[:-1] - one_step(h, n, coefficient, sigma)[1:]).max(axis=1).sum())


def strategy_defect(
    n: int, swapped: bool, informed: bool, drift: float, coefficient: float, sigma: float = 1
) -> float:
    """Σₘ |E H(Tₘ) − E L(Tₘ₋₁)|, for T if the strategy is `informed` of a swap, and else for T̂."""
    from numeric.strategic.expectations import expectation

    arms = (WORSE, BETTER) if swapped else (BETTER, WORSE)
    told = arms if informed else (BETTER, WORSE)
    laws = list(Lattice(*arms, Steering.knowing(*told, n)).rounds())
    states, masses = np.hstack([(law.values, law.masses) for law in laws])
    rounds = np.repeat(range(n + 1), [len(law.values) for law in laws])
    now = expectation(states, 1 - rounds / n, drift, sigma).value
    ahead = one_step(expectation(states, 1 - (rounds + 1) / n, drift, sigma), n, coefficient, sigma)
    after, before = (np.bincount(rounds, masses * values) for values in (now, ahead))
    return float(abs(after[1:] - before[:-1]).sum())


@claim(
    "strategic.generator-defect",
    STRATEGIC.at("Lemma 5.2 (5)"),
    given=[SMOOTH, "φ′ has the sign of ±(x − c)"],
    uses=[bounded, keeps_sign, semigroup],
    controls={"∓ is read as ±": {"sign": -1}},
    note="The order 1/n that the study shows is better than the order 1/√n that is proved.",
)
def summed_defects(sign: int = 1) -> Outcome:
    """With H at the times m/n, the sum over m of supₓ |Hₘ₋₁ − Hₘ ∓ (α/n)·|Hₘ′| − Hₘ″/(2n)| tends
    to 0."""

    def proof() -> Iterator[Verdict]:
        alpha, e, slope, curvature, slope_y, curvature_y = sp.symbols(
            "alpha e H'(x) H''(x) H'(y) H''(y)", real=True
        )
        n, s, bound, lipschitz, distance = sp.symbols("n s C L |y-x|", positive=True)
        drift = sp.Piecewise((alpha, e > 0), (-alpha, e < 0), (0, True))
        for direction, name in ((1, "rising"), (-1, "falling")):
            step = f"For {name} φ and e = x − c, the generator's drift term is ±α·|H′|."
            has_sign = (direction * e * slope > 0) | (sp.Eq(e, 0) & sp.Eq(slope, 0))
            goal = sp.Eq(drift * slope, sign * direction * alpha * abs(slope))
            yield implies(step, [has_sign], goal)
        change = alpha * (abs(slope_y) - abs(slope)) + (curvature_y - curvature) / 2
        yield implies(
            "So the generator applied to H is Lipschitz in x.",
            [
                abs(slope_y - slope) <= bound * distance,
                abs(curvature_y - curvature) <= lipschitz * distance,
            ],
            abs(change) <= (abs(alpha) * bound + lipschitz / 2) * distance,
        )
        yield equal(
            "By Itô's formula, a defect is at most that constant times the integral of "
            "E|Yₛ − x| ≤ |α|·s + √s over one step. The n of them add up to O(1/√n).",
            n * sp.Integral(abs(alpha) * s + sp.sqrt(s), (s, 0, 1 / n)),
            abs(alpha) / (2 * n) + 2 / (3 * sp.sqrt(n)),
            by=[ITO],
        )

    studies = (
        converges(
            partial(generator_defect, drift=alpha, coefficient=-alpha),
            (25, 100, 400),
            rate=1,
            method=f"a {ON_A_GRID}, for {TEST_FUNCTION}",
            label=f"summed defects at α = {alpha}",
        )
        for alpha in (-0.6, 0.7)
    )
    return cross_checked(proof(), studies)


def step_errors(n: int, arms: Sequence[Discrete]) -> tuple[float, float]:
    """The sums in (5.7) and (5.9), with the worst x in place of each expectation over x."""
    from numeric.strategic.expectations import expectation

    half, left = grid(n)
    x, mu = np.concatenate([-half, half]), float(max(arm.mean for arm in arms))
    h = expectation(x, left[1:], -mu)
    remainders, means = [], []
    for arm in arms:
        remainder = mean = np.zeros_like(h.value)
        for reward, chance in arm.atoms:
            noise = float(reward - arm.mean) / math.sqrt(n * arm.variance)
            step = float(reward) / n + noise
            moved = expectation(x + step, left[1:], -mu).value
            taylor = h.value + h.slope * step + h.curvature * noise**2 / 2
            remainder = remainder + float(chance) * abs(moved - taylor)
            mean = mean + float(chance) * moved
        remainders.append(remainder)
        means.append(mean)
    errors = np.max(remainders, axis=0), abs(np.max(means, axis=0) - one_step(h, n, mu))
    taylor_sum, best_sum = (float(error.max(axis=1).sum()) for error in errors)
    return taylor_sum, best_sum


@claim(
    "strategic.best-drift",
    STRATEGIC.at("proof of (5.9)"),
    given=["(5.5): the means are opposite"],
    controls={"(5.5) is dropped": {"opposite": False}},
)
def best_drift(opposite: bool = True) -> Verdict:
    """The better of the two arms' drift terms μ_L·H′ and μ_R·H′ is μ̄·|H′|."""
    left, right, slope = sp.symbols("mu_L mu_R H'", real=True)
    best = sp.Eq(sp.Max(left * slope, right * slope), sp.Max(left, right) * abs(slope))
    return implies("Split by the signs.", [sp.Eq(left, -right)] * opposite, best)


@claim(
    "strategic.lemma-5-3",
    STRATEGIC.at("Lemma 5.3, (5.7) and (5.9)"),
    given=[TEST_FUNCTION, COIN, "(5.5): the means are opposite"],
    uses=[bounded, best_drift],
    controls={"both arms are the better one, against (5.5)": {"arms": (BETTER, BETTER)}},
    full={"sizes": (16, 64, 256, 1024, 4096)},
    note="The lemma does not restate (5.5), but it is announced just before and used in the proof.",
)
def remainders(
    arms: Sequence[Discrete] = (BETTER, WORSE), sizes: Sequence[int] = (16, 64, 256)
) -> Iterator[Outcome]:
    """Summed over the n steps, the Taylor remainders of H tend to 0, and so do the gaps between the
    better arm's expected H and L of (5.8). Both do so even at the worst state of each step, which
    bounds every strategy."""
    errors = {n: step_errors(n, arms) for n in sizes}
    for index, label in enumerate(("sum in (5.7)", "sum in (5.9)")):
        error = {n: pair[index] for n, pair in errors.items()}
        yield converges(error.__getitem__, sizes, rate=0.5, method=ON_A_GRID, label=label)


@claim(
    "strategic.lemma-5-4",
    STRATEGIC.at("Lemma 5.4, (5.11)–(5.14)"),
    given=[TEST_FUNCTION, COIN, "(5.5): the means are opposite"],
    uses=[keeps_sign],
    controls={"L and L̂ are exchanged": {"sign": -1}},
    full={"sizes": (16, 64, 256)},
    note="Replacing φ by −φ turns (5.11) into (5.12) and (5.13) into (5.14), term by term.",
)
def realised(sign: int = 1, sizes: Sequence[int] = (16, 36, 81)) -> Iterator[Outcome]:
    """Under the strategy (3.7), the gaps |E Hₘ(Tₘ) − E L(Tₘ₋₁)| sum to 0 in the limit. For falling
    φ this holds with L if the left arm is better, and with L̂ if it is worse."""
    for swapped, label in ((False, "sum in (5.11)"), (True, "sum in (5.13)")):
        drift = MU if swapped else -MU
        error = {n: strategy_defect(n, swapped, True, drift, -sign * drift) for n in sizes}
        yield converges(error.__getitem__, sizes, rate=0.5, method=ON_THE_LATTICE, label=label)


@claim(
    "strategic.equation-5-17",
    STRATEGIC.at("(5.17)"),
    given=[TEST_FUNCTION, COIN],
    controls={"the null hypothesis is true, so T̂ stays near c": {"swapped": False}},
    full={"sizes": (16, 64, 256)},
    tags=["vacuous"],
    note="T̂ escapes to where H is flat, so the sum also vanishes with no drift term in L* at all.",
)
def expected_defects(swapped: bool = True, sizes: Sequence[int] = (9, 25, 64)) -> Iterator[Outcome]:
    """Under the alternative, the gaps |E Hₘ(T̂ₘ) − E L*(T̂ₘ₋₁)| sum to 0 in the limit."""
    for share, label in ((1, "sum in (5.17)"), (0, "the same with no drift term")):
        error = {
            n: strategy_defect(
                n, swapped, False, SIGMA_HAT * alpha_hat(n), -share * alpha_hat(n), SIGMA_HAT
            )
            for n in sizes
        }
        yield converges(error.__getitem__, sizes, rate=1, method=ON_THE_LATTICE, label=label)


def scaled_defects(factor: float, sizes: Sequence[int]) -> Outcome:
    """(5.18) with −factor·α̂ₙ as the coefficient of |H′|. H is built on σ̂Y, of drift σ̂·α̂ₙ."""
    return converges(
        lambda n: generator_defect(n, SIGMA_HAT * alpha_hat(n), -factor * alpha_hat(n), SIGMA_HAT),
        sizes,
        rate=0.5,
        method=ON_A_GRID,
        label="sum in (5.18)",
    )


@claim(
    "strategic.equation-5-18",
    STRATEGIC.at("(5.18)"),
    given=[TEST_FUNCTION, COIN, "φ falls away from c"],
    controls={"the coefficient is 20% too large": {"factor": 1.2 * SIGMA_HAT}},
    full={"sizes": (100, 400, 1600, 6400, 25600)},
)
def corrected_5_18(factor: float = SIGMA_HAT, sizes: Sequence[int] = (100, 400, 1600)) -> Outcome:
    """With L* = H − (σ̂·α̂ₙ/n)·|H′| + (σ̂²/2n)·H″, the sum over m of supₓ |Hₘ₋₁ − L*| tends to 0."""
    return scaled_defects(factor, sizes)


@claim(
    "strategic.equation-5-18-as-printed",
    STRATEGIC.at("(5.18)"),
    given=[TEST_FUNCTION, COIN],
    full={"sizes": (100, 400, 1600, 6400, 25600)},
    erratum=Erratum(
        fault=Fault.FALSE_STATEMENT,
        correction=corrected_5_18.id,
        consequence="H is built on σ̂Y, whose drift is σ̂·α̂ₙ. The step serves only Corollary 3.2 "
        "(2), which stays true because both of its laws escape to infinity.",
    ),
)
def printed_5_18(sizes: Sequence[int] = (100, 400, 1600)) -> Outcome:
    """With L* = H − (α̂ₙ/n)·|H′| + (σ̂²/2n)·H″, the sum over m of supₓ |Hₘ₋₁ − L*| tends to 0."""
    return scaled_defects(1, sizes)

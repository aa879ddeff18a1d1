"""The bounds on Hannan's randomised procedures: Theorem 1, Corollary 1, (17), (18) and 3.5."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from numeric.compound import (
    Problem,
    Schedule,
    extremes,
    hannan,
    hannan_per_context,
    hannan_undelayed,
    natural,
)
from numeric.compound.arithmetic import RIGOROUS
from numeric.compound.leaders import ROOT, UNPERTURBED, Leader
from verify.catalog import COMPOUND
from verify.catalog.compound.certifying import Trial, certify, guarantee_of
from verify.catalog.compound.models import GLOSSARY, model
from verify.checks import converges, for_all
from verify.claims import claim
from verify.outcomes import Outcome

_THEOREM_1 = (
    r"\mathrm{regret} \le \frac{1}{2} B H_N m^k"
    r" + B k \tau \left(1 + 2\tau \sum_{a=1}^N \frac{1}{H_a}\right)"
)
_EIGHTEEN = r"-B\sqrt{3m^kN/2} \le \mathrm{regret} \le B\sqrt{6m^kN}"
_REDERIVED = (
    "The constants are partly illegible in our text, and were derived again from the proof."
)
_FIXED = "the states are fixed in advance"
_SCHEDULE = "H is positive and never falls"
_TIGHTER = {
    "a fifth of the upper bound": {"upper": Fraction(1, 5)},
    "a fiftieth of the lower bound": {"lower": Fraction(1, 50)},
}


@claim(
    "compound.theorem-1",
    COMPOUND.at("Theorem 1"),
    formula=_THEOREM_1,
    given=[_FIXED, _SCHEDULE, "the states are observed, so that τ = 1"],
    controls={
        "no randomisation": {"randomised": False},
        "a fifth of the bound": {"upper": Fraction(1, 5)},
    },
    full={"full": True},
    note=f"{_REDERIVED} {GLOSSARY}",
    tags=["reconstructed"],
)
def theorem_1(
    randomised: bool = True, upper: Fraction | int = 1, full: bool = False
) -> Iterator[Outcome]:
    """Procedure (10) has regret at most ½BH_N·m^k + Bkτ(1 + 2τ·Σ 1/H_a) on every sequence of
    observed states."""
    plain, rounds = model(), 1000 if full else 120
    procedure = hannan(plain) if randomised else natural(plain)
    promise = guarantee_of(hannan(plain), "Theorem 1", rounds)
    trials = [Trial("0-1 loss, H = √a", procedure, rounds, promise)]
    for schedule in (Schedule(power=0), Schedule(power=2), Schedule(rounded_up=True)):
        procedure = hannan(model("three actions"), 1, schedule)
        trials.append(Trial(f"three actions, H = {schedule}", procedure, 150 if full else 20))
    trials += [
        Trial("three states, H = √a", hannan(model("three states")), 50 if full else 10),
        Trial("0-1 loss, k = 2, H = √a", hannan(plain, 2), 60 if full else 20),
        Trial("0-1 loss, k = 3, H = √a", hannan(plain, 3), 16 if full else 8),
    ]
    return certify("Theorem 1", trials, upper=upper)


@claim(
    "compound.theorem-1-noisy",
    COMPOUND.at("Theorem 1"),
    formula=_THEOREM_1,
    given=[_FIXED, _SCHEDULE, "the observation laws are linearly independent"],
    controls={"a twentieth of the bound": {"upper": Fraction(1, 20)}},
    full={"full": True},
    note=f"{_REDERIVED} {GLOSSARY}",
    tags=["reconstructed"],
)
def theorem_1_noisy(upper: Fraction | int = 1, full: bool = False) -> Iterator[Outcome]:
    """The bound of Theorem 1 also holds when the states are seen only through noise."""
    plans = (
        ("0-1 loss", "flipped 1 time in 4", 1, 150 if full else 40),
        ("three actions", "lopsided noise", 1, 80 if full else 20),
        ("0-1 loss", "three signals", 1, 80 if full else 20),
        ("0-1 loss", "flipped 1 time in 4", 2, 9 if full else 6),
    )
    trials = [
        Trial(f"{losses}, {noise}, k = {k}", hannan(model(losses, noise), k), rounds)
        for losses, noise, k, rounds in plans
    ]
    return certify("Theorem 1", trials, upper=upper)


@claim(
    "compound.corollary-1",
    COMPOUND.at("Corollary 1, (15)"),
    formula=r"\sup_\theta |\mathrm{regret}| = O(\sqrt N)",
    given=[_FIXED, "H_a = √a"],
    controls={"no randomisation": {"build": natural}},
    full={"sizes": (250, 500, 1000, 2000)},
    note="(15) is an equality, and Theorem 1 gives only its upper half. The thesis does not argue "
    "the lower half; see compound.corollary-1-lower. On these sizes the worst regret is the larger "
    "one, and the best has not yet settled to its order.",
)
def corollary_1(
    build: Callable[[Problem], Leader] = hannan, sizes: tuple[int, ...] = (40, 80, 160, 320)
) -> Iterator[Outcome]:
    """With H_a = √a, the total risk of (10) is within O(√N) of the envelope, above and below,
    uniformly in the states."""
    for noise, shrink in (("observed", 1), ("flipped 1 time in 4", 4)):
        own = [n // shrink for n in sizes]
        found = extremes(build(model(noise=noise)), own[-1])
        largest = np.maximum(found.worst.regrets, np.negative(found.best.regrets))
        outcome = root_n_study((*largest,), own, "largest |regret|", noise)
        best = {f"best regret/√N, {noise}": _over_root(found.best.regrets, own)}
        yield outcome.adding(figures=outcome.figures | best)


def _over_root(totals: tuple[float, ...], sizes: list[int]) -> dict[str, str]:
    return {f"N = {n}": f"{totals[n - 1] / n**0.5:.3f}" for n in sizes}


def root_n_study(totals: tuple[float, ...], sizes: list[int], name: str, problem: str) -> Outcome:
    """Whether the totals after 1, 2, … rounds grow no faster than √N."""
    method = "convergence study of the extremes over all sequences"
    label = f"{name}/N, {problem}"
    outcome = converges(lambda n: totals[n - 1] / n, sizes, rate=0.5, method=method, label=label)
    orders = {key: value for key, value in outcome.figures.items() if key != label}
    figures = {f"{name}/√N, {problem}": _over_root(totals, sizes)} | orders
    return outcome.adding(figures=figures, scope=f"{problem}, N = {', '.join(map(str, sizes))}")


@claim(
    "compound.corollary-1-lower",
    COMPOUND.at("Corollary 1, (15)"),
    formula=r"\mathrm{regret} \ge -B\left(m/2 + \tau\sqrt m\right)\sqrt N",
    given=[_FIXED, "k = 1 and H_a = √a"],
    controls={"a fiftieth of the bound": {"lower": Fraction(1, 50)}},
    full={"scale": 5},
    note="Our argument, which is not machine-checked: the right side of (8) leaves a risk of at "
    "least EΨ(T_N) − ½BH_N·m, and E‖T_N − G_N‖₁ ≤ τ√(mN) by the Cauchy–Schwarz inequality.",
    tags=["new"],
)
def corollary_1_lower(lower: Fraction | int = 1, scale: int = 1) -> Iterator[Outcome]:
    """The lower half of (15) holds with an explicit constant: the regret of (10) is at least
    −B(m/2 + τ√m)√N."""
    trials = []
    for noise, rounds in (("flipped 1 time in 4", 40 * scale), ("observed", 60 * scale)):
        procedure = hannan(problem := model(noise=noise))
        spread = RIGOROUS.root(RIGOROUS.number(problem.tau_squared() * problem.m))
        slope = (spread + RIGOROUS.ratio(problem.m, 2)) * RIGOROUS.number(problem.largest_loss)
        floor = -procedure.schedule.heights(np.arange(1, rounds + 1), RIGOROUS) * slope
        promise = replace(guarantee_of(procedure, "Theorem 1", rounds), source="(15)", lower=floor)
        trials.append(Trial(f"0-1 loss, {noise}", procedure, rounds, promise))
    return certify("(15)", trials, lower=lower)


@claim(
    "compound.hannan-bounds",
    COMPOUND.at("(17)"),
    formula=r"-B\sqrt{3mN/2} \le \mathrm{regret} \le B\sqrt{6mN}",
    given=[_FIXED, "the states are observed", "k = 1 and H_a = √(6a/m)"],
    controls=_TIGHTER,
    full={"full": True},
    note="The thesis cites this from Hannan (1957), which we did not consult. "
    f"{_REDERIVED} {GLOSSARY}",
    tags=["reconstructed"],
)
def hannan_bounds(full: bool = False, **shares: Fraction) -> Iterator[Outcome]:
    """Hannan's strategy has regret between −B√(3mN/2) and B√(6mN)."""
    plans = (
        ("0-1 loss", 1000 if full else 80),
        ("three actions", 200 if full else 25),
        ("three states", 50 if full else 10),
        ("0-1 loss on three states", 50 if full else 10),
    )
    trials = [Trial(name, hannan_per_context(model(name)), rounds) for name, rounds in plans]
    return certify("(17)", trials, **shares)


def _extended(build: Callable[[Problem, int], Leader], full: bool) -> list[Trial]:
    plans = (
        ("0-1 loss", 2, 60 if full else 20),
        ("three actions", 2, 30 if full else 10),
        ("0-1 loss", 3, 16 if full else 8),
        ("three states", 2, 8 if full else 4),
    )
    return [Trial(f"{name}, k = {k}", build(model(name), k), rounds) for name, k, rounds in plans]


@claim(
    "compound.hannan-per-context",
    COMPOUND.at("(18)"),
    formula=_EIGHTEEN,
    given=[_FIXED, "the states are observed"],
    controls=_TIGHTER,
    full={"full": True},
    note=f"{_REDERIVED} {GLOSSARY}",
    tags=["reconstructed"],
)
def per_context(full: bool = False, **shares: Fraction) -> Iterator[Outcome]:
    """One copy of Hannan's strategy in each context has regret against Ψ^k between
    −B√(3m^k·N/2) and B√(6m^k·N)."""
    return certify("(18)", _extended(hannan_per_context, full), **shares)


@claim(
    "compound.hannan-undelayed",
    COMPOUND.at("section 3.5"),
    formula=r"\mathrm{regret} \le \frac{1}{2} B H_N m^k"
    r" + B\left(1 + 2\sum_{a=1}^N \frac{1}{H_a}\right)",
    given=[_FIXED, _SCHEDULE, "the states are observed"],
    controls={"a sixth of the bound": {"upper": Fraction(1, 6)}},
    full={"full": True},
    note=f"{_REDERIVED} {GLOSSARY}",
    tags=["reconstructed"],
)
def undelayed(full: bool = False, upper: Fraction | int = 1) -> Iterator[Outcome]:
    """With observed states (10) needs no delay, and the factor k leaves the bound of Theorem 1."""
    trials = _extended(partial(hannan_undelayed, schedule=ROOT), full)
    named = [replace(trial, label=f"{trial.label}, H = √a") for trial in trials]
    return certify("section 3.5", named, upper=upper)


@claim(
    "compound.hannan-undelayed-tuned",
    COMPOUND.at("section 3.5"),
    formula=_EIGHTEEN,
    given=[_FIXED, "the states are observed", "H_a = √(6a/m^k)"],
    controls=_TIGHTER,
    full={"full": True},
    note=f"{_REDERIVED} {GLOSSARY}",
    tags=["reconstructed"],
)
def undelayed_tuned(full: bool = False, **shares: Fraction) -> Iterator[Outcome]:
    """With Hannan's choice of H, the undelayed procedure keeps both bounds of (18)."""
    return certify("(18)", _extended(hannan_undelayed, full), **shares)


@claim(
    "compound.unrandomised-failure",
    COMPOUND.at("opening of section 4"),
    controls={"with randomisation": {"schedule": Schedule(rounded_up=True), "rounds": 9}},
    full={"rounds": 500},
    note="The thesis says that such examples exist, and gives none. Splitting ties evenly does "
    "not save the procedure: it halves the worst regret.",
)
def unrandomised_failure(schedule: Schedule = UNPERTURBED, rounds: int = 100) -> Outcome:
    """Without randomisation, observed states can force linear regret: under 0-1 loss the worst
    regret of the natural procedure is ⌈N/2⌉."""
    worst = extremes(hannan(model(), 1, schedule), rounds, exact=True).worst.regrets
    even = extremes(natural(model(), ties="even"), rounds, exact=True).worst.regret
    outcome = for_all(
        ({"N": n} for n in range(1, rounds + 1)),
        lambda N: (worst[N - 1] == (N + 1) // 2, {"worst regret": worst[N - 1]}),
        scope=f"all sequences of two states, N ≤ {rounds}",
        method="dynamic programming in rationals",
    )
    return outcome.adding(figures={f"worst regret with even ties, N = {rounds}": even})

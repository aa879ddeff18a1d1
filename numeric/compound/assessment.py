"""Every procedure on one problem and one sequence, beside what the thesis promises of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from numeric.compound.arithmetic import Array
from numeric.compound.blackwell import Blackwell
from numeric.compound.envelopes import Envelope, envelope
from numeric.compound.leaders import hannan, hannan_per_context, hannan_undelayed, natural
from numeric.compound.problem import Problem
from numeric.compound.regret import Procedure, Progress, Regret, expected_regret
from numeric.errors import InputError


class Recipe(NamedTuple):
    source: str
    build: Callable[[Problem, int], Procedure]
    allows_noise: bool = False


PROCEDURES = {
    "hannan": Recipe("(10)", hannan, allows_noise=True),
    "hannan-per-context": Recipe("section 3.3", hannan_per_context),
    "hannan-undelayed": Recipe("section 3.5", hannan_undelayed),
    "blackwell": Recipe("(19)", lambda problem, _: Blackwell(problem)),
    "blackwell-per-context": Recipe("(20)", Blackwell),
    "natural": Recipe("(27)", lambda problem, _: natural(problem), allows_noise=True),
}


@dataclass(frozen=True)
class Entry:
    """A procedure's regret against Ψ^k for its own k, and the best bound that the thesis gives."""

    name: str
    source: str
    procedure: Procedure
    regret: Regret
    bound: float | None
    bound_source: str | None


class Hypotheses(NamedTuple):
    theorem: str
    hold: bool
    reason: str


@dataclass(frozen=True, eq=False)
class Assessment:
    """`envelopes` holds Ψ^1 to Ψ^k, all on the same rounds."""

    problem: Problem
    states: Array = field(repr=False)
    rounds: int
    envelopes: tuple[Envelope, ...]
    entries: tuple[Entry, ...]
    hypotheses: tuple[Hypotheses, ...]

    @property
    def trivial_bound(self) -> Fraction:
        """BN, which no procedure's regret can exceed."""
        return self.problem.largest_loss * self.rounds

    def regret_by_round(self, points: int = 100) -> tuple[Array, dict[str, Array]]:
        """Evenly spaced rounds, and each procedure's regret had the sequence ended there."""
        rounds = np.unique(np.linspace(self.rounds, 1, points).round().astype(int))

        @cache
        def envelopes(k: int) -> list[float]:
            states = self.states[-(self.rounds + k - 1) :]
            return [float(envelope(self.problem, states[: n + k - 1], k).value) for n in rounds]

        return rounds, {
            entry.name: np.cumsum(entry.regret.risks)[rounds - 1] - envelopes(entry.procedure.k)
            for entry in self.entries
        }


def assess(
    problem: Problem,
    states: Sequence[int] | Array,
    k: int = 1,
    *,
    procedures: Iterable[str] = (),
    runs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Assessment:
    """Run the named procedures, or all that apply. `runs` and `seed` are as in `expected_regret`.

    The thesis defines (19) and (27) for k = 1 alone, so they are always measured against Ψ^1.

    >>> found = assess(Problem([[0, 1], [1, 0]]), [2, 1] * 50, procedures=["natural"])
    >>> found.envelopes[0].value, found.entries[0].regret.value
    (Fraction(50, 1), Fraction(50, 1))
    """
    sequence = problem.read_states(states, k) + 1
    rounds = len(sequence) - k + 1
    names = dict.fromkeys(procedures) or [
        name for name, recipe in PROCEDURES.items() if problem.observed or recipe.allows_noise
    ]
    if strays := [name for name in names if name not in PROCEDURES]:
        raise InputError(f"there is no procedure {strays[0]!r}: choose {', '.join(PROCEDURES)}")
    chosen = {name: PROCEDURES[name].build(problem, k) for name in names}
    distinct = list(dict.fromkeys(chosen.values()))

    @cache
    def regret(procedure: Procedure) -> Regret:
        def report(done: float, total: float) -> None:
            if progress:
                progress(distinct.index(procedure) + done / total, len(distinct))

        own = sequence[k - procedure.k :]
        return expected_regret(procedure, own, runs=runs, seed=seed, progress=report)

    entries = []
    for name, procedure in chosen.items():
        bounds = [(float(each.upper[-1]), each.source) for each in procedure.guarantees(rounds)]
        bound = min(bounds) if bounds else (None, None)
        entries.append(Entry(name, PROCEDURES[name].source, procedure, regret(procedure), *bound))
    envelopes = tuple(envelope(problem, sequence[k - order :], order) for order in range(1, k + 1))
    return Assessment(problem, sequence, rounds, envelopes, (*entries,), (*hypotheses(problem),))


def hypotheses(problem: Problem) -> Iterator[Hypotheses]:
    """Which of the thesis's results apply to a problem, and why."""
    seen, noisy = "the states are observed", "the states are not observed"
    yield Hypotheses("Theorem 1", True, "the observation laws are linearly independent")
    yield Hypotheses("(17), (18)", problem.observed, seen if problem.observed else noisy)
    mixed = f"{seen}, and actions are mixed" if problem.observed else noisy
    yield Hypotheses("Proposition, (21)", problem.observed, mixed)
    covariances = {
        25: "every covariance of the estimator is nonsingular",
        26: "the estimator sums to 1, with covariances of rank 1",
    }
    for theorem, number in (("Theorem 2", 25), ("Theorem 3", 26)):
        if problem.m != 2:
            yield Hypotheses(theorem, False, f"it needs two states, not {problem.m}")
        elif problem.observed:
            yield Hypotheses(theorem, False, "it needs noisy observations")
        elif not problem.is_lower_boundary:
            yield Hypotheses(theorem, False, "an action is off the lower boundary of the hull")
        elif problem.nondegeneracy == number:
            yield Hypotheses(theorem, True, f"({number}): {covariances[number]}")
        else:
            yield Hypotheses(theorem, False, f"it needs ({number}): {covariances[number]}")

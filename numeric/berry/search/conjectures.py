"""Conjectures about Δ_N: the four that ship, and users' own."""

import re
import runpy
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from numeric.berry.search.terms import Comparison, N, Term, delta, left, previous_delta, right
from numeric.errors import InputError

# The arms' quantities whose order every search can impose, rather than test case by case.
ORDERED = ("observations", "mean")
DELTAS = {"delta", "previous_delta"}


@dataclass(frozen=True, eq=False)
class Conjecture:
    """For two priors on one measure, the hypotheses in `given` imply `claim`.

    >>> print(Conjecture("bounded", given=[N >= 2], claim=delta <= 1 - left.mean))
    N >= 2 gives delta <= 1 - left.mean
    """

    name: str
    claim: Comparison
    given: Sequence[Comparison] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not re.fullmatch(r"\w[\w.-]{0,59}", self.name):
            raise InputError(
                f"a conjecture's name is up to 60 letters, digits, '.' and '-', not {self.name!r}"
            )
        if not isinstance(self.given, list | tuple):
            raise InputError("`given` is a list of comparisons, such as [N >= 2]")
        for part in (*self.given, self.claim):
            if not isinstance(part, Comparison):
                raise InputError(f"expected a comparison such as delta >= 0, not {part!r}")
        if self.claim.symbol not in (">=", "<="):
            raise InputError("write the claim with >= or <=: a sweep counts equality as a zero")
        for hypothesis in self.given:
            if hypothesis.difference.names & DELTAS:
                raise InputError(f"a hypothesis may speak of N and the priors only: {hypothesis}")

    def __str__(self) -> str:
        hypotheses = " and ".join(map(str, self.given))
        verb = "gives" if len(self.given) == 1 else "give"
        return f"{hypotheses} {verb} {self.claim}" if self.given else str(self.claim)

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "given": list(map(str, self.given)), "claim": str(self.claim)}

    @property
    def margin(self) -> Term:
        """The claim's larger side minus its smaller: negative at a counterexample."""
        difference = self.claim.difference
        return difference if self.claim.symbol == ">=" else Term(f"-({difference})")

    @property
    def looks_back(self) -> bool:
        return "previous_delta" in self.margin.names

    def admits(self, horizon: int) -> bool:
        """Whether the hypotheses on N alone hold."""
        on_horizon = (each for each in self.given if each.difference.names <= {"N"})
        return all(is_true(each, SimpleNamespace(N=horizon)) for each in on_horizon)

    def order(self, quantity: str) -> set[int]:
        """The signs of the right arm's quantity minus the left's that the hypotheses allow."""
        return {-1, 0, 1}.intersection(*filter(None, (h.order_of(quantity) for h in self.given)))

    @property
    def other_hypotheses(self) -> list[Comparison]:
        """Those that neither `admits` nor `order` covers."""
        on_priors = (each for each in self.given if each.difference.names - {"N"})
        return [each for each in on_priors if not any(map(each.order_of, ORDERED))]


def is_true(comparison: Comparison, scope: object) -> bool:
    difference = comparison.difference.evaluate(scope)
    return (difference > 0) - (difference < 0) in comparison.signs


_less_observed = right.observations <= left.observations
_equal_means = [_less_observed, right.mean == left.mean, N >= 2]

BERRY = Conjecture("berry", given=[_less_observed, right.mean >= left.mean], claim=delta >= 0)
VARIANCE_BOUND = Conjecture(
    "variance-bound", given=_equal_means, claim=delta >= right.variance - left.variance
)
# These two are false. They are the controls that every method of search must refute unaided.
MYOPIC = Conjecture("myopic", given=[right.mean >= left.mean], claim=delta >= 0)
MONOTONE_HORIZON = Conjecture("monotone-horizon", given=_equal_means, claim=delta >= previous_delta)

BUILT_IN = {each.name: each for each in (BERRY, VARIANCE_BOUND, MYOPIC, MONOTONE_HORIZON)}


def find_conjecture(target: str | Path) -> Conjecture:
    """A built-in conjecture by name, or the one that a Python file defines. The file is run."""
    path = Path(target)
    if path.suffix.lower() != ".py":
        if (name := str(target).lower()) not in BUILT_IN:
            raise InputError(
                f"there is no conjecture {str(target)!r}: "
                f"choose {', '.join(BUILT_IN)}, or a .py file that defines one"
            )
        return BUILT_IN[name]
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    try:
        with redirect_stdout(sys.stderr):  # standard output is kept for results
            names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise InputError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from None
    found = {each for each in names.values() if isinstance(each, Conjecture)}
    if len(own := found - set(BUILT_IN.values())) != 1:
        raise InputError(f"{path} must assign one Conjecture to a name, and it has {len(own)}")
    return own.pop()

"""One case of a conjecture, and its margin in exact or ball arithmetic."""

import math
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, NamedTuple, Self

from flint import arb, ctx

from numeric.berry.enclosure import Enclosure
from numeric.berry.engine import solve
from numeric.berry.priors import Measure, Prior
from numeric.berry.search.balls import nearest_float
from numeric.berry.search.conjectures import Conjecture, is_true
from numeric.berry.sequences import as_ball


class Case(NamedTuple):
    """A horizon and two priors on one measure, as the text that `banditproof delta` reads."""

    horizon: int
    right: str
    left: str
    measure: str = "beta"

    @classmethod
    def of(cls, horizon: int, right: Prior, left: Prior) -> Self:
        return cls(horizon, str(right), str(left), str(right.measure))

    @property
    def priors(self) -> tuple[Prior, Prior]:
        measure = Measure.parse(self.measure)
        return Prior.parse(self.right, measure), Prior.parse(self.left, measure)

    @property
    def size(self) -> float:
        """Roughly the bits that it takes to write down, with one for each pull."""
        right, left = self.priors
        numbers = [right.successes, right.failures, left.successes, left.failures]
        numbers += [number for atom in right.measure.atoms for number in atom]
        heights = (abs(number.numerator) + number.denominator**2 for number in numbers)
        return self.horizon + math.log2(math.prod(heights))

    def __str__(self) -> str:
        on = "" if self.measure == "beta" else f" on {self.measure}"
        return f"Δ_{self.horizon}({self.right}; {self.left}){on}"


def smallest_first(case: Case) -> tuple[float, Case]:
    return case.size, case


@dataclass(frozen=True)
class Witness:
    """A case with proved bounds on its margin and, if it was solved on its own, on its Δ_N."""

    case: Case
    margin: Enclosure
    delta: Enclosure | None = None

    @property
    def relative_margin(self) -> float:
        """The margin over |Eρ − Eλ| + |Var ρ − Var λ|, which is |Δ_2| if the means are equal."""
        right, left = self.case.priors
        scale = abs(right.mean - left.mean) + abs(right.variance - left.variance)
        return nearest_float(self.margin.midpoint / scale) if scale else math.inf


def meets(conjecture: Conjecture, horizon: int, right: Prior, left: Prior) -> bool:
    scope = SimpleNamespace(N=horizon, right=right, left=left)
    return all(is_true(hypothesis, scope) for hypothesis in conjecture.given)


def examine(conjecture: Conjecture, case: Case, digits: int | None = None) -> Witness:
    """The margin with Δ to `digits` digits, or exactly if none are given or they leave it open.

    >>> from numeric.berry.search import MYOPIC
    >>> examine(MYOPIC, Case(4, "4,3", "1,1")).margin
    -1/42
    """
    right, left = case.priors

    def delta(horizon: int) -> Enclosure:
        if not horizon or right == left:
            return Enclosure.around(Fraction(0))
        return solve(horizon, right, left, exact=digits is None, digits=digits).delta

    deltas = {"delta": delta(case.horizon)}
    if conjecture.looks_back:
        deltas["previous_delta"] = delta(case.horizon - 1)
    scope = {"N": case.horizon, "right": right, "left": left}
    if digits is None or not any(each.radius for each in deltas.values()):
        scope |= {name: each.lower for name, each in deltas.items()}
        margin = Enclosure.around(conjecture.margin.evaluate(SimpleNamespace(**scope)))
        return Witness(case, margin, deltas["delta"])
    with ctx.workdps(digits + 20):
        ball = conjecture.margin.evaluate(SimpleNamespace(**scope, **deltas), _ball)
    if not ball.is_finite() or ball.contains(0):
        return examine(conjecture, case)
    margin = Enclosure.around(_fraction(ball.mid()), _fraction(ball.rad()))
    return Witness(case, margin, deltas["delta"])


def _ball(value: Any) -> arb:
    if isinstance(value, Enclosure):
        return as_ball(value.lower).union(as_ball(value.upper))
    return as_ball(Fraction(value))


def _fraction(point: arb) -> Fraction:
    mantissa, power = point.man_exp()
    return int(mantissa) * Fraction(2) ** int(power)

"""Certify a regret bound over all sequences of states, and measure how tight it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from numeric.compound import extremes
from numeric.compound.arithmetic import Number
from numeric.compound.extremes import Extremes
from numeric.compound.online import Guarantee
from numeric.compound.regret import Procedure
from symbolic.balls import ball_sign
from verify.outcomes import Evidence, Outcome, Plot, Series, fails, holds, undecided

_METHOD = "dynamic programming over all sequences, in rationals and balls"


@dataclass(frozen=True)
class Trial:
    """A procedure, to be held to its own guarantee or to another `promise`."""

    label: str
    procedure: Procedure
    rounds: int
    promise: Guarantee | None = None


def guarantee_of(procedure: Procedure, source: str, rounds: int) -> Guarantee:
    (found,) = (each for each in procedure.guarantees(rounds, exact=True) if each.source == source)
    return found


def certify(
    source: str, trials: list[Trial], *, upper: Fraction | int = 1, lower: Fraction | int = 1
) -> Iterator[Outcome]:
    """Each trial keeps the bounds named `source`, times `upper` and `lower`. The first is drawn."""
    for trial in trials:
        guarantee = trial.promise or guarantee_of(trial.procedure, source, trial.rounds)
        found = extremes(trial.procedure, trial.rounds, exact=True)
        plots = [_plot(trial, guarantee, found)] if trial is trials[0] else []
        yield _side(trial, "worst", found, guarantee.upper, upper).adding(plots=plots)
        if guarantee.lower is not None:
            yield _side(trial, "best", found, guarantee.lower, lower)


def _side(trial: Trial, side: str, found: Extremes, bounds: Any, share: Fraction | int) -> Outcome:
    scope, ratios = f"{trial.label}, N ≤ {trial.rounds}", []
    for rounds, (regret, whole) in enumerate(
        zip(getattr(found, side).regrets, bounds, strict=True), 1
    ):
        bound = _ball(whole) * _ball(share)
        sign = ball_sign(bound - _ball(regret) if side == "worst" else _ball(regret) - bound)
        if sign is None:
            return undecided(f"{trial.label}: the regret touches its bound at N = {rounds}")
        if sign < 0:
            states = getattr(extremes(trial.procedure, rounds, exact=True), side).states
            witness = {"problem": trial.label, "N": rounds, "states": "".join(map(str, states))}
            witness |= {"regret": regret, "bound": bound.str(8)}
            return fails(Evidence.CERTIFIED, method=_METHOD, scope=scope, witness=witness)
        ratios.append(float(regret) / float(whole))
    at = ratios.index(max(ratios)) + 1
    figure = f"{ratios[at - 1]:z.3f} at its tightest, N = {at}"
    figure += f"; {ratios[-1]:z.3f} at N = {trial.rounds}" * (at < trial.rounds)
    figures = {f"{side} regret/bound ({trial.label})": figure}
    return holds(Evidence.CERTIFIED, method=_METHOD, scope=scope, figures=figures)


def _ball(value: Number) -> arb:
    return value if isinstance(value, arb) else arb(fmpq(value.numerator, value.denominator))


def _plot(trial: Trial, guarantee: Guarantee, found: Extremes) -> Plot:
    rounds = range(1, trial.rounds + 1)
    # An odd stride, since the extremes depend on the parity of N.
    kept = slice(None, None, 1 + trial.rounds // 160 * 2)
    series = [
        Series.of("upper bound", rounds[kept], guarantee.upper[kept], "dashed"),
        Series.of("worst sequence", rounds[kept], found.worst.regrets[kept]),
        Series.of("best sequence", rounds[kept], found.best.regrets[kept]),
    ]
    if guarantee.lower is not None:
        series.append(Series.of("lower bound", rounds[kept], guarantee.lower[kept], "dashed"))
    title = f"{guarantee.source}: {trial.label}"
    return Plot(title=title, x_label="rounds N", y_label="expected regret", series=(*series,))

"""Enclosures of Δ_N and W_N from one pass of the kernel. docs/delta.md proves their radii."""

import math
from fractions import Fraction

import numpy as np

from numeric.berry.band.columns import Floats
from numeric.berry.band.kernel import TIE, TOLERANCE
from numeric.berry.band.lanes import WIDTH
from numeric.berry.band.means import Chances, chances
from numeric.berry.band.tiles import SIZE, Sheet, run_pass
from numeric.berry.enclosure import UNIT_ROUNDOFF, Enclosure
from numeric.berry.priors import Prior
from numeric.cores import core_count

# The most by which one state can miss recursion (12): a dropped gap, a sign taken for granted,
# the tables, and rounding.
STATE_ERROR = Fraction(TOLERANCE + (TIE + 9 * UNIT_ROUNDOFF) + (24 + 15) * UNIT_ROUNDOFF)


def delta_radius(pulls_left: int) -> Fraction:
    """Bounds the error of gap + (p − q), evaluated in float64, at any state."""
    return STATE_ERROR * pulls_left * (pulls_left + 1) / 2


def value_radius(horizon: int) -> Fraction:
    """The radii of the Δ that are summed, and the error of the probabilities that weigh them."""
    return delta_radius(horizon) * (horizon + 2) / 3 + STATE_ERROR * horizon**2


def enclose(
    horizon: int, right: Prior, left: Prior, threads: int | None = None
) -> tuple[Enclosure, Enclosure]:
    """Δ_N and W_N. W_N is the worth of always pulling left, plus each Δ⁺ passed up on the way."""
    p, q = chances(right, horizon), chances(left, horizon)
    gaps = _left_only_gaps(p, q, threads or core_count())

    reached = np.ones(1)
    value = horizon * Fraction(q.win[0, 0])
    for b in range(horizon):
        win, loss = q.win[b, : b + 1], q.loss[b, : b + 1]
        deltas = gaps[b, : b + 1] + (p.win[0, 0] - win)
        value += Fraction(math.fsum((reached * deltas)[deltas > 0].tolist()))
        reached = np.append(reached * loss, 0) + np.append(0, reached * win)
    delta = Fraction(gaps[0, 0] + (p.win[0, 0] - q.win[0, 0]))
    return (
        Enclosure.around(delta, delta_radius(horizon)),
        Enclosure.around(value, value_radius(horizon)),
    )


def _left_only_gaps(right: Chances, left: Chances, threads: int) -> Floats:
    """gaps[b, t] for the states with no right pull, and t successes in b left pulls."""
    horizon = len(right.win)
    gaps = np.zeros((horizon, horizon + WIDTH))
    wanted = np.zeros((horizon, horizon), bool)
    wanted[0] = True

    def visit(sheet: Sheet) -> None:
        _, b, low, _, _, high, _ = sheet.columns.records.T
        gaps[b[low < high], sheet.t : sheet.t + WIDTH] = sheet.columns.gaps.reshape(-1, WIDTH)

    # Larger tiles copy fewer edges, but a short pass needs enough of them to share out.
    run_pass(right, left, wanted, visit, threads, SIZE if horizon < 12 * SIZE else 3 * SIZE // 2)
    return gaps

"""Enclosures of Δ_N and W_N from one pass of the kernel. docs/delta.md proves their radii."""

import math
from fractions import Fraction

import numpy as np

from numeric.berry.band.kernel import TOLERANCE, Floats
from numeric.berry.band.means import MEAN_ERROR, mean_table
from numeric.berry.band.tiles import Strip, run_pass
from numeric.berry.enclosure import Enclosure
from numeric.berry.priors import Prior
from numeric.cores import core_count

_UNIT_ROUNDOFF = Fraction(1, 2**53)
# The most by which one state can miss recursion (12): pruning, the tables, and rounding.
STATE_ERROR = Fraction(TOLERANCE) + 7 * MEAN_ERROR + 16 * _UNIT_ROUNDOFF


def delta_radius(pulls_left: int) -> Fraction:
    """Bounds the error of gap + (p − q), evaluated in float64, at any state."""
    return STATE_ERROR * pulls_left * (pulls_left + 1) / 2


def enclose(
    horizon: int, right: Prior, left: Prior, threads: int | None = None
) -> tuple[Enclosure, Enclosure]:
    """Δ_N and W_N. W_N is the worth of always pulling left, plus each Δ⁺ passed up on the way."""
    tables = mean_table(right, horizon), mean_table(left, horizon)
    deltas = _left_only_gaps(horizon, right, left, threads or core_count())
    p, q = tables[0][0, 0], tables[1][:, :horizon]
    deltas += p - q

    chances = np.ones(1)
    forgone = []
    for b in range(horizon):
        forgone.append(math.fsum(chances * np.maximum(deltas[b, : b + 1], 0)))
        wins = chances * q[b, : b + 1]
        chances = np.append(chances - wins, 0) + np.append(0, wins)
    value = horizon * Fraction(q[0, 0]) + sum(map(Fraction, forgone))
    return (
        Enclosure.around(Fraction(deltas[0, 0]), delta_radius(horizon)),
        Enclosure.around(value, _value_radius(horizon)),
    )


def _value_radius(horizon: int) -> Fraction:
    """The radii of the Δ that are summed, and the error of the chances that weigh them."""
    return delta_radius(horizon) * (horizon + 2) / 3 + STATE_ERROR * horizon**2


def _left_only_gaps(horizon: int, right: Prior, left: Prior, threads: int) -> Floats:
    """gaps[b, t] for the states with no right pull, and t successes in b left pulls."""
    found = np.zeros((horizon, horizon))

    def visit(strip: Strip) -> None:
        if strip.first == 0 and not strip.swapped:
            low, high, offset = strip.rows[strip.slot, 0]
            high = max(low, min(high, strip.b + 1))
            found[strip.b, low:high] = strip.gaps[strip.slot, offset + low : offset + high]

    run_pass(horizon, right, left, visit, threads)
    return found

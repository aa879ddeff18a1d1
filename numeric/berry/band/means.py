"""An arm's chances to win and to lose, in float64, each with a relative error below 4·2^-53."""

from typing import NamedTuple

import numpy as np
from flint import ctx

from numeric.berry.band.columns import Floats, aligned
from numeric.berry.band.lanes import WIDTH
from numeric.berry.priors import Prior
from numeric.berry.sequences import accurate_balls


class Chances(NamedTuple):
    """`win[n, s]` is the mean after s successes in n pulls, and `loss[n, s]` is 1 minus it."""

    win: Floats
    loss: Floats


def chances(prior: Prior, horizon: int) -> Chances:
    """The tables for n < horizon.

    Padding always wins, and a state of probability 0 has even chances. Both keep each mean the
    average of its two successors, which is all that the kernel assumes.
    """
    width = (horizon // WIDTH + 2) * WIDTH
    tables = Chances(*aligned(2 * horizon * width).reshape(2, horizon, width))
    tables.win[:] = 1
    (_fill_beta if prior.is_beta else _fill_finite)(tables, prior, horizon)
    return tables


def _fill_beta(tables: Chances, prior: Prior, horizon: int) -> None:
    counts = np.arange(float(horizon))
    unit = prior.successes.denominator * prior.failures.denominator
    wins, losses = int(prior.successes * unit), int(prior.failures * unit)
    for n in range(horizon):
        total = wins + losses + n * unit  # Python rounds a quotient of integers correctly
        seen = counts[: n + 1] * (unit / total if n else 0)
        tables.win[n, : n + 1] = wins / total + seen
        tables.loss[n, : n + 1] = losses / total + seen[::-1]


def _fill_finite(tables: Chances, prior: Prior, horizon: int) -> None:
    with ctx.workprec(128):
        longer = np.array(accurate_balls(prior, horizon, 64), dtype=object)
        for n in reversed(range(horizon)):
            shorter = longer[1:] + longer[:-1]
            for table, outcome in (tables.win, longer[1:]), (tables.loss, longer[:-1]):
                table[n, : n + 1] = np.nan_to_num((outcome / shorter).astype(float), nan=0.5)
            longer = shorter

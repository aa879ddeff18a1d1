"""Tables of posterior means in float64, each within MEAN_ERROR of the truth."""

from fractions import Fraction

import numpy as np
from flint import ctx

from numeric.berry.band.kernel import Floats
from numeric.berry.band.lanes import WIDTH
from numeric.berry.priors import Prior
from numeric.berry.sequences import accurate_balls

MEAN_ERROR = Fraction(4, 2**53)


def padded(length: int) -> int:
    return -(-length // WIDTH) * WIDTH


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that start on a cache line, and take no memory until they are written."""
    size = int(np.prod(shape))
    raw = np.zeros(size + WIDTH)
    start = -raw.ctypes.data // 8 % WIDTH
    return raw[start : start + size].reshape(shape)


def mean_table(prior: Prior, horizon: int) -> Floats:
    """table[n, s] is the mean after s successes in n pulls, for n < horizon.

    The padding is 1 and a state of probability 0 gets 1/2. Both keep each mean the average of
    its two successors, which is all that the kernel assumes.
    """
    table = aligned_zeros(horizon, padded(horizon) + WIDTH)
    table[:] = 1
    if prior.is_beta:
        table[0, 0] = prior.mean
        for n in range(1, horizon):
            step = 1 / (prior.observations + n)
            table[n, : n + 1] = float(prior.successes * step) + np.arange(n + 1) * float(step)
        return table
    with ctx.workprec(128):
        longer = np.array(accurate_balls(prior, horizon, 64), dtype=object)
        for n in reversed(range(horizon)):
            shorter = longer[1:] + longer[:-1]
            table[n, : n + 1] = np.nan_to_num((longer[1:] / shorter).astype(float), nan=0.5)
            longer = shorter
    return table

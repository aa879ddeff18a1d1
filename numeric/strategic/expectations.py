"""H_t(x) = E φ(Y_1) of (5.3) and its derivatives, in closed form for one test function.

φ(x) = (5·exp(−|x|) − 4·exp(−2|x|) + exp(−3|x|))/2 is even, has four bounded derivatives and falls
strictly in |x|. Each exponential integrates against the transition density of Lemma 5.1.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_ndtr, ndtr

from numeric.errors import InputError

Array: TypeAlias = NDArray[Any]

# The weight of exp(−k|x|) in φ, for each k.
WEIGHTS = {1: 2.5, 2: -2.0, 3: 0.5}
# The closed form has a removable singularity at 2α = k, near which it loses digits.
_NEAREST = 1e-4
# So short a time that H is φ to the last bit, which spares a division by zero.
_INSTANT = 1e-300


class Jet(NamedTuple):
    value: Array
    slope: Array
    curvature: Array


def expectation(x: ArrayLike, tau: ArrayLike, alpha: float, sigma: float = 1) -> Jet:
    """E φ(X) and its x-derivatives, where dX = α·sgn(X) ds + σ dB runs from x for the time τ.

    >>> [round(float(part), 6) for part in expectation(0, 0, alpha=0.3)]
    [1.0, 0.0, -1.0]
    """
    # X/σ has unit variance, so α, x and each k are rescaled.
    alpha, r, tau = alpha / sigma, np.abs(x) / sigma, np.maximum(tau, _INSTANT)
    root = np.sqrt(tau)
    tail = ndtr(-(r + alpha * tau) / root)
    value = slope = curvature = np.zeros_like(tail)
    for unscaled, weight in WEIGHTS.items():
        k = unscaled * sigma
        if abs(2 * alpha - k) < _NEAREST:
            raise InputError(f"the closed form of H cannot take 2α/σ² so near {unscaled}")
        growth, drift = k * tau * (k / 2 - alpha), (alpha - k) * tau
        direct = np.exp(growth - k * r + log_ndtr((drift + r) / root))
        mirrored = np.exp(growth + (k - 2 * alpha) * r + log_ndtr((drift - r) / root))
        both = direct + mirrored
        value = value + weight * (both - 2 * alpha * (mirrored - tail) / (2 * alpha - k))
        slope = slope + weight * k * (mirrored - direct)
        curvature = curvature + weight * k * (k * both - 2 * alpha * mirrored)
    return Jet(value, np.sign(x) * slope / sigma, curvature / sigma**2)

"""The Bandit distribution's density, tails and quantiles in double precision, on arrays.

The printed density overflows, underflows and cancels in doubles. Here a value is a sum of terms
factor·exp(exponent), and the few points where doubles cannot give eleven digits go to balls.
Throughout, u = |y − c|, d = |β − c| and w = u − d − α. The near side of c is the one with β.
Masks are multiplied in, as `np.where` stalls on unsorted data.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import wraps
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import arb, arb_poly, ctx
from numpy.typing import NDArray
from scipy import special
from scipy.optimize.elementwise import find_root

from numeric.strategic import enclosures

Array: TypeAlias = NDArray[Any]

_BLOCK = 16_000
# Out here even the logarithms have overflowed.
_FARTHEST = 1e160
_NORMAL_PEAK = 1 / math.sqrt(2 * math.pi)


class _Terms(NamedTuple):
    """factor·exp(exponent) + boundary·exp(decay), where the second is often absent."""

    factor: Array
    exponent: Array
    boundary: Array
    decay: Array

    def value(self) -> Array:
        total: Array = self.factor * np.exp(self.exponent)
        return total + self.boundary * np.exp(self.decay) if self.boundary.any() else total

    def log(self) -> Array:
        decay = np.where(self.boundary == 0, -np.inf, self.decay)
        top = np.maximum(self.exponent, decay).clip(np.finfo(float).min)
        scaled = _Terms(self.factor, self.exponent - top, self.boundary, decay - top)
        return np.asarray(top + np.log(scaled.value()))


def _shrunk(parameter: Array) -> Array:
    """scipy repeats a parameter for every point. One copy is less work."""
    return parameter[:1] if (parameter == parameter[0]).all() else parameter


def _in_blocks(function: Callable[..., Array]) -> Callable[..., Array]:
    """Work through large arrays in pieces whose temporaries stay in the processor's cache."""

    @wraps(function)
    def blockwise(*arguments: Array) -> Array:
        arrays = np.broadcast_arrays(*(np.asarray(argument, float) for argument in arguments))
        points, *shape = (array.reshape(-1) for array in arrays)
        result = np.empty(points.size)
        with np.errstate(under="ignore", over="ignore", divide="ignore"):
            for start in range(0, result.size, _BLOCK):
                piece = slice(start, start + _BLOCK)
                result[piece] = function(points[piece], *(_shrunk(each[piece]) for each in shape))
        return result.reshape(arrays[0].shape)

    return blockwise


def _geometry(y: Array, alpha: Array, beta: Array, c: Array) -> tuple[Array, ...]:
    """u, d, w, whether y is on the near side, the Gaussian term's exponent, and a second one.

    The second is how far the exponent of the paths that touch c lies below the first.
    """
    y, side, d = y.clip(-_FARTHEST, _FARTHEST), 2.0 * (beta > c) - 1, abs(beta - c)
    offset = side * (y - c)
    # On the near side u − d is ±(y − β), which loses nothing when c is far away.
    w = np.maximum(side * (y - beta), -offset - d) - alpha
    exponent = 2 * d * np.minimum(offset, 0) - 0.5 * w * w
    return abs(offset), d, w, offset > 0, exponent, -2 * d * np.maximum(offset, 0)


def _fit_mills(degree: int = 22) -> list[float]:
    """(x + 5)·Φ(−x)·exp(x²/2) as a polynomial in (x − 5)/(x + 5), by Chebyshev interpolation."""
    with ctx.workprec(200):
        nodes = [(arb(2 * k + 1) / (2 * degree + 2)).cos_pi() for k in range(degree + 1)]
        points = (5 * (1 + t) / (1 - t) for t in nodes)
        values = [(x + 5) * enclosures.normal_cdf(-x) * (x * x / 2).exp() for x in points]
        return [float(term) for term in reversed(arb_poly.interpolate(nodes, values).coeffs())]


_MILLS = _fit_mills()


def _mills(x: Array) -> Array:
    """Φ(−x)·exp(x²/2) for x ≥ 0, and (Φ(−x) − 1)·exp(x²/2) for x < 0.

    scipy's erfcx branches a hundred ways, and would take most of the time.
    """
    size = abs(x)
    shifted = size + 5
    return np.asarray(np.copysign(_horner(_MILLS, (size - 5) / shifted) / shifted, x))


def _horner(coefficients: Sequence[float], t: Array) -> Array:
    total = coefficients[0] * t + coefficients[1]
    for coefficient in coefficients[2:]:
        total *= t
        total += coefficient
    return total


def _density(y: Array, alpha: Array, beta: Array, c: Array) -> _Terms:
    u, d, _, _, exponent, touching = _geometry(y, alpha, beta, c)
    x, share, steep = u + d + alpha, np.exp(touching), alpha > 25
    factor = x if steep.all() else _NORMAL_PEAK - alpha * share * _mills(x)
    # The two parts can agree to one part in α². Mills' series then gives their difference.
    if steep.any():
        far = np.maximum(x, 25)
        series = _horner([135135, -10395, 945, -105, 15, -3, 1, 0], 1 / (far * far))
        rest = series + (u + d) * (1 - series) / far
        factor = np.where(steep, _NORMAL_PEAK * (share * rest - np.expm1(touching)), factor)
    negative = x < 0
    return _Terms(factor, exponent, -alpha * negative, 2 * alpha * u * negative)


def _tail(y: Array, alpha: Array, beta: Array, c: Array) -> tuple[_Terms, Array]:
    """One of the two tails at y, never above 3/4, and whether it is the upper one.

    These are the closed forms of `enclosures.cdf`, arranged so that at most two bits cancel.
    """
    u, d, w, near, exponent, touching = _geometry(y, alpha, beta, c)
    inward = near & (w < 0)
    first, second = 0.5 - inward, 0.5 - (near ^ inward)
    ahead, behind = u + d + alpha, u + d - alpha
    touched = first * _mills(ahead) + second * _mills(behind)
    factor = near * _mills(abs(w)) + np.exp(touching) * touched
    pulled, pushed = ahead < 0, behind < 0
    boundary, decay = first * pulled + second * pushed, 2 * alpha * (u * pulled - d * pushed)
    return _Terms(factor, exponent, boundary, decay), (beta > c) ^ ~near ^ inward


@_in_blocks
def pdf(y: Array, alpha: Array, beta: Array, c: Array) -> Array:
    return _density(y, alpha, beta, c).value()


@_in_blocks
def logpdf(y: Array, alpha: Array, beta: Array, c: Array) -> Array:
    result = _density(y, alpha, beta, c).log()
    at_zero = abs(result) < 1e-3 + 1e-4 * np.minimum(abs(alpha), 100)
    _redo(result, at_zero, lambda *point: enclosures.pdf(*point).log(), y, alpha, beta, c)
    return result


@_in_blocks
def cdf(y: Array, alpha: Array, beta: Array, c: Array) -> Array:
    tail, upper = _tail(y, alpha, beta, c)
    return np.asarray(abs(upper - tail.value()))


@_in_blocks
def logcdf(y: Array, alpha: Array, beta: Array, c: Array) -> Array:
    tail, upper = _tail(y, alpha, beta, c)
    return np.where(upper, np.log1p(-tail.value()), tail.log())


@_in_blocks
def ppf(q: Array, alpha: Array, beta: Array, c: Array) -> Array:
    side = np.where(q > 0.5, -1, 1)
    tail = np.minimum(q, 1 - q)
    target, shape = np.log(tail), (alpha, side * beta, side * c)
    # The drift moves a path by at most |α|, so each quantile lies within that of the normal one.
    normal, reach = side * beta + special.ndtri(tail), abs(alpha) + 0.1 + 1e-15 * abs(beta)
    y: Array = find_root(
        lambda y, target, *shape: logcdf(y, *shape) - target,
        (normal - reach, normal + reach),
        args=(target, *shape),
        tolerances={"xatol": 1e-18, "xrtol": 1e-14},
    ).x
    # A relative error e in the tail moves y by e·tail/pdf: too much near 0 and between two humps.
    error = 1e-15 * (1 - target + np.minimum(abs(alpha), abs(beta - c)) * np.sqrt(-2 * target))
    doubtful = 5e-12 * abs(y) * np.exp(_density(y, *shape).log() - target) < error
    y *= side
    _redo(y, doubtful, enclosures.ppf, q, alpha, beta, c)
    return y


def _redo(result: Array, where: Array, enclose: Callable[..., arb], *arguments: Array) -> None:
    """Replace the chosen entries by ones found in balls. Repeated points are done once."""
    if not where.any():
        return

    def rounded(point: Array) -> float:
        exact = [Fraction(value) for value in point]
        return float(enclosures.refine(lambda: enclose(*exact), 56, negligible=arb(2) ** -1080))

    chosen = np.column_stack([argument[where] for argument in np.broadcast_arrays(*arguments)])
    points, places = np.unique(chosen, axis=0, return_inverse=True)
    result[where] = np.array([rounded(point) for point in points])[places]

"""The Bandit distribution as a scipy.stats distribution."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special, stats
from scipy.stats._distn_infrastructure import _ShapeInfo

from numeric.errors import InputError
from numeric.strategic import doubles
from numeric.strategic.doubles import Array

LIMITS = {"alpha": 1e6, "beta": 1e12, "c": 1e12}


def _expect(function: Callable[[Array], Array], alpha: float, start: float) -> float:
    """E function(η − β) where c − β = start, by Gauss–Legendre panels on the spike and humps."""
    d = abs(start)
    spike = np.linspace(0, 60 / max(abs(alpha), 3), 41)
    hump = np.maximum(d + alpha + np.arange(-20, 21), 0)
    edges = np.union1d(spike, hump)[:, None]
    nodes, weights = special.roots_legendre(16)
    half = np.diff(edges, axis=0) / 2
    u = edges[:-1] + half * (1 + nodes)
    sides = (function(y) * doubles.pdf(y, alpha, 0, start) for y in (start + u, start - u))
    return float(np.sum(half * weights * sum(sides)))


def _summary(alpha: float, beta: float, c: float) -> tuple[float, float, float, float]:
    def moment(order: int, about: float) -> float:
        return _expect(lambda y: np.prod([y - about] * order, axis=0), alpha, c - beta)

    shift = moment(1, 0)
    second, third, fourth = (moment(order, shift) for order in (2, 3, 4))
    return beta + shift, second, third / second**1.5, fourth / second**2 - 3


def _raw_moment(order: int, alpha: float, beta: float, c: float) -> float:
    return _expect(lambda y: (y + beta) ** order, alpha, c - beta)


class BanditDistribution(stats.rv_continuous):  # type: ignore[misc]
    """B(α, β, c): the law at time 1 of dY = α·sgn(Y − c) dt + dB, started at β.

    It is a spike at c for α < 0, has two humps for large α, and is N(β, 1) for α = 0.

    >>> print(f"{bandit.pdf(10, 30, 0, 0):.10e}  {bandit(-0.2, 0, 0).isf(0.025):.10f}")
    1.3828201978e-88  1.7951677048
    """

    def _shape_info(self) -> list[Any]:
        return [_ShapeInfo(name, False, (-most, most)) for name, most in LIMITS.items()]

    def _argcheck(self, *shape: Array) -> Any:
        for (name, most), values in zip(LIMITS.items(), shape, strict=True):
            flat = np.ravel(values)
            if (wrong := flat[~(abs(flat) <= most)]).size:
                raise InputError(f"{name} must lie within ±{most:g}, not {wrong[0]}")
        return np.ones(np.broadcast(*shape).shape, bool)

    def _pdf(self, y: Array, alpha: Array, beta: Array, c: Array) -> Array:
        return doubles.pdf(y, alpha, beta, c)

    def _logpdf(self, y: Array, alpha: Array, beta: Array, c: Array) -> Array:
        return doubles.logpdf(y, alpha, beta, c)

    def _cdf(self, y: Array, alpha: Array, beta: Array, c: Array) -> Array:
        return doubles.cdf(y, alpha, beta, c)

    def _logcdf(self, y: Array, alpha: Array, beta: Array, c: Array) -> Array:
        return doubles.logcdf(y, alpha, beta, c)

    def _sf(self, y: Array, alpha: Array, beta: Array, c: Array) -> Array:
        return doubles.cdf(-y, alpha, -beta, -c)

    def _logsf(self, y: Array, alpha: Array, beta: Array, c: Array) -> Array:
        return doubles.logcdf(-y, alpha, -beta, -c)

    def _ppf(self, q: Array, alpha: Array, beta: Array, c: Array) -> Array:
        return doubles.ppf(q, alpha, beta, c)

    def _isf(self, q: Array, alpha: Array, beta: Array, c: Array) -> Array:
        return -doubles.ppf(q, alpha, -beta, -c)

    def _rvs(
        self, alpha: Array, beta: Array, c: Array, size: Any = None, random_state: Any = None
    ) -> Array:
        """|Y − c| is a reflected Brownian motion with drift. Once it hits 0, the side is fair."""
        end = alpha + random_state.standard_normal(size)
        lowest = (end - np.sqrt(end**2 + 2 * random_state.standard_exponential(size))) / 2
        side = np.where(random_state.uniform(size=size) < 0.5, -1, 1)
        untouched = beta + np.sign(beta - c) * end
        touched = c + side * (end - lowest)
        return np.asarray(np.where(abs(beta - c) + lowest > 0, untouched, touched))

    def _stats(self, alpha: Array, beta: Array, c: Array) -> Any:
        return np.vectorize(_summary, otypes="dddd")(alpha, beta, c)

    def _munp(self, n: int, alpha: Array, beta: Array, c: Array) -> Any:
        return np.vectorize(_raw_moment, otypes="d")(n, alpha, beta, c)

    def _entropy(self, alpha: float, beta: float, c: float) -> float:
        return _expect(lambda y: -doubles.logpdf(y, alpha, 0, c - beta), alpha, c - beta)


bandit = BanditDistribution(name="bandit", shapes="alpha, beta, c")

"""The Bandit distribution B(α, β, c), and the masses that the paper prints for it."""

import sympy as sp
from sympy import Expr, exp, pi, sqrt

from symbolic.strategic.notation import named


@named(r"\Phi\left(%s\right)", positive=True)
def normal_cdf(x: Expr) -> Expr:
    return sp.erfc(-x / sqrt(2)) / 2


@named(r"g\left(%s\right)", positive=True)
def normal_pdf(x: Expr) -> Expr:
    return exp(-(x**2) / 2) / sqrt(2 * pi)


@named(r"m\left(%s\right)")
def mills_gap(x: Expr) -> Expr:
    """Positive exactly where Mills' ratio Φ(−x)/g(x) obeys its bound x·Φ(−x)/g(x) < 1."""
    return normal_pdf(x) - x * normal_cdf(-x)


@named(r"f\left(%s; %s, %s, %s\right)")
def density(y: Expr, alpha: Expr, beta: Expr, c: Expr) -> Expr:
    """(3.5), as printed."""
    u, d = abs(y - c), abs(c - beta)
    exponent = ((y - beta) ** 2 - 2 * alpha * (u - d) + alpha**2) / 2
    return exp(-exponent) / sqrt(2 * pi) - alpha * exp(2 * alpha * u) * normal_cdf(-d - u - alpha)


@named(r"K\left(%s; %s, %s\right)")
def upper_tail(u: Expr, alpha: Expr, beta: Expr) -> Expr:
    """The mass of B(α, β, 0) above u ≥ 0. The paper does not have it."""
    d = abs(beta)
    first = exp(2 * alpha * u) * normal_cdf(-u - d - alpha) / 2
    second = exp(-2 * alpha * d) * normal_cdf(alpha - u - d) / 2
    near_side = normal_cdf(d + alpha - u) + first - second
    return sp.Piecewise((near_side, beta > 0), (first + second, True))


@named(r"F\left(%s; %s, %s, %s\right)")
def distribution(y: Expr, alpha: Expr, beta: Expr, c: Expr) -> Expr:
    """The distribution function of (3.5)."""
    below, above = upper_tail(c - y, alpha, c - beta), upper_tail(y - c, alpha, beta - c)
    return sp.Piecewise((below, y <= c), (1 - above, True))


def corollary_3_1(a: Expr, b: Expr, left_mean: Expr, right_mean: Expr) -> tuple[Expr, Expr]:
    """The printed mass of [a, b] for a + b at least the sum of the means, and for a + b below it.

    Part (1) has the larger mean on the left, and part (2) has it on the right.
    """
    weight = exp((right_mean - left_mean) * (b - a) / 2)
    return (
        normal_cdf(left_mean - a) - weight * normal_cdf(left_mean - b),
        normal_cdf(b - right_mean) - weight * normal_cdf(a - right_mean),
    )


def null_mass(a: Expr, mu: Expr) -> Expr:
    """The right side of (3.16), for means ±μ."""
    return normal_cdf(mu + a) - exp(-2 * mu * a) * normal_cdf(mu - a)


def alternative_mass(a: Expr, alpha: Expr, sigma: Expr) -> Expr:
    """The bracket of (3.18), with α for α̂ₙ and σ for σ̂."""
    weight = exp(2 * alpha * a / sigma)
    return normal_cdf(-alpha + a / sigma) - weight * normal_cdf(-alpha - a / sigma)

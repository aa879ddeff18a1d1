"""The diffusion dY = α·sgn(Y − c) ds + dB of (5.2), and the functions H_t(x) = E φ(Y_1) of (5.3).

τ is the time that is left to run: s − t in q, and 1 − t in H.
"""

from typing import NamedTuple

import sympy as sp
from sympy import Expr, exp, pi, sqrt

from symbolic.strategic.distribution import normal_cdf
from symbolic.strategic.notation import named

x, c, alpha = sp.symbols("x c alpha", real=True)
z, tau = sp.symbols("z tau", positive=True)
# φ and its derivatives at z + c. As plain symbols they stand for every φ at once.
PHI = tuple(sp.Symbol(r"\varphi" + "'" * order + "(z+c)", real=True) for order in range(4))


@named(r"q\left(%s, %s, %s; %s, %s\right)")
def transition(tau: Expr, x: Expr, z: Expr, alpha: Expr, c: Expr) -> Expr:
    """q of Lemma 5.1, from x to z, with its Gaussian integral written by Φ."""
    u, d = abs(z - c), abs(x - c)
    exponent = ((x - z) ** 2 - 2 * alpha * tau * (u - d) + alpha**2 * tau**2) / (2 * tau)
    tail = normal_cdf(-(d + u + alpha * tau) / sqrt(tau))
    return exp(-exponent) / sqrt(2 * pi * tau) - alpha * exp(2 * alpha * u) * tail


def kernel(offset: Expr) -> Expr:
    """The density of N(0, τ) at z + offset."""
    return exp(-((z + offset) ** 2) / (2 * tau)) / sqrt(2 * pi * tau)


class Integrand(NamedTuple):
    """A printed formula for a derivative of H, to be integrated over z > 0."""

    order: int
    body: Expr
    sides: tuple[int, ...] = (1, -1)

    @property
    def latex(self) -> str:
        name = "H_t" + "'" * self.order
        where = "" if len(self.sides) == 2 else rf"\quad (x {'>' if 1 in self.sides else '<'} c)"
        return f"{name}(x) = {sp.latex(sp.Integral(self.body, (z, 0, sp.oo)))}{where}"


def value() -> list[Integrand]:
    """H itself, folded about the centre of φ."""
    folded = transition(tau, x, c + z, alpha, c) + transition(tau, x, c - z, alpha, c)
    return [Integrand(0, PHI[0] * folded)]


def first_derivative() -> list[Integrand]:
    """(5.4)."""
    r = abs(x - c)
    bracket = 1 - exp(-2 * r * z / tau)
    return [Integrand(1, sp.sign(x - c) * PHI[1] * kernel(-alpha * tau - r) * bracket)]


def second_derivative() -> list[Integrand]:
    """The two forms in the proof of Lemma 5.2 (1)."""
    r, drift = abs(x - c), alpha * tau
    main = PHI[2] * kernel(-drift - r) * (1 + exp(-2 * r * z / tau))
    return [
        Integrand(2, main + 2 * alpha * PHI[1] * kernel(drift + r) * exp(2 * alpha * z)),
        Integrand(2, main + 2 * alpha * PHI[1] * kernel(-drift + r) * exp(-2 * alpha * r)),
    ]


def third_derivative() -> list[Integrand]:
    """The four forms in the proof of Lemma 5.2 (2): two for x < c, then two for x > c."""
    e, drift = x - c, alpha * tau
    lower = 4 * alpha * (alpha * PHI[1] + PHI[2])
    left = PHI[3] * kernel(-drift + e) * (exp(2 * e * z / tau) - 1)
    right = PHI[3] * kernel(-drift - e) * (1 - exp(-2 * e * z / tau))
    return [
        Integrand(3, left + lower * kernel(drift - e) * exp(2 * alpha * z), (-1,)),
        Integrand(3, left + lower * kernel(-drift - e) * exp(2 * alpha * e), (-1,)),
        Integrand(3, right - lower * kernel(drift + e) * exp(2 * alpha * z), (1,)),
        Integrand(3, right - lower * kernel(-drift + e) * exp(-2 * alpha * e), (1,)),
    ]


def by_parts(body: Expr) -> tuple[Expr, Expr]:
    """Write an integrand that is linear in φ and its derivatives as ∂(boundary)/∂z + rest·φ.

    >>> by_parts(z**2 * PHI[1]) == (z**2 * PHI[0], -2 * z)
    True
    """
    boundary = coefficient = sp.S.Zero
    for order in (3, 2, 1):
        coefficient = body.diff(PHI[order]) - coefficient.diff(z)
        boundary += coefficient * PHI[order - 1]
    return boundary, body.diff(PHI[0]) - coefficient.diff(z)

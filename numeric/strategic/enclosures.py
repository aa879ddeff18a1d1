"""The Bandit distribution in ball arithmetic, at flint's working precision.

Throughout, u = |y − c| and d = |β − c|. The near side of c is the one that holds β.
"""

from collections.abc import Callable
from fractions import Fraction

from flint import arb, ctx, fmpq

from numeric.errors import InputError

MAX_BITS = 1 << 16


def ball(value: Fraction | int) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def refine(compute: Callable[[], arb], bits: int, negligible: arb | int = 0) -> arb:
    """Raise the precision until `bits` leading bits are right, or the value is negligible."""
    precision = bits + 32
    while precision <= MAX_BITS:
        with ctx.workprec(precision):
            value = compute()
        if value.is_finite() and (value.rel_accuracy_bits() >= bits or abs(value) < negligible):
            return value
        precision *= 2
    raise InputError(f"these parameters need more than {MAX_BITS:,} bits of working precision")


def normal_cdf(x: arb) -> arb:
    if x < -10_000:  # far out, flint's erfc returns only a bound
        return (x * x / 2).gamma_upper(arb(1) / 2) / (2 * arb.pi().sqrt())
    return (-x / arb(2).sqrt()).erfc() / 2


def outside(u: arb, alpha: arb, d: arb | int = 0) -> arb:
    """P(|η − c| > u).

    >>> outside(arb(1), arb(0)).str(6, radius=False)
    '0.317311'
    """
    return normal_cdf(d + alpha - u) + _reflected(u, alpha, d)


def inside(u: arb, alpha: arb, d: arb | int = 0) -> arb:
    """P(|η − c| ≤ u), which stays accurate where `outside` is all but 1."""
    return normal_cdf(u - d - alpha) - _reflected(u, alpha, d)


def _reflected(u: arb, alpha: arb, d: arb | int) -> arb:
    return (2 * alpha * u).exp() * normal_cdf(-u - d - alpha)


def pdf(y: Fraction, alpha: Fraction, beta: Fraction, c: Fraction) -> arb:
    u, d = abs(y - c), abs(beta - c)
    exponent = ((y - beta) ** 2 - 2 * alpha * (u - d) + alpha**2) / 2
    gaussian = ball(-exponent).exp() / (2 * arb.pi()).sqrt()
    return gaussian - ball(alpha) * _reflected(ball(u), ball(alpha), ball(d))


def cdf(y: Fraction, alpha: Fraction, beta: Fraction, c: Fraction) -> arb:
    u, d, drift = ball(abs(y - c)), ball(abs(beta - c)), ball(alpha)
    # Each half takes one term; exchanging u with d and α with −α gives the second from the first.
    first, second = _reflected(u, drift, d) / 2, _reflected(d, -drift, u) / 2
    if y <= c:
        near = beta < c
        return normal_cdf(d + drift - u) + first - second if near else first + second
    near = beta > c
    return normal_cdf(u - d - drift) - first + second if near else 1 - first - second


def sf(y: Fraction, alpha: Fraction, beta: Fraction, c: Fraction) -> arb:
    return cdf(-y, alpha, -beta, -c)


def ppf(q: Fraction, alpha: Fraction, beta: Fraction, c: Fraction) -> arb:
    """A ball around the y with cdf(y) = q: Newton's method, confirmed by a change of sign."""
    if 2 * q > 1:
        return -ppf(1 - q, alpha, -beta, -c)
    if 2 * q == 1 and (beta == c or alpha == 0):
        return ball(beta)

    def below(y: arb) -> arb:
        return cdf(midpoint(y), alpha, beta, c)

    target = ball(q)
    # The drift moves a path by at most |α|, so η lies within that of a normal variable.
    reach = ball(abs(alpha)) + (-2 * target.log()).sqrt() + 1
    low, high = (ball(beta) - reach).lower(), (ball(beta) + reach).upper()
    y, last_step = ((low + high) / 2).mid(), high - low
    for _ in range(2 * ctx.prec):
        mass = below(y)
        step = (mass / target).log() * mass / pdf(midpoint(y), alpha, beta, c)
        if not (mass > target or mass < target) or (y - step).mid() == y:
            margin = 16 * abs(step).upper() + abs(y) * arb(2) ** (4 - ctx.prec)
            left, right = (y - margin).lower(), (y + margin).upper()
            if margin < high - low:
                low = left if below(left) < target else low
                high = right if below(right) > target else high
            break
        low, high = (low, y) if mass > target else (y, high)
        if not (low < y - step < high and 2 * abs(step) < abs(last_step)):
            step = y - (low + high) / 2
        y, last_step = (y - step).mid(), step
    return low.union(high)


def midpoint(value: arb) -> Fraction:
    mantissa, exponent = value.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)

"""The large-deviation rate of the average reward, under the most favourable strategy."""

from fractions import Fraction

from flint import arb, ctx

from numeric.errors import require_count
from numeric.rationals import Exact
from numeric.strategic.enclosures import ball
from numeric.strategic.precise import DIGITS, Mpf, context, to_digits
from numeric.strategic.rewards import Discrete, Rewards, moderate

MAX_DIGITS = 500


def rate(x: Exact, left: Rewards, right: Rewards, *, digits: int = DIGITS) -> Mpf:
    """I(x) = sup_λ (λx − max(Λ_L(λ), Λ_R(λ))), as an mpmath number that may be infinite.

    Under the paper's condition (3.19) this is (3.20). Unlike (3.20), it is also the rate without
    that condition. Give one arm twice for Cramér's rate.

    >>> from numeric.strategic.rewards import coin
    >>> [round(float(rate(x, coin("0.7"), coin("0.4"))), 6) for x in ("0", "0.6", "2")]
    [0.0, 0.025732, inf]
    """
    require_count(digits, "the number of digits", most=MAX_DIGITS)
    average, arms = moderate(x, "x"), (left, right)
    if min(left.mean, right.mean) <= average <= max(left.mean, right.mean):
        return context(digits).zero
    side = 1 if average > left.mean else -1
    if isinstance(left, Discrete) and isinstance(right, Discrete):
        atoms = left.atoms + right.atoms
        farthest, p = max((side * value, p) for value, p in atoms)
        if side * average > farthest:
            return context(digits).inf
        if side * average == farthest:
            return to_digits(lambda: -ball(p).log(), digits)
    return to_digits(lambda: _transform(average, side, arms), digits)


def _transform(average: Fraction, side: int, arms: tuple[Rewards, Rewards]) -> arb:
    """Bisect the concave objective on its slope. It gives nan unless balls confirm the peak."""
    x = ball(average)

    def rising(size: arb) -> bool:
        _, slope = max((arm.cumulant(side * size) for arm in arms), key=lambda pair: pair[0].mid())
        return bool(side * (x - slope).mid() > 0)

    def slopes(size: arb) -> list[arb]:
        """The slopes of each arm that may have the larger cumulant there."""
        pairs = [arm.cumulant(side * size) for arm in arms]
        return [side * (x - d) for value, d in pairs if not any(value < v for v, _ in pairs)]

    size, bits = arb(1), 3 * ctx.prec // 4
    factor = 2 if rising(size) else arb(1) / 2
    for _ in range(ctx.prec):
        if rising(size * factor) != (factor > 1):
            break
        size *= factor
    size = step = size.min(size * factor)
    for _ in range(bits):
        step /= 2
        size += step if rising(size + step) else 0
    low, high = size - step, size + 2 * step
    if not (all(s > 0 for s in slopes(low)) and all(s < 0 for s in slopes(high))):
        return arb.nan()
    tilt = side * low.union(high)
    return tilt * x - arms[0].cumulant(tilt)[0].max(arms[1].cumulant(tilt)[0])

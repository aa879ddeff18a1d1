"""First-order models over arb balls, for the independent replay of box proofs.

This repeats the job of `numeric.berry.boxes.forms` on purpose and shares nothing with it. Nothing
here estimates a rounding error: arb accounts for them all.
"""

from flint import arb

_UNIT = arb(0, 1)
_NIL = arb(0)


class Model:
    """A function of t in [−1, 1]³ that lies in ball + slopes·t."""

    __slots__ = ("ball", "slopes", "sway")

    def __init__(self, ball: arb, slopes: tuple[arb, ...] = (_NIL,) * 3) -> None:
        self.ball, self.slopes = ball, slopes
        self.sway = slopes[0] * _UNIT + slopes[1] * _UNIT + slopes[2] * _UNIT

    @classmethod
    def variable(cls, axis: int, low: float, high: float) -> "Model":
        half = (arb(high) - low) / 2
        return cls(low + half, tuple(half if k == axis else _NIL for k in range(3)))

    @property
    def range(self) -> arb:
        return self.ball + self.sway

    def __neg__(self) -> "Model":
        return self.times(-1)

    def __add__(self, other: "Model") -> "Model":
        (a, b, c), (d, e, f) = self.slopes, other.slopes
        return Model(self.ball + other.ball, (a + d, b + e, c + f))

    def __sub__(self, other: "Model") -> "Model":
        (a, b, c), (d, e, f) = self.slopes, other.slopes
        return Model(self.ball - other.ball, (a - d, b - e, c - f))

    def __mul__(self, other: "Model") -> "Model":
        (a, b, c), (d, e, f) = self.slopes, other.slopes
        mine, theirs = self.ball.mid(), other.ball.mid()
        rest = (self.range - mine) * other.sway + self.sway * (other.ball - theirs)
        slopes = mine * d + theirs * a, mine * e + theirs * b, mine * f + theirs * c
        return Model(self.ball * other.ball + rest, slopes)

    def times(self, factor: arb | int) -> "Model":
        a, b, c = self.slopes
        return Model(self.ball * factor, (a * factor, b * factor, c * factor))

    def inverse(self) -> "Model":
        """For u ≥ 1. On [l, h], 1/u + u/(lh) is largest at the ends and least at √(lh)."""
        low, high = self.range.max(arb(1)).lower(), self.range.upper()
        slope = 1 / (low * high)
        return Model((2 * slope.sqrt()).union(1 / low + 1 / high)) - self.times(slope)

    def positive_part(self) -> "Model":
        whole = self.range
        if whole >= 0:
            return self
        if whole <= 0:
            return ZERO
        # For any slope in [0, 1], max(v, 0) − slope·(linear part) is convex in the linear part.
        slope = (whole.upper() / (2 * whole.rad())).min(arb(1)).lower().max(_NIL).mid()
        swing, top = self.sway.upper(), self.ball.upper()
        at_ends = [(top + end).max(_NIL) - slope * end for end in (swing, -swing)]
        least = slope * self.ball.lower().max(-swing)
        return Model(least.union(at_ends[0].max(at_ends[1])), self.times(slope).slopes)


ZERO, ONE = Model(_NIL), Model(arb(1))


def mixture(chance: Model, won: Model, lost: Model) -> Model:
    """chance·won + (1 − chance)·lost for a chance in [0, 1], whose errors mix in the same way."""
    if won is ZERO and lost is ZERO:
        return ZERO
    (a, b, c), (d, e, f) = won.slopes, lost.slopes
    shift = chance * Model(won.ball.mid() - lost.ball.mid(), (a - d, b - e, c - f))
    error = chance.range * (won.ball.rad() - lost.ball.rad()) + lost.ball.rad()
    a, b, c = shift.slopes
    return Model(lost.ball.mid() + shift.ball + error * _UNIT, (a + d, b + e, c + f))

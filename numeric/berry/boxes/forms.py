"""Affine arithmetic in three variables, with rounding inside the radius.

Each operation is first a formula that is valid over the reals. It then adds SLACK·(1 + scale) to
the radius, where `scale` bounds the terms that were rounded. docs/box-proof.md shows that the
rounding errors come to less than half of that.
"""

from typing import NamedTuple

from numeric.berry.boxes.tracing import Number, larger, select, smaller, when

SLACK = 2.0**-46


class Form(NamedTuple):
    """Encloses f if |f − centre − p·t₁ − x·t₂ − z·t₃| ≤ radius as t runs over [−1, 1]³."""

    centre: Number
    p: Number = 0.0
    x: Number = 0.0
    z: Number = 0.0
    radius: Number = 0.0

    @property
    def slopes(self) -> tuple[Number, Number, Number]:
        return self.p, self.x, self.z

    @property
    def swing(self) -> Number:
        """How far the linear part moves."""
        return abs(self.p) + abs(self.x) + abs(self.z)

    @property
    def reach(self) -> Number:
        return self.swing + self.radius

    @property
    def size(self) -> Number:
        return abs(self.centre) + self.reach

    @property
    def bounds(self) -> tuple[Number, Number]:
        reach = self.reach + _slack(self.size)
        return self.centre - reach, self.centre + reach

    def padded(self, scale: Number) -> "Form":
        return self._replace(radius=self.radius + _slack(scale))

    def __neg__(self) -> "Form":
        return Form(-self.centre, -self.p, -self.x, -self.z, self.radius)

    def __add__(self, other: "Form") -> "Form":  # type: ignore[override]
        total = Form(*(a + b for a, b in zip(self, other, strict=True)))
        return total.padded(total.size)

    def __sub__(self, other: "Form") -> "Form":
        return self + -other

    def __mul__(self, other: "Form") -> "Form":  # type: ignore[override]
        return _product(self, other).padded(self.size * other.size)


ZERO, ONE = Form(0.0), Form(1.0)


def _slack(scale: Number) -> Number:
    return SLACK * (1.0 + scale)


def _product(a: Form, b: Form) -> Form:
    p, x, z = (a.centre * g + b.centre * f for f, g in zip(a.slopes, b.slopes, strict=True))
    radius = abs(a.centre) * b.radius + abs(b.centre) * a.radius + a.reach * b.reach
    return Form(a.centre * b.centre, p, x, z, radius)


def between(low: Number, high: Number, slopes: tuple[Number, ...] = (0.0, 0.0, 0.0)) -> Form:
    """A linear part plus anything from `low` to `high`. The caller pads it."""
    p, x, z = slopes
    return Form(0.5 * (low + high), p, x, z, 0.5 * (high - low))


def coordinate(axis: str, low: Number, high: Number) -> Form:
    """The variable "p", "x" or "z" itself, over part of [0, 1]."""
    return Form(0.5 * (low + high), **{axis: 0.5 * (high - low)}).padded(1.0)


def reciprocal(u: Form) -> Form:
    """1/u for u ≥ 1, from 1/u = k(2 − ku) + (1 − ku)²/u, whose last term is convex in u."""
    low, high = u.bounds
    low = larger(low, 1.0)
    k = 2.0 / (low + high)
    at_low, at_high = ((1.0 - k * end) * (1.0 - k * end) / end for end in (low, high))
    rest = between(0.0, larger(at_low, at_high)).padded(1.0)
    return Form(k) * (Form(2.0) - Form(k) * u) + rest


def average(chance: Form, a: Form, b: Form) -> Form:
    """chance·a + (1 − chance)·b, for a chance in [0, 1]. The radii average too, and never add."""
    gap = Form(a.centre - b.centre, a.p - b.p, a.x - b.x, a.z - b.z)
    shift = _product(chance, gap)
    radius = shift.radius + _largest_average(chance, a.radius, b.radius)
    mean = Form(b.centre + shift.centre, b.p + shift.p, b.x + shift.x, b.z + shift.z, radius)
    return mean.padded((1.0 + chance.size) * (b.size + gap.size + a.radius))


def average_at_most(chance: Form, a: Number, b: Number) -> Number:
    """An upper bound on chance·a + (1 − chance)·b, for numbers a, b ≥ 0."""
    return _largest_average(chance, a, b) + _slack((1.0 + chance.size) * (a + b))


def _largest_average(chance: Form, a: Number, b: Number) -> Number:
    return b + chance.centre * (a - b) + chance.reach * abs(a - b)


def positive_part(v: Form, low: Number, high: Number) -> Form:
    """max(v, 0). `low` and `high` are `v.bounds`, or one of them is 0 by a theorem."""

    def relaxed() -> Form:
        # max(v, 0) lies above both 0 and share·v, and below its chord.
        share = high / (high - low)
        least = share * larger(-v.swing, v.centre - v.radius)
        slopes = tuple(share * slope for slope in v.slopes)
        return between(least, high - share * v.swing, slopes).padded(v.size)

    return when((low < 0.0) & (high > 0.0), relaxed, lambda: _only_if(high > 0.0, v))


def quotient_of_positive_part(q: Form, low: Number, high: Number, height: Number) -> Form:
    """(max(E + hq, 0) − max(E, 0))/h, for every E in [low, high] and h in (0, height]."""
    least, most = q.bounds

    def from_above() -> Form:
        # With E ≥ 0 it is max(q, −E/h).
        top = larger(q.centre + q.radius, q.swing - low / height)
        return between(q.centre - q.radius, top, q.slopes).padded(q.size)

    def from_below() -> Form:
        # It lies between 0 and q. With E ≤ 0 it is max(0, q + E/h).
        bottom = select(high > 0.0, smaller(least, 0.0), 0.0)
        top = larger(most + smaller(high, 0.0) / height, 0.0)
        return _only_if(bottom < top, between(bottom, top).padded(q.size))

    return when(low < 0.0, from_below, from_above)


def within(q: Form, floor: Number, ceiling: Number) -> Form:
    """q, which is known to lie in [floor, ceiling]; or a plain interval, where that is tighter."""
    least, most = q.bounds
    least, most = larger(least, floor), smaller(most, ceiling)
    tighter = most - least < 2.0 * q.radius + q.swing
    return when(tighter, lambda: between(least, most).padded(q.size), lambda: q)


def _only_if(condition: Number, form: Form) -> Form:
    return Form(*(select(condition, number, 0.0) for number in form))

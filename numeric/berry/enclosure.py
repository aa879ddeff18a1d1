"""A real number known to lie between two fractions."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction
from typing import Any, Self

from numeric.rationals import decimal_text, fraction_text

# The most by which rounding to a double changes a number, relative to its size.
UNIT_ROUNDOFF = 2.0**-53

_SHOWN_DIGITS = 20


@dataclass(frozen=True, repr=False)
class Enclosure:
    """lower ≤ the true value ≤ upper, proved.

    >>> Enclosure.around(Fraction(1, 3), Fraction(1, 10**6))
    0.3333333 ± 1.1e-6
    """

    lower: Fraction
    upper: Fraction

    @classmethod
    def around(cls, centre: Fraction, radius: Fraction = Fraction(0)) -> Self:
        return cls(centre - radius, centre + radius)

    @property
    def midpoint(self) -> Fraction:
        return (self.lower + self.upper) / 2

    @property
    def radius(self) -> Fraction:
        return (self.upper - self.lower) / 2

    @property
    def exact(self) -> Fraction | None:
        return self.lower if self.lower == self.upper else None

    @property
    def sign(self) -> int | None:
        """-1, 0 or 1; None while the enclosure leaves it open."""
        if self.lower > 0:
            return 1
        if self.upper < 0:
            return -1
        return 0 if self.exact == 0 else None

    @property
    def mpf(self) -> Any:
        """The midpoint as an mpmath number, in a context of its own that holds every digit."""
        import mpmath

        context = mpmath.mp.clone()
        context.dps = self._digits + 5 if self.radius else 50
        return context.mpf(self.midpoint.numerator) / self.midpoint.denominator

    @property
    def _digits(self) -> int:
        """The significant digits of the midpoint that the radius leaves, and one more."""
        if not self.radius:
            return _SHOWN_DIGITS
        ratio = max(abs(self.midpoint) / self.radius, Fraction(1))
        return math.floor(math.log10(ratio.numerator) - math.log10(ratio.denominator)) + 2

    def __contains__(self, value: Fraction) -> bool:
        return self.lower <= value <= self.upper

    def __float__(self) -> float:
        return float(self.midpoint)

    def __repr__(self) -> str:
        if self.exact is not None:
            return fraction_text(self.exact)
        return self.decimal()

    def decimal(self) -> str:
        """Midpoint ± radius, the radius widened by what printing the midpoint loses."""
        centre = decimal_text(self.midpoint, self._digits)
        radius = self.radius + abs(Fraction(Decimal(centre)) - self.midpoint)
        shown = Decimal(decimal_text(radius, 2, ROUND_CEILING))
        return f"{centre} ± {shown:.1e}" if radius else centre

    def as_json(self, digits: int | None = None) -> dict[str, str]:
        """Decimal ends, rounded outwards to at least `digits` digits, and any exact value."""
        digits = max(self._digits, digits or 0) + 6
        ends = {
            "lower": decimal_text(self.lower, digits, ROUND_FLOOR),
            "upper": decimal_text(self.upper, digits, ROUND_CEILING),
        }
        return ends if self.exact is None else ends | {"exact": fraction_text(self.exact)}

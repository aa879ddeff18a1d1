"""Numbers a + b√r with rational a, b and r, so that comparisons with √n/σ in them are exact."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from numeric.strategic.enclosures import ball, refine

Operand: TypeAlias = "Surd | Fraction | int"


@dataclass(frozen=True)
class Surd:
    """a + b√r. Start from `Surd.root`; numbers that meet in one expression must share their r.

    >>> x = Surd.root(Fraction(2))
    >>> (x * x - 2).sign, (x - Fraction(99, 70)).sign, float((x + 1) / (x - 1))
    (0, -1, 5.82842712474619)
    """

    a: Fraction
    b: Fraction = Fraction(0)
    r: int = 0

    @classmethod
    def root(cls, square: Fraction) -> "Surd":
        r = square.numerator * square.denominator
        if math.isqrt(r) ** 2 == r:
            return cls(Fraction(math.isqrt(r), square.denominator))
        return cls(Fraction(0), Fraction(1, square.denominator), r)

    def _radicand(self, other: "Surd") -> int:
        if self.r and other.r and self.r != other.r:
            raise ValueError(f"√{self.r} and √{other.r} cannot be mixed")
        return self.r or other.r

    def __add__(self, other: Operand) -> "Surd":
        if not isinstance(other, Surd):
            return Surd(self.a + other, self.b, self.r)
        return Surd(self.a + other.a, self.b + other.b, self._radicand(other))

    def __sub__(self, other: Operand) -> "Surd":
        return self + -other

    def __neg__(self) -> "Surd":
        return Surd(-self.a, -self.b, self.r)

    def __abs__(self) -> "Surd":
        return -self if self.sign < 0 else self

    def __mul__(self, other: Operand) -> "Surd":
        if not isinstance(other, Surd):
            return Surd(self.a * other, self.b * other, self.r)
        a, b, r = other.a, other.b, self._radicand(other)
        return Surd(self.a * a + self.b * b * r, self.a * b + self.b * a, r)

    def __truediv__(self, other: Operand) -> "Surd":
        if not isinstance(other, Surd):
            return self * (1 / Fraction(other))
        return self * Surd(other.a, -other.b, other.r) / (other.a**2 - other.b**2 * other.r)

    @property
    def sign(self) -> int:
        a, b = self.a.numerator * self.b.denominator, self.b.numerator * self.a.denominator
        # x|x| increases with x, so it keeps the order of a and −b√r.
        difference = a * abs(a) + b * abs(b) * self.r
        return (difference > 0) - (difference < 0)

    def ball(self) -> arb:
        return ball(self.a) + ball(self.b) * arb(self.r).sqrt()

    def __float__(self) -> float:
        return float(refine(self.ball, 64))

    def __floor__(self) -> int:
        scale = math.lcm(self.a.denominator, self.b.denominator)
        multiple = int(self.b * scale)
        root = math.isqrt(multiple * multiple * self.r)
        whole_part = root if multiple >= 0 else -root - 1  # √r is irrational
        return (int(self.a * scale) + whole_part) // scale

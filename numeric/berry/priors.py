"""Priors x^r (1-x)^r' dμ(x), and the probabilities that they give to runs of outcomes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import Any, Self, TypeAlias

from numeric.errors import InputError
from numeric.rationals import Exact, fraction_text, rational

MAX_ATOMS = 1000
MAX_WEIGHT_BITS = 200_000


@dataclass(frozen=True)
class Measure:
    """The beta measure dx/(x(1-x)) if there are no atoms; otherwise (point, weight) pairs."""

    atoms: tuple[tuple[Fraction, Fraction], ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read "beta", or atoms written point:weight. A point alone has weight 1.

        >>> print(Measure.parse("0.75:1, 1/4:1"))
        1/4:1,3/4:1
        """
        if text.strip().lower() == "beta":
            return cls()
        pairs = [atom.partition(":") for atom in text.replace(";", ",").split(",") if atom.strip()]
        if not pairs or any(point.strip().isalpha() and not colon for point, colon, _ in pairs):
            raise InputError(f"a measure is 'beta' or atoms such as 1/4:1,3/4:1, not {text!r}")
        return cls.finite(*((point, weight if colon else 1) for point, colon, weight in pairs))

    @classmethod
    def finite(cls, *atoms: tuple[Exact, Exact]) -> Self:
        if not 1 <= len(atoms) <= MAX_ATOMS:
            raise InputError(f"a finite measure needs 1 to {MAX_ATOMS} atoms, not {len(atoms)}")
        weights: dict[Fraction, Fraction] = {}
        for given_point, given_weight in atoms:
            point, weight = rational(given_point, "an atom"), rational(given_weight, "a weight")
            if not 0 <= point <= 1:
                raise InputError(f"an atom must lie in [0, 1], and {given_point} does not")
            if weight <= 0:
                raise InputError(f"the weight of an atom must be positive, not {given_weight}")
            weights[point] = weights.get(point, Fraction(0)) + weight
        return cls(tuple(sorted(weights.items())))

    @classmethod
    def two_point(cls, low: Exact, high: Exact) -> Self:
        return cls.finite((low, 1), (high, 1))

    def __str__(self) -> str:
        atoms = (f"{fraction_text(point)}:{fraction_text(weight)}" for point, weight in self.atoms)
        return ",".join(atoms) or "beta"


BETA = Measure()

# Anything exact, or an mpmath number, which is taken as the binary fraction that it is.
Exponent: TypeAlias = Any


def _exponent(value: Exponent, name: str) -> Fraction:
    if hasattr(value, "_mpf_") and not isinstance(value, Rational):
        negative, mantissa, power, _ = value._mpf_
        if (not mantissa and power) or abs(power) > 10**6:
            raise InputError(f"{name} must be a finite number of ordinary size, not {value}")
        return (-1 if negative else 1) * int(mantissa) * Fraction(2) ** int(power)
    return rational(value, name)


@dataclass(frozen=True, init=False)
class Prior:
    """The law proportional to x^successes (1-x)^failures dμ(x), with 0^0 = 1.

    >>> Prior(1, 3).mean, Prior(2, 1, "1/4:1,3/4:1").mean
    (Fraction(1, 4), Fraction(5, 8))
    """

    successes: Fraction
    failures: Fraction
    measure: Measure

    def __init__(
        self, successes: Exponent, failures: Exponent, measure: Measure | str = BETA
    ) -> None:
        measure = Measure.parse(measure) if isinstance(measure, str) else measure
        object.__setattr__(self, "successes", _exponent(successes, "a prior's first parameter"))
        object.__setattr__(self, "failures", _exponent(failures, "a prior's second parameter"))
        object.__setattr__(self, "measure", measure)
        self._require_possible()

    @classmethod
    def parse(cls, text: str, measure: Measure | str = BETA) -> Self:
        """Read "successes,failures"."""
        parts = text.strip().strip("()").replace(";", ",").split(",")
        if len(parts) != 2:
            raise InputError(f"a prior is two numbers such as 1,1 or 1/2,0.3, not {text!r}")
        return cls(parts[0], parts[1], measure)

    def _require_possible(self) -> None:
        if self.is_beta:
            if self.successes <= 0 or self.failures <= 0:
                raise InputError(f"beta parameters must be positive, not {self}")
            return
        points = [point for point, _ in self.measure.atoms]
        if (0 in points and self.successes < 0) or (1 in points and self.failures < 0):
            raise InputError(f"the prior {self} is infinite at an atom at 0 or 1")
        if not self.support:
            raise InputError(f"the prior {self} gives no weight to any atom of {self.measure}")

    def __str__(self) -> str:
        return f"{fraction_text(self.successes)},{fraction_text(self.failures)}"

    @property
    def is_beta(self) -> bool:
        return not self.measure.atoms

    @property
    def is_rational(self) -> bool:
        """Whether every probability is a fraction: a fractional power of an atom is not."""
        return self.is_beta or self.successes.denominator == self.failures.denominator == 1

    @property
    def observations(self) -> Fraction:
        """N_R or N_L in the paper."""
        return self.successes + self.failures

    @property
    def support(self) -> tuple[tuple[Fraction, Fraction], ...]:
        """The measure's atoms that keep a positive weight."""
        return tuple(
            (point, weight)
            for point, weight in self.measure.atoms
            if not ((point == 0 and self.successes) or (point == 1 and self.failures))
        )

    def after(self, successes: Exact = 0, failures: Exact = 0) -> "Prior":
        """The posterior, or any other shift of the exponents."""
        shifted = self.successes + rational(successes), self.failures + rational(failures)
        return Prior(*shifted, self.measure)

    @property
    def weight_bits(self) -> int:
        """A bound on the length of the common denominator of `weights`."""
        exponent = math.ceil(abs(self.successes) + abs(self.failures))
        interior = {x for x, _ in self.support} - {0, 1}
        powers = sum(exponent * x.denominator.bit_length() for x in interior)
        return powers + sum(weight.denominator.bit_length() for _, weight in self.support)

    def weights(self, number: Callable[[Fraction], Any] = Fraction) -> list[tuple[Fraction, Any]]:
        """Each atom with its probability, in the arithmetic that `number` converts to."""
        if number is Fraction:
            self.require_exact()

        def power(base: Fraction, exponent: Fraction) -> Any:
            return number(base) ** number(exponent) if exponent else 1

        r, s = self.successes, self.failures
        masses = [(x, number(w) * power(x, r) * power(1 - x, s)) for x, w in self.support]
        total = sum(mass for _, mass in masses)
        return [(x, mass / total) for x, mass in masses]

    @property
    def has_exact_weights(self) -> bool:
        return self.is_rational and self.weight_bits <= MAX_WEIGHT_BITS

    def require_exact(self) -> None:
        if not self.has_exact_weights:
            kind = "too large for exact arithmetic" if self.is_rational else "fractional"
            raise InputError(f"the exponents {self} on atoms are {kind}: ask for digits instead")

    @property
    def mean(self) -> Fraction:
        if self.is_beta:
            return self.successes / self.observations
        return sum((x * weight for x, weight in self.weights()), Fraction(0))

    @property
    def variance(self) -> Fraction:
        mean = self.mean
        if self.is_beta:
            return mean * (1 - mean) / (self.observations + 1)
        return sum(((x - mean) ** 2 * weight for x, weight in self.weights()), Fraction(0))

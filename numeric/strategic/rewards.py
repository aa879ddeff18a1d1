"""The laws of an arm's reward: finitely many values, or normal."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, TypeAlias

from flint import arb

from numeric.errors import InputError
from numeric.rationals import Exact, rational
from numeric.strategic.enclosures import ball

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_VALUES = 1000
MAX_SIZE = 10**12
MAX_PLACES = 30


def moderate(value: Exact, name: str) -> Fraction:
    """Read a number that suits both doubles and long exact computations."""
    number = rational(value, name)
    if abs(number) > MAX_SIZE or number.denominator > 10**MAX_PLACES:
        raise InputError(f"{name} must lie within ±1e12 and have at most {MAX_PLACES} decimals")
    return number


def chance(value: Exact, name: str) -> Fraction:
    """Read a probability that is neither 0 nor 1."""
    number = rational(value, name)
    if not 0 < number < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value}")
    return number


def positive(value: Exact, name: str) -> Fraction:
    number = rational(value, name)
    if number <= 0:
        raise InputError(f"{name} must be positive, not {value}")
    return number


@dataclass(frozen=True, init=False)
class Discrete:
    """A law on finitely many values, given as (value, weight) pairs.

    >>> law = Discrete((3, 1), ("-1/3", 9))
    >>> law.mean, law.variance
    (Fraction(0, 1), Fraction(1, 1))
    """

    values: tuple[Fraction, ...]
    chances: tuple[Fraction, ...]

    def __init__(self, *atoms: tuple[Exact, Exact]) -> None:
        if not 1 <= len(atoms) <= MAX_VALUES:
            raise InputError(f"a reward law needs 1 to {MAX_VALUES} values, not {len(atoms)}")
        weights: dict[Fraction, Fraction] = {}
        for given, weight in atoms:
            value = moderate(given, "a reward")
            name = "the weight of a reward"
            weights[value] = weights.get(value, 0) + moderate(positive(weight, name), name)
        values, total = tuple(sorted(weights)), sum(weights.values())
        object.__setattr__(self, "values", values)
        object.__setattr__(self, "chances", tuple(weights[value] / total for value in values))

    @property
    def atoms(self) -> list[tuple[Fraction, Fraction]]:
        return list(zip(self.values, self.chances, strict=True))

    @cached_property
    def mean(self) -> Fraction:
        return sum((value * p for value, p in self.atoms), Fraction(0))

    @cached_property
    def variance(self) -> Fraction:
        return sum((value**2 * p for value, p in self.atoms), -(self.mean**2))

    def cumulant(self, tilt: arb) -> tuple[arb, arb]:
        """Λ(λ) = log E exp(λW) and its derivative, at λ = tilt."""
        terms = [(ball(value), ball(p) * (tilt * ball(value)).exp()) for value, p in self.atoms]
        total = sum((term for _, term in terms), arb(0))
        return total.log(), sum(value * term for value, term in terms) / total

    def draw(self, generator: "np.random.Generator", size: int) -> "NDArray[np.float64]":
        import numpy as np

        uniform, (values, edges) = generator.random(size), self._table
        if len(edges) > 100:
            return values.take(edges.searchsorted(uniform, "right"))
        # Counting has no branches, and beats a binary search on short tables.
        index = np.zeros(size, np.int8)
        for edge in edges:
            index += uniform >= edge
        return values.take(index)

    @cached_property
    def _table(self) -> "tuple[NDArray[np.float64], NDArray[np.float64]]":
        import numpy as np

        return np.array(self.values, float), np.array(list(accumulate(self.chances[:-1])), float)


@dataclass(frozen=True, init=False)
class Normal:
    """Normal rewards. The asymptotic tests use only the mean and sd, so these stand for any law."""

    mean: Fraction
    variance: Fraction

    def __init__(self, mean: Exact, sd: Exact) -> None:
        object.__setattr__(self, "mean", moderate(mean, "the mean"))
        name = "the standard deviation"
        object.__setattr__(self, "variance", moderate(positive(sd, name), name) ** 2)

    def cumulant(self, tilt: arb) -> tuple[arb, arb]:
        """Λ(λ) = log E exp(λW) and its derivative, at λ = tilt."""
        mean, variance = ball(self.mean), ball(self.variance)
        return tilt * (mean + variance * tilt / 2), mean + variance * tilt

    def draw(self, generator: "np.random.Generator", size: int) -> "NDArray[np.float64]":
        return generator.normal(float(self.mean), float(self.variance) ** 0.5, size)


Rewards: TypeAlias = Discrete | Normal


def coin(p: Exact, low: Exact = -1, high: Exact = 1) -> Discrete:
    """The reward `high` with probability p, and otherwise `low`."""
    win = moderate(chance(p, "the chance p"), "the chance p")
    if rational(low, "the low reward") >= rational(high, "the high reward"):
        raise InputError(f"the low reward must be below the high one, not {low} and {high}")
    return Discrete((low, 1 - win), (high, win))


def opposite_coins(p: Exact, *, ordered: bool = True) -> tuple[Discrete, Discrete]:
    """The paper's example: rewards ±1 with chances p and 1 − p, the better arm first if ordered."""
    win = chance(p, "p")
    if ordered and 2 * win <= 1:
        raise InputError(f"p is the better arm's chance, so it must exceed 1/2, not {p}")
    return coin(win), coin(1 - win)


def parse_rewards(text: str) -> Rewards:
    """Read "coin:P" (±1), "bernoulli:P" (0 or 1), "normal:MEAN,SD" or "VALUE:WEIGHT,...".

    >>> parse_rewards("coin:0.7") == parse_rewards("1:7, -1:3")
    True
    """
    name, _, rest = text.partition(":")
    match name.strip().lower(), rest.split(","):
        case "coin", [p]:
            return coin(p)
        case "bernoulli", [p]:
            return coin(p, 0, 1)
        case "normal", [mean, sd]:
            return Normal(mean, sd)
    atoms = [atom.split(":") for atom in text.split(",")]
    if name.strip().isalpha() or any(len(atom) != 2 for atom in atoms):
        raise InputError(
            f"a reward law is coin:P, bernoulli:P, normal:MEAN,SD or VALUE:WEIGHT,..., not {text!r}"
        )
    return Discrete(*((value, weight) for value, weight in atoms))

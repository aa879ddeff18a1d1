"""The stored forms of a witness and of a sweep. docs/exploring.md describes them."""

import hashlib
import json
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt, StringConstraints

from verify.outcomes import Record

_NUMBER = r"-?\d+(/[1-9]\d*|(\.\d+)?(e[-+]?\d{1,6})?)"
_FRACTION = r"-?\d+(/[1-9]\d*)?"
_ATOM = f"{_FRACTION}:{_FRACTION}"

Number = Annotated[str, StringConstraints(pattern=f"^{_NUMBER}$")]
Pair = Annotated[str, StringConstraints(pattern=f"^{_FRACTION},{_FRACTION}$")]
Horizons = Annotated[list[PositiveInt], Field(min_length=1)]


def exact(text: str) -> Fraction:
    """Read a `Number`. `Fraction` alone refuses over 4300 digits."""
    numerator, _, denominator = text.partition("/")
    return Fraction(Decimal(numerator)) / Fraction(Decimal(denominator or 1))


class _Strict(Record):
    model_config = ConfigDict(strict=True)


class Formulas(_Strict):
    name: str
    given: list[str]
    claim: str

    def __str__(self) -> str:
        hypotheses = f", given {' and '.join(self.given)}" if self.given else ""
        return f"{self.name} ({self.claim}{hypotheses})"


class Bounds(_Strict):
    lower: Number
    upper: Number
    exact: Number | None = None

    def hold(self, value: Fraction) -> bool:
        within = exact(self.lower) <= value <= exact(self.upper)
        return within and (self.exact is None or exact(self.exact) == value)


class Point(_Strict):
    N: PositiveInt
    right: Pair
    left: Pair
    measure: Annotated[str, StringConstraints(pattern=f"^(beta|{_ATOM}(,{_ATOM})*)$")] = "beta"

    def __str__(self) -> str:
        on = "" if self.measure == "beta" else f" on {self.measure}"
        return f"N = {self.N}, right {self.right}, left {self.left}{on}"


class Finding(Point):
    margin: Bounds
    delta: Bounds | None = None


class WitnessFile(Finding):
    format: Literal["banditproof-witness"]
    version: Literal[1]
    conjecture: Formulas


class Lattice(_Strict):
    domain: Literal["lattice"]
    size: Annotated[int, Field(ge=5, le=10_000)]


class Grid(_Strict):
    domain: Literal["grid"]
    means: list[Number]
    observations: list[Number]
    horizons: Horizons


class Random(_Strict):
    cases: PositiveInt
    horizons: Horizons
    seed: NonNegativeInt


class RandomBeta(Random):
    domain: Literal["random-beta"]
    low: Number
    high: Number


class RandomMeasures(Random):
    domain: Literal["random-measures"]
    atoms: list[PositiveInt]


class Totals(_Strict):
    cases: PositiveInt
    zeros: NonNegativeInt
    undecided: NonNegativeInt
    violations: NonNegativeInt
    tightest: Finding | None = None

    @property
    def counts(self) -> tuple[int, int, int, int]:
        return self.cases, self.zeros, self.undecided, self.violations


class Row(Totals):
    N: PositiveInt


class SweepFile(Totals):
    format: Literal["banditproof-sweep"]
    version: Literal[1]
    conjecture: Formulas
    range: Annotated[Lattice | Grid | RandomBeta | RandomMeasures, Field(discriminator="domain")]
    digits: PositiveInt
    counterexamples: list[Finding]
    by_horizon: list[Row]
    digest: str


def digest(document: dict[str, Any]) -> str:
    """Shows accidental damage to what cannot be replayed. It is no signature."""
    content = {key: value for key, value in document.items() if key != "digest"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

"""Where a sweep looks: the lattice, a rational grid, or random priors. Spec files name one."""

import math
import re
import tomllib
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    model_validator,
)

from numeric.errors import InputError, require_count
from numeric.rationals import fraction_text, rational

FORMAT, VERSION = "banditproof-spec", 1

MAX_LATTICE = 10_000
MAX_GRID_HORIZON = 200
MAX_GRID_PRIORS = 1000
MAX_RANDOM_HORIZON = 50
MAX_RANDOM_CASES = 10**10
MAX_SPEC_BYTES = 10**6

Number = Annotated[
    Fraction, PlainValidator(lambda x: rational(x, "each value")), PlainSerializer(fraction_text)
]


def _whole(least: int, most: int) -> Any:
    def read(value: Any) -> int:
        if isinstance(value, Decimal):  # TOML reads 1e7 as a decimal
            value = int(number) if (number := rational(value)).denominator == 1 else str(value)
        return require_count(value, "it", least=least, most=most)

    return BeforeValidator(read)


def _listed(value: Any) -> Any:
    """One value stands for a list of it, and "2..5" for a range."""
    items: list[Any] = []
    for item in value if isinstance(value, list | tuple | range) else [value]:
        ends = isinstance(item, str) and re.fullmatch(r"\s*(\d{1,4})\s*\.\.\s*(\d{1,4})\s*", item)
        if ends and int(ends[1]) > int(ends[2]):
            raise InputError(f"the range {item} is empty")
        items += range(int(ends[1]), int(ends[2]) + 1) if ends else [item]
    if not items:
        raise InputError("it needs at least one value")
    return items


_A_SET = BeforeValidator(_listed), AfterValidator(lambda items: tuple(sorted(set(items))))


class _Domain(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def __init__(self, /, **keys: Any) -> None:
        known = [*type(self).model_fields]
        for key in keys:
            if key not in known:
                close = get_close_matches(key.lower(), known, n=1)
                hint = f"did you mean {close[0]!r}?" if close else f"use {', '.join(known)}"
                raise InputError(f"there is no key {key!r}: {hint}")
        try:
            super().__init__(**keys)
        except ValidationError as error:
            first = error.errors()[0]
            where = "".join(f"{key}: " for key in first["loc"][:1])
            cause = "this key is missing" if first["type"] == "missing" else first["msg"]
            raise InputError(where + cause.removeprefix("Value error, ")) from None


class Lattice(_Domain):
    """All integers r, r', l, l', N ≥ 1 with r + r' + l + l' + N ≤ size, on the beta measure."""

    domain: Literal["lattice"] = "lattice"
    size: int

    def __init__(self, /, size: int | None = None, **keys: Any) -> None:
        if size is not None:
            keys["size"] = require_count(size, "the lattice size M", least=5, most=MAX_LATTICE)
        super().__init__(**keys)

    @property
    def horizons(self) -> range:
        return range(1, self.size - 3)

    def __str__(self) -> str:
        return f"integer beta priors with r + r′ + l + l′ + N ≤ {self.size}"


class Grid(_Domain):
    """Every ordered pair of the beta priors that have one of these means and observations."""

    domain: Literal["grid"] = "grid"
    means: Annotated[tuple[Number, ...], *_A_SET]
    observations: Annotated[tuple[Number, ...], *_A_SET]
    horizons: Annotated[tuple[Annotated[int, _whole(1, MAX_GRID_HORIZON)], ...], *_A_SET]

    @model_validator(mode="after")
    def _is_of_beta_priors(self) -> Self:
        if self.means[0] <= 0 or self.means[-1] >= 1:
            raise InputError("means: each must lie strictly between 0 and 1")
        if self.observations[0] <= 0:
            raise InputError("observations: each must be positive")
        require_count(self.prior_count, "means times observations", most=MAX_GRID_PRIORS)
        return self

    @property
    def prior_count(self) -> int:
        return math.prod(map(len, (self.means, self.observations)))

    def __str__(self) -> str:
        return f"pairs of {self.prior_count} rational beta priors, {_up_to(self.horizons)}"


class _Random(_Domain):
    cases: Annotated[int, _whole(1, MAX_RANDOM_CASES)]
    horizons: Annotated[tuple[Annotated[int, _whole(1, MAX_RANDOM_HORIZON)], ...], *_A_SET]
    seed: Annotated[int, _whole(0, 2**53)] = 1972


class RandomBeta(_Random):
    """Beta priors whose four parameters lie between `low` and `high`, log-uniformly."""

    domain: Literal["random-beta"] = "random-beta"
    low: Number = Fraction(1, 10**6)
    high: Number = Fraction(10**6)

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if not Fraction(1, 10**9) <= self.low < self.high <= 10**9:
            raise InputError("low and high must satisfy 1e-9 ≤ low < high ≤ 1e9")
        return self

    def __str__(self) -> str:
        ends = f"{float(self.low):g} to {float(self.high):g}"
        return f"random beta priors (seed {self.seed}) from {ends}, {_up_to(self.horizons)}"


class RandomMeasures(_Random):
    """Finite measures with any of these numbers of atoms, and small whole exponents."""

    domain: Literal["random-measures"] = "random-measures"
    atoms: Annotated[tuple[Annotated[int, _whole(3, 16)], ...], *_A_SET] = tuple(range(3, 9))

    def __str__(self) -> str:
        atoms = f"{self.atoms[0]} to {self.atoms[-1]} atoms"
        return f"random measures (seed {self.seed}) of {atoms}, {_up_to(self.horizons)}"


Domain: TypeAlias = Lattice | Grid | RandomBeta | RandomMeasures

_BY_NAME: dict[str, type[Domain]] = {
    "lattice": Lattice,
    "grid": Grid,
    "random-beta": RandomBeta,
    "random-measures": RandomMeasures,
}


def _up_to(horizons: tuple[int, ...]) -> str:
    return f"{len(horizons)} horizon{'s' * (len(horizons) > 1)} up to N = {horizons[-1]}"


def read_spec(path: str | Path) -> Domain:
    """Read a TOML spec. Its decimals are exact."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if path.stat().st_size > MAX_SPEC_BYTES:
        raise InputError(f"{path} is larger than 1 MB, which no spec is")
    try:
        keys = tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=Decimal)
        if (keys.pop("format", FORMAT), keys.pop("version", VERSION)) != (FORMAT, VERSION):
            raise InputError(f"it is not a {FORMAT} file of version {VERSION}")
        name = str(keys.pop("domain", "")).lower()
        if name not in _BY_NAME:
            raise InputError(f"the key 'domain' must be one of {', '.join(_BY_NAME)}")
        return _BY_NAME[name](**keys)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None

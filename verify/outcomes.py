"""What a check returns: a status, the evidence for it, and what a reader needs to judge it."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence, Set
from enum import StrEnum
from fractions import Fraction
from itertools import chain
from numbers import Integral, Real
from typing import Any, Literal, NoReturn, Self, TypeAlias, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    JsonValue,
    ValidationError,
    field_validator,
    model_validator,
)

from numeric.rationals import fraction_text

T = TypeVar("T")


class Status(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    UNDECIDED = "UNDECIDED"
    ERROR = "ERROR"
    UNCHECKED = "UNCHECKED"


class Evidence(StrEnum):
    """From strongest to weakest."""

    PROOF = "proof"
    CERTIFIED = "certified"
    NUMERICAL = "numerical"
    STATISTICAL = "statistical"


def weakest(levels: Iterable[Evidence | None]) -> Evidence | None:
    return max(filter(None, levels), key=list(Evidence).index, default=None)


class Record(BaseModel):
    """Base of everything that is stored: immutable, and strict about unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def describe_error(error: BaseException) -> str:
    """One line. Pydantic's own message runs to several, and ends in a link."""
    if isinstance(error, ValidationError):
        first = min(error.errors(), key=lambda e: e["loc"] not in (("format",), ("version",)))
        message = first["msg"].removeprefix("Value error, ")
        return f"{'.'.join(map(str, first['loc']))}: {message}" if first["loc"] else message
    return " ".join(f"{type(error).__name__}: {error}".split())


class Series(Record):
    label: str
    x: tuple[str, ...]
    y: tuple[str, ...]
    style: Literal["line", "dashed", "points", "steps", "area"] = "line"

    @classmethod
    def of(
        cls,
        label: str,
        x: Iterable[Any],
        y: Iterable[Any],
        style: Literal["line", "dashed", "points", "steps", "area"] = "line",
    ) -> Self:
        """Points for drawing only, so seven digits are kept."""
        xs, ys = (tuple(f"{float(value):.7g}" for value in axis) for axis in (x, y))
        return cls(label=label, x=xs, y=ys, style=style)

    @property
    def points(self) -> list[tuple[float, float]]:
        return [(float(x), float(y)) for x, y in zip(self.x, self.y, strict=True)]

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        _ = self.points
        return self


class Plot(Record):
    """The data of a picture, stored so that a report can draw it without recomputing."""

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    log_x: bool = False
    log_y: bool = False


def storable(value: object) -> JsonValue:
    """Counts stay integers; every real number becomes a string.

    So does an integer that other programs' JSON readers would round.

    >>> storable({"n": 3, "x": Fraction(1, 3), "big": 2**64, "set": {2, 1}})
    {'n': 3, 'x': '1/3', 'big': '18446744073709551616', 'set': [1, 2]}
    """
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Integral):
        whole = int(value)
        return whole if abs(whole) <= 2**53 else fraction_text(Fraction(whole))
    if isinstance(value, Fraction):
        return fraction_text(value)
    if hasattr(value, "dtype") and hasattr(value, "tolist") and not isinstance(value, Real):
        return storable(value.tolist())
    if isinstance(value, Set):
        return sorted(map(storable, value), key=str)
    if isinstance(value, Mapping):
        return {str(key): storable(item) for key, item in value.items()}
    if isinstance(value, Sequence):
        return [storable(item) for item in value]
    return str(value)


def equations(values: Mapping[str, JsonValue] | None) -> list[str]:
    """A witness or a set of figures, a line for each name.

    >>> equations({"x": ["1/2", 3], "error": {"n = 1": "0.5", "n = 2": "0.2"}})
    ['x = [1/2, 3]', 'error = (n = 1: 0.5; n = 2: 0.2)']
    """

    def text(value: JsonValue) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(text, value))}]"
        if isinstance(value, dict):
            return f"({'; '.join(f'{key}: {text(item)}' for key, item in value.items())})"
        return str(value)

    return [f"{name} = {text(value)}" for name, value in (values or {}).items()]


class Outcome(Record):
    """Build one with `holds`, `fails`, `undecided` or `unchecked`."""

    status: Status
    evidence: Evidence | None = None
    method: str = ""
    scope: str = ""
    cases: int | None = None
    witness: dict[str, JsonValue] | None = None
    reason: str = ""
    trusts: tuple[str, ...] = ()
    formulas: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    figures: dict[str, JsonValue] = {}
    plots: tuple[Plot, ...] = ()

    @field_validator("witness", "figures", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> JsonValue:
        return storable(value)

    @model_validator(mode="after")
    def _is_supported(self) -> Self:
        if self.status is Status.PASS and not (self.evidence and self.scope):
            raise ValueError("a PASS needs an evidence level and a range")
        if self.status is Status.PASS and self.cases is not None and self.cases < 1:
            raise ValueError("the check met no admissible case")
        if self.status is Status.FAIL and not self.witness:
            raise ValueError("a FAIL needs a witness")
        return self

    def __bool__(self) -> NoReturn:
        raise TypeError("an outcome has five values: compare its status")

    def adding(self, **fields: Any) -> Self:
        """A copy with `figures`, `plots`, `steps` or any other field replaced."""
        return type(self)(**(dict(self) | fields))


def holds(evidence: Evidence, *, method: str, scope: str, **details: Any) -> Outcome:
    """The check succeeded on `scope`. Give `cases` wherever a hypothesis filters them."""
    return Outcome(status=Status.PASS, evidence=evidence, method=method, scope=scope, **details)


def fails(
    evidence: Evidence, *, method: str, witness: Mapping[str, object], **details: Any
) -> Outcome:
    """The statement is false, and `witness` holds the inputs and values that show it."""
    details |= {"witness": witness}
    return Outcome(status=Status.FAIL, evidence=evidence, method=method, **details)


def undecided(reason: str, **details: Any) -> Outcome:
    """A solver gave up or an enclosure straddles the threshold."""
    return Outcome(status=Status.UNDECIDED, reason=reason, **details)


def unchecked(reason: str) -> Outcome:
    """Quoted from elsewhere, or beyond machine checking."""
    return Outcome(status=Status.UNCHECKED, reason=reason)


# An Outcome, a verdict from `symbolic`, or an iterable of these that must all hold.
Finding: TypeAlias = Any


def as_outcome(finding: Finding) -> Outcome:
    """Reduce whatever a check returned or yielded to one outcome."""
    if isinstance(finding, Outcome):
        return finding
    if isinstance(finding, Generator):
        return _all_of(_yielded_and_returned(finding))
    if isinstance(finding, Iterable) and not isinstance(finding, str | Mapping):
        return _all_of(finding)

    from symbolic.verdicts import Proved, Refuted, Unsettled

    match finding:
        case Proved():
            return holds(Evidence.PROOF, **vars(finding))
        case Refuted():
            return fails(Evidence.CERTIFIED, **vars(finding))
        case Unsettled():
            return undecided(**vars(finding))
    raise TypeError(f"a check must return a prover's verdict or an Outcome, not {finding!r}")


def _yielded_and_returned(check: Generator[Finding, None, Finding]) -> Iterator[Finding]:
    """A loop would drop the failure in `yield one; return fails(...)`."""
    last = yield from check
    if last is not None:
        yield last


def trusting(finding: Finding, *facts: str) -> Outcome:
    """Add the textbook facts that join the machine's steps to the statement."""
    outcome = as_outcome(finding)
    return outcome.adding(trusts=(*outcome.trusts, *facts))


def cross_checked(finding: Finding, *guards: Finding) -> Outcome:
    """`finding`, provided that each independent guard agrees. Guards do not weaken its evidence."""
    outcome = as_outcome(finding)
    if outcome.status is not Status.PASS:
        return outcome
    guard = _all_of(guards)
    if guard.status is not Status.PASS:
        reason = f"a cross-check disagrees: {guard.witness or guard.reason}"
        return Outcome(status=Status.ERROR, method=guard.method, reason=reason)
    return outcome.adding(
        steps=(*outcome.steps, f"Cross-checked by {guard.method}, on {guard.scope}."),
        figures=guard.figures | outcome.figures,
        plots=outcome.plots + guard.plots,
    )


def _all_of(findings: Iterable[Finding]) -> Outcome:
    parts = []
    for finding in findings:
        parts.append(as_outcome(finding))
        if parts[-1].status is Status.FAIL:
            return parts[-1]
    if not parts:
        raise ValueError("the check met no admissible case")
    for status in (Status.ERROR, Status.UNDECIDED, Status.UNCHECKED):
        for part in parts:
            if part.status is status:
                return part
    counts = [part.cases for part in parts if part.cases is not None]
    return Outcome(
        status=Status.PASS,
        evidence=weakest(part.evidence for part in parts),
        method="; ".join(distinct(part.method for part in parts)),
        scope="; ".join(distinct(part.scope for part in parts)),
        cases=sum(counts) if counts else None,
        trusts=distinct(chain.from_iterable(part.trusts for part in parts)),
        formulas=distinct(chain.from_iterable(part.formulas for part in parts)),
        steps=tuple(chain.from_iterable(part.steps for part in parts)),
        figures={name: value for part in parts for name, value in part.figures.items()},
        plots=tuple(chain.from_iterable(part.plots for part in parts)),
    )


def distinct(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))

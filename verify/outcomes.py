"""What a check returns: a status, the evidence for it, and what a reader needs to judge it."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from itertools import chain
from numbers import Integral
from typing import Any, Literal, NoReturn, Self, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, JsonValue, field_validator, model_validator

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


class Plot(Record):
    """The data of a picture, stored so that a report can draw it without recomputing."""

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    log_x: bool = False
    log_y: bool = False


def storable(value: object) -> JsonValue:
    """Counts stay integers; every real number becomes a string."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Fraction):
        return fraction_text(value)
    if isinstance(value, Mapping):
        return {str(key): storable(item) for key, item in value.items()}
    if isinstance(value, Sequence):
        return [storable(item) for item in value]
    return str(value)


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

    def adding(self, **fields: Any) -> "Outcome":
        """A copy with `figures`, `plots`, `steps` or any other field replaced."""
        return Outcome(**(dict(self) | fields))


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
    from symbolic.verdicts import Proved, Refuted, Unsettled, Verdict

    if isinstance(finding, Outcome):
        return finding
    if isinstance(finding, Verdict):
        match finding:
            case Proved():
                return holds(Evidence.PROOF, **vars(finding))
            case Refuted():
                return fails(Evidence.CERTIFIED, **vars(finding))
            case Unsettled():
                return undecided(**vars(finding))
    if isinstance(finding, Iterable) and not isinstance(finding, str):
        return _all_of(finding)
    raise TypeError(f"a check must return a prover's verdict or an Outcome, not {finding!r}")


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

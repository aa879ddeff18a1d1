"""The stored result of a run: one verdict for each claim."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import StringConstraints, ValidationError, model_validator

from numeric.errors import InputError
from verify.claims import Statement, dependency_order
from verify.outcomes import Outcome, Record, Status, describe_error

Seconds = Annotated[str, StringConstraints(pattern=r"^[0-9]+(\.[0-9]+)?$")]


class Control(Record):
    """What the check made of one planted falsehood."""

    name: str
    status: Status
    detail: str


class Result(Statement, Outcome):
    """A claim's statement and outcome. `controls` counts the rejected ones."""

    controls: int = 0
    control_results: tuple[Control, ...] = ()
    seconds: Seconds = "0"

    @property
    def uncontrolled(self) -> bool:
        """A pass that no planted falsehood has put to the test."""
        return self.status is Status.PASS and not self.controls

    def is_expected(self, *, strict: bool = False) -> bool:
        if self.erratum:
            return self.status is Status.FAIL and not strict
        return self.status in (Status.PASS, Status.UNCHECKED)

    def _repr_html_(self) -> str:
        from verify.reports.html import notebook_html

        return notebook_html([self])


class Audit(Record):
    """`targets` are the ids, globs and files that were asked for. None means the whole catalog."""

    format: Literal["banditproof-audit"] = "banditproof-audit"
    version: Literal[1] = 1
    full: bool
    targets: tuple[str, ...] = ()
    seed: int
    precision: dict[str, str]
    versions: dict[str, str]
    seconds: Seconds
    claims: tuple[Result, ...]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        counts = Counter(result.id for result in self.claims)
        if not counts:
            raise ValueError("it holds no claim")
        for result in self.claims:
            if counts[result.id] > 1:
                raise ValueError(f"two claims have the id {result.id}")
            if missing := [id for id in result.needs if id not in counts]:
                raise ValueError(f"{result.id} refers to {missing[0]}, which is missing")
        dependency_order(self.claims)
        return self

    def __getitem__(self, id: str) -> Result:
        for result in self.claims:
            if result.id == id:
                return result
        raise KeyError(id)

    def succeeded(self, *, strict: bool = False) -> bool:
        return all(result.is_expected(strict=strict) for result in self.claims)

    def __repr__(self) -> str:
        from verify.reports.reading import summary

        return f"<Audit of {summary(self.claims)}>"

    def _repr_html_(self) -> str:
        from verify.reports.html import notebook_html

        return notebook_html(self.claims)


def read_audit(path: Path | str) -> Audit:
    """Read an audit that `verify` wrote, refusing anything else."""
    data = Path(path).read_bytes()
    try:
        # PowerShell saves redirected output as UTF-16.
        audit = Audit.model_validate_json(data.decode(json.detect_encoding(data)), strict=True)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    except ValidationError as error:
        raise InputError(f"{path} is not an audit report: {describe_error(error)}") from None
    if not {"format", "version"} <= audit.model_fields_set:
        raise InputError(f"{path} is not an audit report: it lacks its format or version")
    return audit

"""The stored result of a run: one verdict for each claim."""

from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from numeric.errors import InputError
from verify.claims import Statement
from verify.outcomes import Outcome, Record, Status


class Control(Record):
    """What the check made of one planted falsehood."""

    name: str
    status: Status
    detail: str


class Result(Statement, Outcome):
    """A claim's statement and outcome. `controls` counts the rejected ones."""

    controls: int = 0
    control_results: tuple[Control, ...] = ()
    seconds: str = "0"

    @property
    def uncontrolled(self) -> bool:
        """A pass that no planted falsehood has put to the test."""
        return self.status is Status.PASS and not self.controls

    def is_expected(self, *, strict: bool = False) -> bool:
        if self.erratum:
            return self.status is Status.FAIL and not strict
        return self.status in (Status.PASS, Status.UNCHECKED)


class Audit(Record):
    """`files` are the users' claim files that the run read, as they were typed."""

    format: Literal["banditproof-audit"] = "banditproof-audit"
    version: Literal[1] = 1
    full: bool
    files: tuple[str, ...] = ()
    seed: int
    precision: dict[str, str]
    versions: dict[str, str]
    seconds: str
    claims: tuple[Result, ...]

    def succeeded(self, *, strict: bool = False) -> bool:
        return all(result.is_expected(strict=strict) for result in self.claims)


def read_audit(path: Path | str) -> Audit:
    try:
        return Audit.model_validate_json(Path(path).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(f"{path} is not an audit report: {where}: {first['msg']}") from None

"""The rules that turn a check, its controls and its dependencies into a verdict."""

import time
import traceback
from collections.abc import Mapping
from pathlib import Path

from verify.claims import Claim, Overrides
from verify.outcomes import (
    Outcome,
    Status,
    as_outcome,
    describe_error,
    distinct,
    equations,
    weakest,
)
from verify.results import Control, Result


def judge(claim: Claim, *, full: bool = False) -> Result:
    """Run one claim and its controls in this process, leaving its dependencies aside."""
    start = time.perf_counter()
    outcome = _run(claim, claim.full if full else {})
    controls: list[Control] = []
    if outcome.status is Status.PASS:
        controls = [_run_control(claim, name) for name in claim.controls]
    if missed := [control for control in controls if control.status is not Status.FAIL]:
        reason = f"the control '{missed[0].name}' was not rejected: it gave {missed[0].status}"
        reason += f" ({missed[0].detail})" if missed[0].detail else ""
        outcome = outcome.adding(status=Status.ERROR, evidence=None, reason=reason)
    return Result(
        **dict(claim.statement),
        **dict(outcome),
        controls=len(controls) - len(missed),
        control_results=tuple(controls),
        seconds=f"{time.perf_counter() - start:.3f}",
    )


def rest_on(result: Result, settled: Mapping[str, Result]) -> Result:
    """A claim is no better than what it rests on, in status or in evidence."""
    if result.status in (Status.UNDECIDED, Status.ERROR):
        return result
    uses = [settled[id] for id in result.uses]
    trusts = list(result.trusts)
    for used in uses:
        if used.status not in (Status.PASS, Status.UNCHECKED):
            reason = f"it rests on {used.id}, which is {used.status}"
            return result.adding(status=Status.UNDECIDED, evidence=None, reason=reason)
        trusts += [f"{used.id} (unchecked)"] * (used.status is Status.UNCHECKED) + [*used.trusts]
    result = result.adding(trusts=distinct(trusts))

    level = weakest(each.evidence for each in (result, *uses))
    if result.evidence in (None, level):
        return result
    limits = ", ".join(used.id for used in uses if used.evidence is level)
    scope = f"{result.scope or 'the witness'}, only as far as {limits} was checked"
    return result.adding(evidence=level, scope=scope)


def _run(claim: Claim, overrides: Overrides) -> Outcome:
    try:
        return as_outcome(claim.check(**overrides))
    except (Exception, SystemExit) as error:
        return Outcome(status=Status.ERROR, reason=_describe_crash(error, claim.check))


def _run_control(claim: Claim, name: str) -> Control:
    outcome = _run(claim, claim.controls[name])
    witness = ", ".join(equations(outcome.witness))
    return Control(name=name, status=outcome.status, detail=witness or outcome.reason)


def _describe_crash(error: BaseException, check: object) -> str:
    """The error, and the last line of the check's own file that it passed through.

    A fault in what the check returned passes through none, and gets the check's first line.
    """
    if (code := getattr(check, "__code__", None)) is None:
        return describe_error(error)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [code.co_firstlineno, *(f.lineno for f in frames if f.filename == code.co_filename)]
    return f"{Path(code.co_filename).name}, line {lines[-1]}: {describe_error(error)}"

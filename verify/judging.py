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
        return Outcome(status=Status.ERROR, reason=describe_crash(error, claim.check))


def _run_control(claim: Claim, name: str) -> Control:
    outcome = _run(claim, claim.controls[name])
    witness = ", ".join(equations(outcome.witness))
    return Control(name=name, status=outcome.status, detail=witness or outcome.reason)


def describe_crash(error: BaseException, check: object) -> str:
    """The error, and the last line of the check's own file that it passed through."""
    source = getattr(getattr(check, "__code__", None), "co_filename", "")
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == source]
    where = f"{Path(source).name}, line {lines[-1]}: " if lines else ""
    return f"{where}{describe_error(error)}"

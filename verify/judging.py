"""The rules that turn a check, its controls and its dependencies into a verdict."""

import time
import traceback
from collections.abc import Mapping
from pathlib import Path

from verify.claims import Claim, Overrides
from verify.outcomes import Outcome, Status, as_outcome, distinct, weakest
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
    if result.status not in (Status.PASS, Status.FAIL):
        return result
    trusts = list(result.trusts)
    levels = [result.evidence]
    for used in (settled[id] for id in result.uses):
        if used.status is Status.UNCHECKED:
            trusts.append(f"{used.id} (unchecked)")
        elif used.status is Status.PASS:
            trusts += used.trusts
            levels.append(used.evidence)
        else:
            reason = f"it rests on {used.id}, which is {used.status}"
            changes = {"status": Status.UNDECIDED, "evidence": None, "reason": reason}
            return result.model_copy(update=changes)
    return result.model_copy(update={"trusts": distinct(trusts), "evidence": weakest(levels)})


def _run(claim: Claim, overrides: Overrides) -> Outcome:
    try:
        return as_outcome(claim.check(**overrides))
    except (Exception, SystemExit) as error:
        return Outcome(status=Status.ERROR, reason=describe_crash(error, claim.check))


def _run_control(claim: Claim, name: str) -> Control:
    outcome = _run(claim, claim.controls[name])
    witness = ", ".join(f"{key} = {value}" for key, value in (outcome.witness or {}).items())
    return Control(name=name, status=outcome.status, detail=witness or outcome.reason)


def describe_crash(error: BaseException, check: object) -> str:
    """The error, and the last line of the check's own file that it passed through."""
    source = getattr(getattr(check, "__code__", None), "co_filename", "")
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == source]
    where = f"{Path(source).name}, line {lines[-1]}: " if lines else ""
    return f"{where}{type(error).__name__}: {error}"

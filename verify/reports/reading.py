"""What every format says about an audit, worked out once."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Literal, NamedTuple

from verify.claims import Fault, Paper
from verify.outcomes import Evidence, Status, equations
from verify.results import Audit, Control, Result
from verify.selection import is_file_target

# Control characters, and what can reorder or split a line without being seen.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
WAITING = "Undecided, as they rest on the above:"
_NO_CONTROL = "None, so nothing shows that this check can fail."
_FAULT_PLURALS = {
    Fault.FALSE_STATEMENT: "false statements",
    Fault.MISSING_HYPOTHESIS: "missing hypotheses",
    Fault.PROOF_GAP: "gaps in proofs",
    Fault.SLIP: "slips of the pen",
}


class Standing(StrEnum):
    """A referee's four questions."""

    PROVED = "Proved"
    ON_A_RANGE = "Holds on a range"
    FALSE = "False as stated"
    NOT_CHECKED = "Not checked"


class Fact(NamedTuple):
    """One labelled entry about a claim."""

    label: str
    lines: Sequence[str]
    kind: Literal["text", "code", "ids"] = "text"


def printable(text: object) -> str:
    r"""One line, with control characters spelt out so that no terminal or parser acts on them.

    >>> print(printable("red\x1b[31m\nalert"))
    red\x1b[31m alert
    """
    return re.sub("[\t\n]", " ", _UNPRINTABLE.sub(lambda m: ascii(m[0])[1:-1], str(text)))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def by_paper(results: Iterable[Result]) -> dict[Paper, list[Result]]:
    papers: dict[Paper, list[Result]] = {}
    for result in results:
        papers.setdefault(result.place.paper, []).append(result)
    return papers


def by_standing(results: Iterable[Result]) -> dict[Standing, list[Result]]:
    groups: dict[Standing, list[Result]] = {standing: [] for standing in Standing}
    for result in results:
        if result.status is Status.PASS:
            standing = Standing.PROVED if result.evidence is Evidence.PROOF else Standing.ON_A_RANGE
        else:
            standing = Standing.FALSE if result.status is Status.FAIL else Standing.NOT_CHECKED
        groups[standing].append(result)
    return groups


def breakdown(results: Sequence[Result]) -> str:
    """What a count hides: the evidence of passes, the kinds of failure, and what was left open."""
    levels = Counter(r.evidence for r in results if r.status is Status.PASS)
    faults = Counter(r.erratum and r.erratum.fault for r in results if r.status is Status.FAIL)
    statuses = Counter(r.status for r in results)
    parts = [
        *((levels[level], level, level) for level in Evidence if level is not Evidence.PROOF),
        (faults[None], "with no recorded erratum", "with no recorded erratum"),
        *((faults[fault], fault, plural) for fault, plural in _FAULT_PLURALS.items()),
        (statuses[Status.ERROR], "in error", "in error"),
        (statuses[Status.UNDECIDED], "undecided", "undecided"),
        (statuses[Status.UNCHECKED], "cited or out of reach", "cited or out of reach"),
    ]
    return ", ".join(counted(*part) for part in parts if part[0])


def summary(results: Sequence[Result]) -> str:
    """Such as "3 claims: 2 PASS (1 proof, 1 certified), 1 FAIL (1 recorded erratum)"."""
    parts = []
    for status in Status:
        group = [result for result in results if result.status is status]
        detail = ""
        if status is Status.PASS:
            levels = Counter(result.evidence for result in group)
            detail = ", ".join(f"{levels[e]} {e}" for e in Evidence if levels[e])
        elif status is Status.FAIL and (known := sum(bool(result.erratum) for result in group)):
            detail = counted(known, "recorded erratum", "recorded errata")
        if group:
            parts.append(f"{len(group)} {status}" + (f" ({detail})" if detail else ""))
    return f"{counted(len(results), 'claim')}: {', '.join(parts)}"


def remark(result: Result) -> str:
    """What a reader must not miss beside the status."""
    if result.erratum and result.status is Status.FAIL:
        return "erratum"
    if result.erratum and result.status is Status.PASS:
        return "recorded as an erratum, yet it passes"
    return "no control" if result.uncontrolled else ""


def verdict(result: Result) -> str:
    return ", ".join(filter(None, (result.status, result.evidence, remark(result))))


def place(result: Result) -> str:
    return ", ".join(filter(None, (result.place.paper.title.strip(), result.place.where.strip())))


def extent(result: Result) -> str:
    return result.scope + (f" ({counted(result.cases, 'case')})" if result.cases else "")


def unexpected(audit: Audit, *, strict: bool = False) -> tuple[list[Result], list[Result]]:
    """The claims that make the run fail: those to look at, and those that only wait for others."""
    unsound = {r.id for r in audit.claims if r.status not in (Status.PASS, Status.UNCHECKED)}
    causes: list[Result] = []
    waiting: list[Result] = []
    for result in audit.claims:
        if not result.is_expected(strict=strict):
            behind = {id for id in unsound.intersection(result.uses) if not audit[id].erratum}
            (waiting if behind and result.status is Status.UNDECIDED else causes).append(result)
    return causes, waiting


def cause(result: Result) -> str:
    """Why a claim did not end as an ordinary pass."""
    return result.reason or ", ".join(equations(result.witness)) or remark(result)


def reach(result: Result) -> str:
    """How far a claim holds, or why it does not."""
    return extent(result) if result.status is Status.PASS else cause(result)


def errata(audit: Audit) -> dict[str, list[Result]]:
    """The recorded errata that this run confirmed, by the name of their kind, the worst first."""
    failed = [result for result in audit.claims if result.status is Status.FAIL]
    groups = {
        plural: [result for result in failed if result.erratum and result.erratum.fault is fault]
        for fault, plural in _FAULT_PLURALS.items()
    }
    return {plural: group for plural, group in groups.items() if group}


def facts(result: Result) -> list[Fact]:
    """All that is known of a claim, after its statement and formulas."""
    erratum = result.erratum
    controls = [_control(control) for control in result.control_results]
    entries = [
        Fact("Given", result.given),
        Fact("Reason", [result.reason]),
        Fact("Witness", equations(result.witness), "code"),
        Fact(
            "Erratum", [f"{erratum.fault.capitalize()}. {erratum.consequence}" if erratum else ""]
        ),
        Fact("Correction", [erratum.correction if erratum else ""], "ids"),
        Fact("Method", [result.method]),
        Fact("Range", [extent(result)]),
        Fact("Figures", equations(result.figures)),
        Fact("Rests on", result.uses, "ids"),
        Fact("Trusts", [" • ".join(result.trusts)]),
        Fact("Controls", [_NO_CONTROL] if result.uncontrolled else controls),
        Fact("Steps", result.steps),
        Fact("Note", [result.note]),
        Fact("Tags", [", ".join(result.tags)]),
        Fact("Time", [f"{result.seconds} s"]),
    ]
    return [fact for fact in entries if any(fact.lines)]


def _control(control: Control) -> str:
    """A long witness would bury the list of controls, so it is left to the JSON."""
    rejected = control.status is Status.FAIL
    shown = control.detail and not (rejected and len(control.detail) > 100)
    detail = f" ({control.detail})" if shown else ""
    return f"{control.name}: {'rejected' if rejected else control.status}{detail}"


def erratum_facts(audit: Audit, result: Result) -> list[Fact]:
    """What a referee needs to confirm an erratum and to mend it."""
    assert result.erratum
    correction = audit[result.erratum.correction]
    return [
        Fact("Witness", equations(result.witness), "code"),
        Fact("Correction", [f"{correction.text} ({verdict(correction)})".strip()]),
        Fact("Checked as", [correction.id], "ids"),
        Fact("Consequence", [result.erratum.consequence]),
        Fact("Replay", [replay_command(audit, result)], "code"),
    ]


def formulas(result: Result) -> tuple[str, ...]:
    """What a prover was handed takes the place of what the author wrote out."""
    return result.formulas or ((result.formula,) if result.formula else ())


def run_command(audit: Audit) -> str:
    return _command("verify", audit.targets, audit.full)


def replay_command(audit: Audit, result: Result) -> str:
    return _command("show", [*filter(is_file_target, audit.targets), result.id], audit.full)


def _command(name: str, targets: Sequence[str], full: bool) -> str:
    words = [f"./{target}" if target.startswith("-") else target for target in targets]
    return shlex.join(["banditproof", name, *words, *["--full"] * full])


def run_facts(audit: Audit) -> list[Fact]:
    """What it takes to repeat the run."""
    return [
        Fact("Command", [run_command(audit)], "code"),
        Fact("Seed", [str(audit.seed)]),
        Fact("Precision", [f"{kind}: {words}" for kind, words in audit.precision.items()]),
        Fact("Versions", [", ".join(f"{name} {v}" for name, v in audit.versions.items())]),
        Fact("Time", [f"{audit.seconds} s"]),
    ]

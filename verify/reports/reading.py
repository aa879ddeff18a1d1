"""What every format says about an audit, worked out once."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from pydantic import JsonValue

from verify.claims import Fault, Paper
from verify.outcomes import Evidence, Status
from verify.results import Audit, Result

NO_CONTROL = "no control"

# Control characters, and what can reorder or split a line without being seen.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: object) -> str:
    r"""One line, with control characters spelt out so that no terminal or parser acts on them.

    >>> print(printable("red\x1b[31m\nalert"))
    red\x1b[31m alert
    """
    return " ".join(_UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text)).split())


def by_paper(results: Iterable[Result]) -> dict[Paper, list[Result]]:
    papers: dict[Paper, list[Result]] = {}
    for result in results:
        papers.setdefault(result.place.paper, []).append(result)
    return papers


def remark(result: Result) -> str:
    """What a reader must not miss beside the status."""
    if result.erratum and result.status is Status.FAIL:
        return f"erratum: {result.erratum.fault}"
    if result.erratum and result.status is Status.PASS:
        return "recorded as an erratum, yet it passes"
    return NO_CONTROL if result.uncontrolled else ""


def summary(results: Iterable[Result]) -> str:
    """Such as "3 claims: 2 PASS (1 proof, 1 certified), 1 FAIL (1 recorded erratum)"."""
    results = list(results)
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


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def errata(audit: Audit) -> dict[Fault, list[Result]]:
    """The recorded errata that this run confirmed, most serious first."""
    failed = [result for result in audit.claims if result.status is Status.FAIL]
    groups = {f: [r for r in failed if r.erratum and r.erratum.fault is f] for f in Fault}
    return {fault: group for fault, group in groups.items() if group}


def replay_command(audit: Audit, result: Result) -> str:
    files = [f"./{file}" if file.startswith("-") else file for file in audit.files]
    return shlex.join(["banditproof", "show", *files, result.id, *["--full"] * audit.full])


def named_values(values: Mapping[str, JsonValue] | None) -> Iterator[tuple[str, str]]:
    """A witness or a set of figures as pairs of texts.

    >>> list(named_values({"x": ["1/2", 3], "error": {"n = 1": "0.5"}}))
    [('x', '[1/2, 3]'), ('error', 'n = 1: 0.5')]
    """
    for name, value in (values or {}).items():
        yield name, _text(value)


def _text(value: JsonValue, *, nested: bool = False) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_text(item, nested=True) for item in value)}]"
    if isinstance(value, dict):
        text = "; ".join(f"{key}: {_text(item, nested=True)}" for key, item in value.items())
        return f"({text})" if nested else text
    return str(value)

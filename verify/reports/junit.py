"""An audit as JUnit XML: a suite for each paper, and a test case for each claim."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.outcomes import Status
from verify.reports.reading import by_paper, cause, facts, printable, remark, run_facts
from verify.results import Audit, Result


def audit_junit(audit: Audit, *, strict: bool = False) -> str:
    """It holds a failure or an error exactly when `verify` exits with 1."""
    root = Element("testsuites", name="banditproof", time=audit.seconds)
    for paper, results in by_paper(audit.claims).items():
        seconds = sum(float(result.seconds) for result in results)
        suite = SubElement(root, "testsuite", name=printable(paper.title), time=f"{seconds:.3f}")
        properties = SubElement(suite, "properties")
        for label, lines, _ in run_facts(audit):
            SubElement(properties, "property", name=label, value=printable("; ".join(lines)))
        suite.extend(_test_case(result, strict) for result in results)
        _count(suite)
    _count(root)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _test_case(result: Result, strict: bool) -> Element:
    paper = printable(result.place.paper.key)
    case = Element("testcase", name=result.id, classname=paper, time=result.seconds)
    if not result.is_expected(strict=strict):
        tag = "failure" if result.status in (Status.FAIL, Status.PASS) else "error"
        SubElement(case, tag, type=result.status, message=printable(cause(result)))
    elif result.status is not Status.PASS:  # an erratum or an unchecked claim is never a pass
        words = filter(None, (result.status, remark(result), cause(result)))
        SubElement(case, "skipped", message=printable(": ".join(words)))
    lines = [
        f"{result.status} {result.evidence or ''}".strip(),
        result.text,
        *(f"{fact.label}: {line}" for fact in facts(result) for line in fact.lines),
    ]
    SubElement(case, "system-out").text = "\n".join(map(printable, lines))
    return case


def _count(group: Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for name, tag in tags.items():
        group.set(name, str(len(group.findall(f".//{tag}"))))

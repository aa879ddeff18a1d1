"""An audit as Markdown, in the dialect that GitHub shows."""

import re
from collections.abc import Iterable, Iterator, Sequence

from verify.reports import reading
from verify.reports.conjecture import STATEMENT, Conjecture, conjecture
from verify.reports.reading import Fact, Standing, place, printable, verdict
from verify.results import Audit, Result


def audit_markdown(audit: Audit, *, strict: bool = False) -> str:
    return "\n\n".join(filter(None, _blocks(audit, strict))) + "\n"


def _blocks(audit: Audit, strict: bool) -> Iterator[str]:
    papers = reading.by_paper(audit.claims)
    yield "# Audit report"
    yield f"{reading.summary(audit.claims)}. Made by {_code(reading.run_command(audit))}."
    yield _table(
        ["Paper", *Standing],
        (
            [_text(paper.title), *map(_count, reading.by_standing(results).values())]
            for paper, results in papers.items()
        ),
    )
    causes, waiting = reading.unexpected(audit, strict=strict)
    if causes or waiting:
        yield "## Needs attention"
        yield "\n".join(f"- {_link(r.id)}: {r.status}: {_text(reading.cause(r))}" for r in causes)
    if waiting:
        yield f"{reading.WAITING} {', '.join(_link(result.id) for result in waiting)}."
    if errata := reading.errata(audit):
        yield "## Errata"
    for kind, results in errata.items():
        yield f"### {kind.capitalize()}"
        for result in results:
            yield from _erratum(audit, result)
    if standing := conjecture(audit):
        yield from _conjecture(standing)
    for paper, results in papers.items():
        yield f"## {_text(paper.title)}"
        yield _text(paper.citation)
        yield _table(
            ["Claim", "Place", "Verdict", "Controls"],
            ([_link(r.id), _text(r.place.where), verdict(r), str(r.controls)] for r in results),
        )
        for result in results:
            yield from _claim(result)
    yield "## This run"
    yield _facts(reading.run_facts(audit))


def _erratum(audit: Audit, result: Result) -> Iterator[str]:
    yield f"**{_text(place(result))}** ({_link(result.id)}). {_text(result.text)}"
    yield _facts(reading.erratum_facts(audit, result))


def _conjecture(standing: Conjecture) -> Iterator[str]:
    yield "## Where Berry's conjecture stands"
    yield STATEMENT
    yield _table(
        ["Source", "Range", "Verdict", "Claim"],
        (
            [source, _text(extent), verdict(result), _link(result.id)]
            for source, extent, result in standing.reaches
        ),
    )
    yield "\n".join(
        f"- {_link(r.id)}: {verdict(r)}. {_text(r.text)} *{_text(reading.reach(r))}*"
        for r in standing.related
    )


def _claim(result: Result) -> Iterator[str]:
    yield f'### <a name="{result.id}"></a>{_text(result.id)}'
    yield f"**{verdict(result)}.** {_text(place(result))}."
    yield _text(result.text)
    for formula in map(printable, reading.formulas(result)):
        fence = _fence(formula, 3)
        yield f"{fence}math\n{formula}\n{fence}"
    yield _facts(reading.facts(result))


def _count(results: Sequence[Result]) -> str:
    detail = reading.breakdown(results)
    return f"**{len(results)}**" + (f" ({detail})" if detail else "")


def _facts(facts: Iterable[Fact]) -> str:
    items = []
    for label, lines, kind in facts:
        written = [{"text": _text, "code": _code, "ids": _link}[kind](line) for line in lines]
        if kind == "text" and len(written) > 1:
            items.append("\n  - ".join([f"- **{label}:**", *written]))
        else:
            items.append(f"- **{label}:** {', '.join(written)}")
    return "\n".join(items)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows)]
    return "\n".join(lines) if len(lines) > 2 else ""


def _link(id: str) -> str:
    return f"[{_text(id)}](#{id})"


def _text(text: str) -> str:
    r"""Nothing in it can start a tag, a link, a list, a cell or a formula.

    >>> print(_text("1. <b> | *x*"))
    1\. \<b\> \| \*x\*
    """
    escaped = re.sub(r"[\\`*_\[\]<>|#$~&@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", printable(text).strip())
    return re.sub(r"^(\d*)([-+.)=])(?!\d)", r"\1\\\2", escaped)


def _code(text: str) -> str:
    fence, space = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{space}{printable(text)}{space}{fence}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])

"""An audit, a list of claims, one claim and a comparison, as a terminal shows them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from verify.claims import Statement
from verify.outcomes import Status
from verify.reports import reading
from verify.reports.comparison import Comparison, Difference
from verify.reports.formulas import as_text
from verify.reports.reading import Fact, Standing, counted, printable
from verify.results import Audit, Result

_COLOURS = {
    Status.PASS: "green",
    Status.FAIL: "red",
    Status.UNDECIDED: "yellow",
    Status.ERROR: "magenta",
    Status.UNCHECKED: "dim",
}
_WIDE = 110


def audit_view(audit: Audit, *, width: int, strict: bool = False) -> RenderableType:
    """The table first, since what comes last stays on the screen."""
    papers = reading.by_paper(audit.claims)
    parts: list[RenderableType] = []
    for paper, results in papers.items():
        parts += [_plain(paper.title, "bold"), _verdicts(results, width), ""]
    if len(papers) > 1:
        tally = _table("", *Standing, right=list(Standing))
        for paper, results in papers.items():
            counts = (str(len(group)) for group in reading.by_standing(results).values())
            tally.add_row(_plain(paper.key), *counts)
        parts += [tally, ""]
    causes, waiting = reading.unexpected(audit, strict=strict)
    for result in causes:
        heading = Text.assemble(_status(result), " ", _plain(result.id, "bold"))
        parts += [heading, _indented(_brief(reading.cause(result), 600))]
    if waiting:
        parts += [reading.WAITING, _indented(", ".join(result.id for result in waiting))]
    if bare := sum(result.uncontrolled for result in audit.claims):
        words = "passed with no control, so nothing shows that the check can fail"
        parts.append(Text(f"{counted(bare, 'claim')} {words}.", "yellow"))
    return Group(*parts, Text(f"{reading.summary(audit.claims)}, in {audit.seconds} s", "bold"))


def _verdicts(results: Iterable[Result], width: int) -> Table:
    table = _table("status", "claim", "evidence", "controls", "time", right=["time"])
    if width >= _WIDE:
        table.add_column("place", style="dim", overflow="fold")
    for result in results:
        remark = reading.remark(result)
        controls = f"{result.controls} rejected" if result.controls else ""
        table.add_row(
            _status(result),
            result.id,
            result.evidence or "",
            Text(remark, "yellow" if result.status is Status.PASS else "") if remark else controls,
            f"{float(result.seconds):.1f}s",
            *[_place(result)] * (width >= _WIDE),
        )
    return table


def list_view(statements: Iterable[Statement]) -> RenderableType:
    parts: list[RenderableType] = []
    for paper, group in groupby(statements, key=lambda statement: statement.place.paper):
        table = _table("claim", "place")
        for statement in group:
            table.add_row(statement.id, _place(statement))
        parts += ["", _plain(paper.title, "bold"), table]
    return Group(*parts[1:])


def claim_view(result: Result) -> RenderableType:
    heading = Text.assemble(
        _plain(result.id, "bold"), "  ", (reading.verdict(result), _COLOURS[result.status])
    )
    formulas = [_indented(as_text(formula)) for formula in reading.formulas(result)]
    place = _plain(reading.place(result), "dim")
    return Group(
        heading, place, "", _plain(result.text), "", *formulas, _facts(reading.facts(result))
    )


def comparison_view(comparison: Comparison) -> RenderableType:
    parts: list[RenderableType] = []
    if comparison.run:
        parts += [Text("The run", "bold"), _facts(_differences(comparison.run)), ""]
    for change in comparison.changed:
        verdicts = change.new if change.old == change.new else f"{change.old} → {change.new}"
        fields = {k: v for k, v in change.fields.items() if k not in ("status", "evidence")}
        heading = Text.assemble((change.id, "bold"), f"  {verdicts}")
        parts += [heading, _facts(_differences(fields)), ""]
    for word, changes in (("added", comparison.added), ("removed", comparison.removed)):
        parts += [Text.assemble(f"{word} ", (c.id, "bold"), f"  {c.new or c.old}") for c in changes]
    counts = (
        f"{len(comparison.changed)} changed, {len(comparison.added)} added, "
        f"{len(comparison.removed)} removed, {comparison.unchanged} unchanged"
    )
    return Group(*parts, Text(counts, "bold"))


def _differences(fields: dict[str, Difference]) -> Iterator[Fact]:
    for name, difference in fields.items():
        old, new = (json.dumps(v, ensure_ascii=False) for v in (difference.old, difference.new))
        alike = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
        if alike > 100:  # start near the first difference
            old, new = (f"…{text[alike - 30 :]}" for text in (old, new))
        yield Fact(f"  {name}", [f"was {_brief(old, 160)}", f"now {_brief(new, 160)}"])


def _facts(facts: Iterable[Fact]) -> Table:
    table = Table.grid(Column(style="bold", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, lines, _ in facts:
        for index, line in enumerate(lines):
            table.add_row(_plain("" if index else label), _plain(line))
    return table


def _table(*headings: str, right: Sequence[str] = ()) -> Table:
    columns = (
        Column(heading, overflow="fold", justify="right" if heading in right else "left")
        for heading in headings
    )
    return Table(*columns, box=None, header_style="dim", pad_edge=False)


def _place(statement: Statement) -> Text:
    labels = [*["erratum"] * bool(statement.erratum), *statement.tags]
    tags = _plain(f" ({', '.join(labels)})" if labels else "", "dim")
    return Text.assemble(_plain(statement.place.where), tags)


def _status(result: Result) -> Text:
    return Text(result.status, _COLOURS[result.status])


def _plain(text: object, style: str = "") -> Text:
    return Text(printable(text), style)


def _indented(text: str) -> RenderableType:
    return Group(Padding.indent(_plain(text), 2), "")


def _brief(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"

"""An audit, a list of claims and one claim, as a terminal shows them."""

from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from verify.claims import Statement
from verify.outcomes import Status
from verify.reports.reading import (
    by_paper,
    named_values,
    printable,
    remark,
    summary,
)
from verify.results import Audit, Result

_COLOURS = {
    Status.PASS: "green",
    Status.FAIL: "red",
    Status.UNDECIDED: "yellow",
    Status.ERROR: "magenta",
    Status.UNCHECKED: "dim",
}


def _plain(text: object, style: str = "") -> Text:
    return Text(printable(text), style)


def audit_view(audit: Audit, *, strict: bool = False) -> RenderableType:
    parts: list[RenderableType] = []
    for paper, results in by_paper(audit.claims).items():
        parts.append(_plain(paper.title, "bold"))
        table = Table(
            *(
                Column(h, overflow="fold")
                for h in ("claim", "status", "evidence", "controls", "s", "")
            ),
            box=None,
        )
        for r in results:
            table.add_row(
                _plain(r.id),
                _plain(r.status, _COLOURS[r.status]),
                r.evidence or "",
                str(r.controls),
                r.seconds,
                _plain(remark(r)),
            )
        parts += [table, ""]
    for r in audit.claims:
        if not r.is_expected():
            witness = ", ".join(f"{k} = {v}" for k, v in named_values(r.witness))
            parts.append(_plain(f"{r.id}: {r.status}: {r.reason or witness or remark(r)}"))
    return Group(*parts, _plain(summary(audit.claims), "bold"))


def list_view(statements: Iterable[Statement]) -> RenderableType:
    table = Table(Column("claim", overflow="fold"), Column("place", overflow="fold"), box=None)
    for statement in statements:
        table.add_row(_plain(statement.id), _plain(statement.place.where))
    return table


def claim_view(result: Result) -> RenderableType:
    table = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 2))
    for label, lines in _facts(result):
        for index, line in enumerate(filter(None, lines)):
            table.add_row("" if index else label, _plain(line))
    return Group(
        _plain(f"{result.id}  {result.status} {result.evidence or ''} {remark(result)}", "bold"),
        Padding(_plain(result.text), (1, 0)),
        table,
    )


def _facts(result: Result) -> Iterator[tuple[str, Iterable[str]]]:
    yield "Place", [result.place.where]
    yield "Given", result.given
    yield "Reason", [result.reason]
    yield "Witness", (f"{k} = {v}" for k, v in named_values(result.witness))
    yield "Method", [result.method]
    yield "Range", [result.scope]
    yield "Steps", result.steps
    yield "Figures", (f"{k}: {v}" for k, v in named_values(result.figures))
    yield "Controls", (f"{c.name}: {c.status}: {c.detail}" for c in result.control_results)
    yield "Rests on", result.uses
    yield "Trusts", result.trusts
    yield "Note", [result.note]
    yield "Time", [f"{result.seconds} s"]

"""`report`: render a stored audit again, or compare two."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from numeric.errors import InputError
from verify.cli.audit import Strict
from verify.cli.output import AsJson, console, print_json

app = typer.Typer()


@app.command()
def report(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE.json...", help="An audit that `verify` wrote.")
    ],
    compare: Annotated[
        bool, typer.Option("--compare", help="Show what changed between two audits, OLD and NEW.")
    ] = False,
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help="html, markdown, junit or json.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A folder, or a .html, .md, .xml or .json file."),
    ] = None,
    strict: Strict = False,
    as_json: AsJson = False,
) -> None:
    """Render a stored audit without recomputing it, or compare two.

    With no option it prints the table. The exit status is 0 whatever the verdicts are.

    \b
    Examples:
      banditproof report reports/runs/audit/audit.json --out referee.html
      banditproof report reports/runs/audit/audit.json --format markdown
      banditproof report --compare old/audit.json new/audit.json
    """
    from verify.reports import comparison, formats, terminal
    from verify.results import read_audit

    if len(files) != 1 + compare:
        raise InputError("give one audit, or two with --compare OLD NEW")
    if compare and (format or out):
        raise InputError("--compare prints text or --json, and takes no --format or --out")
    if as_json and format and not out:
        raise InputError("--json and --format cannot both be printed: choose one")
    audits = [read_audit(file / "audit.json" if file.is_dir() else file) for file in files]
    if compare:
        changes = comparison.compare(*audits)
        if as_json:
            print_json(changes.model_dump())
        else:
            console().print(terminal.comparison_view(changes))
        return

    (audit,) = audits
    for path in formats.paths_for(out, format) if out else ():
        formats.write_report(audit, path, strict=strict)
        print(f"Wrote {path}", file=sys.stderr if as_json else sys.stdout)
    if as_json:
        print_json(audit.model_dump())
    elif format and not out:
        sys.stdout.buffer.write(formats.render(audit, format, strict=strict).encode())
    elif not out:
        console().print(terminal.audit_view(audit, width=console().width, strict=strict))

"""`verify`, `list` and `show`."""

from typing import Annotated

import typer

from verify.cli.output import AsJson, console

app = typer.Typer()
Targets = Annotated[list[str] | None, typer.Argument()]


@app.command()
def verify(
    targets: Targets = None,
    full: bool = False,
    strict: bool = False,
    workers: int | None = None,
    as_json: AsJson = False,
) -> None:
    """Check claims."""
    from verify.reports.terminal import audit_view
    from verify.runner import audit

    run = audit(targets or (), full=full, workers=workers)
    if as_json:
        print(run.model_dump_json(indent=2))
    else:
        console().print(audit_view(run))
    raise typer.Exit(0 if run.succeeded(strict=strict) else 1)


@app.command("list")
def list_claims(targets: Targets = None) -> None:
    """List claims."""
    from verify.reports.terminal import list_view
    from verify.selection import select

    console().print(list_view(claim.statement for claim in select(targets or ()).values()))


@app.command()
def show(targets: list[str], full: bool = False) -> None:
    """Check one claim and show all about it."""
    from verify.reports.terminal import claim_view
    from verify.runner import audit

    run = audit(targets, full=full, workers=1)
    for result in [r for r in run.claims if r.id in targets] or run.claims:
        console().print(claim_view(result))

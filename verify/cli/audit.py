"""`verify`, `list` and `show`."""

from typing import Annotated

import typer

from verify.cli.output import AsJson, print_table

app = typer.Typer()


@app.command()
def verify(
    targets: Annotated[list[str] | None, typer.Argument()] = None,
    full: bool = False,
    workers: int | None = None,
    as_json: AsJson = False,
) -> None:
    """Check claims."""
    from verify.runner import audit

    run = audit(targets or (), full=full, workers=workers)
    if as_json:
        print(run.model_dump_json(indent=2))
    else:
        print_table(
            ["claim", "status", "evidence", "controls", "s", "reason"],
            [
                [r.id, r.status, r.evidence or "", str(r.controls), r.seconds, r.reason]
                for r in run.claims
            ],
        )
    raise typer.Exit(0 if run.succeeded() else 1)

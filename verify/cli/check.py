"""`banditproof check`: replay a certificate."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from verify.cli.output import AsJson, Workers, console, print_json, progress_bar

app = typer.Typer()


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A witness, sweep or proof certificate.")],
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Check a certificate again, from its contents alone.

    Says what was replayed and what is only recorded. The exit status is 1 if it is invalid.

    \b
    Example:
      banditproof check reports/sweeps/berry-lattice-1000.json
    """
    from verify.certificates.replay import check_certificate

    with progress_bar("Checking") as progress:
        replay = check_certificate(file, workers=workers, progress=progress)
    if as_json:
        print_json(asdict(replay))
    elif replay.valid:
        lines = [
            f"VALID: {replay.statement}",
            f"Replayed {replay.replayed:,} of {replay.total:,} {replay.unit}.",
            *(f"Checked: {words}" for words in replay.checked),
            *(f"Recorded, not replayed: {words}" for words in replay.not_replayed),
        ]
        console().print("\n".join(lines))
    else:
        console().print(f"INVALID: {replay.fault}")
    raise typer.Exit(0 if replay.valid else 1)

"""`banditproof prove`: Berry's conjecture for all real beta parameters, at one horizon."""

from pathlib import Path
from typing import Annotated

import typer

from numeric.errors import InputError
from verify.cli.output import RUNS, AsJson, Scheduler, Workers, console, print_json, resumable

app = typer.Typer()


@app.command()
def prove(
    horizon: Annotated[int, typer.Option("-N", "--horizon", help="The number of pulls.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"For the certificate.  [default: under {RUNS}]"),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Prove Berry's conjecture at one horizon, for all beta priors.

    Writes a certificate for `check`. The time grows like N^7. If it is interrupted, the same
    command resumes. The exit status is 1 unless the conjecture is proved.

    \b
    Examples:
      banditproof prove -N 12
      banditproof prove -N 24 --out proof-24.json
    """
    from numeric.berry.boxes import prover
    from verify.certificates.proofs import save_proof, statement

    out = out or RUNS / f"berry-{horizon:02}.json"
    if out.is_dir():
        raise InputError(f"--out must name a file, and {out} is a folder")
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    with resumable("Proving") as progress:
        result = prover.prove(
            horizon,
            workers=workers,
            scheduler=scheduler,
            checkpoint=checkpoint,
            progress=progress,
        )

    details: dict[str, object]
    if isinstance(result, prover.Proof):
        save_proof(result, out)
        checkpoint.unlink(missing_ok=True)
        status, details = "PROVED", {"boxes": result.boxes, "certificate": str(out)}
        lines = [statement(horizon), f"Boxes: {result.boxes:,}", f"Certificate: {out}"]
    elif isinstance(result, prover.Stall):
        status, details = "UNDECIDED", {"box": result.as_json()}
        lines = [str(result)]
    else:
        status, details = "REFUTED", {"counterexample": result.as_json()}
        lines = [str(result)]
    if as_json:
        print_json({"proved": status == "PROVED", "status": status, "N": horizon, **details})
    else:
        console().print(f"{status}: " + "\n".join(lines), soft_wrap=True)
    raise typer.Exit(0 if status == "PROVED" else 1)

"""`banditproof sweep`: search for counterexamples to a conjecture."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from numeric.errors import InputError
from verify.cli.output import (
    RUNS,
    AsJson,
    Scheduler,
    Workers,
    console,
    print_json,
    print_table,
    resumable,
)

if TYPE_CHECKING:
    from numeric.berry.search import Sweep, Witness

app = typer.Typer()

_MOST_ROWS = 16


@app.command()
def sweep(
    conjecture: Annotated[
        str,
        typer.Argument(
            metavar="NAME|FILE.py",
            help="berry, variance-bound, myopic, monotone-horizon, or a file with your own.",
        ),
    ],
    lattice: Annotated[
        int | None,
        typer.Option(metavar="M", help="All integer beta priors with r + r' + l + l' + N <= M."),
    ] = None,
    spec: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", help="A grid, or a random search.")
    ] = None,
    digits: Annotated[
        int, typer.Option(metavar="D", help="The precision of a grid, and of what is stored.")
    ] = 50,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help=f"For the checkpoint and the results.  [default: under {RUNS}]"
        ),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Search for counterexamples to a conjecture about Δ_N.

    If it is interrupted, the same command resumes. The exit status is 1 if any case violates
    the conjecture or is undecided.

    \b
    Examples:
      banditproof sweep berry --lattice 100
      banditproof sweep berry --spec examples/grid.toml --digits 50
      banditproof sweep myopic --spec examples/random-measures.toml
      banditproof sweep examples/my_conjecture.py --lattice 60
    """
    if (lattice is None) == (spec is None):
        raise InputError("say where to search with one of --lattice M and --spec FILE.toml")
    from numeric.berry import search
    from numeric.berry.search.sweeps import describe_job
    from verify.certificates.records import digest
    from verify.certificates.saving import CHECKPOINT, save_sweep, sweep_document

    subject = search.find_conjecture(conjecture)
    domain = search.Lattice(lattice) if spec is None else search.read_spec(spec)
    if out is None:
        job = digest(describe_job(subject, domain, digits))[:8]
        out = RUNS / f"{subject.name}-{domain.domain}-{job}"
    with resumable("Sweeping") as progress:
        result = search.sweep(
            subject,
            domain,
            digits=digits,
            workers=workers,
            scheduler=scheduler,
            checkpoint=out / CHECKPOINT,
            progress=progress,
        )
    saved = save_sweep(result, out)
    if as_json:
        print_json(sweep_document(result))
    else:
        _show(result)
        console().print(f"\nSaved in {out}: {', '.join(path.name for path in saved)}")
    raise typer.Exit(0 if result.holds else 1)


def _show(result: "Sweep") -> None:
    from rich.table import Column, Table

    from numeric.berry.search.balls import nearest_float

    terminal, counts = console(), result.counts
    if counts.violations:
        verdict = f"is FALSE in {counts.violations:,} of {counts.cases:,} cases"
    elif counts.undecided:
        verdict = f"is UNDECIDED in {counts.undecided:,} of {counts.cases:,} cases"
    else:
        verdict = "holds on this range"
    terminal.print(f"{result.conjecture.name} {verdict}.\n", style="bold")
    lines = [
        ("Conjecture", str(result.conjecture)),
        ("Range", str(result.domain)),
        ("Cases", f"{counts.cases:,}: {counts.zeros:,} zeros, {counts.undecided:,} undecided"),
        *(("Counterexample", _described(each)) for each in result.counterexamples),
        *([("Tightest", _described(result.tightest))] if result.tightest else []),
    ]
    summary = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for line in lines:
        summary.add_row(*line)
    terminal.print(summary, "")

    horizons = [*result.counts_at]
    if len(horizons) > _MOST_ROWS:  # spaced geometrically, as the margin changes most at first
        places = (len(horizons) ** (i / (_MOST_ROWS - 1)) for i in range(_MOST_ROWS))
        horizons = sorted({horizons[round(place) - 1] for place in places})
    relative = result.ranks_by_relative_margin
    rows = []
    for n in horizons:
        row = [str(n), f"{result.counts_at[n].cases:,}", f"{result.counts_at[n].violations:,}"]
        if witness := result.tightest_at.get(n):
            margin = witness.relative_margin if relative else nearest_float(witness.margin.midpoint)
            row += [f"{margin:.3e}", _rounded(witness)]
        rows.append(row)
    least = "Rel. margin" if relative else "Least margin"
    print_table(["N", "Cases", "Violations", least, "Right; left"], rows)
    if len(horizons) < len(result.counts_at):
        terminal.print(f"These are {len(horizons)} of {len(result.counts_at)} horizons.")


def _margin(witness: "Witness") -> str:
    from numeric.rationals import decimal_text

    short = witness.margin.exact is not None and len(repr(witness.margin)) <= 24
    return repr(witness.margin) if short else decimal_text(witness.margin.midpoint, 4)


def _rounded(witness: "Witness") -> str:
    """The priors to a few digits. The certificate has them exactly."""
    from numeric.berry.search.balls import nearest_float

    right, left = witness.case.priors
    pairs = (
        f"{nearest_float(x.successes):.4g},{nearest_float(x.failures):.4g}" for x in (right, left)
    )
    return "; ".join(pairs) + ("" if right.is_beta else f" on {len(right.measure.atoms)} atoms")


def _described(witness: "Witness") -> str:
    case = str(witness.case)
    if witness.margin.sign == 1 and len(case) > 40:
        case = f"about Δ_{witness.case.horizon}({_rounded(witness)})"
    return f"{case}, margin {_margin(witness)}"

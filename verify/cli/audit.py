"""`verify`, `list` and `show`: check claims, and look them up."""

import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verify.cli.output import RUNS, AsJson, Workers, console, print_json, progress_bar

if TYPE_CHECKING:
    from verify.results import Audit, Result

app = typer.Typer()

_TARGETS = typer.Argument(
    metavar="[ID, GLOB or FILE.py]...",
    help="Claims, papers or files of claims.",
    show_default=False,
)
Full = Annotated[bool, typer.Option("--full", help="Check the larger ranges, which takes minutes.")]
Strict = Annotated[bool, typer.Option("--strict", help="Count recorded errata as failures.")]


@app.command()
def verify(
    targets: Annotated[list[str] | None, _TARGETS] = None,
    full: Full = False,
    strict: Strict = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help=f"Where the reports go.  [default: in {RUNS}]"),
    ] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Check the catalog, part of it, or your own claims.

    Writes the audit as JSON, Markdown, HTML and JUnit XML. The exit status is 1 if a claim fails
    that is no recorded erratum, if an erratum passes, or if a claim is undecided or in error.

    \b
    Examples:
      banditproof verify
      banditproof verify berry 'strategic.density*' --full
      banditproof verify examples/my_claims.py --out my-audit
    """
    from verify.reports.formats import require_folder, write_reports
    from verify.reports.terminal import audit_view

    folder = out or RUNS / _run_name(targets or [], full)
    require_folder(folder)
    run = _audit(targets or [], full, workers, draw=True)
    write_reports(run, folder, strict=strict)
    if as_json:
        print_json(run.model_dump())
    else:
        terminal = console()
        terminal.print(audit_view(run, width=terminal.width, strict=strict))
        print(f"Report: {folder / 'audit.html'} (also .md, .json and .xml)")
    raise typer.Exit(0 if run.succeeded(strict=strict) else 1)


@app.command("list")
def list_claims(
    targets: Annotated[list[str] | None, _TARGETS] = None, as_json: AsJson = False
) -> None:
    """List claims without checking them.

    \b
    Examples:
      banditproof list
      banditproof list 'berry.theorem*'
    """
    from verify.reports.terminal import list_view
    from verify.selection import named, select

    with redirect_stdout(sys.stderr):  # a user's file may print
        claims = select(targets or ())
    statements = [claims[id].statement for id in named(targets or (), claims)]
    if as_json:
        print_json({"claims": [statement.model_dump() for statement in statements]})
    else:
        console().print(list_view(statements))


@app.command()
def show(
    targets: Annotated[list[str], _TARGETS],
    full: Full = False,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Check a claim afresh, and show all of its evidence.

    That is its statement, witness, steps and trusted base. The exit status is that of `verify`.

    \b
    Examples:
      banditproof show berry.theorem-4
      banditproof show examples/my_claims.py greedy
    """
    from verify.reports.terminal import claim_view
    from verify.selection import named

    run = _audit(targets, full, workers, draw=False)
    ids = named(targets, [result.id for result in run.claims])
    ids += [result.id for result in run.claims if not result.is_expected() and result.id not in ids]
    if as_json:
        print_json({"claims": [run[id].model_dump() for id in ids]})
    else:
        for index, id in enumerate(ids):
            console().print(*[""] * bool(index), claim_view(run[id]))
    raise typer.Exit(0 if run.succeeded() else 1)


def _audit(targets: list[str], full: bool, workers: int | None, *, draw: bool) -> "Audit":
    from itertools import count

    from verify.reports.html import page_plots, picture
    from verify.runner import audit

    done = count(1)
    with progress_bar("Checking claims") as progress:

        def on_result(result: "Result", total: int) -> None:
            progress(next(done), total)
            # Drawn while the other checks run. A failure can wait until the JSON is safe.
            with suppress(Exception):
                for plot in page_plots(result) if draw else ():
                    picture(plot)

        return audit(targets, full=full, workers=workers, on_result=on_result)


def _run_name(targets: list[str], full: bool) -> str:
    """A look at one claim must not replace the report of a long run."""
    from verify.selection import is_file_target

    files = [f"claims-{Path(target).stem}" for target in targets if is_file_target(target)]
    name = files[0] if files else "selection" if targets else "audit"
    return f"{name}-full" if full else name

"""The `banditproof` command. A command imports its libraries only once it runs."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from numeric.errors import InputError
from verify.cli import audit, bandit, check, delta, prove, regret, report, sweep

app = typer.Typer(
    help="Check bandit theory claim by claim, and explore Berry's conjecture.",
    epilog="\b\nExamples:\n  banditproof verify\n  banditproof show berry.theorem-4\n"
    "  banditproof delta -N 60 --right 1,1 --left 2,2\n  banditproof sweep berry --lattice 100",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (audit, report, delta, sweep, prove, check, bandit, regret):
    app.add_typer(module.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"banditproof {version('banditproof')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    # No matrix here is large, and idle BLAS threads spin on the cores that the workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Otherwise a fifth of a short command goes to collecting garbage among the libraries' objects.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal or a pipe may have no Greek
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="banditproof")
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)

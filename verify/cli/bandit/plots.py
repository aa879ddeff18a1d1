"""`banditproof bandit plot`: a command for each picture."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verify.cli.bandit.options import (
    Beta,
    Better,
    Centre,
    Level,
    P,
    Rounds,
    Worse,
    option,
    read_laws,
)
from verify.cli.output import console

if TYPE_CHECKING:
    from numeric.strategic.rewards import Rewards
    from verify.outcomes import Plot

app = typer.Typer(
    help="Draw a picture.\n\n\b\nExamples:\n"
    "  banditproof bandit plot density --alpha=-1 --alpha=2 --out density.png\n"
    "  banditproof bandit plot power --p=0.6 -n 60 --out power.png",
    no_args_is_help=True,
)


def _picture_file(out: Path) -> Path:
    """Refuse the name now, as the picture may take minutes."""
    from verify.reports.plots import plot_format

    plot_format(out, "--out")
    return out


Out = Annotated[Path, typer.Option(help="A .png, .svg or .pdf file.", callback=_picture_file)]


@app.command()
def density(
    out: Out,
    alpha: Annotated[list[str] | None, option("--alpha", "A density's α; repeatable.")] = None,
    beta: Beta = "0",
    c: Centre = "0",
) -> None:
    """The spike and binormal densities."""
    from numeric.strategic.rewards import moderate
    from verify.catalog.strategic.pictures import ALPHAS, densities

    alphas = [float(moderate(each, "alpha")) for each in alpha or ALPHAS]
    _save(densities(alphas, float(moderate(beta, "beta")), float(moderate(c, "c"))), out)


@app.command()
def law(
    out: Out,
    p: P = None,
    better: Better = None,
    worse: Worse = None,
    n: Rounds = 100,
    c: Centre = "0",
) -> None:
    """The law of T after n rounds, over its limit."""
    from verify.catalog.strategic.pictures import law_over_limit

    _save(law_over_limit(*_ranked(p, better, worse), n, c), out)


@app.command()
def convergence(
    out: Out,
    p: P = None,
    better: Better = None,
    worse: Worse = None,
    n: Rounds = 100,
    c: Centre = "0",
) -> None:
    """The distance of the law of T from its limit, up to n."""
    from verify.catalog.strategic import pictures

    _save(pictures.convergence(*_ranked(p, better, worse), n, c), out)


@app.command()
def rate(
    out: Out, p: P = None, better: Better = None, worse: Worse = None, n: Rounds = 100
) -> None:
    """The rate function, and ν_n."""
    from verify.catalog.strategic.pictures import rate_function

    _save(rate_function(*_ranked(p, better, worse), n), out)


@app.command()
def power(
    out: Out,
    p: P = None,
    better: Better = None,
    worse: Worse = None,
    n: Rounds = 100,
    level: Level = "0.05",
) -> None:
    """Printed against true power, up to n."""
    from verify.catalog.strategic.pictures import power_curves

    _save(power_curves(*_ranked(p, better, worse), n, level), out)


def _ranked(p: str | None, better: str | None, worse: str | None) -> tuple["Rewards", "Rewards"]:
    first, second = read_laws(p, better=better, worse=worse)
    return (first, second) if first.mean >= second.mean else (second, first)


def _save(picture: "Plot", out: Path) -> None:
    from verify.reports.plots import save_plot

    save_plot(picture, out)
    console().print(f"Wrote {out}")

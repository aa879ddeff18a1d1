"""The Bandit distribution to any number of digits."""

from typing import Annotated

import typer

from verify.cli.bandit.figures import print_value
from verify.cli.bandit.options import Beta, Centre, Digits, Level, option
from verify.cli.output import AsJson

app = typer.Typer()

Alpha = Annotated[str, option("--alpha", "The drift away from c: a spike if negative.")]


def _add_distribution_command(name: str, meaning: str, flag: str, point_help: str) -> None:
    def command(
        point: Annotated[str, option(flag, point_help)],
        alpha: Alpha,
        beta: Beta = "0",
        c: Centre = "0",
        digits: Digits = 17,
        as_json: AsJson = False,
    ) -> None:
        from numeric.strategic import precise

        print_value(getattr(precise, name)(point, alpha, beta, c, digits=digits), as_json)

    example = f"banditproof bandit {name} {flag}=0.25 --alpha=-1 --digits 30"
    app.command(name, help=f"{meaning}\n\n\b\nExample:\n  {example}")(command)


_add_distribution_command("pdf", "The density of the Bandit distribution.", "--y", "The point.")
_add_distribution_command("cdf", "Its lower tail, P(η ≤ y).", "--y", "The point.")
_add_distribution_command("sf", "Its upper tail, P(η > y).", "--y", "The point.")
_add_distribution_command("ppf", "The y whose lower tail is q.", "--q", "The probability.")
_add_distribution_command("isf", "The y whose upper tail is q.", "--q", "The probability.")


@app.command()
def critical(
    mu: Annotated[str, option("--mu", "The arms' means are ±MU.")],
    level: Level = "0.05",
    digits: Digits = 17,
    as_json: AsJson = False,
) -> None:
    """The paper's asymptotic critical value z_α.

    \b
    Example:
      banditproof bandit critical --mu=0.2 --level=0.05
    """
    from numeric.strategic.precise import critical_value

    print_value(critical_value(mu, level, digits=digits), as_json)

"""The options that several `bandit` commands take."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from numeric.errors import InputError

if TYPE_CHECKING:
    from numeric.strategic.rewards import Rewards


def option(name: str, help: str, metavar: str = "NUMBER") -> Any:
    return typer.Option(name, help=help, metavar=metavar)


Beta = Annotated[str, option("--beta", "The starting point.")]
Centre = Annotated[str, option("--c", "The centre.")]
Digits = Annotated[int, typer.Option(help="Significant digits.")]
Level = Annotated[str, option("--level", "The significance level.")]
Rounds = Annotated[int, typer.Option("-n", help="The number of rounds.")]
P = Annotated[str | None, option("--p", "Short for the laws coin:P and coin:1−P.")]
Better = Annotated[str | None, option("--better", "The law with the larger mean.", "LAW")]
Worse = Annotated[str | None, option("--worse", "The law with the smaller mean.", "LAW")]


def read_laws(p: str | None, **texts: str | None) -> tuple["Rewards", "Rewards"]:
    from numeric.strategic.rewards import opposite_coins, parse_rewards

    match p, *texts.values():
        case str(chance), None, None:
            return opposite_coins(chance, ordered="better" in texts)
        case None, str(first), str(second):
            return parse_rewards(first), parse_rewards(second)
    raise InputError("give the reward laws either as --p, or as --{} and --{}".format(*texts))

"""`banditproof bandit`: the distribution, strategies and test of Chen, Feng and Zhang."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from numeric.errors import InputError
from verify.cli.output import AsJson, console, print_json, print_table

if TYPE_CHECKING:
    from numeric.strategic.rewards import Rewards

app = typer.Typer()
commands = typer.Typer(
    help="The Bandit distribution, and the test of which arm is better.",
    epilog="A reward LAW is coin:P (±1), bernoulli:P (0 or 1), normal:MEAN,SD or "
    "VALUE:WEIGHT,VALUE:WEIGHT,...",
    no_args_is_help=True,
)
app.add_typer(commands, name="bandit")


def _option(name: str, help: str, metavar: str = "NUMBER") -> Any:
    return typer.Option(name, help=help, metavar=metavar)


Alpha = Annotated[str, _option("--alpha", "The drift away from c: a spike if negative.")]
Beta = Annotated[str, _option("--beta", "The starting point.")]
Centre = Annotated[str, _option("--c", "The centre.")]
Digits = Annotated[int, typer.Option(help="Significant digits.")]
Level = Annotated[str, _option("--level", "The significance level.")]
Rounds = Annotated[int, typer.Option("-n", help="The number of rounds.")]
P = Annotated[str | None, _option("--p", "Short for the laws coin:P and coin:1−P.")]
Better = Annotated[str | None, _option("--better", "The law with the larger mean.", "LAW")]
Worse = Annotated[str | None, _option("--worse", "The law with the smaller mean.", "LAW")]
Left = Annotated[str | None, _option("--left", "Arm L's law, such as bernoulli:0.7.", "LAW")]
Right = Annotated[str | None, _option("--right", "Arm R's law, such as normal:0,1.", "LAW")]
Log = Annotated[Path, typer.Argument(help="A CSV file with the columns arm and reward.")]
Method = Annotated[
    Literal["calibrated", "asymptotic", "paper"],
    typer.Option("--test", help="Only the calibrated test holds its level at every n."),
]


def _add_distribution_command(name: str, meaning: str, flag: str, point_help: str) -> None:
    def command(
        point: Annotated[str, _option(flag, point_help)],
        alpha: Alpha,
        beta: Beta = "0",
        c: Centre = "0",
        digits: Digits = 17,
        as_json: AsJson = False,
    ) -> None:
        from numeric.strategic import precise

        _print_value(getattr(precise, name)(point, alpha, beta, c, digits=digits), as_json)

    example = f"banditproof bandit {name} {flag}=0.25 --alpha=-1 --digits 30"
    commands.command(name, help=f"{meaning}\n\n\b\nExample:\n  {example}")(command)


_add_distribution_command("pdf", "The density of the Bandit distribution.", "--y", "The point.")
_add_distribution_command("cdf", "Its lower tail, P(η ≤ y).", "--y", "The point.")
_add_distribution_command("sf", "Its upper tail, P(η > y).", "--y", "The point.")
_add_distribution_command("ppf", "The y whose lower tail is q.", "--q", "The probability.")
_add_distribution_command("isf", "The y whose upper tail is q.", "--q", "The probability.")


@commands.command()
def critical(
    mu: Annotated[str, _option("--mu", "The arms' means are ±MU.")],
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

    _print_value(critical_value(mu, level, digits=digits), as_json)


@commands.command()
def power(
    n: Rounds,
    p: P = None,
    better: Better = None,
    worse: Worse = None,
    level: Level = "0.05",
    method: Method = "calibrated",
    as_json: AsJson = False,
) -> None:
    """The test's true size and power, beside the single-arm tests.

    \b
    Examples:
      banditproof bandit power --p=0.6 -n 25 --test paper
      banditproof bandit power --better bernoulli:0.7 --worse bernoulli:0.4 -n 60
    """
    from numeric.strategic.significance import OrderTest

    test = OrderTest(*_laws(p, better=better, worse=worse), n, level, method)
    rivals = test.powers_at(test.size)
    powers = {"one_sided_power": rivals.one_sided, "two_sided_power": rivals.two_sided}
    if as_json:
        figures = {"size": test.size, "power": test.power, "critical": float(test.critical)}
        print_json({"test": test.method, "asymptotic": test.asymptotic, **_texts(figures | powers)})
        return
    names = f"strategic, {test.method}", "one arm, one-sided", "one arm, two-sided"
    rows = zip(names, (test.power, *powers.values()), strict=True)
    size = f"{float(test.size):.6g}"
    print_table(
        ("Test", "True size", "True power"), ((a, size, f"{float(b):.6g}") for a, b in rows)
    )
    kind = "asymptotic level" if test.asymptotic else "level"
    console().print(
        f"\nAt {kind} {level}, the strategic test rejects if |T̂ − c| > {float(test.critical):.6g}."
        "\nThe single-arm tests are randomised to the same size."
    )


@commands.command("test")
def decide(
    file: Log,
    p: P = None,
    better: Better = None,
    worse: Worse = None,
    n: Annotated[int | None, typer.Option("-n", help="The planned rounds, if given.")] = None,
    level: Level = "0.05",
    method: Method = "calibrated",
    as_json: AsJson = False,
) -> None:
    """Test, on a log of pulls, the hypothesis that L is the better arm.

    The log must have followed the strategy, which `bandit next` gives round by round.

    \b
    Example:
      banditproof bandit test examples/pulls.csv --p=0.6
    """
    from numeric.strategic.logs import read_log
    from numeric.strategic.significance import OrderTest

    laws, pulls = _laws(p, better=better, worse=worse), read_log(file)
    if not pulls:
        raise InputError(f"{file} holds no rounds")
    test = OrderTest(*laws, len(pulls) if n is None else n, level, method)
    found = test.decide(pulls)
    if as_json:
        figures = {"statistic": found.statistic, "critical": found.critical}
        facts = {"n": test.n, "test": test.method, "asymptotic": test.asymptotic}
        print_json(facts | _texts(figures | {"p_value": found.p_value}) | {"reject": found.reject})
        return
    kind = "asymptotic " * test.asymptotic
    verdict = "Rejected" if found.reject else "Not rejected"
    console().print(
        f"All {test.n:,} rounds followed the strategy.\n"
        f"T̂ = {found.statistic:.6g} lies {found.distance:.6g} from c; "
        f"the critical distance is {found.critical:.6g}.\n"
        f"The {kind or 'exact '}p-value is {float(found.p_value):.4g}.\n"
        f"{verdict} at {kind}level {level}: that L is the better arm."
    )


@commands.command("next")
def next_arm(
    file: Log,
    n: Rounds,
    p: P = None,
    better: Better = None,
    worse: Worse = None,
    as_json: AsJson = False,
) -> None:
    """The arm that the test's strategy pulls next, given the log so far.

    Start with a file that holds only the header arm,reward.

    \b
    Example:
      banditproof bandit next log.csv --p=0.6 -n 40
    """
    from numeric.strategic.logs import read_log, replay
    from numeric.strategic.strategies import Steering

    laws = _laws(p, better=better, worse=worse)
    strategy = Steering.testing(*laws, n)
    tally = replay(strategy, read_log(file), laws)
    if as_json:
        print_json({"round": tally.rounds + 1, "arm": strategy.arm(tally)})
    else:
        print(strategy.arm(tally))


@commands.command()
def rate(
    x: Annotated[str, _option("--x", "The average reward.")],
    p: P = None,
    left: Left = None,
    right: Right = None,
    digits: Digits = 17,
    as_json: AsJson = False,
) -> None:
    """The large-deviation rate of an average reward x.

    \b
    Example:
      banditproof bandit rate --x=0.6 --left coin:0.7 --right coin:0.4
    """
    from numeric.strategic import rates

    _print_value(rates.rate(x, *_laws(p, left=left, right=right), digits=digits), as_json)


@commands.command()
def simulate(
    n: Rounds,
    p: P = None,
    left: Left = None,
    right: Right = None,
    c: Annotated[str | None, _option("--c", "Play θ^{n,c}, which steers T by c.")] = None,
    gamma: Annotated[str | None, _option("--gamma", "Play θ^γ: the leader's share.")] = None,
    alpha: Annotated[str | None, _option("--alpha", "Play θ^α: arm L's share.")] = None,
    runs: Annotated[int, typer.Option(help="Independent runs.")] = 1000,
    seed: Annotated[int, typer.Option(help="The random seed.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Simulate one of the paper's three strategies.

    \b
    Example:
      banditproof bandit simulate --gamma=0.3 --p=0.7 -n 10000
    """
    from numeric.strategic import simulation, strategies

    laws = _laws(p, left=left, right=right)
    strategy: strategies.Strategy
    match c, gamma, alpha:
        case str(centre), None, None:
            strategy = strategies.Steering.knowing(*laws, n, centre)
        case None, str(share), None:
            strategy = strategies.Tracking(share)
        case None, None, str(share):
            strategy = strategies.Proportional(share)
        case _:
            raise InputError("choose the strategy with exactly one of --c, --gamma and --alpha")
    played = simulation.simulate(strategy, *laws, n, runs, seed=seed)
    samples = {"average_reward": played.averages, "share_of_L": played.left_pulls / n}
    if isinstance(strategy, strategies.Steering):
        samples["statistic"] = played.statistics(strategy)
    summary = {name: {"mean": each.mean(), "sd": each.std()} for name, each in samples.items()}
    if as_json:
        figures = {name: _texts(each) for name, each in summary.items()}
        print_json({"n": n, "runs": runs, "seed": seed, **figures})
    else:
        rows = (
            (k.replace("_", " "), *map("{:.6g}".format, v.values())) for k, v in summary.items()
        )
        print_table((f"Over {runs:,} runs", "Mean", "Standard deviation"), rows)


@commands.command()
def plot(
    picture: Literal["density", "law", "convergence", "rate", "power"],
    out: Annotated[Path, typer.Option(help="A .png, .svg or .pdf file.")],
    p: P = None,
    better: Better = None,
    worse: Worse = None,
    n: Rounds = 100,
    alpha: Annotated[list[str] | None, _option("--alpha", "A density's α; repeatable.")] = None,
    beta: Beta = "0",
    c: Centre = "0",
    level: Level = "0.05",
) -> None:
    """Draw a picture.

    \b
      density      the spike and binormal densities
      law          the law of T after n rounds, over its limit
      convergence  the distance between those two, up to n
      rate         the rate function, and ν_n
      power        printed against true power, up to n

    \b
    Examples:
      banditproof bandit plot density --alpha=-1 --alpha=2 --out density.png
      banditproof bandit plot power --p=0.6 -n 60 --out power.png
    """
    from numeric.strategic.rewards import moderate
    from verify.catalog.strategic import pictures
    from verify.reports.plots import save_plot

    centre = moderate(c, "c")
    if picture == "density":
        alphas = [float(moderate(each, "alpha")) for each in alpha or pictures.ALPHAS]
        drawn = pictures.densities(alphas, float(moderate(beta, "beta")), float(centre))
    else:
        high, low = sorted(_laws(p, better=better, worse=worse), key=lambda law: -law.mean)
        drawn = {
            "law": lambda: pictures.law_over_limit(high, low, n, centre),
            "convergence": lambda: pictures.convergence(high, low, n, centre),
            "rate": lambda: pictures.rate_function(high, low, n),
            "power": lambda: pictures.power_curves(high, low, n, level),
        }[picture]()
    save_plot(drawn, out)
    console().print(f"Wrote {out}")


def _laws(p: str | None, **texts: str | None) -> tuple["Rewards", "Rewards"]:
    from numeric.strategic.rewards import opposite_coins, parse_rewards

    match p, *texts.values():
        case str(chance), None, None:
            return opposite_coins(chance, ordered="better" in texts)
        case None, str(first), str(second):
            return parse_rewards(first), parse_rewards(second)
    raise InputError("give the reward laws either as --p, or as --{} and --{}".format(*texts))


def _texts(figures: Mapping[str, Any]) -> dict[str, str]:
    """Fractions to 30 digits, and floats to the 12 that they deserve."""
    from numeric.rationals import decimal_text

    return {
        name: f"{value:.12g}" if isinstance(value, float) else decimal_text(value, 30)
        for name, value in figures.items()
    }


def _print_value(value: object, as_json: bool) -> None:
    if as_json:
        print_json({"value": str(value)})
    else:
        print(value)

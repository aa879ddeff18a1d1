"""The test of which arm is better: planning it, playing it and deciding it."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from numeric.errors import InputError
from verify.cli.bandit.figures import texts
from verify.cli.bandit.options import Better, Level, P, Rounds, Worse, read_laws
from verify.cli.output import AsJson, console, print_json, print_table

app = typer.Typer()

Log = Annotated[Path, typer.Argument(help="A CSV file with the columns arm and reward.")]
Method = Annotated[
    Literal["calibrated", "asymptotic", "paper"],
    typer.Option("--test", help="Only the calibrated test holds its level at every n."),
]


@app.command()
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

    test = OrderTest(*read_laws(p, better=better, worse=worse), n, level, method)
    rivals = test.powers_at(test.size)
    powers = {"one_sided_power": rivals.one_sided, "two_sided_power": rivals.two_sided}
    if as_json:
        figures = {"size": test.size, "power": test.power, "critical": float(test.critical)}
        print_json({"test": test.method, "asymptotic": test.asymptotic, **texts(figures | powers)})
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


@app.command("test")
def decide(
    file: Log,
    p: P = None,
    better: Better = None,
    worse: Worse = None,
    n: Annotated[
        int | None, typer.Option("-n", help="The planned rounds. [default: the log's]")
    ] = None,
    level: Level = "0.05",
    method: Method = "calibrated",
    as_json: AsJson = False,
) -> None:
    """Test on a log of pulls whether L is the better arm.

    The log must have followed the strategy, which `bandit next` gives round by round.

    \b
    Example:
      banditproof bandit test examples/pulls.csv --p=0.6
    """
    from numeric.strategic.logs import read_log
    from numeric.strategic.significance import OrderTest

    laws, pulls = read_laws(p, better=better, worse=worse), read_log(file)
    if not pulls:
        raise InputError(f"{file} holds no rounds")
    test = OrderTest(*laws, len(pulls) if n is None else n, level, method)
    found = test.decide(pulls)
    if as_json:
        figures = {"statistic": found.statistic, "critical": found.critical}
        facts = {"n": test.n, "test": test.method, "asymptotic": test.asymptotic}
        print_json(facts | texts(figures | {"p_value": found.p_value}) | {"reject": found.reject})
        return
    kind = "asymptotic " * test.asymptotic
    verdict = "is rejected" if found.reject else "is not rejected"
    console().print(
        f"All {test.n:,} rounds followed the strategy.\n"
        f"T̂ = {found.statistic:.6g} lies {found.distance:.6g} from c; "
        f"the critical distance is {found.critical:.6g}.\n"
        f"The {kind or 'exact '}p-value is {float(found.p_value):.4g}.\n"
        f"At {kind}level {level}, the hypothesis that L is the better arm {verdict}."
    )


@app.command("next")
def next_arm(
    file: Log,
    n: Rounds,
    p: P = None,
    better: Better = None,
    worse: Worse = None,
    method: Method = "calibrated",
    as_json: AsJson = False,
) -> None:
    """The arm to pull next, given the log so far.

    Start with a file that holds only the header arm,reward.

    \b
    Example:
      banditproof bandit next log.csv --p=0.6 -n 40
    """
    from numeric.strategic.logs import read_log, replay
    from numeric.strategic.significance import OrderTest

    laws = read_laws(p, better=better, worse=worse)
    # An experiment that the test would refuse is refused before its first round.
    strategy = OrderTest(*laws, n, method=method).strategy
    tally = replay(strategy, read_log(file), laws)
    if as_json:
        print_json({"round": tally.rounds + 1, "arm": strategy.arm(tally)})
    else:
        print(strategy.arm(tally))

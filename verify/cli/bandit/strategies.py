"""What the average reward does under the paper's strategies."""

from typing import Annotated

import typer

from numeric.errors import InputError
from verify.cli.bandit.figures import print_value, texts
from verify.cli.bandit.options import Digits, P, Rounds, option, read_laws
from verify.cli.output import AsJson, print_json, print_table, progress_bar

app = typer.Typer()

Left = Annotated[str | None, option("--left", "Arm L's law, such as bernoulli:0.7.", "LAW")]
Right = Annotated[str | None, option("--right", "Arm R's law, such as normal:0,1.", "LAW")]


@app.command()
def rate(
    x: Annotated[str, option("--x", "The average reward.")],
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

    print_value(rates.rate(x, *read_laws(p, left=left, right=right), digits=digits), as_json)


@app.command()
def simulate(
    n: Rounds,
    p: P = None,
    left: Left = None,
    right: Right = None,
    c: Annotated[str | None, option("--c", "Play θ^{n,c}, which steers T by c.")] = None,
    gamma: Annotated[str | None, option("--gamma", "Play θ^γ: the leader's share.")] = None,
    alpha: Annotated[str | None, option("--alpha", "Play θ^α: arm L's share.")] = None,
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

    laws = read_laws(p, left=left, right=right)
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
    with progress_bar("Simulating") as progress:
        played = simulation.simulate(strategy, *laws, n, runs, seed=seed, progress=progress)
    samples = {"average_reward": played.averages, "share_of_L": played.left_pulls / n}
    if isinstance(strategy, strategies.Steering):
        samples["statistic"] = played.statistics(strategy)
    summary = {name: {"mean": each.mean(), "sd": each.std()} for name, each in samples.items()}
    if as_json:
        figures = {name: texts(each) for name, each in summary.items()}
        print_json({"n": n, "runs": runs, "seed": seed, **figures})
    else:
        rows = (
            (k.replace("_", " "), *map("{:.6g}".format, v.values())) for k, v in summary.items()
        )
        print_table((f"Over {runs:,} runs", "Mean", "Standard deviation"), rows)

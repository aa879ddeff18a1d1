"""`banditproof bandit`: the distribution, strategies and test of Chen, Feng and Zhang."""

import typer

from verify.cli.bandit import distribution, plots, strategies, testing

commands = typer.Typer(
    help="The Bandit distribution, and the test of which arm is better.",
    epilog="A reward LAW is coin:P (±1), bernoulli:P (0 or 1), normal:MEAN,SD or "
    "VALUE:WEIGHT,VALUE:WEIGHT,...",
    no_args_is_help=True,
)
for module in (distribution, testing, strategies):
    commands.add_typer(module.app)
commands.add_typer(plots.app, name="plot")

app = typer.Typer()
app.add_typer(commands, name="bandit")

"""`banditproof regret`: the thesis's procedures on a user's own losses and states."""

import math
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verify.cli.output import AsJson, console, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from numeric.compound.assessment import Assessment, Entry
    from numeric.compound.envelopes import Envelope
    from numeric.compound.files import NamedProblem

app = typer.Typer()

_CONTEXTS_SHOWN = 9


@app.command()
def regret(
    losses: Annotated[Path, typer.Option(help="CSV: a row for each action, a column a state.")],
    states: Annotated[Path, typer.Option(help="CSV: the states, by name or counted from 1.")],
    k: Annotated[
        int, typer.Option("-k", help="Compete with rules that see the last K-1 observations.")
    ] = 1,
    observations: Annotated[
        Path | None,
        typer.Option(
            help="CSV: a row of probabilities for each state.  [default: states are seen]"
        ),
    ] = None,
    procedure: Annotated[
        list[str] | None,
        typer.Option(
            help="Run only this one; may be repeated: hannan, hannan-per-context, "
            "hannan-undelayed, blackwell, blackwell-per-context or natural."
        ),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(help="Simulate this many runs, even where a closed form is within reach."),
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed of any simulation.")] = 0,
    plot: Annotated[
        Path | None, typer.Option(help="Draw regret by round to a .png, .svg or .pdf file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run Vardeman's procedures on your own losses and states.

    Shows the envelopes, each procedure's expected regret beside its bound, and which theorems
    apply. The first K-1 states are the presample: they are observed but cost nothing.

    \b
    Examples:
      banditproof regret --losses examples/losses.csv --states examples/states.csv
      banditproof regret --losses examples/losses.csv --states examples/states.csv \\
          -k 2 --observations examples/observations.csv --plot regret.png
    """
    from numeric.compound import assess, read_problem

    if plot:
        from verify.reports.plots import plot_format

        plot_format(plot, "--plot")
    named = read_problem(losses, states, observations)
    with progress_bar("Playing") as progress:
        found = assess(
            named.problem,
            named.states,
            k,
            procedures=procedure or (),
            runs=runs,
            seed=seed,
            progress=progress,
        )
    if plot:
        _draw(found, plot)
    if as_json:
        print_json(_document(named, found, seed))
    else:
        _show(named, found, seed)
        if plot:
            console().print(f"\nWrote {plot}")


def _text(value: Fraction | float) -> str:
    from numeric.rationals import fraction_text

    return fraction_text(value) if isinstance(value, Fraction) else f"{value:.12g}"


def _short(value: Fraction | float) -> str:
    size = abs(float(value))
    return format(float(value), ".3g" if size >= 1e7 else ",.0f" if size >= 1e4 else "z,.5g")


def _with_margin(value: float, margin: float) -> str:
    """To the second digit of the margin."""
    if not 1e-4 <= margin < 1e4:
        return f"{_short(value)} ± {margin:.2g}"
    places = max(0, 1 - math.floor(math.log10(margin)))
    return f"{value:z,.{places}f} ± {margin:,.{places}f}"


def _document(named: "NamedProblem", found: "Assessment", seed: int) -> dict[str, object]:
    def entry_document(entry: "Entry") -> dict[str, object]:
        regret = entry.regret
        return {
            "name": entry.name,
            "source": entry.source,
            "k": entry.procedure.k,
            "regret": _text(regret.value),
            "risk": _text(regret.value + regret.envelope),
            "method": regret.method,
            "interval": regret.interval and [*map(_text, regret.interval)],
            "runs": regret.runs,
            "seed": regret.runs and seed,
            "bound": None if entry.bound is None else _text(entry.bound),
            "bound_source": entry.bound_source,
        }

    k = len(found.envelopes)
    return {
        "format": "banditproof-regret",
        "version": 1,
        "k": k,
        "rounds": found.rounds,
        "states": named.state_names,
        "actions": named.action_names,
        "envelope": _text(found.envelopes[-1].value),
        "envelopes": [
            {"k": each.k, "value": _text(each.value), "contexts": len(each.contexts)}
            for each in found.envelopes
        ],
        "procedures": [*map(entry_document, found.entries)],
        "trivial_bound": _text(found.trivial_bound),
        "tau_squared": _text(found.problem.tau_squared(k)),
        "hypotheses": [each._asdict() for each in found.hypotheses],
    }


def _show(named: "NamedProblem", found: "Assessment", seed: int) -> None:
    problem, k, say = found.problem, len(found.envelopes), console().print
    noise = f"noisy, with τ² = {_short(problem.tau_squared(k))}"
    say(
        f"{found.rounds:,} rounds, {problem.actions} actions and {problem.m} states "
        f"({'observed' if problem.observed else noise}).\n"
    )
    print_table(
        ("Envelope", "Least risk", "Contexts", "Best fixed rule"),
        (
            (f"Ψ^{each.k}", _short(each.value), f"{len(each.contexts):,}", _rule(named, each))
            for each in found.envelopes
        ),
    )
    say()
    print_table(("Procedure", "k", "Regret", "Method", "Bound", "From"), map(_row, found.entries))
    trivial = _short(found.trivial_bound)
    say(f"\nRegret is expected risk less Ψ^k. The trivial bound is BN = {trivial}.")
    if runs := max(entry.regret.runs or 0 for entry in found.entries):
        say(f"± is a 99% interval from {runs:,} runs with seed {seed}.")
    say()
    print_table(
        ("Result", "Applies", "Because"),
        ((each.theorem, "yes" if each.hold else "no", each.reason) for each in found.hypotheses),
    )


def _rule(named: "NamedProblem", best: "Envelope") -> str:
    if len(best.contexts) > _CONTEXTS_SHOWN:
        return ""
    lines = []
    for context, action in best.rule.items():
        after = ", ".join(named.observation_names[x - 1] for x in context)
        lines.append(f"{f'after {after}' if after else 'always'}: {named.action_names[action - 1]}")
    return "\n".join(lines)


def _row(entry: "Entry") -> tuple[str, ...]:
    regret = entry.regret
    value = _short(regret.value)
    if regret.interval:
        value = _with_margin(regret.value, regret.interval[1] - regret.value)
    bound = "none" if entry.bound is None else _short(entry.bound)
    return entry.name, str(entry.procedure.k), value, regret.method, bound, entry.bound_source or ""


def _draw(found: "Assessment", path: Path) -> None:
    from verify.outcomes import Plot, Series
    from verify.reports.plots import save_plot

    rounds, regrets = found.regret_by_round()
    # With k = 1 some procedures coincide, and one curve stands for them.
    firsts = {entry.procedure: entry for entry in reversed(found.entries)}
    series = tuple(
        Series.of(f"{entry.name}, against Ψ^{entry.procedure.k}", rounds, regrets[entry.name])
        for entry in found.entries
        if firsts[entry.procedure] is entry
    )
    plot = Plot(title="Regret by round", x_label="round", y_label="expected regret", series=series)
    save_plot(plot, path)

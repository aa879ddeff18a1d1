"""`banditproof delta` and `policy`: solve one bandit."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from numeric.errors import InputError
from numeric.files import replacing
from verify.cli.output import AsJson, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from numeric.berry.engine import Solution
    from numeric.berry.priors import Prior

app = typer.Typer()

Right = Annotated[str, typer.Option(metavar="R,R'", help="The right arm's prior exponents.")]
Left = Annotated[str, typer.Option(metavar="L,L'", help="The left arm's prior exponents.")]
Measure = Annotated[
    str, typer.Option(metavar="M", help="Both arms' measure: beta, or atoms such as 1/4:1,3/4:1.")
]
OwnMeasure = Annotated[str | None, typer.Option(metavar="M", help="A measure for this arm alone.")]


@app.command()
def delta(
    horizons: Annotated[
        str,
        typer.Option("-N", "--horizon", metavar="N", help="The pulls left, or a range: 1..20."),
    ],
    right: Right = "1,1",
    left: Left = "1,1",
    measure: Measure = "beta",
    right_measure: OwnMeasure = None,
    left_measure: OwnMeasure = None,
    exact: Annotated[bool, typer.Option("--exact", help="Give fractions.")] = False,
    digits: Annotated[
        int | None, typer.Option(metavar="D", help="Give enclosures narrower than 10^-D.")
    ] = None,
    threads: Annotated[
        int | None, typer.Option(help="Threads for the kernel.  [default: one a core]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compute Δ_N, W_N and the optimal arm, with proved bounds.

    Δ_N is the advantage of pulling right first, and W_N the optimal expected number of successes.
    The exit status is 1 if the sign of Δ_N stays undecided.

    \b
    Examples:
      banditproof delta -N 1000 --right 1,1 --left 2,2
      banditproof delta -N 1..12 --right 1,1 --left 2,2 --exact
      banditproof delta -N 30 --right 1/2,1 --left 3,3 --measure 1/4:1,3/4:1 --digits 50
    """
    from numeric.berry.engine import solve_each

    wanted, is_range = _read_horizons(horizons)
    priors = _read_priors(right, left, measure, right_measure, left_measure)
    pending = solve_each(wanted, *priors, exact=exact, digits=digits, threads=threads)
    if is_range:
        solutions, total = [], sum(n**3 for n in wanted)
        with progress_bar("Solving") as progress:
            for solution in pending:
                solutions.append(solution)
                progress(sum(done.horizon**3 for done in solutions), total)
    else:
        solutions = list(pending)

    if as_json:
        documents = [_as_json(solution, digits) for solution in solutions]
        print_json(_describe(*priors) | ({"horizons": documents} if is_range else documents[0]))
    elif is_range:
        rows = ((str(s.horizon), repr(s.delta), repr(s.value), s.arm) for s in solutions)
        print_table(("N", "Δ_N", "W_N", "Optimal arm"), rows)
    else:
        (s,) = solutions
        for name, enclosure in ("Δ", s.delta), ("W", s.value):
            rounded = f" ≈ {float(enclosure):.15g}" if (enclosure.exact or 0) % 1 else ""
            print(f"{name}_{s.horizon} = {enclosure!r}{rounded}")
        print(f"Optimal arm: {s.arm} ({s.method})")
    raise typer.Exit(int(any(solution.sign is None for solution in solutions)))


@app.command()
def policy(
    horizon: Annotated[int, typer.Option("-N", "--horizon", metavar="N", help="At most 200.")],
    right: Right = "1,1",
    left: Left = "1,1",
    measure: Measure = "beta",
    right_measure: OwnMeasure = None,
    left_measure: OwnMeasure = None,
    rates: Annotated[
        str | None, typer.Option(metavar="P,Q", help="The right and left arms' true rates.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Where to write the policy.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Export the optimal policy, or evaluate it at true rates.

    The policy is decided in exact arithmetic. At true rates, a coin breaks each tie.

    \b
    Example:
      banditproof policy -N 60 --rates 0.3,0.5 --out policy.csv
    """
    from numeric.berry.policy import optimal_policy, true_rate

    priors = _read_priors(right, left, measure, right_measure, left_measure)
    if rates is None and out is None:
        raise InputError("give --out to export the policy, --rates to evaluate it, or both")
    pair = [] if rates is None else re.split("[,;]", rates)
    if len([true_rate(rate) for rate in pair]) not in (0, 2):
        raise InputError(f"--rates is two numbers such as 0.3,0.5, not {rates!r}")

    found = optimal_policy(horizon, *priors)
    document = _describe(*priors) | {"N": horizon, "arm": found.arm()}
    lines = [f"Optimal first arm: {found.arm()}"]
    if pair:
        mean, variance, _ = found.successes(*pair)
        document |= {"mean": repr(mean), "variance": repr(variance)}
        lines.append(f"Successes at rates {rates}: mean {mean:.12g}, variance {variance:.12g}")
    if out:
        with replacing(out) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            found.write_csv(file)
        document["file"] = str(out)
        lines.append(f"Wrote {out}")
    if as_json:
        print_json(document)
    else:
        print(*lines, sep="\n")


def _read_horizons(text: str) -> tuple[range, bool]:
    """The horizons, and whether they were written as a range."""
    from numeric.berry.engine import MAX_HORIZON

    match = re.fullmatch(r"\s*(-?\d{1,30})\s*(?:(?:\.\.|[-:])\s*(\d{1,30})\s*)?", text)
    if not match:
        raise InputError(f"the horizon N is a whole number or a range such as 1..20, not {text!r}")
    first, last = int(match[1]), int(match[2] or match[1])
    if last < first:
        raise InputError(f"the range of horizons {text} is empty")
    # Past the limit, one horizon is enough to be refused.
    return range(last if last > MAX_HORIZON else first, last + 1), bool(match[2])


def _read_priors(
    right: str, left: str, measure: str, right_measure: str | None, left_measure: str | None
) -> tuple["Prior", "Prior"]:
    from numeric.berry.priors import Prior

    def read(arm: str, prior: str, own_measure: str | None) -> Prior:
        try:
            return Prior.parse(prior, measure if own_measure is None else own_measure)
        except InputError as error:
            raise InputError(f"the {arm} arm: {error}") from None

    return read("right", right, right_measure), read("left", left, left_measure)


def _describe(right: "Prior", left: "Prior") -> dict[str, object]:
    return {
        "right": str(right),
        "left": str(left),
        "right_measure": str(right.measure),
        "left_measure": str(left.measure),
    }


def _as_json(solution: "Solution", digits: int | None) -> dict[str, object]:
    return {
        "N": solution.horizon,
        "delta": solution.delta.as_json(digits),
        "value": solution.value.as_json(digits),
        "sign": solution.sign,
        "arm": solution.arm,
        "method": solution.method,
    }

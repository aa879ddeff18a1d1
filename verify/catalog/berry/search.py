"""The search for counterexamples to Berry's conjecture, and to a sharper one of ours."""

from functools import partial
from typing import TYPE_CHECKING, Any

from verify.catalog import BERRY
from verify.claims import SEED, claim
from verify.outcomes import Evidence, Outcome, Plot, Series, fails, holds, undecided

if TYPE_CHECKING:
    from numeric.berry.search import Domain, Sweep, Witness

SHARED_MEASURE = "both arms' priors are built on one measure μ"
GRID: dict[str, Any] = {
    "means": ["1/4", "1/2", "2/3", "0.9"],
    "observations": ["0.1", 1, 2, 4, 100],
}

# Each search is given only the false statement, and has to find a counterexample for itself.
MYOPIC = {"the arm with the larger mean is always optimal": {"conjecture": "myopic"}}
MONOTONE = {"with equal means, Δ_N never falls as N grows": {"conjecture": "monotone-horizon"}}

_search_claim = partial(
    claim,
    place=BERRY.at("Section 2.3, the conjecture"),
    given=[SHARED_MEASURE],
    formula=r"N_R \le N_L,\; E\rho \ge E\lambda \;\Rightarrow\; \Delta_N \ge 0",
    tags=["conjecture"],
)


def _smaller(controls: dict[str, dict[str, str]], **range: object) -> dict[str, dict[str, object]]:
    """A control needs only one counterexample, so part of the claim's range will do."""
    return {name: {**overrides, **range} for name, overrides in controls.items()}


@_search_claim(
    "berry.conjecture-lattice",
    controls=_smaller(MYOPIC | MONOTONE, size=25),
    full={"size": 300},
)
def conjecture_on_the_lattice(conjecture: str = "berry", size: int = 100) -> Outcome:
    """If N_R ≤ N_L and Eρ ≥ Eλ then Δ_N ≥ 0, for integer beta priors and horizons."""
    from numeric.berry.search import Lattice

    return _searched(conjecture, Lattice(size))


@_search_claim(
    "berry.conjecture-grid",
    controls=_smaller(MYOPIC, horizons="1..2") | _smaller(MONOTONE, horizons="2..6"),
    full={"horizons": ["1..30", 40, 50]},
)
def conjecture_on_a_grid(conjecture: str = "berry", horizons: Any = ("1..12", 20, 30)) -> Outcome:
    """If N_R ≤ N_L and Eρ ≥ Eλ then Δ_N ≥ 0, for rational beta priors, equal means included."""
    from numeric.berry.search import Grid

    return _searched(conjecture, Grid(**GRID, horizons=horizons))


@_search_claim(
    "berry.conjecture-random-beta",
    controls=_smaller(MYOPIC, cases=100, horizons=3) | _smaller(MONOTONE, cases=500, horizons=12),
    full={"cases": 300_000, "horizons": "3..24"},
)
def conjecture_at_random(
    conjecture: str = "berry", cases: int = 10_000, horizons: Any = "3..12"
) -> Outcome:
    """If N_R ≤ N_L and Eρ ≥ Eλ then Δ_N ≥ 0, for beta parameters from 10⁻⁶ to 10⁶."""
    from numeric.berry.search import RandomBeta

    return _searched(conjecture, RandomBeta(cases=cases, horizons=horizons, seed=SEED))


@_search_claim(
    "berry.conjecture-finite-measures",
    controls=_smaller(MYOPIC, cases=100, horizons=3) | _smaller(MONOTONE, cases=300, horizons=6),
    full={"cases": 100_000, "horizons": "3..16"},
)
def conjecture_on_finite_measures(
    conjecture: str = "berry", cases: int = 2000, horizons: Any = "3..8"
) -> Outcome:
    """If N_R ≤ N_L and Eρ ≥ Eλ then Δ_N ≥ 0, for measures of 3 to 8 atoms."""
    from numeric.berry.search import RandomMeasures

    return _searched(conjecture, RandomMeasures(cases=cases, horizons=horizons, seed=SEED))


@claim(
    "berry.variance-bound",
    BERRY.at("Beyond the paper"),
    given=[SHARED_MEASURE],
    formula=r"N_R \le N_L,\; E\rho = E\lambda,\; N \ge 2 \;\Rightarrow\; "
    r"\Delta_N \ge \operatorname{Var}\rho - \operatorname{Var}\lambda",
    controls=_smaller(MONOTONE, size=25),
    full={"size": 200},
    note="Our own conjecture, an equality at N = 2. For all beta priors it would imply Berry's.",
    tags=["conjecture", "new"],
)
def variance_bound(conjecture: str = "variance-bound", size: int = 60) -> Outcome:
    """If N_R ≤ N_L, Eρ = Eλ and N ≥ 2 then Δ_N ≥ Var ρ − Var λ, for integer beta priors."""
    from numeric.berry.search import Lattice

    return _searched(conjecture, Lattice(size))


def _searched(conjecture: str, domain: "Domain") -> Outcome:
    from numeric.berry.search import Grid, find_conjecture, sweep

    result = sweep(find_conjecture(conjecture), domain, workers=1)
    on_grid = isinstance(domain, Grid)
    screen = f"{result.digits}-digit enclosures" if on_grid else "float64 with proved radii"
    details: dict[str, Any] = {
        "method": f"{screen}, and exact fractions wherever those leave a sign open",
        "scope": str(domain),
        "cases": result.counts.cases,
        "trusts": () if on_grid else ("IEEE 754 arithmetic",),
        "figures": {"range": domain.model_dump(mode="json"), **result.counts._asdict()},
    }
    if result.counterexamples:
        return fails(Evidence.CERTIFIED, witness=_shown(result.counterexamples[0]), **details)
    if not result.holds:
        return undecided("some cases are beyond the reach of exact arithmetic", **details)
    if result.tightest:
        details["figures"]["tightest"] = _shown(result.tightest)
    return holds(Evidence.CERTIFIED, plots=(_margins(result),), **details)


def _shown(witness: "Witness") -> dict[str, object]:
    horizon, right, left, measure = witness.case
    margin = repr(witness.margin)
    margin = margin if len(margin) <= 40 else f"about {float(witness.margin):.10g}"
    return {"N": horizon, "right": right, "left": left, "measure": measure, "margin": margin}


def _margins(result: "Sweep") -> Plot:
    relative = result.ranks_by_relative_margin
    label = "least relative margin" if relative else "least positive margin"
    margins = (x.relative_margin if relative else x.margin for x in result.tightest_at.values())
    return Plot(
        title=f"The margin of {result.conjecture.name} against N",
        x_label="N",
        y_label=label,
        series=(Series.of(label, result.tightest_at, margins),),
        log_y=True,
    )

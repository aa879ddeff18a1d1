"""Where Berry's conjecture stands, as far as one run shows."""

from typing import NamedTuple

from verify.catalog import BERRY
from verify.outcomes import Evidence, Plot, Series, Status
from verify.reports.reading import cause
from verify.results import Audit, Result

STATEMENT = (
    "Two Bernoulli arms have priors from one family. If one arm's prior rests on fewer trials and "
    "its mean is no smaller, then pulling it first is optimal at every horizon N. Below, that arm "
    "has the prior Beta(r, r′)."
)

_PAPER, _EXTENDED, _PROVED = (
    "berry.theorem-7",
    "berry.theorem-7-extended",
    "berry.conjecture-proved",
)
_SOURCES = {
    _PAPER: "The paper's theorem",
    _EXTENDED: "Its proof, taken one pull further",
    _PROVED: "Proof by computer",
    "berry.conjecture-lattice": "Search over whole-number priors",
    "berry.conjecture-grid": "Search at high precision",
}
_EXTRA_PULLS = {_PAPER: 1, _EXTENDED: 2}


class Reach(NamedTuple):
    source: str
    extent: str
    result: Result


class Conjecture(NamedTuple):
    reaches: list[Reach]
    related: list[Result]
    plots: list[Plot]


def conjecture(audit: Audit) -> Conjecture | None:
    results = {r.id: r for r in audit.claims if r.place.paper.key == BERRY.key}
    reaches = [
        Reach(source, _extent(results[id]), results[id])
        for id, source in _SOURCES.items()
        if id in results
    ]
    related = [r for r in results.values() if "conjecture" in r.tags and r.id not in _SOURCES]
    if not (reaches or related):
        return None
    proved = [reach for reach in reaches if _is_proved(reach.result)]
    return Conjecture(reaches, related, _picture(proved))


def _is_proved(result: Result) -> bool:
    """Only then may a report put the range in its own words."""
    known = result.id in _EXTRA_PULLS or (result.id == _PROVED and _largest_horizon(result) > 0)
    return known and result.status is Status.PASS and result.evidence is Evidence.PROOF


def _largest_horizon(result: Result) -> int:
    horizon = result.figures.get("largest horizon")
    return horizon if isinstance(horizon, int) else 0


def _extent(result: Result) -> str:
    if result.status is not Status.PASS:
        return f"Not established: {cause(result)}"
    if not _is_proved(result):
        return result.scope
    if result.id == _PROVED:
        return f"N ≤ {_largest_horizon(result)}, for all real beta priors"
    return f"N ≤ ⌊r/r′⌋ + {_EXTRA_PULLS[result.id]}"


def _picture(proved: list[Reach]) -> list[Plot]:
    """The largest proved horizon against the mean, which is k/(k + 1) where r/r′ reaches k."""
    horizon = max((_largest_horizon(reach.result) for reach in proved), default=0)
    ratios = range(min(max(horizon + 2, 8), 100))
    series = []
    for source, _, result in proved:
        if result.id == _PROVED:
            series.append(Series.of(source, [0, 1], [horizon, horizon], "dashed"))
        else:
            means = [j / (j + 1) for k in ratios for j in (k, k + 1)]
            heights = [k + _EXTRA_PULLS[result.id] for k in ratios for _ in range(2)]
            series.append(Series.of(source, means, heights))
    title = "The conjecture is proved on and below each line"
    plot = Plot(title=title, x_label="mean r/(r + r′)", y_label="horizon N", series=tuple(series))
    return [plot] if series else []

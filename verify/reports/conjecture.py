"""Where Berry's conjecture stands, as far as one run shows."""

from typing import NamedTuple

from verify.catalog import BERRY
from verify.outcomes import Evidence, Plot, Series, Status
from verify.reports.reading import cause, extent
from verify.results import Audit, Result

STATEMENT = (
    "Two Bernoulli arms have priors of one family. Berry conjectured that an arm whose prior rests "
    "on no more trials than the other's, and whose mean is no smaller, is an optimal first pull at "
    "every horizon N. In the beta case, that arm has the prior Beta(r, r′)."
)

_TWO_POINT = "berry.theorem-5"
_PAPER = "berry.theorem-7"
_EXTENDED = "berry.theorem-7-extended"
_PROVED = "berry.conjecture-proved"
_SOURCES = {
    _PAPER: "Theorem 7, for beta priors",
    _TWO_POINT: "Theorem 5, for priors on two interior points",
    _EXTENDED: "Theorem 7, taken one pull further",
    _PROVED: "Proof by computer",
    "berry.conjecture-lattice": "Search for a counterexample",
    "berry.conjecture-grid": "Search at high precision",
}
_EXTRA_PULLS = {_PAPER: 1, _EXTENDED: 2}


class Reach(NamedTuple):
    source: str
    extent: str
    result: Result

    @property
    def ours(self) -> bool:
        return self.result.id not in (_PAPER, _TWO_POINT)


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
    others = (result for result in results.values() if result.id not in _SOURCES)
    related = [r for r in others if "conjecture" in r.tags or r.id.startswith("berry.conjecture")]
    if not (reaches or related):
        return None
    drawn = [r for r in reaches if r.result.id in _EXTRA_PULLS or _largest_horizon(r.result)]
    return Conjecture(reaches, related, _picture([r for r in drawn if _is_proved(r.result)]))


def _is_proved(result: Result) -> bool:
    """Only then may a report put the range in its own words."""
    return result.status is Status.PASS and result.evidence is Evidence.PROOF


def _largest_horizon(result: Result) -> int:
    horizon = result.figures.get("largest horizon")
    return horizon if result.id == _PROVED and isinstance(horizon, int) else 0


def _extent(result: Result) -> str:
    if result.status is not Status.PASS:
        return f"Not established: {cause(result)}"
    if _is_proved(result):
        if result.id == _TWO_POINT:
            return "every N"
        if result.id in _EXTRA_PULLS:
            return f"N ≤ ⌊r/r′⌋ + {_EXTRA_PULLS[result.id]}"
        if horizon := _largest_horizon(result):
            return f"N ≤ {horizon}, for all real beta priors"
    return extent(result)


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
    title = "For beta priors, it is proved on and below each line"
    plot = Plot(title=title, x_label="mean r/(r + r′)", y_label="horizon N", series=tuple(series))
    return [plot] if series else []

"""What a shard finds, horizon by horizon, and how the findings of shards add up."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from numeric.berry.search.balls import OPEN, Array, Balls
from numeric.berry.search.cases import Case


class Screened(NamedTuple):
    """A case whose margin lies within `radius` of `mid`. The least score is the one to keep."""

    score: float
    mid: float
    radius: float
    case: Case


class Tally:
    """`counts[N]` holds the cases, and among them the zeros, undecided ones and violations.

    For each horizon it keeps the tightest positive case, and a counterexample scored by size.
    """

    def __init__(self, longest_horizon: int) -> None:
        self.counts = np.zeros((longest_horizon + 1, 4), np.int64)
        self._least = np.full(longest_horizon + 1, np.inf)
        self.tightest: dict[int, Screened] = {}
        self.counterexamples: dict[int, Screened] = {}

    def add(
        self,
        horizons: Array,
        signs: Array,
        margins: Balls,
        case: Callable[[int], Case],
        scores: Array | None = None,
    ) -> None:
        """Count cases by the proved signs of their margins. Scores default to the margins."""
        scores = margins.mid if scores is None else scores
        length = len(self.counts)
        for column, chosen in enumerate((slice(None), signs == 0, signs == OPEN, signs == -1)):
            self.counts[:, column] += np.bincount(horizons[chosen], minlength=length)

        def screened(i: int, score: float | None = None) -> Screened:
            found = case(i)
            numbers = float(margins.mid[i]), float(margins.radius[i])
            return Screened(found.size if score is None else score, *numbers, found)

        positive = np.flatnonzero(signs == 1)
        np.minimum.at(self._least, horizons[positive], scores[positive])
        for i in positive[scores[positive] == self._least[horizons[positive]]].tolist():
            _offer(self.tightest, screened(i, float(scores[i])))

        negative = np.flatnonzero(signs == -1)
        if negative.size:
            soonest = negative[horizons[negative] == horizons[negative].min()]
            worst = int(soonest[margins.mid[soonest].argmin()])  # it has most room to shrink
            _offer(self.counterexamples, screened(worst))

    def as_json(self) -> dict[str, Any]:
        rows = [[n, *row] for n, row in enumerate(self.counts.tolist()) if row[0]]
        tightest, found = [*self.tightest.values()], [*self.counterexamples.values()]
        return {"counts": rows, "tightest": tightest, "counterexamples": found}

    def merge(self, shard: dict[str, Any]) -> None:
        """Add another tally's `as_json`. The order of shards makes no difference."""
        rows = np.array(shard["counts"], np.int64).reshape(-1, 5)
        self.counts[rows[:, 0]] += rows[:, 1:]
        for kept, name in (self.tightest, "tightest"), (self.counterexamples, "counterexamples"):
            for score, mid, radius, case in shard[name]:
                _offer(kept, Screened(score, mid, radius, Case(*case)))


def _offer(kept: dict[int, Screened], rival: Screened) -> None:
    horizon = rival.case.horizon
    kept[horizon] = min(rival, kept.get(horizon, rival))

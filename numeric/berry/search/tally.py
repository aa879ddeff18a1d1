"""What a shard finds, horizon by horizon, and how the findings of shards add up."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from numeric.berry.search.balls import OPEN, Array, Balls
from numeric.berry.search.cases import Case, smallest_first


class Tight(NamedTuple):
    """A case with a positive margin, which lies within `radius` of `mid`. Least score wins."""

    score: float
    mid: float
    radius: float
    case: Case


class Tally:
    """`counts[N]` holds the cases, and among them the zeros, undecided ones and violations.

    It keeps a tightest case and a counterexample for each horizon.
    """

    def __init__(self, longest_horizon: int) -> None:
        self.counts = np.zeros((longest_horizon + 1, 4), np.int64)
        self.tightest: dict[int, Tight] = {}
        self.counterexamples: dict[int, Case] = {}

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

        positive = np.flatnonzero(signs == 1)
        least = np.full(length, np.inf)
        np.minimum.at(least, horizons[positive], scores[positive])
        for i in positive[scores[positive] == least[horizons[positive]]].tolist():
            numbers = float(scores[i]), float(margins.mid[i]), float(margins.radius[i])
            self._offer(Tight(*numbers, case(i)))

        negative = np.flatnonzero(signs == -1)
        if negative.size:
            soonest = negative[horizons[negative] == horizons[negative].min()]
            self._keep(case(int(soonest[margins.mid[soonest].argmin()])))  # it shrinks furthest

    def as_json(self) -> dict[str, Any]:
        rows = [[n, *row] for n, row in enumerate(self.counts.tolist()) if row[0]]
        tightest, found = [*self.tightest.values()], [*self.counterexamples.values()]
        return {"counts": rows, "tightest": tightest, "counterexamples": found}

    def merge(self, shard: dict[str, Any]) -> None:
        """Add another tally's `as_json`. The order of shards makes no difference."""
        rows = np.array(shard["counts"], np.int64).reshape(-1, 5)
        self.counts[rows[:, 0]] += rows[:, 1:]
        for score, mid, radius, case in shard["tightest"]:
            self._offer(Tight(score, mid, radius, Case(*case)))
        for case in shard["counterexamples"]:
            self._keep(Case(*case))

    def _offer(self, tight: Tight) -> None:
        horizon = tight.case.horizon
        self.tightest[horizon] = min(tight, self.tightest.get(horizon, tight))

    def _keep(self, case: Case) -> None:
        rival = self.counterexamples.get(case.horizon, case)
        self.counterexamples[case.horizon] = min(case, rival, key=smallest_first)

"""The random search: independent draws, then local minimisation from the tightest of them."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from numeric.berry.search.balls import OPEN, Array, Balls
from numeric.berry.search.batches import enclose_deltas
from numeric.berry.search.cases import Case, examine
from numeric.berry.search.conjectures import ORDERED, Conjecture
from numeric.berry.search.domains import RandomBeta, RandomMeasures
from numeric.berry.search.families import BetaDraws, MeasureDraws, dimensions, wants_equal_means
from numeric.berry.search.tally import Tally
from numeric.errors import InputError

# A quarter of a shard's cases are steps from its tightest so far, in up to this many rounds.
ROUNDS = 12
SURVIVORS = 32
_BATCH = 4096
_MOST_EMPTY_BATCHES = 20
_CONFIRMING_DIGITS = 30
# Minimising stops this many radii above 0, rather than wander where only noise is left.
_NOISE_FLOOR = 1000


def search_sample(
    conjecture: Conjecture, domain: RandomBeta | RandomMeasures, shard: list[int]
) -> dict[str, Any]:
    """Tally exactly `quota` cases at one horizon."""
    horizon, part, quota = shard
    search = _Search(conjecture, domain, horizon, part)
    steps = quota // 4
    rounds = min(ROUNDS, -(-steps // SURVIVORS))
    with np.errstate(all="ignore"):
        search.add(quota - steps, local=False)
        for i in range(rounds):
            search.add((steps + i) // rounds, local=True)
    return search.tally.as_json()


class _Search:
    def __init__(
        self, conjecture: Conjecture, domain: RandomBeta | RandomMeasures, horizon: int, part: int
    ) -> None:
        self.conjecture, self.domain, self.horizon = conjecture, domain, horizon
        self.family: Any = BetaDraws if isinstance(domain, RandomBeta) else MeasureDraws
        self.random = np.random.default_rng([domain.seed, horizon, part])
        self.tally = Tally(horizon)
        self.survivors = np.empty((dimensions(domain), 0))
        self.scores = np.empty(0)

    def add(self, count: int, *, local: bool) -> None:
        for start in range(0, count, _BATCH):
            self.evaluate(self.admissible_points(min(_BATCH, count - start), local=local))

    def admissible_points(self, count: int, *, local: bool) -> Array:
        """Points whose priors surely meet the hypotheses. Any others are dropped."""
        found = self.survivors[:, :0]
        size, empty_batches = 2 * count + SURVIVORS, 0
        while found.shape[1] < count:
            points = self.random.random((len(found), size))
            if local:  # steps of every length from 1e-4 to 0.3, reflected at the cube's faces
                starts = self.survivors[:, self.random.integers(len(self.scores), size=size)]
                lengths = 0.3 * 10 ** (-3.5 * self.random.random(size))
                points = 1 - abs(1 - abs(starts + lengths * (2 * points - 1)))
            met = self.meets(self.family(self.conjecture, self.domain, points))
            found = np.concatenate([found, points[:, met]], axis=1)
            size, empty_batches = min(2 * size, _BATCH), empty_batches + (not met.any())
            if empty_batches > _MOST_EMPTY_BATCHES:
                raise InputError(
                    f"almost no random case at N = {self.horizon} meets the hypotheses: "
                    "narrow the spec, or use the lattice or a grid"
                )
        return found[:, :count]

    def meets(self, draws: BetaDraws | MeasureDraws) -> Array:
        scope = SimpleNamespace(N=self.horizon, right=draws.right, left=draws.left)
        met: Array = draws.valid
        for hypothesis in self.conjecture.given:
            if hypothesis.difference.names - {"N"}:
                signs = hypothesis.difference.evaluate(scope, Balls.of).signs
                for quantity in filter(hypothesis.order_of, ORDERED):
                    signs = np.where(draws.ties[quantity], 0, signs)
                met = met & np.isin(signs, [*hypothesis.signs])
        return met

    def evaluate(self, points: Array) -> None:
        draws = self.family(self.conjecture, self.domain, points)
        right, left, count = draws.right, draws.left, points.shape[1]
        scope = SimpleNamespace(N=self.horizon, right=right, left=left, previous_delta=0)
        scope.delta = enclose_deltas(*draws.sequences(self.horizon + 1))
        if self.conjecture.looks_back and self.horizon > 1:
            scope.previous_delta = enclose_deltas(*draws.sequences(self.horizon))
        margins = self.conjecture.margin.evaluate(scope, Balls.of) + np.zeros(count)
        # Unscaled, a search drifts to identical arms. With equal means this scale is |Δ_2|.
        scale = np.where(draws.ties["mean"], 0, abs((right.mean - left.mean).mid))
        scale += abs((right.variance - left.variance).mid)
        signs = margins.signs
        # A margin can be exactly 0 on a whole region, which would trap the search.
        objective = (margins.mid + _NOISE_FLOOR * margins.radius) / scale
        self.select(points, np.where(signs == OPEN, np.inf, objective))

        def case(i: int) -> Case:
            return Case.of(self.horizon, *draws.priors(i))

        for i in np.flatnonzero(signs == OPEN).tolist():
            margin = examine(self.conjecture, case(i), _CONFIRMING_DIGITS).margin
            ball = Balls.around([margin])
            signs[i], margins.mid[i], margins.radius[i] = margin.sign, ball.mid[0], ball.radius[0]
        scores = margins.mid / np.maximum(scale, 1e-300)
        self.tally.add(np.full(count, self.horizon), signs, margins, case, scores)

    def select(self, points: Array, scores: Array) -> None:
        """The best with equal means survive on their own, or the others would crowd them out."""
        points = np.concatenate([self.survivors, points], axis=1)
        scores = np.concatenate([self.scores, scores])
        ranked = np.argsort(scores, kind="stable")
        tied = wants_equal_means(self.conjecture, points[0, ranked])
        best = np.concatenate([ranked[tied][:SURVIVORS], ranked[~tied][: SURVIVORS // 4]])
        self.survivors, self.scores = points[:, best], scores[best]

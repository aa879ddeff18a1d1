"""The optimal policy, decided in exact arithmetic, and what it earns at true success rates."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from numeric.berry.additive import exact_payoffs, weighted_worths
from numeric.berry.engine import require_horizon
from numeric.berry.priors import Prior
from numeric.errors import InputError, require_count
from numeric.rationals import Exact, rational

MAX_POLICY_HORIZON = 200
FORMAT = "banditproof-policy"
VERSION = 1


class Thresholds(NamedTuple):
    """By the right arm's successes: Δ falls as the left arm's successes rise, so two suffice."""

    right_below: NDArray[np.int64]
    left_from: NDArray[np.int64]


class Successes(NamedTuple):
    """The number of successes in all N pulls, in float64. `law[k]` is the chance of k."""

    mean: float
    variance: float
    law: NDArray[np.float64]


@dataclass(frozen=True)
class Policy:
    """`thresholds[a, b]` decides the states with a right and b left pulls so far."""

    horizon: int
    right: Prior
    left: Prior
    thresholds: dict[tuple[int, int], Thresholds]

    def arm(self, right: tuple[int, int] = (0, 0), left: tuple[int, int] = (0, 0)) -> str:
        """The next pull, "right", "left" or "either", given each arm's (successes, failures)."""
        s, f, t, g = (require_count(n, "a count of outcomes", least=0) for n in (*right, *left))
        if s + f + t + g >= self.horizon:
            raise InputError(f"no pull is left after {s + f + t + g} of {self.horizon}")
        right_below, left_from = self.thresholds[s + f, t + g]
        return "right" if t < right_below[s] else "left" if t >= left_from[s] else "either"

    def successes(self, right_rate: Exact, left_rate: Exact) -> Successes:
        """What the policy earns if these are the arms' true rates. A coin breaks each tie."""
        p, q = true_rate(right_rate), true_rate(left_rate)
        layer = [np.ones((1, 1))]
        for pulls in range(self.horizon):
            following = [np.zeros((a + 1, pulls - a + 2)) for a in range(pulls + 2)]
            for a, chances in enumerate(layer):
                right_below, left_from = self.thresholds[a, pulls - a]
                t = np.arange(pulls - a + 1)
                share = 0.5 * (t < right_below[:, None]) + 0.5 * (t < left_from[:, None])
                to_right = chances * share
                to_left = chances - to_right
                following[a + 1][1:] += p * to_right
                following[a + 1][:-1] += (1 - p) * to_right
                following[a][:, 1:] += q * to_left
                following[a][:, :-1] += (1 - q) * to_left
            layer = following
        law = np.zeros(self.horizon + 1)
        for chances in layer:
            law += np.bincount(np.indices(chances.shape).sum(axis=0).ravel(), chances.ravel())
        counts = np.arange(self.horizon + 1)
        mean = float(law @ counts)
        return Successes(mean, float(law @ (counts - mean) ** 2), law)

    def write_csv(self, file: TextIO) -> None:
        """A title, a header, and a row for each state of the right arm and count of left pulls."""
        writer = csv.writer(file, lineterminator="\n")
        arms = (
            f"{name}: {prior} on {prior.measure}"
            for name, prior in (("right", self.right), ("left", self.left))
        )
        writer.writerow([FORMAT, f"version: {VERSION}", f"N: {self.horizon}", *arms])
        writer.writerow(["right_successes", "right_failures", "left_pulls", *Thresholds._fields])
        writer.writerows(self._rows())

    def _rows(self) -> Iterator[tuple[int, ...]]:
        for a, b in sorted(self.thresholds, key=lambda block: (sum(block), block)):
            for s, limits in enumerate(np.transpose(self.thresholds[a, b]).tolist()):
                yield s, a - s, b, *limits


def true_rate(value: Exact) -> float:
    rate = rational(value, "a true rate")
    if not 0 <= rate <= 1:
        raise InputError(f"a true rate must lie in [0, 1], and {value} does not")
    return float(rate)


def optimal_policy(horizon: int, right: Prior, left: Prior) -> Policy:
    """The optimal arm at every state, for rational priors.

    >>> policy = optimal_policy(10, Prior(1, 1), Prior(1, 1))
    >>> policy.arm(), policy.arm(right=(1, 0)), policy.arm(right=(0, 1))
    ('either', 'right', 'left')
    >>> round(policy.successes("0.3", "0.5").mean, 6)
    4.2891
    """
    horizon = require_count(horizon, "the horizon N of a policy", most=MAX_POLICY_HORIZON)
    require_horizon(horizon, right, left, exact=True)
    thresholds = {}
    for right_worth, left_worth in weighted_worths(exact_payoffs(horizon, right, left)[0]):
        rows, columns = right_worth.shape
        t = np.arange(columns)
        thresholds[rows - 1, columns - 1] = Thresholds(
            np.where(right_worth > left_worth, t + 1, 0).max(axis=1),
            np.where(right_worth < left_worth, t, columns).min(axis=1),
        )
    return Policy(horizon, right, left, thresholds)

"""Δ_N for thousands of priors at once, in float64, with a radius that shrinks with the priors.

Parameters near 1e6 and 1e-6 make Δ_N as small as 1e-19, so an absolute radius would decide
nothing. Here the recursion maximises the gain over always pulling left, a·(ρ − λ) after a right
pulls. That leaves Δ_N as it is, and makes every error a multiple of S = Eρ(1−Eλ) + (1−Eρ)Eλ:

- A final payoff is a·(x − y), and x + y sums to S over the outcomes of any strategy. With tables
  good to a relative γ ≤ 1e-3, the payoffs move a worth by under N·S·(2.01γ + 3.01u).
- Taking a maximum is exact and moves no error, and each of the N layers rounds sums that are at
  most 1.01·N·S in all, by a relative u.

So each worth is within N·S·(2.01γ + 1.01(N + 3)u), and Δ_N within three times N·S·(2γ + (N + 3)u).
"""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from numeric.berry.additive import weighted_worths
from numeric.berry.enclosure import UNIT_ROUNDOFF
from numeric.berry.search.balls import Array, Balls

_WORST_TABLE = 1e-3
# A product that underflows is off by under 1e-323, and under 2^60 of them reach the root.
_UNDERFLOW = 1e-300
# A layer of this many bytes stays in cache.
_LAYER_BYTES = 2**21


def enclose_deltas(right: Sequence[Balls], left: Sequence[Balls]) -> Balls:
    """Δ_N for N < 60, from each arm's probabilities of N + 1 outcomes with 0..N + 1 successes."""
    horizon = len(right) - 2
    tables = [np.array([entry.mid for entry in row]) for row in (right, left)]
    width = max(64, _LAYER_BYTES * 6 // (8 * (horizon + 2) ** 3))
    parts = [
        _deltas(tables[0][:, start : start + width], tables[1][:, start : start + width])
        for start in range(0, tables[0].shape[1], width)
    ]
    deltas, scales = np.concatenate(parts, axis=1)
    errors = np.max(
        [entry.radius / (entry.mid - entry.radius).clip(0) for entry in (*right, *left)], 0
    )
    errors += (horizon + 1) * UNIT_ROUNDOFF  # the shorter rows are sums
    radii = 3 * horizon * scales * (2 * errors + (horizon + 3) * UNIT_ROUNDOFF) + _UNDERFLOW
    return Balls(deltas, np.where(errors <= _WORST_TABLE, radii, np.inf))


def _deltas(right: Array, left: Array) -> Array:
    """Δ_N and S, with the priors along the last axis."""
    horizon = len(right) - 2
    rights, lefts = _every_length(right), _every_length(left)

    def payoffs() -> Iterator[Array]:
        for a in range(horizon + 1):
            one, other = rights[a + 1][:, None], lefts[horizon - a + 1]
            payoff = one[1:] * other[:-1]
            payoff -= one[:-1] * other[1:]
            payoff *= a
            yield payoff

    [(pull_right, pull_left)] = deque(weighted_worths(payoffs()), maxlen=1)
    scale = rights[1][1] * lefts[1][0] + rights[1][0] * lefts[1][1]
    return np.array([pull_right[0, 0] - pull_left[0, 0], scale])


def _every_length(longest: Array) -> list[Array]:
    rows = [np.ascontiguousarray(longest)]
    while len(rows[-1]) > 1:
        rows.append(rows[-1][1:] + rows[-1][:-1])
    return rows[::-1]

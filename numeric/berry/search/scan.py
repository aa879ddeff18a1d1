"""One pass of the band kernel, sifted for the lattice points that need a closer look."""

from collections.abc import Callable
from functools import lru_cache
from types import SimpleNamespace

import numpy as np

from numeric.berry.band.lanes import WIDTH
from numeric.berry.band.means import chances
from numeric.berry.band.solver import delta_radius
from numeric.berry.band.tiles import Sheet, run_pass
from numeric.berry.priors import Prior
from numeric.berry.search.balls import Array, Balls
from numeric.berry.search.conjectures import DELTAS, Conjecture
from numeric.berry.search.sieve import Sieve, sift_sheet

UNIFORM = Prior(1, 1)

# States are handed on in batches that stay in cache.
_BATCH = 2**14
# Covers the rounding of the sieve's own sums, relative to 1 + the size of the bound.
_ROUNDING = 2.0**-48


@lru_cache(maxsize=1)
def radii(longest: int) -> Array:
    """The radius of a computed Δ, by the number of pulls left."""
    return np.nextafter([float(delta_radius(n)) for n in range(longest + 1)], np.inf)


def scan(
    conjecture: Conjecture, horizon: int, pulls: int, take: Callable[[Array, Array], None]
) -> Array:
    """Sift the priors with r + r' + l + l' + N = horizon + 4, by a pass of `pulls` pulls.

    `take(states, deltas)` gets every state in the ordered hypotheses that is not passed, as rows
    r, r', l, l'. The result counts the passed states by N. With `pulls` = horizon − 1 the same
    states come with their Δ_{N−1}.
    """
    wanted, sieve = _sieve(conjecture, horizon)
    used = 0

    def flush() -> None:
        nonlocal used
        for start in range(0, used, 2 * _BATCH):
            part = slice(start, min(start + 2 * _BATCH, used))
            take(sieve.states[part].T.astype(np.int64, order="C"), sieve.deltas[part].copy())
        used = 0

    def sift(sheet: Sheet) -> None:
        nonlocal sieve, used
        records = sheet.columns.records
        room = _BATCH + len(records) * (int(records[:, 0].max()) + 1) * WIDTH
        if room > len(sieve.deltas):  # only what is written takes memory
            flush()
            sieve = sieve._replace(states=np.empty((2 * room, 4), np.int16))
            sieve = sieve._replace(deltas=np.empty(2 * room))
        used = sift_sheet(*sheet, sieve, used)
        if used >= _BATCH:
            flush()

    uniform = chances(UNIFORM, pulls)
    run_pass(uniform, uniform, wanted, sift)
    flush()
    return sieve.passed[::-1]


def _sieve(conjecture: Conjecture, horizon: int) -> tuple[Array, Sieve]:
    """Which blocks to scan, by their right and left pulls, and how."""
    a, b = np.ogrid[:horizon, :horizon]
    pulls_left = np.maximum(horizon - a - b, 0)
    admitted = np.array([n > 0 and conjecture.admits(n) for n in range(horizon + 1)])
    wanted = admitted[pulls_left] & np.isin(np.sign(a - b), [*conjecture.order("observations")])
    direction, bound = _bound(conjecture, pulls_left, a + 2, b + 2)
    reach = bound.radius + radii(horizon)[pulls_left]
    reach += _ROUNDING * (1 + abs(bound.mid) + reach)
    known = np.isfinite(reach)
    order = conjecture.order("mean")
    return wanted & bool(order), Sieve(
        means=np.arange(1, horizon + WIDTH + 1) / (a + 2),
        least_order=min(order, default=0),
        most_order=max(order, default=0),
        direction=direction,
        below=np.where(known, bound.mid - reach, -np.inf),
        above=np.where(known, bound.mid + reach, np.inf),
        tightest=np.full(horizon, np.inf),
        passed=np.zeros(horizon + 1, np.int64),
        states=np.empty((0, 4), np.int16),
        deltas=np.empty(0),
    )


def _bound(
    conjecture: Conjecture, horizons: Array, right: Array, left: Array
) -> tuple[float, Balls]:
    """A direction and, for each block, a ball B such that each margin is in direction·Δ − B.

    The ball is infinite, so that no state is passed, unless Δ stands alone on one side and the
    sieve imposes every hypothesis.
    """

    def any_arm(observations: Array) -> SimpleNamespace:
        total = Balls.of(observations)
        either = Balls(np.float64(0.5), np.float64(0.5))
        return SimpleNamespace(
            successes=either * total,
            failures=either * total,
            observations=total,
            mean=either,
            variance=either / (4 * (total + 1)),
        )

    claim = conjecture.claim
    sign = 1.0 if claim.symbol == ">=" else -1.0
    for one, other, direction in (claim.left, claim.right, sign), (claim.right, claim.left, -sign):
        if one.text == "delta" and not other.names & DELTAS and not conjecture.other_hypotheses:
            scope = SimpleNamespace(N=horizons, right=any_arm(right), left=any_arm(left))
            return direction, other.evaluate(scope, Balls.of) * direction
    return 1.0, Balls(0.0, np.inf)

"""The compiled half of the lattice scan: pass whole columns of states, and pick out the doubtful.

A state is passed if `direction`·Δ lies so far above the claim's bound that it is neither a
counterexample, nor a zero, nor the tightest case of its horizon. Outside the band Δ is p − q,
which is monotone down a column, so the ends of a stretch speak for all of it.
"""

from typing import NamedTuple

from numeric.berry.band.columns import Columns, marks_at, signed, unsigned
from numeric.berry.band.lanes import (
    WIDTH,
    above,
    add,
    count_lanes,
    load,
    multiply,
    spread,
    subtract,
)
from numeric.berry.search.balls import Array
from numeric.compiling import compiled, inlined

# Unequal means on the lattice differ by far more, and equal ones round to the same double.
_APART = 2.0**-40


class Sieve(NamedTuple):
    """What to select in one pass, and what has been selected.

    Attributes:
        means: `means[n, s]` is (s + 1)/(n + 2), correctly rounded.
        least_order, most_order: The range of signs of Eρ − Eλ to scan.
        direction: 1 if the claim bounds Δ from below, and -1 if from above.
        below, above: With a right and b left pulls, `direction`·(computed Δ) − `above[a, b]` is
            below each margin, and the same with `below[a, b]` is above it.
        tightest: For each number of pulls made, a bound that some positive margin stays under.
        passed: For each number of pulls made, how many states were passed.
        states, deltas: The states picked out, as (r, r', l, l'), and their computed Δ.
    """

    means: Array
    least_order: int
    most_order: int
    direction: float
    below: Array
    above: Array
    tightest: Array
    passed: Array
    states: Array
    deltas: Array


class _Column(NamedTuple):
    """A state is a case if its lane is in `lanes` and `least` < p − q < `most`."""

    a: int
    b: int
    t: int
    lanes: int
    least: float
    most: float
    sign: float


@inlined
def _row(
    column: _Column, means: Array, s: int, gaps: Array, origin: int, limit: float
) -> tuple[int, int]:
    """Masks of the row's cases, and of those among them whose sign·Δ is under the limit."""
    q = load(means, column.b * means.shape[1] + column.t)
    excess = subtract(spread(means[unsigned(column.a), unsigned(s)]), q)
    cases = column.lanes & above(excess, spread(column.least)) & above(spread(column.most), excess)
    delta = excess if origin < 0 else add(load(gaps, origin), excess)
    return cases, cases & above(spread(limit), multiply(spread(column.sign), delta))


@compiled
def sift_sheet(swapped: bool, t: int, columns: Columns, sieve: Sieve, used: int) -> int:
    """Scan a sheet of the pass. Return the number of states picked so far."""
    side = -1 if swapped else 1
    ends = side * sieve.least_order, side * sieve.most_order
    orders = min(ends), max(ends)
    least = -2.0 if orders[0] < 0 else -_APART if orders[0] == 0 else _APART
    most = 2.0 if orders[1] > 0 else _APART if orders[1] == 0 else -_APART
    sign, means, gaps = side * sieve.direction, sieve.means, columns.gaps
    for index in range(len(columns.records)):
        a, b = signed(columns.records[index, 0]), signed(columns.records[index, 1])
        low, _, _, high, origin = marks_at(columns.records, index)
        block = (b, a) if swapped else (a, b)
        below, over, tightest = sieve.below[block], sieve.above[block], sieve.tightest[a + b]
        column = _Column(a, b, t, (1 << min(b - t + 1, WIDTH)) - 1, least, most, sign)

        # Beyond one row past the band, p − q has one strict sign in every lane.
        start, stop, passed = max(low - 1, 0), min(high + 1, a + 1), 0
        if start > 0 and orders[0] < 0:
            if _row(column, means, start - 1 if sign < 0 else 0, gaps, -1, over + tightest)[1]:
                start = 0
            passed += start * count_lanes(column.lanes)
        if stop <= a and orders[1] > 0:
            if _row(column, means, stop if sign > 0 else a, gaps, -1, over + tightest)[1]:
                stop = a + 1
            passed += (a + 1 - stop) * count_lanes(column.lanes)

        for i in range(stop - start):  # from the end where sign·Δ tends to be least
            s = start + i if sign > 0 else stop - 1 - i
            row = origin + WIDTH * s if low <= s < high else -1
            cases, doubtful = _row(column, means, s, gaps, row, over + tightest)
            passed += count_lanes(cases)
            if not doubtful:
                continue
            for j in range(WIDTH):
                lane = WIDTH - 1 - j if sign > 0 else j
                gap = gaps[row + lane] if row >= 0 else 0.0
                delta = gap + (means[a, s] - means[b, t + lane])
                if not doubtful >> lane & 1 or sign * delta >= over + tightest:
                    continue
                if sign * delta > over:
                    tightest = min(tightest, sign * delta - below)
                sieve.states[used, 1 - side], sieve.states[used, 2 - side] = s + 1, a - s + 1
                sieve.states[used, 1 + side] = t + lane + 1
                sieve.states[used, 2 + side] = b - t - lane + 1
                sieve.deltas[used] = side * delta
                used, passed = used + 1, passed - 1
        sieve.tightest[a + b] = tightest
        sieve.passed[a + b] += passed
    return used
